//! A rectangle of characters, stored one byte a cell.

mod alphabet;

use std::fmt;

pub(super) use alphabet::Alphabet;

/// The character that stands for the first word, in a maze whose cells are words.
pub(super) const FIRST_STAND_IN: char = '\u{100000}';

/// A rectangle of characters. Cells match when they are equal, so letter case matters.
///
/// It displays as its rows, each on a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Maze {
    pub(super) rows: usize,
    pub(super) cols: usize,
    pub(super) codes: Vec<u8>,
    pub(super) alphabet: Alphabet,
}

/// Why some rows are not a maze.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MazeError {
    /// There are no rows, or no columns.
    #[error("a maze needs at least one row and one column")]
    Empty,
    /// The rows differ in length.
    #[error("the rows of a maze must be equally long")]
    Ragged,
    /// The maze is past [`Maze::MAX_SIDE`] or [`Maze::MAX_CELLS`].
    #[error("the maze is over the size limit of 10,000,000 a side and 2^30 cells")]
    TooLarge,
    /// A cell is a control character, or what is left of an undecodable one.
    #[error("{0:?} cannot be a cell")]
    NotACell(char),
    /// There are more than 128 different characters outside ASCII.
    #[error("a maze may hold at most 128 different characters outside ASCII")]
    TooManyCharacters,
}

impl Maze {
    /// The most rows, and the most columns.
    pub const MAX_SIDE: usize = 10_000_000;
    /// The most cells: 32,768 a side for a square.
    pub const MAX_CELLS: usize = 1 << 30;

    /// A maze with the given rows, in which every character is a cell.
    pub fn from_rows(rows: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, MazeError> {
        let mut maze = Self::empty();
        for row in rows {
            let row = row.as_ref();
            let cols = row.chars().count();
            if maze.rows > 0 && cols != maze.cols {
                return Err(MazeError::Ragged);
            }
            (maze.rows, maze.cols) = (maze.rows + 1, cols);
            Self::check_size(maze.rows, maze.cols)?;
            for cell in row.chars() {
                maze.codes.push(maze.alphabet.encode(cell)?);
            }
        }
        Self::check_size(maze.rows, maze.cols).map(|()| maze)
    }

    /// The same maze, in which no path may enter a cell that holds one of these characters. They
    /// replace any walls that it had, and need not occur in it.
    ///
    /// ```
    /// use gridcount::{Job, maze::{self, Maze}};
    ///
    /// let maze = Maze::from_rows(["...", ".#.", "..."])?.with_walls(['#']);
    /// assert!(maze.is_wall(1, 1));
    /// assert_eq!(maze::count(&maze, &Job::new())?, 2.into());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_walls(mut self, walls: impl IntoIterator<Item = char>) -> Self {
        let mut codes: Vec<u8> =
            walls.into_iter().filter_map(|wall| self.alphabet.code_of(wall)).collect();
        codes.sort_unstable();
        codes.dedup();
        self.alphabet.walls = codes;
        self
    }

    /// Checks that a maze may have this shape.
    pub fn check_size(rows: usize, cols: usize) -> Result<(), MazeError> {
        if rows.max(cols) > Self::MAX_SIDE || rows.saturating_mul(cols) > Self::MAX_CELLS {
            Err(MazeError::TooLarge)
        } else if rows == 0 || cols == 0 {
            Err(MazeError::Empty)
        } else {
            Ok(())
        }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The cell in a row and column, both counted from 0. Where the cell is a word of several
    /// characters, this is a private-use character that stands for it: see [`text`](Self::text).
    pub fn get(&self, row: usize, col: usize) -> Option<char> {
        self.code(row, col).map(|code| self.alphabet.decode(code))
    }

    /// The character or word in a row and column, both counted from 0.
    pub fn text(&self, row: usize, col: usize) -> Option<String> {
        self.get(row, col).map(|cell| self.alphabet.spell([cell]))
    }

    /// Whether there is a wall in a row and column, both counted from 0.
    pub fn is_wall(&self, row: usize, col: usize) -> bool {
        self.code(row, col).is_some_and(|code| self.alphabet.walls.contains(&code))
    }

    /// The row and column of each wall, in reading order.
    pub fn walls(&self) -> impl Iterator<Item = (usize, usize)> {
        let codes = if self.alphabet.walls.is_empty() { &[] } else { &self.codes[..] };
        let walls = (0..).zip(codes).filter(|(_, code)| self.alphabet.walls.contains(code));
        walls.map(|(index, _)| (index / self.cols, index % self.cols))
    }

    fn code(&self, row: usize, col: usize) -> Option<u8> {
        (row < self.rows && col < self.cols).then(|| self.codes[row * self.cols + col])
    }

    pub(super) fn empty() -> Self {
        Self { rows: 0, cols: 0, codes: Vec::new(), alphabet: Alphabet::default() }
    }
}

impl fmt::Display for Maze {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.codes.chunks(self.cols).try_for_each(|row| {
            writeln!(
                f,
                "{}",
                self.alphabet.spell(row.iter().map(|&code| self.alphabet.decode(code)))
            )
        })
    }
}
