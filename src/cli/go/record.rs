//! A count as the fields of a record.

use std::fmt;

use gridcount::go::{Answer, Board, Scientific};
use gridcount::{Count, Modulus};

use crate::cli::output::Field::{self, Bare, Big};

/// How a record names a board.
#[derive(Clone, Copy)]
pub enum Size {
    Sides { rows: u32, cols: u32 },
    Points(u64),
}

impl Size {
    pub fn of(board: Option<Board>, points: u64) -> Self {
        board.map_or(Self::Points(points), |it| Self::Sides { rows: it.rows(), cols: it.cols() })
    }

    pub fn fields(&self) -> Vec<(&'static str, Field<'_>)> {
        match self {
            Self::Sides { rows, cols } => vec![("rows", Bare(rows)), ("cols", Bare(cols))],
            Self::Points(points) => vec![("points", Bare(points))],
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sides { rows, cols } => write!(f, "{rows}x{cols}"),
            Self::Points(points) => write!(f, "{points} points"),
        }
    }
}

pub struct Record {
    pub size: Size,
    pub stones: Option<usize>,
    /// Or the residue.
    pub count: String,
    modulus: Option<Modulus>,
    /// To all colourings.
    pub ratio: Option<String>,
    given: Option<Count>,
}

impl Record {
    pub fn new(size: Size, count: &Count, modulus: Option<Modulus>) -> Self {
        Self { size, stones: None, count: count.to_string(), modulus, ratio: None, given: None }
    }

    pub fn of_board(board: Board, count: &Count, modulus: Option<Modulus>) -> Self {
        let ratio = modulus.is_none().then(|| format_ratio(board.ratio(count)));
        Self { ratio, ..Self::new(Size::of(Some(board), 0), count, modulus) }
    }

    /// The one record of an answer, or one for each number of stones.
    pub fn all(answer: &Answer, modulus: Option<Modulus>) -> impl Iterator<Item = Self> {
        let size = Size::of(answer.board, answer.points);
        answer.counts.iter().enumerate().map(move |(stones, count)| match answer.board {
            _ if answer.is_by_stones => {
                Self { stones: Some(stones), ..Self::new(size, count, modulus) }
            }
            Some(board) => {
                Self { given: answer.given.clone(), ..Self::of_board(board, count, modulus) }
            }
            None => Self::new(size, count, modulus),
        })
    }

    pub fn fields(&self) -> Vec<(&'static str, Field<'_>)> {
        let mut fields = self.size.fields();
        fields.extend(self.stones.as_ref().map(|it| ("stones", Bare(it))));
        fields.push((if self.modulus.is_some() { "residue" } else { "count" }, Big(&self.count)));
        fields.extend(self.modulus.as_ref().map(|it| ("modulus", Big(it))));
        fields.extend(self.ratio.as_ref().map(|it| ("ratio", Bare(it))));
        fields.extend(self.given.as_ref().map(|it| ("given", Big(it))));
        fields
    }
}

/// Fifteen digits, as a plain decimal until the zeros would get in the way.
fn format_ratio(ratio: Scientific) -> String {
    match ratio.exponent() {
        exponent @ -4..0 => format!("{:.*}", (14 - exponent) as usize, ratio.to_f64()),
        _ => format!("{ratio:.14}"),
    }
}
