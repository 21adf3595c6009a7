//! Which boards a run counts.

use std::ops::RangeInclusive;

use crate::go::{Board, Error};

/// Some boards that are counted in one run, by rows and then columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    /// `None` for squares.
    rows: Option<RangeInclusive<u32>>,
    cols: RangeInclusive<u32>,
    pub(in crate::go) part: Option<Part>,
}

/// One of several shares of a count: of its residues, or of the pieces of its corners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    pub(in crate::go) number: usize,
    pub(in crate::go) of: usize,
}

/// The boards that one sweep counts: a single one, or some that differ only in their longer side.
#[derive(Clone, Copy, Debug)]
pub(in crate::go) struct Series {
    pub first: Board,
    pub last: Board,
}

impl Part {
    /// Share `number`, from 1 to `of`.
    pub fn new(number: usize, of: usize) -> Result<Self, Error> {
        if !(1..=of).contains(&number) {
            return Err(Error::InvalidOptions(
                "a part's number must be from 1 to the number of parts",
            ));
        }
        Ok(Self { number, of })
    }

    /// Whether it has the sweep with this index, from 0.
    pub(in crate::go) fn has(self, index: usize) -> bool {
        index % self.of == self.number - 1
    }
}

impl Table {
    /// The most different numbers of rows that a table of rectangles may have.
    pub const MAX_ROWS: u32 = 1000;

    /// The squares with these sides.
    pub fn squares(sides: RangeInclusive<u32>) -> Result<Self, Error> {
        Self::new(None, sides)
    }

    /// Every rectangle with one of these numbers of rows and one of these numbers of columns.
    pub fn rectangles(rows: RangeInclusive<u32>, cols: RangeInclusive<u32>) -> Result<Self, Error> {
        if rows.end().saturating_sub(*rows.start()) >= Self::MAX_ROWS {
            return Err(Error::InvalidOptions("a table may have 1000 different numbers of rows"));
        }
        Self::new(Some(rows), cols)
    }

    /// Only saves one share of the work, in the checkpoint, and gives no counts. The shares may
    /// run at the same time, on different machines. The whole table then combines them.
    #[must_use]
    pub fn part(self, part: Part) -> Self {
        Self { part: Some(part), ..self }
    }

    /// The boards, in the order in which they are counted.
    pub fn boards(&self) -> impl Iterator<Item = Board> + '_ {
        self.series()
            .flat_map(|it| (it.first.length()..=it.last.length()).map(move |n| it.board(n)))
    }

    /// The board that has most rows and most columns.
    pub fn largest(&self) -> Board {
        board(*self.rows.as_ref().unwrap_or(&self.cols).end(), *self.cols.end())
    }

    fn new(rows: Option<RangeInclusive<u32>>, cols: RangeInclusive<u32>) -> Result<Self, Error> {
        let any_rows = rows.as_ref().unwrap_or(&cols);
        Board::new(*any_rows.start(), *cols.start())?;
        Board::new(*any_rows.end(), *cols.end())?;
        if any_rows.is_empty() || cols.is_empty() {
            return Err(Error::InvalidOptions("a table needs at least one board"));
        }
        Ok(Self { rows, cols, part: None })
    }

    /// The frontier spans the shorter side, so a board with fewer columns than rows goes alone.
    pub(in crate::go) fn series(&self) -> impl Iterator<Item = Series> + '_ {
        self.rows.as_ref().unwrap_or(&self.cols).clone().flat_map(|rows| {
            let (first, last) =
                if self.rows.is_some() { self.cols.clone().into_inner() } else { (rows, rows) };
            let narrow = (first..rows.min(last + 1)).map(|cols| (cols, cols));
            let long = Some((first.max(rows), last)).filter(|(first, last)| first <= last);
            narrow.chain(long).map(move |(first, last)| Series {
                first: board(rows, first),
                last: board(rows, last),
            })
        })
    }
}

impl From<Board> for Table {
    fn from(board: Board) -> Self {
        let (rows, cols) = (board.rows(), board.cols());
        Self { rows: Some(rows..=rows), cols: cols..=cols, part: None }
    }
}

impl Series {
    pub fn boards(self) -> u64 {
        self.last.length() + 1 - self.first.length()
    }

    pub fn board(self, length: u64) -> Board {
        if length == self.last.length() {
            self.last
        } else {
            board(self.last.rows(), length as u32)
        }
    }
}

fn board(rows: u32, cols: u32) -> Board {
    Board::new(rows, cols).expect("it lies between the table's smallest and largest")
}
