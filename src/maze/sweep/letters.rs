//! The letters that the walkers read in a round.
//!
//! A place that a walker has not yet reached, or has left the maze by, gets whichever byte lies in
//! line with the others. It has no count to keep, so its letter does not matter.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, u8x64};

use super::round::{MAX_LAYERS, Round};
use super::shape::MAX_WIDTH;
use crate::aligned::prefetch;
use crate::maze::walk::NO_LETTER;

/// What a walker reads at one place, layer by layer.
pub(super) type Letters = [u8; MAX_LAYERS];

/// Fills `batch` with the front walker's letters, from the place `first` on.
#[inline(always)]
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

/// The back walker's letters for each slot of a strip, with the last layer first: this walker reads
/// the maze backwards.
#[inline(always)]
pub(super) fn back(round: &Round, strip: usize, batch: &mut [Letters; MAX_WIDTH]) {
    let (walk, width) = (round.walk, round.shape.width());
    let codes = &walk.maze.codes[..];
    for (place, k) in (strip * width..walk.height).take(width).enumerate() {
        let letters = &mut batch[round.shape.slot(place)];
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
    walk.hide_walls(batch[..width].as_flattened_mut());
}

/// Reorders the letters of some slots to go layer by layer. Interleaving the two halves moves the
/// top bit of a letter's index to the bottom.
#[inline(always)]
pub(super) fn transpose<'a, S: Simd>(
    simd: S,
    mut letters: &'a mut [Letters],
    mut spare: &'a mut [Letters],
) -> &'a [u8] {
    for _ in 0..letters.len().ilog2() {
        let (first, second) = letters.split_at(letters.len() / 2);
        for (mixed, (first, second)) in
            spare.as_chunks_mut().0.iter_mut().zip(first.iter().zip(second))
        {
            let (low, high) =
                u8x64::load_array_ref(simd, first).interleave(u8x64::load_array_ref(simd, second));
            *mixed = [low.to_array(), high.to_array()];
        }
        std::mem::swap(&mut letters, &mut spare);
    }
    letters.as_flattened()
}

/// How far from its corner a walker at `place` starts, if it reads neighbouring bytes from there.
fn first_of_run(round: &Round, place: usize) -> Option<usize> {
    round.walk.reads_along_rows().then(|| round.walk.front_cell(round.first_step, place))
}

/// Reads one letter at a time. `mirror` turns a cell of the front walker's into this walker's.
#[inline(never)]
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
