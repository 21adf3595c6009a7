//! The inner loop: one tile goes through many layers without leaving its registers.
//!
//! ```text
//! for each layer, and each row j of the tile:
//!     sums = counts[j] + counts[j - 1]                  the front walker's two moves
//!     sums = sums + (sums moved from k to k + 1)        the back walker's two moves
//!     counts[j] = sums & (the mask of row j's letter)   zero where the two letters differ
//! ```
//!
//! What it needs of the tile above and of the previous strip, layer by layer, those tiles have left
//! behind. It leaves its own last row and last place in their stead.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::masks::Trip;
use super::ring::{Ring, Vector};
use super::round::ByLayer;
use super::sieve::Sieve;
use crate::aligned::prefetch;

pub(super) struct Tile<'a, W, V, const ROWS: usize, const WAYS: usize> {
    /// Its counts before the round, row by row.
    pub before: &'a [W],
    pub after: &'a mut [W],
    /// The counts of the row above.
    pub above: &'a mut ByLayer<[V; WAYS]>,
    /// For each row, the sum at the last place of the previous strip.
    pub edge: &'a mut ByLayer<[W; ROWS]>,
}

/// With no `trips`, it only copies the counts.
#[inline(always)]
pub(super) fn advance<
    'a,
    R: Ring,
    S: Simd,
    M: Sieve<R, S>,
    const ROWS: usize,
    const WAYS: usize,
>(
    simd: S,
    ring: R,
    Tile { before, after, above, edge }: Tile<R::Word, Vector<R, S>, ROWS, WAYS>,
    trips: impl Iterator<Item = Trip<'a, R, S, M, ROWS, WAYS>>,
) {
    let lanes = Vector::<R, S>::LEN;
    let (before, after) = (&before[..ROWS * WAYS * lanes], &mut after[..ROWS * WAYS * lanes]);
    let mut counts = [[Vector::<R, S>::splat(simd, R::Word::default()); WAYS]; ROWS];
    for (vector, stored) in counts.as_flattened_mut().iter_mut().zip(before.chunks_exact(lanes)) {
        prefetch(stored.as_ptr().wrapping_add(ROWS * WAYS * lanes));
        *vector = Vector::<R, S>::from_slice(simd, stored);
    }

    for trip in trips {
        for within in 0..R::TRIP {
            let (layer, folds) = (trip.first_layer + within, R::folds_in(within));
            for way in 0..WAYS {
                // Of the four counts in each sum, just one is in an odd row of an even way.
                let prepared = folds && way % 2 == 0;
                let mut upper = std::mem::replace(&mut above[layer][way], counts[ROWS - 1][way]);
                if prepared {
                    upper = ring.prepare::<S>(upper);
                }
                for (row, counts) in counts.iter_mut().enumerate() {
                    let mut lower = counts[way];
                    if prepared && row % 2 == 1 {
                        lower = ring.prepare::<S>(lower);
                    }
                    (counts[way], upper) = (ring.add_rows::<S>(upper, lower, way), lower);
                }
            }
            for row in 0..ROWS {
                let sums = counts[row];
                let last = sums[WAYS - 1];
                let edge = std::mem::replace(&mut edge[layer][row], last[0]);
                let before_first = last.slide::<1>(Vector::<R, S>::splat(simd, edge));
                for way in (0..WAYS).rev() {
                    let before = if way == 0 { before_first } else { sums[way - 1] };
                    let sum = ring.add::<S>(sums[way], before);
                    counts[row][way] = match folds {
                        true => ring.fold::<S>(sum, trip.factors(row)[way]),
                        false => trip.sieves(row)[way].pass(sum),
                    };
                }
            }
        }
    }

    for (vector, stored) in counts.as_flattened().iter().zip(after.chunks_exact_mut(lanes)) {
        prefetch(stored.as_ptr().wrapping_add(2 * ROWS * WAYS * lanes));
        vector.store_slice(stored);
    }
}
