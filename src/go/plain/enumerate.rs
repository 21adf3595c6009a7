//! The plain counter: try every position, and flood out from the empty points.

use rayon::prelude::*;

use crate::go::limits::MAX_ENUMERATED_POINTS;
use crate::go::threads::{self, Threads};
use crate::go::{Board, Error};
use crate::{Count, Job};

/// A set of points, row by row.
type Points = u32;

/// Counts the legal positions by testing each of the 3^(rows·cols) colourings.
pub fn enumerate(board: Board, job: &Job) -> Result<Count, Error> {
    if board.points() > MAX_ENUMERATED_POINTS {
        return Err(Error::TooLargeToEnumerate { board });
    }
    let cols = board.cols();
    let all: Points = (1 << board.points()) - 1;
    let first_column: Points = (0..board.rows()).map(|row| 1 << (row * cols)).sum();
    let neighbours = |set: Points| {
        (set << 1 & !first_column) | (set & !first_column) >> 1 | set << cols | set >> cols
    };
    let all_have_liberties = |stones: Points, empty: Points| {
        let mut alive = neighbours(empty) & stones;
        loop {
            let grown = alive | neighbours(alive) & stones;
            if grown == alive {
                return alive == stones;
            }
            alive = grown;
        }
    };
    let legal_with = |empty: Points| {
        job.check()?;
        let stones = all & !empty;
        let subsets =
            std::iter::successors(Some(stones), |black| Some(black.checked_sub(1)? & stones));
        let legal = subsets.filter(|&black| {
            all_have_liberties(black, empty) && all_have_liberties(stones & !black, empty)
        });
        job.advance(1 << stones.count_ones());
        Ok(legal.count() as u64)
    };
    job.begin(3u64.pow(board.points() as u32));
    let sum = || (0..=all).into_par_iter().map(legal_with).sum::<Result<u64, Error>>();
    Threads::new(threads::usual())?.run(sum).map(Count::from)
}
