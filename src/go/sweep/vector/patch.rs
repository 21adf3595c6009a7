//! Where each entry of the vector lives.
//!
//! The vector is a matrix for each stack, indexed by a left and a right word. A *patch* is the
//! entries with the left colourings of one owner and the right colourings of another. Within a
//! patch, a matrix has a *square* of lines for each left band and right band:
//!
//! ```text
//!                   right bands          their colour swaps
//!               ┌──────┬──────┬──────┬──────┬──────┐
//!    left band  │square│      │      │      │      │ ◀── the panel while the left rests
//!               ├──────┼──────┼──────┼──────┼──────┤
//!    left band  │      │      │      │      │      │
//!               └──────┴──────┴──────┴──────┴──────┘
//!                  ▲ the panel while the right rests
//! ```
//!
//! One side's words lie across a square's lanes, and the other's down its lines. A pass needs the
//! resting side in the lanes, so the leading half transposes each square as it stores it.

use std::ops::Range;

use crate::go::sweep::tables::{Band, Side, Tables};
use crate::go::sweep::word::Stack;

/// Sizes are in lines, except for `rows`.
#[derive(Clone, Copy)]
pub struct Matrix {
    pub start: usize,
    pub rows: usize,
    pub row_len: usize,
    /// Where in a row the colour swaps begin.
    pub swaps: usize,
}

pub struct Patch {
    /// Of the left colourings, and of the right.
    pub owners: [usize; 2],
    matrices: Vec<Matrix>,
    pub len: usize,
}

impl Patch {
    pub fn new(tables: &Tables, owners: [usize; 2]) -> Self {
        let shelf = |side: Side, stack| tables.half(side).shelf(owners[side as usize], stack).len();
        let mut len = 0;
        let matrix = |stack: Stack| {
            let rows = shelf(Side::Left, stack) / tables.lanes();
            let swaps = shelf(Side::Right, stack);
            let row_len = swaps + shelf(Side::Right, stack.swapped());
            let start = len;
            len += rows * row_len;
            Matrix { start, rows, row_len, swaps }
        };
        let matrices = tables.half(Side::Left).stacks().map(matrix).collect();
        Self { owners, matrices, len }
    }

    pub fn matrix(&self, stack: Stack) -> Matrix {
        self.matrices[stack.index()]
    }

    /// The first line of each square of a resting band, in the order of the moving half's panel, in two
    /// runs. No two bands of one side have a square in common.
    pub fn squares(
        &self,
        resting: Side,
        band: &Band,
        lanes: usize,
    ) -> [impl ExactSizeIterator<Item = usize>; 2] {
        let (own, swapped) = (self.matrix(band.stack), self.matrix(band.stack.swapped()));
        let column = |it: Matrix, first| (it.start + first + band.row * lanes, it.row_len, it.rows);
        let row = |lines: Range<usize>| {
            (own.start + band.row * own.row_len + lines.start, lanes, lines.len() / lanes)
        };
        let mut runs = match resting {
            Side::Left => [row(0..own.swaps), row(own.swaps..own.row_len)],
            // The entry at (swapped u, v) is stored at (u, swapped v).
            Side::Right => [column(own, 0), column(swapped, swapped.swaps)],
        };
        if !band.stack.is_canonical() {
            runs.reverse();
        }
        runs.map(|(start, stride, len)| (0..len).map(move |it| start + it * stride))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::go::sweep::tables::{Cut, Dealing, Owners};

    /// Threads rely on this to keep out of each other's way.
    #[test]
    fn the_bands_of_either_side_divide_a_patch_between_them() {
        for (width, lanes, count) in [(1, 8, 1), (2, 32, 2), (5, 16, 1), (7, 8, 3), (8, 32, 2)] {
            let cut = Cut::middle(width);
            let owners = Owners::deal(cut.depth(), count, lanes, Dealing::ByBands);
            let tables = Tables::alone(cut, lanes, owners);
            let patch = Patch::new(&tables, [0, count - 1]);
            for resting in Side::BOTH {
                let tiles = tables.half(resting).tiles.iter();
                let bands = tiles
                    .filter(|it| it.owner == patch.owners[resting as usize])
                    .flat_map(|it| &it.bands);
                let mut squares: Vec<_> =
                    bands.flat_map(|it| patch.squares(resting, it, lanes)).flatten().collect();
                squares.sort_unstable();
                assert!(squares.into_iter().eq((0..patch.len).step_by(lanes)), "width {width}");
            }
        }
    }
}
