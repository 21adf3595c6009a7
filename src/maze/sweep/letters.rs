//! The letters that the walkers read in a round.
//!
//! A place that a walker has not yet reached, or has left the maze by, gets whichever byte lies in
//! line with the others. It has no count to keep, so its letter does not matter.

use super::ring::Word;
use super::round::{MAX_LAYERS, Round};
use super::shape::MAX_WIDTH;
use crate::aligned::prefetch;
use crate::maze::walk::NO_LETTER;

/// Letters in a `u32`.
pub(super) const PACKED: usize = 4;

/// What a walker reads at one place, layer by layer.
pub(super) type Letters = [u8; MAX_LAYERS];

/// Fills `batch` with the front walker's letters, from the place `first` on.
pub(super) fn front(round: &Round, first: usize, batch: &mut [Letters]) {
    let codes = &round.walk.maze.codes[..];
    // Each place is in another row of the maze. A loop this short overlaps the cache misses.
    for (letters, j) in batch.iter_mut().zip(first..) {
        match first_of_run(round, j).and_then(|cell| codes.get(cell..)?.first_chunk()) {
            Some(run) => {
                // The end of the next round's run.
                prefetch(run.as_ptr().wrapping_add(2 * MAX_LAYERS - 1));
                *letters = *run;
            }
            None => pick(letters.iter_mut(), round, j, |cell| cell),
        }
    }
}

/// For each four layers and each slot of a strip, the back walker's letters, with the first layer's
/// in the top byte.
pub(super) fn back<W: Word>(round: &Round, strip: usize) -> [[W; MAX_WIDTH]; MAX_LAYERS / PACKED] {
    let (walk, width) = (round.walk, round.shape.width());
    let codes = &walk.maze.codes[..];
    // This walker reads the maze backwards, so these are last layer first.
    let mut batch = [[NO_LETTER; MAX_LAYERS]; MAX_WIDTH];
    let batch = &mut batch[..width.min(walk.height - strip * width)];
    for (letters, k) in batch.iter_mut().zip(strip * width..) {
        match first_of_run(round, k)
            .and_then(|cell| codes[..codes.len().checked_sub(cell)?].last_chunk())
        {
            Some(run) => {
                prefetch(run.as_ptr().wrapping_sub(MAX_LAYERS));
                *letters = *run;
            }
            None => pick(letters.iter_mut().rev(), round, k, |cell| {
                (codes.len() - 1).wrapping_sub(cell)
            }),
        }
    }
    walk.hide_walls(batch.as_flattened_mut());
    let mut packed = [[W::default(); MAX_WIDTH]; MAX_LAYERS / PACKED];
    for (k, letters) in batch.iter().enumerate() {
        let slot = round.shape.slot(k);
        for (packed, &letters) in packed.iter_mut().zip(letters.as_chunks().0.iter().rev()) {
            packed[slot] = u32::from_le_bytes(letters).into();
        }
    }
    packed
}

/// How far from its corner a walker at `place` starts, if it reads neighbouring bytes from there.
fn first_of_run(round: &Round, place: usize) -> Option<usize> {
    round.walk.reads_along_rows().then(|| round.walk.front_cell(round.first_step, place))
}

/// Reads one letter at a time. `mirror` turns a cell of the front walker's into this walker's.
fn pick<'a>(
    letters: impl Iterator<Item = &'a mut u8>,
    round: &Round,
    place: usize,
    mirror: impl Fn(usize) -> usize,
) {
    let walk = *round.walk;
    let codes = &walk.maze.codes[..];
    for (letter, step) in letters.take(round.layers).zip(round.first_step..) {
        *letter = codes.get(mirror(walk.front_cell(step, place))).copied().unwrap_or(NO_LETTER);
    }
}
