//! Mazes that are counted before tiles could be set up for them. A row of pairs is one vector.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, u32x16};

use crate::maze::walk::{NO_LETTER, Walk};
use crate::simd::dispatch;

const MAX_HEIGHT: usize = 16;
/// With no more rows and columns together, there are under 2^32 paths. Only a count outside the
/// band can then wrap around, and it leads to none inside.
const MAX_SIDES: usize = 36;

pub(super) fn suits(walk: &Walk) -> bool {
    walk.height <= MAX_HEIGHT && walk.height + walk.width <= MAX_SIDES
}

/// The number of palindromic paths.
pub(super) fn count(walk: &Walk, simd: crate::Simd) -> u32 {
    dispatch!(simd, token => count_at(token, walk))
}

#[inline(always)]
fn count_at<S: Simd>(simd: S, walk: &Walk) -> u32 {
    let (zero, last_step) = (u32x16::splat(simd, 0), walk.last_step());
    let mut layer = [zero; MAX_HEIGHT];
    layer[0][0] = 1;
    for step in 0..last_step + 1 {
        let places = walk.places(step);
        let mut back = [NO_LETTER; MAX_HEIGHT];
        walk.read_back(step, &mut back[..places]);
        let back = u32x16::from_slice(simd, &back.map(u32::from));
        let (mut above, mut alive) = (zero, zero);
        for (j, row) in layer[..places].iter_mut().enumerate() {
            let sums = std::mem::replace(&mut above, *row) + *row;
            let sums = sums + zero.slide::<{ MAX_HEIGHT - 1 }>(sums);
            *row = back.simd_eq(u32::from(walk.front(step, j))).select(sums, zero);
            alive |= *row;
        }
        if alive.simd_eq(zero).all_true() {
            return 0;
        }
    }
    let met = |j: usize| &layer[j].as_slice()[walk.partners(last_step, j)];
    (0..walk.places(last_step)).flat_map(met).sum()
}
