//! What the corners offer: all their pieces, one share of them, or the shares that others counted.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, Sign};

use super::costs::{Cost, NARROWEST_CORNERED};
use super::planner::{Offer, Planner};
use super::task::{Goal, Way, Work};
use crate::Count;
use crate::go::corners::{Pieces, Purpose, Quantity, Sums};
use crate::go::limits::MAX_PARTS;
use crate::go::question::{Motion, Symmetry};
use crate::go::stepper::Value;
use crate::go::store::part_stem;
use crate::go::{Error, Method, Part};

/// The pieces of one part.
#[derive(Clone)]
pub struct Share {
    pub pieces: Arc<Pieces>,
    pub part: Part,
    /// The costliest first.
    pub list: Vec<u32>,
    /// The memory that their counter may take.
    pub budget: u64,
}

impl<'a> Planner<'a> {
    /// On a narrow board only if they are asked for, or `is_required`, or were begun.
    pub(super) fn corners(self, goal: Goal, is_required: bool) -> Result<Option<Offer<'a>>, Error> {
        let verify = if goal.is_check { "verify." } else { "" };
        let name = format!("corners.{}{verify}", self.subject.label(goal.symmetry));
        let division = self.shelf.division(&name)?;
        let is_asked = is_required || division.is_some() || self.method() == Some(Method::Corners);
        let board = self.subject.rectangles().filter(|it| it.boards() == 1).map(|it| it.last);
        let board = board.filter(|it| is_asked || it.width() >= NARROWEST_CORNERED);
        let purpose = if goal.is_check { Purpose::Check } else { Purpose::Count };
        let pieces =
            |(board, quantity)| Some((board, Arc::new(Pieces::new(board, quantity, purpose)?)));
        let Some((board, pieces)) = board.zip(quantity(goal.symmetry)).and_then(pieces) else {
            return Ok(None);
        };

        let own = self.subject.part.filter(|_| self.is_wanted(goal, Method::Corners));
        let of = own.map(|it| it.of).or(division).unwrap_or(1);
        if let Some(other) = division.filter(|&it| it != of) {
            return Err(Error::MixedParts { path: self.shelf.location(), of: [other, of] });
        }
        if of > MAX_PARTS {
            return Err(Error::InvalidOptions("corners divide into at most 100000 parts"));
        }
        let kept = self.kept();
        let budget = self.resources.budget.saturating_sub(kept);
        let lists = (1..).zip(deal(&pieces, 0..pieces.len() as u32, of));
        let task = |(number, list): (usize, Vec<u32>)| {
            let share = Share { pieces: pieces.clone(), part: Part { number, of }, list, budget };
            let stem = part_stem(&name, share.part);
            let sums = self.shelf.result(&stem, 1).map(|it| sums_of(&it));
            // A run that is to count the part mends a damaged file itself.
            if sums.is_some() || self.subject.part.is_none() && of > 1 {
                let is_sound =
                    sums.flatten().is_some_and(|it| it.is_of(share.list.iter().copied()));
                self.shelf.require_sound(&stem, share.part, is_sound)?;
            }
            let cost = Cost::of_share(&share, board.width(), self.resources, kept);
            Ok(self.task(Work::Corners(share), stem, goal.is_check.then(|| pieces.prime()), cost))
        };
        let tasks = lists.filter(|(number, _)| own.is_none_or(|it| it.number == *number)).map(task);
        let tasks: Vec<_> = tasks.collect::<Result<_, Error>>()?;
        let (is_started, parts) = (division.is_some(), pieces.len().min(MAX_PARTS));
        Ok(Some(Way { method: Method::Corners, tasks, is_started, parts }.into()))
    }
}

fn quantity(Symmetry { motion, swaps: swapped }: Symmetry) -> Option<Quantity> {
    match motion {
        Motion::Identity => Some(Quantity::All),
        Motion::HalfTurn => Some(Quantity::HalfTurn { swapped }),
        Motion::QuarterTurn => Some(Quantity::QuarterTurn { swapped }),
        Motion::ReverseRows | Motion::ReverseCols | Motion::Transpose => None,
    }
}

/// Gives each piece in turn to the first hand that has least. The costliest come first, so the hands
/// end nearly equal, each with a fair sample. Which part has which piece is part of the format.
pub fn deal(pieces: &Pieces, list: impl Iterator<Item = u32>, hands: usize) -> Vec<Vec<u32>> {
    let mut loads: BinaryHeap<_> = (0..hands).map(|hand| Reverse((0, hand))).collect();
    let mut dealt = vec![Vec::new(); hands];
    for piece in list {
        let Reverse((load, hand)) = &mut *loads.peek_mut().expect("there is a hand");
        *load += pieces.cost(piece);
        dealt[*hand].push(piece);
    }
    dealt
}

/// Twice the numerator's size, plus 1 if it is negative; the denominator; and the mark.
pub fn value_of(sums: &Sums) -> Value {
    let (numerator, denominator, mark) = sums.to_parts();
    let is_negative = numerator.sign() == Sign::Negative;
    vec![
        Count((numerator.unsigned_abs() << 1) + u8::from(is_negative)),
        Count(denominator),
        mark.into(),
    ]
}

pub fn sums_of(value: &[Count]) -> Option<Sums> {
    let [Count(numerator), Count(denominator), Count(mark)] = value else { return None };
    let numerator = IBig::from_parts(Sign::from(numerator.bit(0)), numerator >> 1);
    Sums::from_parts(numerator, denominator.clone(), mark.try_into().ok()?)
}
