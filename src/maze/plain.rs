//! The definition, followed to the letter: spell every path and test it.

use super::walk::Walk;
use super::{Error, Maze};
use crate::{Count, Job};

/// The base-2 logarithm of the most letters that all paths together may have.
const LOG2_MAX_LETTERS: f64 = 32.0;
const LETTERS_PER_REPORT: usize = 1 << 20;

/// Counts palindromic paths by walking every path, as a check on [`count`](super::count).
///
/// It refuses a maze whose paths have over 2^32 letters in all: 15×15 is the largest square.
pub fn enumerate(maze: &Maze, job: &Job) -> Result<Count, Error> {
    let mut count = 0;
    for_each_palindrome(maze, job, |_| count += 1)?;
    Ok(count.into())
}

/// Calls `visit` with the cells of each palindromic path.
pub(super) fn for_each_palindrome(
    maze: &Maze,
    job: &Job,
    mut visit: impl FnMut(&[usize]),
) -> Result<(), Error> {
    let length = maze.rows + maze.cols - 1;
    let log2_letters = Walk::new(maze).log2_paths() + (length as f64).log2();
    if log2_letters > LOG2_MAX_LETTERS {
        let limit = "too many paths to walk one by one: the limit is 2^32 letters in all (15x15)";
        return Err(Error::TooLarge { limit });
    }
    job.begin(log2_letters.exp2() as u64);
    let mut unreported = 0;
    let mut path = Vec::with_capacity(length);
    let mut forks = vec![(0, 0)];
    while let Some((row, first_col)) = forks.pop() {
        // Go right to the last column, then down it. Each turn down that was passed by is a fork.
        path.truncate(row + first_col);
        path.extend((first_col..maze.cols).map(|col| row * maze.cols + col));
        path.extend((row + 1..maze.rows).map(|row| (row + 1) * maze.cols - 1));
        if row + 1 < maze.rows {
            forks.extend((first_col..maze.cols - 1).map(|col| (row + 1, col)));
        }
        let mut letters = path.iter().map(|&cell| maze.codes[cell]);
        if letters.clone().eq(letters.clone().rev())
            && !letters.any(|code| maze.alphabet.walls.contains(&code))
        {
            visit(&path);
        }
        unreported += length;
        if unreported >= LETTERS_PER_REPORT || forks.is_empty() {
            job.advance(std::mem::take(&mut unreported) as u64);
            job.check()?;
        }
    }
    Ok(())
}
