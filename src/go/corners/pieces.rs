//! A count as numbered pieces, and what they cost. Nothing here builds a table.
//!
//! A piece is a line's worth of outer parts of the pinned arm. Their numbering, their dealing, and
//! what each adds to the count are part of the checkpoint format.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::arms::Arms;
use super::cut::{Cut, Purpose, Quantity};
use super::height::{Colour, Height, Kind, Point};
use super::lanes::{Line, Primes};
use super::measure;
use super::pin::Pin;
use super::pinned::{Arm, Pinned};
use super::sums::Sums;
use crate::go::{Board, Error};
use crate::{Modulus, sort};

/// The pieces whose arms are of one run. They cost the same.
struct Group {
    first: Point,
    /// Of two arms that are each other's negatives, these have only one.
    lines: Vec<Range<usize>>,
    pieces: Range<usize>,
    cost: u64,
}

pub struct Pieces {
    board: Board,
    pub cut: Cut,
    pub purpose: Purpose,
    pub(super) arms: Arms,
    pub(super) primes: Primes,
    /// The costliest first, so that threads end together.
    groups: Vec<Group>,
}

/// What a thread has for the bins of its products, and for the slots of programs.
pub(super) const THREAD_BYTES: usize = 12 << 20;

impl Pieces {
    /// `None` if corners do not count that.
    pub fn new(board: Board, quantity: Quantity, purpose: Purpose) -> Option<Self> {
        let cut = Cut::new(board, quantity)?;
        let arms = Arms::up_to(cut.pinned.max(cut.length) + 1);
        // A turn may weigh some arms double, and a corner has up to two claimed stones with no
        // point of their own to forbid.
        let bits = measure::bits(&arms, cut.side_points(), [cut.pinned, cut.length]) + 1.2;
        let primes = match purpose {
            Purpose::Count => Primes::holding(bits),
            Purpose::Check => Primes::unused(),
        };

        let mut costs: FxHashMap<Point, u64> = FxHashMap::default();
        for placed in (cut.fixed()..=cut.pinned).rev() {
            let cost = |pin: Pin| match placed == cut.pinned {
                true => arms.beside(cut.length, pin.point.gaps()) as u64,
                false => costs[&pin.point],
            };
            let starts = arms.starts(placed).into_iter();
            costs = starts.map(|it| (it, cut.pins(&arms, placed, it).map(cost).sum())).collect();
        }
        let mut firsts = arms.starts(cut.fixed());
        firsts.retain(|first| *first <= first.swapped() && costs[first] > 0);
        sort::by_key(&mut firsts, |first| Reverse(costs[first]));
        let groups = firsts.into_iter().scan(0, |end, first| {
            let (lines, start) = (one_of_each_pair(&arms, cut.fixed(), first), *end);
            *end += lines.iter().map(Range::len).sum::<usize>().div_ceil(primes.numbers());
            Some(Group { first, lines, pieces: start..*end, cost: costs[&first] })
        });
        Some(Self { board, cut, purpose, groups: groups.collect(), arms, primes })
    }

    pub fn len(&self) -> usize {
        self.groups.last().map_or(0, |group| group.pieces.end)
    }

    /// The lines beside all its centres. It is the same on every machine, and never grows with `piece`.
    pub fn cost(&self, piece: u32) -> u64 {
        self.group(piece).cost
    }

    pub fn cost_of(&self, list: &[u32]) -> u64 {
        list.iter().map(|&piece| self.cost(piece)).sum()
    }

    /// Gives each piece in turn to the first hand that has least. The costliest come first, so the
    /// hands end nearly equal, each with a fair sample.
    pub fn deal(&self, list: impl Iterator<Item = u32>, hands: usize) -> Vec<Vec<u32>> {
        let mut loads: BinaryHeap<_> = (0..hands).map(|hand| Reverse((0, hand))).collect();
        let mut dealt = vec![Vec::new(); hands];
        for piece in list {
            let Reverse((load, hand)) = &mut *loads.peek_mut().expect("there is a hand");
            *load += self.cost(piece);
            dealt[*hand].push(piece);
        }
        dealt
    }

