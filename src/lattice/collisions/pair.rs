//! One equation C(m, l) = C(n, k) + difference, in exact arithmetic.

use std::ops::Range;

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, UBig};

use super::Collision;
use crate::Count;
use crate::lattice::Error;
use crate::lattice::binomial::Column;
use crate::lattice::error::check_size;

const MAX_COLUMN: u32 = 1000;
const MAX_DIFFERENCE_EXPONENT: usize = 100_000;
/// Leaves the wheel room to overshoot within an `i64`.
const MAX_ROW: u64 = 1 << 60;

/// The equation C(m, l) = C(n, k) + difference, to be solved for m ≥ 2l and n ≥ 2k.
///
/// The difference starts at zero. A search refuses one beyond ±10^100000.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pair {
    pub(super) k: u32,
    pub(super) l: u32,
    pub(super) difference: IBig,
}

impl Pair {
    /// Checks that 2 ≤ k < l ≤ 1000.
    pub fn new(k: u32, l: u32) -> Result<Self, Error> {
        if k < 2 || l <= k || l > MAX_COLUMN {
            return Err(Error::InvalidPair { limit: MAX_COLUMN });
        }
        Ok(Self::unchecked(k, l))
    }

    /// Raises the difference.
    #[must_use]
    pub fn plus(self, amount: &Count) -> Self {
        Self { difference: self.difference + &amount.0, ..self }
    }

    /// Lowers the difference.
    #[must_use]
    pub fn minus(self, amount: &Count) -> Self {
        Self { difference: self.difference - &amount.0, ..self }
    }

    pub(super) fn unchecked(k: u32, l: u32) -> Self {
        Self { k, l, difference: IBig::ZERO }
    }

    /// The rows m for which C(m, l) is at least the difference, and below `bound`.
    pub(super) fn rows(&self, bound: &UBig) -> Result<Range<u64>, Error> {
        check_size(&(&self.difference).unsigned_abs(), MAX_DIFFERENCE_EXPONENT)?;
        let column = Column::new(self.l);
        let reach = column.at(&MAX_ROW.into());
        if *bound > reach {
            return Err(Error::BoundTooLarge { exponent: reach.ilog(&10u8.into()) });
        }
        let row = |value| u64::try_from(column.first_reaching(value).0).expect("within reach");
        let least = UBig::try_from(self.difference.clone()).unwrap_or_default();
        Ok(row(bound.min(&least))..row(bound))
    }

    pub(super) fn solve(&self, m: UBig) -> Option<Collision> {
        let value = Column::new(self.l).at(&m);
        let n = Column::new(self.k).row_of(&UBig::try_from(&value - &self.difference).ok()?)?;
        Some(Collision {
            value: Count(value),
            binomials: vec![(Count(n), self.k), (Count(m), self.l)],
        })
    }
}
