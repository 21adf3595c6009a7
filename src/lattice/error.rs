//! Why a question about routes was not answered.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::job::Cancelled;

/// A refusal, which comes before any long work, or a cancellation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The exact count is too long.
    #[error(
        "the count has about {digits} digits and the limit is {limit}; choose a nearer point or a modulus"
    )]
    #[non_exhaustive]
    CountTooLong {
        /// An estimate of its length.
        digits: u64,
        /// The most digits that a count may have.
        limit: u64,
    },
    /// The residue would take too long.
    #[error(
        "the residue takes {steps:.1e} multiplications and the limit is {limit:.0e}; choose a nearer point, or a modulus made of smaller primes"
    )]
    #[non_exhaustive]
    TooManySteps {
        /// The multiplications that it takes.
        steps: u128,
        /// The most that are allowed.
        limit: u128,
    },
    /// A value, bound or difference is too large.
    #[error("the number is too large; choose one up to 1e{exponent}")]
    #[non_exhaustive]
    NumberTooLarge {
        /// The limit is ten to this power.
        exponent: usize,
    },
    /// A collision search would pass the last row of Pascal's triangle that the sieve can reach.
    #[error("the bound is beyond the sieve's reach; choose one up to 1e{exponent}")]
    #[non_exhaustive]
    BoundTooLarge {
        /// Ten to this power is within reach.
        exponent: usize,
    },
    /// The numbers are not a [`Pair`](super::Pair).
    #[error("a pair k,l needs 2 <= k < l <= {limit}")]
    #[non_exhaustive]
    InvalidPair {
        /// The greatest l.
        limit: u32,
    },
    /// [`Job::cancel`](crate::Job::cancel) was called.
    #[error("cancelled")]
    Cancelled,
}

impl From<Cancelled> for Error {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

pub(super) fn power_of_ten(exponent: usize) -> UBig {
    UBig::from(10u8).pow(exponent)
}

/// Refuses a number above ten to the power `exponent`.
pub(super) fn check_size(number: &UBig, exponent: usize) -> Result<(), Error> {
    // The power is slow to work out, and a number below 8 to that power needs no such comparison.
    if number.bit_len() > 3 * exponent && *number > power_of_ten(exponent) {
        return Err(Error::NumberTooLarge { exponent });
    }
    Ok(())
}
