//! Whole numbers of any size.

use std::fmt;
use std::str::FromStr;

use dashu_int::UBig;

use crate::{Simd, big};

/// An exact count: a whole number of any size, printed and parsed in decimal.
///
/// Printing one of more than about ten thousand digits uses the current rayon pool.
///
/// ```
/// let count: gridcount::Count = "414295148741".parse()?;
/// assert_eq!(count.to_u128(), Some(414_295_148_741));
/// # Ok::<(), gridcount::ParseCountError>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(pub(crate) UBig);

impl Count {
    /// The value, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        u128::try_from(&self.0).ok()
    }

    /// The value in base 256, lowest byte first, for handing to another big-integer type.
    pub fn to_le_bytes(&self) -> Vec<u8> {
        self.0.to_le_bytes().into_vec()
    }

    /// The inverse of [`to_le_bytes`](Self::to_le_bytes).
    pub fn from_le_bytes(bytes: &[u8]) -> Self {
        Self(UBig::from_le_bytes(bytes))
    }
}

impl From<u64> for Count {
    fn from(value: u64) -> Self {
        Self(value.into())
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        big::write(&self.0, Simd::default(), f)
    }
}

impl fmt::Debug for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The text was not a plain decimal number.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a count is written with the digits 0 to 9 only")]
#[non_exhaustive]
pub struct ParseCountError;

impl FromStr for Count {
    type Err = ParseCountError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if !text.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(ParseCountError);
        }
        text.parse().map(Self).map_err(|_| ParseCountError)
    }
}
