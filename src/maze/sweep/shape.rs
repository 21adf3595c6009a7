//! How pairs lie in vectors.
//!
//! A *strip* is a range of places k, a few vectors wide, with a row for each place j. A *tile* is
//! as many of its rows as fit in registers. With four vectors to a row, and eight lanes:
//!
//! ```text
//!     28 24 .. 4 0 | 29 25 .. 5 1 | 30 26 .. 6 2 | 31 27 .. 7 3
//! ```
//!
//! So only one move in four from k to k + 1 crosses lanes. Lanes run against k, so the count that
//! leaves for the next strip is in lane 0, where it is cheapest to store.

/// Vectors in a tile. With only 16 registers, this leaves enough for constants and sums.
const TILE_VECTORS: usize = 12;
/// Wider strips would compute too many pairs beyond the slanting edges of the band.
pub(super) const MAX_WIDTH: usize = 32;
const MAX_WAYS: usize = 4;

/// The size of a tile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Shape {
    pub rows: usize,
    /// Vectors in a row.
    pub ways: usize,
    lanes: usize,
}

impl Shape {
    pub const fn new(lanes: usize) -> Self {
        let ways = if MAX_WAYS * lanes <= MAX_WIDTH { MAX_WAYS } else { MAX_WIDTH / lanes };
        Self { rows: TILE_VECTORS / ways, ways, lanes }
    }

    /// Places k in a strip.
    pub const fn width(self) -> usize {
        self.ways * self.lanes
    }

    /// Where a row keeps its `k`th place.
    pub const fn slot(self, k: usize) -> usize {
        // There are 2 or 4 ways, so a mask and a shift divide by them.
        ((k & (self.ways - 1)) + 1) * self.lanes - 1 - (k >> self.ways.trailing_zeros())
    }
}
