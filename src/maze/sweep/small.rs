//! Mazes that are counted before tiles could be set up for them. A row of pairs is a few vectors,
//! whose lanes can hold the number of all paths. Only a count outside the band can then wrap around,
//! and it leads to none inside.

use std::mem::replace;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, u32x16, u64x8};

use super::ring::Word;
use crate::maze::walk::{NO_LETTER, Walk};
use crate::simd::dispatch;

/// The number of palindromic paths, if the maze is small.
pub(super) fn count(walk: &Walk, simd: crate::Simd) -> Option<u128> {
    // These sums of the sides allow under 2^32 paths, and under 2^64.
    match (walk.height, walk.height + walk.width) {
        (..=16, ..=36) => Some(dispatch!(simd, it => count_in::<_, u32x16<_>, 1, 16>(it, walk))),
        (..=32, ..=69) => Some(dispatch!(simd, it => count_in::<_, u64x8<_>, 4, 32>(it, walk))),
        _ => None,
    }
}

/// In each vector, the places k go from the last lane to the first.
#[inline(always)]
fn count_in<S: Simd, V: SimdInt<S, Element: Word>, const VECTORS: usize, const HEIGHT: usize>(
    simd: S,
    walk: &Walk,
) -> u128 {
    let word = |number: u8| V::Element::from(u32::from(number));
    let (zero, last_step) = (V::splat(simd, word(0)), walk.last_step());
    let mut layer = [[zero; VECTORS]; HEIGHT];
    layer[0][0][V::LEN - 1] = word(1);
    for step in 0..last_step + 1 {
        let places = walk.places(step);
        let mut letters = [NO_LETTER; HEIGHT];
        walk.read_back(step, &mut letters[..places]);
        let mut back = [zero; VECTORS];
        for (back, letters) in back.iter_mut().zip(letters.chunks_exact(V::LEN)) {
            *back = V::from_fn(simd, |lane| word(letters[V::LEN - 1 - lane]));
        }
        let (mut above, mut alive) = ([zero; VECTORS], zero);
        for (j, row) in layer[..places].iter_mut().enumerate() {
            let (front, mut before) = (word(walk.front(step, j)), zero);
            for at in (0..VECTORS).take_while(|at| at * V::LEN < places) {
                let sums = replace(&mut above[at], row[at]) + row[at];
                let moved = sums.slide::<1>(replace(&mut before, sums));
                row[at] = back[at].simd_eq(front).select(sums + moved, zero);
                alive |= row[at];
            }
        }
        if alive.simd_eq(zero).all_true() {
            return 0;
        }
    }
    let count = |j: usize, k: usize| layer[j][k / V::LEN][V::LEN - 1 - k % V::LEN].into();
    let met = |j: usize| walk.partners(last_step, j).map(move |k| count(j, k));
    (0..walk.places(last_step)).flat_map(met).sum::<u128>()
}
