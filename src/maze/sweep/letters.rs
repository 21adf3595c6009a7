//! The letters that the walkers read in a round, laid out for the kernel.

use std::ops::Range;

use super::kernel::{self, MAX_STRIP_WIDTH, TRIP};
use super::ring::Word;
use super::round::{MAX_LAYERS, MAX_TRIPS, Round};
use crate::maze::walk::{BACK_NOWHERE, FRONT_NOWHERE};

/// What a walker reads at one place, layer by layer.
type Letters = [u8; MAX_LAYERS];

/// Fills `front` with a row for each trip and place.
pub(super) fn front<W: Word>(round: &Round, places: Range<usize>, front: &mut [[W; TRIP]]) {
    let walk = round.walk;
    let mut batch = [[0; MAX_LAYERS]; MAX_STRIP_WIDTH];
    for done in (0..places.len()).step_by(batch.len()) {
        let batch = &mut batch[..MAX_STRIP_WIDTH.min(places.len() - done)];
        // Each place is in another row of the maze. A loop this short overlaps the cache misses.
        for (letters, j) in batch.iter_mut().zip(places.start + done..) {
            match first_cell(round, j).and_then(|cell| walk.maze.codes.get(cell..)?.first_chunk()) {
                Some(bytes) => *letters = *bytes,
                None => pick(letters, round, j, FRONT_NOWHERE, |step| walk.front(step, j)),
            }
        }
        for (trip, rows) in front.chunks_exact_mut(places.len()).enumerate() {
            for (row, letters) in rows[done..].iter_mut().zip(&*batch) {
                *row = letters.as_chunks::<TRIP>().0[trip].map(|letter| u32::from(letter).into());
            }
        }
    }
}

/// Fills `back` with each trip's letters for one strip.
pub(super) fn back<W: Word>(
    round: &Round,
    strip: usize,
    back: &mut [[W; MAX_STRIP_WIDTH]; MAX_TRIPS],
) {
    let (walk, width) = (round.walk, round.strip_width);
    let codes = &walk.maze.codes[..];
    // This walker reads the maze backwards, so these are last layer first.
    let mut batch = [[0; MAX_LAYERS]; MAX_STRIP_WIDTH];
    let batch = &mut batch[..width.min(walk.height - strip * width)];
    for (letters, k) in batch.iter_mut().zip(strip * width..) {
        match first_cell(round, k)
            .and_then(|cell| codes[..codes.len().checked_sub(cell)?].last_chunk())
        {
            Some(bytes) => *letters = *bytes,
            None => {
                pick(letters, round, k, BACK_NOWHERE, |step| walk.back(step, k));
                letters.reverse();
            }
        }
    }
    walk.hide_walls(batch.as_flattened_mut());
    for (k, letters) in batch.iter().enumerate() {
        let slot = kernel::slot(k, width);
        for (back, &letters) in back.iter_mut().zip(letters.as_chunks().0.iter().rev()) {
            back[slot] = u32::from_be_bytes(letters).into();
        }
    }
}

/// How far from its corner a walker at `place` starts, if it reads neighbouring bytes from there.
/// They may run over an end of the row, but only at steps when the place has no count to keep.
fn first_cell(round: &Round, place: usize) -> Option<usize> {
    let has_left_corner = round.first_step > 0;
    (has_left_corner && round.walk.reads_along_rows())
        .then(|| place * (round.walk.width - 1) + round.first_step as usize)
}

#[inline(never)]
fn pick(
    letters: &mut Letters,
    round: &Round,
    place: usize,
    nowhere: u8,
    read: impl Fn(usize) -> u8,
) {
    for (letter, step) in letters[..round.trips * TRIP].iter_mut().zip(round.first_step..) {
        let step = step.max(0) as usize;
        *letter = if place <= step { read(step) } else { nowhere };
    }
}
