//! The size of a board.

use std::fmt;

use dashu_int::UBig;

use super::{Error, Scientific};
use crate::Count;

/// A rectangular board. Its count does not depend on which way round it lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    rows: u32,
    cols: u32,
}

impl Board {
    /// The longest that a side may be.
    pub const MAX_SIDE: u32 = 1_000_000;

    /// Checks that each side is from 1 to [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn new(rows: u32, cols: u32) -> Result<Self, Error> {
        let sides = 1..=Self::MAX_SIDE;
        if !sides.contains(&rows) || !sides.contains(&cols) {
            return Err(Error::InvalidBoard { rows, cols });
        }
        Ok(Self { rows, cols })
    }

    /// The number of rows.
    pub fn rows(self) -> u32 {
        self.rows
    }

    /// The number of columns.
    pub fn cols(self) -> u32 {
        self.cols
    }

    /// The share of this board's 3^(rows·cols) colourings that `count` is.
    pub fn ratio(self, count: &Count) -> Scientific {
        Scientific::quotient(&count.0, &self.colourings())
    }

    /// The shorter side, which the frontier spans.
    pub(super) fn width(self) -> usize {
        self.rows.min(self.cols) as usize
    }

    /// The longer side, along which the frontier moves.
    pub(super) fn length(self) -> u64 {
        self.rows.max(self.cols).into()
    }

    pub(super) fn points(self) -> u64 {
        u64::from(self.rows) * u64::from(self.cols)
    }

    pub(super) fn colourings(self) -> UBig {
        UBig::from(3u8).pow(self.points() as usize)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}
