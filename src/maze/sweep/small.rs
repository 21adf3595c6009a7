//! Mazes whose whole layer is a few vectors, so that tiles would cost more than they save.
//!
//! In a *small* maze the lanes can hold the number of all paths. Only a count outside the band can
//! then wrap around, and it leads to none inside. A *thin* one has any length, and reduces each sum.

use std::mem::replace;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, u32x8, u32x16, u64x8};

use super::ring::Word;
use crate::Job;
use crate::maze::walk::{NO_LETTER, Walk};
use crate::simd::dispatch;

/// A number with the residue of the palindromic paths, if the maze is small or thin. It is of no use
/// if the job has been cancelled.
pub(super) fn count(walk: &Walk, modulus: u128, job: &Job) -> Option<u128> {
    macro_rules! count_in {
        ($vectors:literal * $vector:ident, $height:literal, $modulus:expr) => {
            dispatch!(job.simd(), it => count_in::<_, $vector<_>, $vectors, $height>(it, walk, $modulus, job))
        };
    }
    // These sums of the sides allow under 2^32 paths, and under 2^64. Two residues must fit a lane.
    Some(match (walk.height, walk.height + walk.width) {
        (..=16, ..=36) => count_in!(1 * u32x16, 16, None),
        (..=32, ..=69) => count_in!(4 * u64x8, 32, None),
        (..=8, _) if modulus <= 1 << 31 => count_in!(1 * u32x8, 8, Some(modulus as u32)),
        (..=16, _) if modulus <= 1 << 31 => count_in!(1 * u32x16, 16, Some(modulus as u32)),
        (..=8, _) if modulus <= 1 << 63 => count_in!(1 * u64x8, 8, Some(modulus as u64)),
        _ => return None,
    })
}

#[inline(always)]
fn add<S: Simd, V: SimdInt<S>>(a: V, b: V, modulus: Option<V::Element>) -> V {
    let Some(modulus) = modulus else { return a + b };
    (a + b).min(a + b - modulus)
}

/// In each vector, the places k go from the last lane to the first.
#[inline(always)]
fn count_in<S: Simd, V: SimdInt<S, Element: Word>, const VECTORS: usize, const HEIGHT: usize>(
    simd: S,
    walk: &Walk,
    modulus: Option<V::Element>,
    job: &Job,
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
                let sums = add(replace(&mut above[at], row[at]), row[at], modulus);
                let moved = sums.slide::<1>(replace(&mut before, sums));
                row[at] = back[at].simd_eq(front).select(add(sums, moved, modulus), zero);
                alive |= row[at];
            }
        }
        if alive.simd_eq(zero).all_true() || job.is_cancelled() {
            return 0;
        }
    }
    let count = |j: usize, k: usize| layer[j][k / V::LEN][V::LEN - 1 - k % V::LEN].into();
    let met = |j: usize| walk.partners(last_step, j).map(move |k| count(j, k));
    (0..walk.places(last_step)).flat_map(met).sum::<u128>()
}
