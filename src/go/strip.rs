//! The linear recurrence that the counts of one width obey.

use std::fmt;
use std::ops::ControlFlow;

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, Sign};

use super::limits::MAX_POWERED_WIDTH;
use super::plan::Resources;
use super::recurrence::over_integers;
use super::sweep::level_states;
use super::threads::Threads;
use super::{Error, Options, Table, count_table};
use crate::{Count, Job};

/// `L(W, n) = c[0] · L(W, n − 1) + c[1] · L(W, n − 2) + …`
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recurrence {
    /// The last is not zero, and no recurrence has fewer.
    pub coefficients: Vec<Coefficient>,
    /// It holds for every n from this on, where lengths start at 1.
    pub holds_from: u64,
}

/// A whole number with a sign.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coefficient {
    /// Whether it is below zero.
    pub is_negative: bool,
    /// Its distance from zero.
    pub magnitude: Count,
}

impl fmt::Display for Coefficient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad_integral(!self.is_negative, "", &self.magnitude.to_string())
    }
}

/// The shortest linear recurrence of the counts of the boards that are `width` wide, up to 9.
///
/// It is proved: it holds for twice as many counts as a row's map has dimensions.
///
/// ```
/// use gridcount::{Job, go};
///
/// let found = go::recurrence(1, &go::Options::new(), &Job::new())?;
/// assert_eq!(found.coefficients.iter().map(|it| it.to_string()).collect::<Vec<_>>(), ["3", "-1", "1"]);
/// # Ok::<(), go::Error>(())
/// ```
pub fn recurrence(width: u32, options: &Options, job: &Job) -> Result<Recurrence, Error> {
    if !(1..=MAX_POWERED_WIDTH as u32).contains(&width) {
        return Err(Error::InvalidOptions("a recurrence's width must be from 1 to 9"));
    }
    if options.modulus.is_some() {
        return Err(Error::InvalidOptions(
            "a recurrence is in whole numbers, and takes no modulus",
        ));
    }
    let lengths = 1..=2 * level_states(width as usize) as u32;
    let table = Table::rectangles(width..=width, lengths.clone())?;
    // The counts are all kept: on average half of the longest, at a fifth of a byte for each point.
    let (board, available) = (table.largest(), Resources::assumed(options, 1).budget);
    let kept = board.points() * u64::from(*lengths.end()) / 10;
    let mut terms = Vec::new();
    let counted =
        count_table(&table, &options.clone().memory(available.saturating_sub(kept)), job, |it| {
            terms.push(IBig::from(it.count.0));
            ControlFlow::Continue(())
        });
    if let Err(Error::NotEnoughMemory { needed, .. }) = counted {
        return Err(Error::NotEnoughMemory {
            board,
            needed: needed + kept,
            available,
            fits_on_disk: false,
        });
    }
    counted?;
    let mut found = Threads::new(options.most_threads())?.run(|| over_integers(&terms, job))?;
    let holds_from = found.len() as u64 + 1;
    while found.pop_if(|it| it.is_zero()).is_some() {}
    let coefficient = |it: IBig| Coefficient {
        is_negative: it.sign() == Sign::Negative,
        magnitude: Count(it.unsigned_abs()),
    };
    Ok(Recurrence { coefficients: found.into_iter().map(coefficient).collect(), holds_from })
}
