//! What the corners offer: all their pieces, one share of them, or the shares that others counted.

use std::sync::Arc;

use super::costs::{Cost, NARROWEST_CORNERED};
use super::planner::{Offer, Planner};
use super::task::{Goal, Way, Work};
use crate::go::corners::{Pieces, Purpose, Quantity, Share, Sums};
use crate::go::limits::MAX_PARTS;
use crate::go::question::{Motion, Symmetry};
use crate::go::store::part_stem;
use crate::go::{Error, Method, Part};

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
        let lists = (1..).zip(pieces.deal(0..pieces.len() as u32, of));
        let task = |(number, list): (usize, Vec<u32>)| {
            let (part, share) =
                (Part { number, of }, Share { pieces: pieces.clone(), list, budget });
            let stem = part_stem(&name, part);
            let sums = self.shelf.result(&stem, 1).map(|it| Sums::from_value(&it));
            // A run that is to count the part mends a damaged file itself.
            if sums.is_some() || self.subject.part.is_none() && of > 1 {
                let is_sound =
                    sums.flatten().is_some_and(|it| it.is_of(share.list.iter().copied()));
                self.shelf.require_sound(&stem, part, is_sound)?;
            }
            let cost = Cost::of_share(&share, board.width(), self.resources, kept);
            Ok(self.task(
                Work::Corners(share, part),
                stem,
                goal.is_check.then(|| pieces.prime()),
                cost,
            ))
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
