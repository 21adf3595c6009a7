//! What a line across the board weighs, and what makes the sum over one side of it a whole number.
//!
//! Heights form a tree, whose nodes are ground and claimed stone by turns, and a line is a walk on
//! that tree. Take a colouring of the side. Its strings that miss the line have claims that add up
//! to 0 or 1. The borders of the others pair off the walk's steps, each with a later one that
//! undoes it. The colouring then weighs ground for each stretch of it on the line, over the weight
//! of the node that each pair sets out from.
//!
//! So a pair divides by the weight at one end of a branch of the tree, and the least common multiple
//! of the two clears it. The first pair on each branch from the root to the centre sets out from
//! below, and needs no more than that. The product of all these, over the stretches of ground, is
//! the line's *scale*. It falls into a factor for each arm and one for the centre.
//!
//! Scaled, a colouring weighs at most the product of lcm/min over the pairs but those first ones.
//! No empty point touches a claimed stone, so there are at most 3^points · (2/3)^claimed colourings.

use std::ops::Mul;

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::arms::Arms;
use super::height::{Height, Link, Point, Ratio};

/// Neighbours' weights nearly cancel, so the terms of an arm's measure stay below 2^30. A centre and
/// one more step add at most 2^24, and the rest of a line is multiplied in as a big number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Measure {
    pub weight: Ratio,
    pub scale: Ratio,
}

impl Measure {
    pub const ONE: Self = Self { weight: Ratio::ONE, scale: Ratio::ONE };

    pub fn of_centre(centre: Point) -> Self {
        let heights = std::iter::successors(centre.gaps().next(), |height| height.below());
        let levels = heights.filter(|&height| height != Height::FLOOR);
        let scale = levels.map(|it| Ratio::new(it.stone().abs(), it.ground().abs())).product();
        Self { weight: centre.weight().into(), scale }
    }

    /// Of the next point outwards, and the edge to it.
    pub fn of_step(inner: Point, link: Link, outer: Point) -> Self {
        let scale: i64 = climbs(inner, link, outer).map(|(stone, _)| stone).product();
        Self { weight: Ratio::new(outer.weight(), inner.edge(link)), scale: scale.into() }
    }

    pub fn times(self, weight: Ratio) -> Self {
        Self { weight: self.weight * weight, ..self }
    }
}

impl Mul for Measure {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self { weight: self.weight * other.weight, scale: self.scale * other.scale }
    }
}

/// The weights of stone and of ground, in lowest terms, for each step up the tree. A pair has one
/// such step in an arm, unless it is the first on its branch from the root to the centre.
fn climbs(inner: Point, link: Link, outer: Point) -> impl Iterator<Item = (i64, i64)> {
    let off_stone = Some(inner).filter(|it| it.is_claimed() && link == Link::Gap(it.height));
    let onto_stone = Some(outer).filter(|it| it.height.below().map(Link::Gap) == Some(link));
    off_stone.into_iter().chain(onto_stone).map(move |stone| {
        let (stone, ground) = (stone.weight().abs(), inner.edge(link).abs());
        (stone / stone.gcd(&ground), ground / stone.gcd(&ground))
    })
}

/// A scaled sum over `points` points is at most 2 to this power, if the line's arms have these
/// lengths beyond the centre.
pub fn bits(arms: &Arms, points: usize, lengths: [usize; 2]) -> f64 {
    let claim = |point: Point| if point.is_claimed() { (2.0f64 / 3.0).log2() } else { 0.0 };
    // By length and first point: the most that the rest of an arm can add.
    let mut most = vec![FxHashMap::from_iter([(Point::EDGE, 0.0)])];
    for length in 1..=lengths[0].max(lengths[1]) + 1 {
        let beyond = |first: Point| {
            let branches = arms.branches(length, first).iter().map(|it| {
                let pairs = climbs(first, it.link, it.point).map(|(a, b)| (a.max(b) as f64).log2());
                pairs.sum::<f64>() + claim(it.point) + most[length - 1][&it.point]
            });
            (first, branches.fold(f64::MIN, f64::max))
        };
        most.push(arms.starts(length).into_iter().map(beyond).collect());
    }
    let [a, b] = lengths.map(|length| &most[length + 1]);
    let lines = a.iter().filter_map(|(&centre, a)| Some(a + claim(centre) + b.get(&centre)?));
    points as f64 * 3f64.log2() + lines.fold(0.0, f64::max)
}

/// The measures of all arms of one length beyond their first points. Few are distinct.
pub struct Classes {
    pub measures: Vec<Measure>,
    /// For each run, the number of each arm's measure.
    pub runs: FxHashMap<Point, Vec<u16>>,
}

impl Classes {
    pub fn of(arms: &Arms, length: usize) -> Self {
        if length == 0 {
            let runs = FxHashMap::from_iter([(Point::EDGE, vec![0])]);
            return Self { measures: vec![Measure::ONE], runs };
        }
        let shorter = Self::of(arms, length - 1);
        let (mut measures, mut numbers) = (Vec::new(), FxHashMap::default());
        let mut number = |it: Measure| {
            *numbers.entry((it.weight.into_raw(), it.scale.into_raw())).or_insert_with(|| {
                measures.push(it);
                u16::try_from(measures.len() - 1).expect("measures are few")
            })
        };
        let runs = arms.starts(length).into_iter().map(|first| {
            let mut run = Vec::with_capacity(arms.count(length, first));
            for branch in arms.branches(length, first) {
                let step = Measure::of_step(first, branch.link, branch.point);
                let mut longer = vec![None; shorter.measures.len()];
                run.extend(shorter.runs[&branch.point].iter().map(|&class| {
                    let class = usize::from(class);
                    *longer[class].get_or_insert_with(|| number(step * shorter.measures[class]))
                }));
            }
            (first, run)
        });
        Self { runs: runs.collect(), measures }
    }
}
