//! Everything that the threads of a count share.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::arms::Arms;
use super::centre::{Centre, Turn};
use super::compile::{self, Leaves};
use super::cut::{Cut, Sides};
use super::height::{Height, Point};
use super::lanes::Primes;
use super::measure::{Classes, Measure};
use super::operators::Operators;
use super::pin::Pin;
use super::products::{Basis, Class};
use crate::parallel;

pub struct Tables {
    pub operators: Operators,
    pub basis: Basis,
    pub classes: Vec<Class>,
    /// For each run of the arms that are not pinned, the class of each.
    pub runs: FxHashMap<Point, Vec<u16>>,
    /// For each side, the vector of the column at the edge of the board.
    pub first_columns: Vec<Vec<i8>>,
    /// The most room that a strip or the turns of a centre take, with the vectors that they start from.
    pub turning_lines: usize,
}

impl Tables {
    pub fn new(arms: &Arms, cut: Cut, primes: &Primes, leaves: Leaves, simd: crate::Simd) -> Self {
        // Every pin that follows so many points, with the last of those.
        let pins = |placed: usize| {
            let outer = arms.starts(placed).into_iter();
            outer.flat_map(move |outer| cut.pins(arms, placed, outer).map(move |pin| (pin, outer)))
        };
        let mut fans = BTreeSet::new();
        for (upper, (length, _)) in cut.distinct_sides().enumerate() {
            // The arms of a piece may have pins that lead nowhere, and may differ in them.
            let points = (1..=cut.pinned + upper).flat_map(|placed| arms.starts(placed));
            for point in BTreeSet::from_iter(points) {
                for (gap, (behind, _)) in
                    point.gaps().flat_map(|gap| point.neighbours().map(move |it| (gap, it)))
                {
                    fans.insert(Pin { behind, point }.pinning(arms, length, gap, |_| 1).fan);
                    fans.insert(arms.whole_fan(length, gap));
                }
            }
        }
        fans.retain(|fan| fan.length > 0 && !fan.firsts.is_empty());

        // The turns that are kept at once, and the lines of the vectors that they start from.
        let mut turns: Vec<(Vec<Turn>, usize)> = Vec::new();
        for (pin, first) in pins(cut.pinned) {
            let centre = Centre::new(arms, cut, pin, first);
            let upper = centre.products.iter().filter(|_| cut.sides == Sides::Uneven).map(|it| {
                vec![Turn::whole(arms, cut.length - 1, Pin { behind: it.link, point: it.first })]
            });
            let behind = arms.beside(cut.length, first.gaps());
            turns.extend(upper.chain([centre.turns]).map(|turns| (turns, behind)));
        }
        let bends = turns
            .iter()
            .flat_map(|it| &it.0)
            .flat_map(|turn| &turn.0)
            .map(|(_, bend)| bend.clone());

        let (operators, Classes { measures, runs }) = rayon::join(
            || compile::operators(arms, primes, simd, leaves, fans, bends.collect()),
            || Classes::of(arms, cut.length),
        );
        let class = |it: Measure| Class {
            // Only a turn takes an arm's weight off again.
            factor: primes.factor(if cut.turns_corners() {
                it.scale
            } else {
                it.scale / it.weight
            }),
            weight: it.of_product(),
        };
        let lines = turns.iter().flat_map(|(turns, behind)| {
            turns.iter().flat_map(|turn| &turn.0).scan(*behind, |earlier, (_, bend)| {
                let lines = *earlier + operators.corners[bend].lines();
                *earlier += arms.lines(&bend.to);
                Some(lines)
            })
        });
        let behind = turns.iter().map(|it| it.1).max().unwrap_or(0);
        let lines = lines.chain(operators.strips.values().map(|strip| behind + strip.lines()));
        Self {
            turning_lines: lines.max().unwrap_or(0),
            operators,
            basis: Basis::new(primes),
            classes: parallel::map(measures, class),
            runs,
            first_columns: cut
                .distinct_sides()
                .map(|(length, _)| first_column(arms, length))
                .collect(),
        }
    }
}

/// Each arm has its weight, which is ±1, or else would lift the outside of the board off the floor.
fn first_column(arms: &Arms, length: usize) -> Vec<i8> {
    fn extend(column: &mut Vec<i8>, arms: &Arms, length: usize, first: Point, sign: i64) {
        column.extend((length == 0).then_some(sign as i8));
        for branch in arms.branches(length, first) {
            if first.is_beside(Height::FLOOR) && branch.link.admits(Height::FLOOR) {
                let sign = sign * branch.point.weight() / first.edge(branch.link);
                extend(column, arms, length - 1, branch.point, sign);
            } else {
                column.resize(column.len() + branch.lines.len(), 0);
            }
        }
    }
    let mut column = Vec::new();
    for first in arms.whole_fan(length, Height::FLOOR).firsts {
        extend(&mut column, arms, length, first, first.weight());
    }
    column
}
