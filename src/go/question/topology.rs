//! Rectangles, with their sides joined or not.

use crate::go::Board;

/// Which sides of a rectangle meet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Topology {
    /// None: the usual board.
    #[default]
    Plane,
    /// The first and last columns are adjacent.
    Cylinder,
    /// So are the first and last rows.
    Torus,
}

/// A rectangle, turned so that its rows make the narrower frontier, and numbered row by row.
#[derive(Clone, Copy)]
pub struct Grid {
    pub rows: Axis,
    pub cols: Axis,
}

#[derive(Clone, Copy)]
pub struct Axis {
    pub len: u32,
    pub wraps: bool,
}

impl Axis {
    fn after(self, place: u32) -> Option<u32> {
        (self.wraps || place + 1 < self.len).then_some((place + 1) % self.len)
    }

    /// The frontier of lines this long that move along `other`. A ring must be cut twice.
    fn frontier(self, other: Self) -> u32 {
        self.len << u32::from(other.wraps)
    }
}

impl Grid {
    pub fn new(board: Board, topology: Topology) -> Self {
        let rows = Axis { len: board.rows(), wraps: topology == Topology::Torus };
        let cols = Axis { len: board.cols(), wraps: topology != Topology::Plane };
        match cols.frontier(rows) <= rows.frontier(cols) {
            true => Self { rows, cols },
            false => Self { rows: cols, cols: rows },
        }
    }

    pub fn points(self) -> u32 {
        self.rows.len * self.cols.len
    }

    pub fn number(self, row: u32, col: u32) -> u32 {
        row * self.cols.len + col
    }

    pub fn row_and_col(self, point: u32) -> (u32, u32) {
        (point / self.cols.len, point % self.cols.len)
    }

    pub fn edges(self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.points()).flat_map(move |point| {
            let (row, col) = self.row_and_col(point);
            let right = self.cols.after(col).map(|col| (point, self.number(row, col)));
            let below = self.rows.after(row).map(|row| (point, self.number(row, col)));
            right.into_iter().chain(below)
        })
    }
}
