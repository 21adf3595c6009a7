//! The geometry of two walkers who move inwards from the corners, reading the same letters.
//!
//! The maze is seen with its shorter side upright. After `step` moves, the front walker has gone
//! `j` rows down and the back walker `k` rows up:
//!
//! ```text
//!     . . 0 . . . .      step 2: the front walker is on one of the cells j = 0, 1, 2,
//!     . 1 . . . . 2              and the back walker on one of k = 0, 1, 2
//!     2 . . . . 1 .
//!     . . . . 0 . .
//! ```
//!
//! A *layer* has a value for each pair (j, k) of one step. A move adds 0 or 1 to each of j and k.

use std::ops::Range;

use super::Maze;

/// No cell has this code.
pub(super) const NO_LETTER: u8 = 0;

#[derive(Clone, Copy)]
pub(super) struct Walk<'a> {
    pub maze: &'a Maze,
    /// The shorter side.
    pub height: usize,
    pub width: usize,
    /// How far a move down, and a move right, go in the maze's cells.
    down: usize,
    right: usize,
}

impl<'a> Walk<'a> {
    pub fn new(maze: &'a Maze) -> Self {
        let (down, right) = if maze.rows <= maze.cols { (maze.cols, 1) } else { (1, maze.cols) };
        let (height, width) = (maze.rows.min(maze.cols), maze.rows.max(maze.cols));
        Self { maze, height, width, down, right }
    }

    /// The step at which the walkers meet.
    pub fn last_step(&self) -> usize {
        (self.height + self.width - 2) / 2
    }

    /// Whether the walkers end on one cell, and not side by side.
    pub fn ends_on_one_cell(&self) -> bool {
        (self.height + self.width).is_multiple_of(2)
    }

    /// How many places each walker may be in.
    pub fn places(&self, step: usize) -> usize {
        self.height.min(step + 1)
    }

    /// The values of j + k with which the walkers can still meet. A pair outside this band never
    /// leads to one inside it, and at the last step every pair inside it has met.
    pub fn band(&self, step: usize) -> Range<usize> {
        (2 * step + 1).saturating_sub(self.width)..self.height
    }

    /// The last step at which the pairs with this j + k are not yet below the band.
    pub fn last_step_in_band(&self, sum: usize) -> usize {
        (sum + self.width - 1) / 2
    }

    /// The places k that are in the band with place `j`.
    pub fn partners(&self, step: usize, j: usize) -> Range<usize> {
        let band = self.band(step);
        let end = (band.end - j).min(self.places(step));
        band.start.saturating_sub(j).min(end)..end
    }

    /// Where the front walker is among the maze's cells. For a place that it cannot be in, this is
    /// some other cell or none.
    pub fn front_cell(&self, step: usize, j: usize) -> usize {
        (j * self.down).wrapping_add(step.wrapping_sub(j).wrapping_mul(self.right))
    }

    pub fn back_cell(&self, step: usize, k: usize) -> usize {
        self.maze.codes.len() - 1 - self.front_cell(step, k)
    }

    pub fn front(&self, step: usize, j: usize) -> u8 {
        self.maze.codes[self.front_cell(step, j)]
    }

    pub fn back(&self, step: usize, k: usize) -> u8 {
        let mut letter = [self.maze.codes[self.back_cell(step, k)]];
        self.hide_walls(&mut letter);
        letter[0]
    }

    /// Fills `letters` with the back walker's, from place 0 on.
    pub fn read_back(&self, step: usize, letters: &mut [u8]) {
        for (k, letter) in letters.iter_mut().enumerate() {
            *letter = self.maze.codes[self.back_cell(step, k)];
        }
        self.hide_walls(letters);
    }

    /// Whether the walkers read the same letter.
    pub fn matches(&self, step: usize, j: usize, k: usize) -> bool {
        self.front(step, j) == self.back(step, k)
    }

    /// Makes the walls among the back walker's letters match nothing. That stops the front walker
    /// too, whose walls are left with nothing to match.
    pub fn hide_walls(&self, letters: &mut [u8]) {
        for &wall in &self.maze.alphabet.walls {
            for letter in &mut *letters {
                *letter = if *letter == wall { NO_LETTER } else { *letter };
            }
        }
    }

    /// Whether a walker who stays in one place reads neighbouring bytes, step after step.
    pub fn reads_along_rows(&self) -> bool {
        self.right == 1
    }

    /// The base-2 logarithm of the number of paths, palindromic or not, to within 0.001.
    pub fn log2_paths(&self) -> f64 {
        (1..self.height).map(|i| ((self.width - 1 + i) as f64 / i as f64).log2()).sum()
    }
}
