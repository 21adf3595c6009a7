//! A board's count as the fields of a record.

use gridcount::go::{Board, Scientific};
use gridcount::{Count, Modulus};

use crate::cli::output::Field::{self, Bare, Big};

pub struct Record {
    pub rows: u32,
    pub cols: u32,
    /// Or the residue.
    pub count: String,
    pub kind: Kind,
}

pub enum Kind {
    /// With its ratio to all colourings.
    Exact(String),
    Residue(Modulus),
}

impl Record {
    pub fn new(board: Board, count: &Count, modulus: Option<Modulus>) -> Self {
        let kind =
            modulus.map_or_else(|| Kind::Exact(format_ratio(board.ratio(count))), Kind::Residue);
        Self { rows: board.rows(), cols: board.cols(), count: count.to_string(), kind }
    }

    pub fn fields(&self) -> [(&'static str, Field<'_>); 4] {
        let [count, last] = match &self.kind {
            Kind::Exact(ratio) => [("count", Big(&self.count)), ("ratio", Bare(ratio))],
            Kind::Residue(modulus) => [("residue", Big(&self.count)), ("modulus", Big(modulus))],
        };
        [("rows", Bare(&self.rows)), ("cols", Bare(&self.cols)), count, last]
    }
}

/// Fifteen digits, as a plain decimal until the zeros would get in the way.
pub fn format_ratio(ratio: Scientific) -> String {
    match ratio.exponent() {
        exponent @ -4..0 => format!("{:.*}", (14 - exponent) as usize, ratio.to_f64()),
        _ => format!("{ratio:.14}"),
    }
}