    /// How many sums over a side the count makes, if no symmetry but the colours' saved any.
    pub fn entries(&self) -> u64 {
        let arms = |length: usize, centre| self.arms.count(length + 1, centre) as u64;
        let centres = self.arms.starts(self.cut.length + 1).into_iter();
        centres
            .map(|it| arms(self.cut.pinned, it) * arms(self.cut.length, it))
            .sum::<u64>()
            .div_ceil(2)
    }

    /// The prime that checks a count, or that a check is modulo.
    pub fn prime(&self) -> Modulus {
        Modulus::new(self.primes.spare() as u128).expect("a prime is a modulus")
    }

    /// What a counter takes. It takes less and runs a little slower if `budget` requires that.
    pub fn memory(&self, threads: usize, budget: u64) -> u64 {
        self.memory_keeping(threads, self.kept(threads, budget))
    }

    /// For how many of the inner points a thread keeps the vectors, and does not make them again.
    pub(super) fn kept(&self, threads: usize, budget: u64) -> usize {
        let mut choices = (0..=self.cut.pinned - self.cut.fixed()).rev();
        choices.find(|&kept| self.memory_keeping(threads, kept) <= budget).unwrap_or(0)
    }

    fn memory_keeping(&self, threads: usize, kept: usize) -> u64 {
        let widest = self.widest();
        // As measured, with the process itself and what it takes to build them.
        let tables = (20 << 20) + widest * 200 + (widest << 10).min(80 << 20);
        let thread = self.stack_lines(kept) * size_of::<Line>() + THREAD_BYTES;
        (tables + threads.min(self.len()) * thread) as u64
    }

    /// Room for a thread's vectors.
    pub(super) fn stack_lines(&self, kept: usize) -> usize {
        let levels: usize = self.cut.distinct_sides().map(|(length, _)| self.level(length)).sum();
        // The many arms of a check have many heights at once.
        let several = if self.purpose == Purpose::Check { 4 * self.widest() } else { 0 };
        (kept + 1) * levels + self.working_lines() + several
    }

    /// What [`Tables::turning_lines`](super::tables::Tables) may be. The tests try every board.
    pub(super) fn turning_lines(&self) -> usize {
        self.level(self.cut.length) + self.working_lines()
    }

    /// The most that stands on one pin: the arms at two heights.
    fn level(&self, length: usize) -> usize {
        self.arms.beside(length, [Height::FLOOR, Height::FLOOR.above(Colour::Black)])
    }

    /// Room for what lies within strips and turns.
    fn working_lines(&self) -> usize {
        let tenths = if self.cut.turns_corners() { 33 } else { 20 };
        self.widest() * tenths / 10 + 1024
    }

    fn widest(&self) -> usize {
        self.arms.beside(self.cut.length, [Height::FLOOR])
    }

    /// The count, or a check's residue, from the sums of every piece.
    pub fn total(&self, sums: &Sums) -> Result<UBig, Error> {
        if !sums.is_of(0..self.len() as u32) {
            return Err(Error::CheckFailed("some piece was left out, or counted twice"));
        }
        let total = match self.purpose {
            Purpose::Count => sums.whole().filter(|count| *count <= self.board.colourings()),
            Purpose::Check => sums.residue(self.primes.spare()),
        };
        total.ok_or(Error::CheckFailed("the pieces add up to no possible count"))
    }

    pub(super) fn pinned(&self, piece: u32) -> Pinned {
        let (group, numbers) = (self.group(piece), self.primes.numbers());
        let lines = group.lines.iter().cloned().flatten();
        let lines = lines.skip((piece as usize - group.pieces.start) * numbers).take(numbers);
        Pinned(lines.map(|line| Arm::at(&self.arms, self.cut.fixed(), group.first, line)).collect())
    }

    fn group(&self, piece: u32) -> &Group {
        &self.groups[self.groups.partition_point(|group| group.pieces.end <= piece as usize)]
    }
}

/// The lines of a run. If its negative is itself: the empty arm, and those whose first stone is black.
fn one_of_each_pair(arms: &Arms, length: usize, first: Point) -> Vec<Range<usize>> {
    let branches = (1..=length).flat_map(|length| arms.branches(length, first));
    let black = branches.filter(|branch| branch.point.kind == Kind::Stone(Colour::Black));
    match first == first.swapped() {
        true => std::iter::once(0..1).chain(black.map(|branch| branch.lines.clone())).collect(),
        false => std::iter::once(0..arms.count(length, first)).collect(),
    }
}
