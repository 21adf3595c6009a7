//! The digits of a huge number, with no long division.
//!
//! Short pieces are converted one by one. Neighbours are then joined as high · 2^bits + low, in
//! decimal, until one is left. Every join of a round has the same power, which is transformed once.

use std::fmt;

use dashu_int::UBig;
use rayon::prelude::*;

use super::carry::{Base, Decimal, add_product};
use super::transform::{SHARE, Spectrum};
use super::{as_limbs, is_transformable};
use crate::Simd;

/// A number of up to this many words is left to the big-integer crate, on the caller's thread.
pub const SHORT_WORDS: usize = 512;
/// A decimal limb holds 63 bits and a little more, so a piece's words just fit its limbs.
const PIECE_WORDS: usize = 63;
const PIECE_LIMBS: usize = 64;

pub fn write(number: &UBig, simd: Simd, f: &mut fmt::Formatter) -> fmt::Result {
    let len = number.as_words().len();
    if len <= SHORT_WORDS || !is_transformable(len.div_ceil(PIECE_WORDS) * PIECE_LIMBS, simd) {
        return fmt::Display::fmt(number, f);
    }
    let limbs = limbs(as_limbs(number.as_words()), simd);
    let top = limbs.iter().rposition(|&limb| limb != 0).expect("the number is above zero");
    let mut text = vec![0; limbs[top].ilog10() as usize + 1 + top * Decimal::DIGITS];
    let places = text.par_rchunks_mut(Decimal::DIGITS).zip(&limbs).with_min_len(SHARE);
    places.for_each(|(place, &(mut limb))| {
        for digit in place.iter_mut().rev() {
            (limb, *digit) = (limb / 10, b'0' + (limb % 10) as u8);
        }
    });
    f.pad_integral(true, "", str::from_utf8(&text).expect("digits are ASCII"))
}

/// Lowest first, perhaps with zeros on top.
fn limbs(words: &[u64], simd: Simd) -> Vec<u64> {
    let pieces: Vec<_> = words.par_chunks(PIECE_WORDS).map(piece).collect();
    let mut limbs = pieces.into_flattened();
    let mut power = piece(&[&[0; PIECE_WORDS][..], &[1]].concat()).to_vec();
    while power.len() < limbs.len() {
        let (half, len) = (power.len(), 2 * power.len());
        let factor = Spectrum::of(&power, len, simd);
        let join = |pair: &mut [u64]| {
            let mut high = Spectrum::of(&pair[half..], len, simd);
            pair[half..].fill(0);
            add_product::<Decimal>(pair, high.times(&factor, simd), simd);
        };
        power = vec![0; len];
        let is_last = len >= limbs.len();
        rayon::join(
            || limbs.par_chunks_mut(len).filter(|pair| pair.len() > half).for_each(join),
            || {
                if !is_last {
                    add_product::<Decimal>(&mut power, factor.clone().times(&factor, simd), simd);
                }
            },
        );
    }
    limbs
}

/// By Horner's rule, with three words at a time so that their divisions overlap.
fn piece(words: &[u64]) -> [u64; PIECE_LIMBS] {
    let mut limbs = [0; PIECE_LIMBS];
    for (done, words) in words.chunks(3).rev().enumerate() {
        let mut carries = [2, 1, 0].map(|at| words.get(at).copied().unwrap_or(0));
        for limb in limbs.iter_mut().take(3 * done + 4) {
            for carry in &mut carries {
                (*carry, *limb) = Decimal::split(u128::from(*limb) << 64 | u128::from(*carry));
            }
        }
    }
    limbs
}
