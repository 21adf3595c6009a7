//! The positions that a symmetry leaves unchanged are those of a smaller board, its quotient.

use super::topology::Grid;
use crate::go::Board;
use crate::go::liberties::{Colour, Colours, Joins, Network, Point};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Identity,
    ReverseRows,
    ReverseCols,
    HalfTurn,
    Transpose,
    QuarterTurn,
}

/// A motion, which may also swap the colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    pub motion: Motion,
    pub swaps: bool,
}

impl Symmetry {
    pub const IDENTITY: Self = Self { motion: Motion::Identity, swaps: false };

    /// In reports, and in the names of files.
    pub fn name(self) -> String {
        let motion = match self.motion {
            Motion::Identity => "identity",
            Motion::ReverseRows => "cross-mirror",
            Motion::ReverseCols => "mirror",
            Motion::HalfTurn => "half-turn",
            Motion::Transpose => "diagonal",
            Motion::QuarterTurn => "quarter-turn",
        };
        motion.to_owned() + if self.swaps { "-swapped" } else { "" }
    }
}

impl Motion {
    /// The rotations and reflections of `board`: one of each kind, and how many are of that kind.
    pub fn kinds(board: Board) -> &'static [(Self, u8)] {
        use Motion::*;
        match board.rows() == board.cols() {
            true => {
                &[(Identity, 1), (HalfTurn, 1), (ReverseCols, 2), (Transpose, 2), (QuarterTurn, 2)]
            }
            false => &[(Identity, 1), (HalfTurn, 1), (ReverseCols, 1), (ReverseRows, 1)],
        }
    }

    fn apply(self, grid: Grid, point: u32) -> u32 {
        let (row, col) = grid.row_and_col(point);
        let (far_row, far_col) = (grid.rows.len - 1 - row, grid.cols.len - 1 - col);
        match self {
            Self::Identity => point,
            Self::ReverseRows => grid.number(far_row, col),
            Self::ReverseCols => grid.number(row, far_col),
            Self::HalfTurn => grid.number(far_row, far_col),
            Self::Transpose => grid.number(col, row),
            Self::QuarterTurn => grid.number(col, far_row),
        }
    }
}

/// A point for each orbit of the motion.
///
/// With the swap, colours alternate along an orbit. So one of odd length is empty, and an edge from
/// an even place of one orbit to an odd place of another joins stones of opposite colours.
pub fn quotient(grid: Grid, Symmetry { motion, swaps: swap }: Symmetry) -> Network {
    let mut points = Vec::new();
    // Each point's orbit, and whether its colour is the opposite of the orbit's.
    let mut images: Vec<Option<(u32, bool)>> = vec![None; grid.points() as usize];
    for first in 0..grid.points() {
        let (mut point, mut len) = (first, 0);
        while images[point as usize].is_none() {
            images[point as usize] = Some((points.len() as u32, swap && len % 2 == 1));
            (point, len) = (motion.apply(grid, point), len + 1);
        }
        if len > 0 {
            let colours =
                if swap && len % 2 == 1 { Colours::only(Colour::Empty) } else { Colours::ANY };
            points.push(Point::new(colours, len));
        }
    }
    let edges = grid.edges().filter_map(|(a, b)| {
        let ((a, a_swapped), (b, b_swapped)) = images[a as usize].zip(images[b as usize])?;
        Some((a, b, Joins::Alike.twisted(a_swapped != b_swapped)))
    });
    Network::new(points, edges)
}
