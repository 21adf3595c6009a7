//! The inner loop: one tile goes through many layers without leaving its registers.
//!
//! ```text
//! for each layer, and each row j of the tile:
//!     sums = counts[j] + counts[j - 1]                  the front walker's two moves
//!     sums = sums + (sums moved from k to k + 1)        the back walker's two moves
//!     counts[j] = sums & (the mask of row j's letter)   zero where the two letters differ
//! ```
//!
//! A [fold](super::fold) both masks and reduces. In a trip of two layers, the second makes the back
//! walker's moves first, so that the first layer's fold can go into that addition.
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
    /// The row above, as it was when rows were added.
    pub above: &'a mut ByLayer<[V; WAYS]>,
    /// For each row, the last place of the previous strip, as it was when places were added.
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
        let first = trip.first_layer;
        add_rows::<R, S, ROWS, WAYS>(ring, &mut counts, &mut above[first], true);
        for (row, sums) in counts.iter_mut().enumerate() {
            *sums = add_places(simd, ring, *sums, &mut edge[first][row]);
            if R::TRIP == 2 {
                let edge = &mut edge[first + 1][row];
                *sums = fold_and_add_places(simd, ring, *sums, trip.factors(row), edge);
            } else {
                *sums = mask(ring, *sums, &trip, row);
            }
        }
        if R::TRIP == 2 {
            add_rows::<R, S, ROWS, WAYS>(ring, &mut counts, &mut above[first + 1], false);
            for (row, sums) in counts.iter_mut().enumerate() {
                *sums = mask(ring, *sums, &trip, row);
            }
        }
    }

    for (vector, stored) in counts.as_flattened().iter().zip(after.chunks_exact_mut(lanes)) {
        prefetch(stored.as_ptr().wrapping_add(2 * ROWS * WAYS * lanes));
        vector.store_slice(stored);
    }
}

/// Adds to each row the one above it.
#[inline(always)]
fn add_rows<R: Ring, S: Simd, const ROWS: usize, const WAYS: usize>(
    ring: R,
    counts: &mut [[Vector<R, S>; WAYS]; ROWS],
    above: &mut [Vector<R, S>; WAYS],
    prepares: bool,
) {
    for (way, above) in above.iter_mut().enumerate() {
        let mut upper = std::mem::replace(above, counts[ROWS - 1][way]);
        for (row, counts) in counts.iter_mut().enumerate() {
            let mut lower = counts[way];
            // Of the four counts in each sum, just one is in an even row of an even way.
            if prepares && way % 2 == 0 && row % 2 == 0 {
                lower = ring.prepare::<S>(lower);
            }
            (counts[way], upper) = (ring.add_rows::<S>(upper, lower, way), lower);
        }
    }
}

/// The vector that comes before a row's first, from its `last` and the previous strip's `edge`.
#[inline(always)]
fn before_first<R: Ring, S: Simd>(simd: S, last: Vector<R, S>, edge: &mut R::Word) -> Vector<R, S> {
    last.slide::<1>(Vector::<R, S>::splat(simd, std::mem::replace(edge, last[0])))
}

/// Adds to each place of a row the one before it.
#[inline(always)]
fn add_places<R: Ring, S: Simd, const WAYS: usize>(
    simd: S,
    ring: R,
    mut row: [Vector<R, S>; WAYS],
    edge: &mut R::Word,
) -> [Vector<R, S>; WAYS] {
    let mut before = before_first::<R, S>(simd, row[WAYS - 1], edge);
    for own in &mut row {
        (*own, before) = (ring.add::<S>(*own, before), *own);
    }
    row
}

/// The same for a row that has yet to be folded. Each new sum has one even way, whose fold is never
/// made by itself, because folding and adding can be one instruction.
#[inline(always)]
fn fold_and_add_places<R: Ring, S: Simd, const WAYS: usize>(
    simd: S,
    ring: R,
    mut row: [Vector<R, S>; WAYS],
    factors: &[Vector<R, S>; WAYS],
    edge: &mut R::Word,
) -> [Vector<R, S>; WAYS] {
    let factors = *factors;
    for odd in (1..WAYS).step_by(2) {
        row[odd] = ring.fold::<S>(row[odd], factors[odd]);
    }
    let mut before = before_first::<R, S>(simd, row[WAYS - 1], edge);
    for ([even, odd], &[factors, _]) in row.as_chunks_mut().0.iter_mut().zip(factors.as_chunks().0)
    {
        let sums = [
            ring.add_folded::<S>(before, *even, factors),
            ring.add_folded::<S>(*odd, *even, factors),
        ];
        (before, [*even, *odd]) = (*odd, sums);
    }
    row
}

/// Zeroes the pairs whose letters differ in a trip's last layer.
#[inline(always)]
fn mask<R: Ring, S: Simd, M: Sieve<R, S>, const ROWS: usize, const WAYS: usize>(
    ring: R,
    mut sums: [Vector<R, S>; WAYS],
    trip: &Trip<R, S, M, ROWS, WAYS>,
    row: usize,
) -> [Vector<R, S>; WAYS] {
    for (way, sum) in sums.iter_mut().enumerate() {
        *sum = match R::folds_in(R::TRIP - 1) {
            true => ring.fold::<S>(*sum, trip.factors(row)[way]),
            false => trip.sieves(row)[way].pass(*sum),
        };
    }
    sums
}
