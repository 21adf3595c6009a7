//! One palindromic path.

mod layers;
#[cfg(test)]
mod tests;

use std::fmt::{self, Write};

use rustc_hash::FxHashSet;

use super::walk::Walk;
use super::{Error, Maze};
use crate::Job;

const MAX_TABLE_BYTES: usize = 512 << 20;
/// How many dead ends the quick search may meet for each step of a path, and in all.
const DEAD_ENDS_PER_STEP: usize = 4;
const MAX_DEAD_ENDS: usize = 1 << 18;

/// A move to a neighbouring cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// To the next row.
    Down,
    /// To the next column.
    Right,
}

/// A way from the top-left cell to the bottom-right one. It displays as `D` and `R` moves.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path(Vec<Move>);

impl Path {
    /// Its moves, in order.
    pub fn moves(&self) -> &[Move] {
        &self.0
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|&it| f.write_char(if it == Move::Down { 'D' } else { 'R' }))
    }
}

/// One palindromic path, if there is any. A maze always gives the same one.
///
/// A maze that needs over 512 MiB of tables is refused: 6000×6000 is within the limit.
///
/// ```
/// use gridcount::{Job, maze::{self, Maze}};
///
/// let path = maze::path(&Maze::from_rows(["ABX", "YBA"])?, &Job::new())?;
/// assert_eq!(path.unwrap().to_string(), "RDR");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn path(maze: &Maze, job: &Job) -> Result<Option<Path>, Error> {
    let walk = Walk::new(maze);
    if layers::bytes(&walk) > MAX_TABLE_BYTES {
        let limit = "too large to find a path in: the limit is 512 MiB of tables (about 6000x6000)";
        return Err(Error::TooLarge { limit });
    }
    job.begin(walk.last_step() as u64 + 1);
    job.check()?;
    let places =
        quick_search(&walk).map_or_else(|| layers::search(walk, job), |it| Ok(Some(it)))?;
    Ok(places.map(|places| joined(&walk, &places)))
}

/// The places of the two walkers.
type Pair = (usize, usize);

/// Depth first, keeping near the diagonal. Where paths are many, it finds one with few dead ends.
fn quick_search(walk: &Walk) -> Option<Vec<Pair>> {
    let most_dead_ends = (DEAD_ENDS_PER_STEP * walk.last_step()).min(MAX_DEAD_ENDS);
    let (mut places, mut dead_ends) = (vec![(0, 0)], FxHashSet::default());
    while let (step, Some(&(j, k))) =
        (places.len(), places.last().filter(|_| walk.matches(0, 0, 0)))
    {
        if step > walk.last_step() {
            return Some(places);
        }
        let is_behind = |place: usize| {
            place as u64 * (walk.height + walk.width) as u64
                <= (step - 1) as u64 * walk.height as u64
        };
        let choices =
            |place| if is_behind(place) { [place + 1, place] } else { [place, place + 1] };
        let mut next = choices(j).into_iter().flat_map(|j| choices(k).map(|k| (j, k)));
        let is_open = |&(j, k): &Pair| {
            walk.band(step).contains(&(j + k))
                && walk.matches(step, j, k)
                && !dead_ends.contains(&(step, j, k))
        };
        match next.find(is_open) {
            Some(pair) => places.push(pair),
            None if dead_ends.len() >= most_dead_ends => break,
            None => {
                dead_ends.insert((step - 1, j, k));
                places.pop();
            }
        }
    }
    None
}

/// The path on which the walkers are in these places, step by step.
fn joined(walk: &Walk, places: &[Pair]) -> Path {
    let is_upright = walk.maze.rows <= walk.maze.cols;
    let turn = |descends: bool| if descends == is_upright { Move::Down } else { Move::Right };
    let (j, k) = places[places.len() - 1];
    let middle = (!walk.ends_on_one_cell()).then_some(j + k + 1 < walk.height);
    let front = places.array_windows().map(|[from, to]| to.0 > from.0);
    let back = places.array_windows().rev().map(|[from, to]| to.1 > from.1);
    Path(front.chain(middle).chain(back).map(turn).collect())
}
