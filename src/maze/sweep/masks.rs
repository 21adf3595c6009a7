//! Letters are compared once for each strip, not once for each pair. Each letter that the front
//! walker reads in a layer has a mask of the places at which the back walker reads it too.

use std::cell::Cell;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, u8x64};

use super::kernel::Mask;
use super::letters::{self, Letters};
use super::ring::{Ring, Vector};
use super::round::{ByLayer, MAX_LAYERS, Round};
use super::shape::MAX_WIDTH;
use super::sieve::Sieve;
use crate::aligned::{OutOfMemory, with_capacity};
use crate::maze::walk::NO_LETTER;

/// Replaces each of the front walker's letters by its *rank*: the number of different letters above
/// it in its layer. Returns the letters of each rank.
#[inline(always)]
fn rank<S: Simd>(simd: S, front: &mut [Letters]) -> Vec<Letters> {
    const { assert!(NO_LETTER == 0) };
    let zero = u8x64::splat(simd, 0);
    let mut highest = zero;
    for row in &*front {
        highest = highest.max(u8x64::load_array_ref(simd, row));
    }
    let mut ranked = Vec::new();
    while ranked.is_empty() || highest.simd_ne(zero).any_true() {
        let bound = std::mem::replace(&mut highest, zero);
        ranked.push(bound.to_array());
        for row in &*front {
            let letters = u8x64::load_array_ref(simd, row);
            highest = highest.max(letters.simd_lt(bound).select(letters, zero));
        }
    }
    for row in front {
        let (letters, mut ranks) = (u8x64::load_array_ref(simd, row), zero);
        for known in &ranked[..ranked.len() - 1] {
            ranks += letters.simd_lt(u8x64::load_array_ref(simd, known)).select(zero + 1, zero);
        }
        *row = ranks.to_array();
    }
    ranked
}

pub(super) struct Masks<R, S, M, const WAYS: usize> {
    simd: S,
    ring: R,
    ranked: Vec<Letters>,
    /// By layer, and then by rank.
    masks: Vec<Mask<M, WAYS>>,
}

impl<R: Ring, S: Simd, M: Sieve<R, S>, const WAYS: usize> Masks<R, S, M, WAYS> {
    /// Blank masks for the letters of `front`, which are replaced by their ranks.
    pub fn new(
        simd: S,
        ring: R,
        front: &mut [Letters],
        layers: usize,
    ) -> Result<Self, OutOfMemory> {
        let ranked = simd.vectorize(
            #[inline(always)]
            || rank(simd, front),
        );
        let mut masks = with_capacity(layers * ranked.len())?;
        let blank = [M::new(simd, ring, SimdMask::splat(simd, false), false); WAYS].map(Cell::new);
        masks.resize(layers * ranked.len(), blank);
        Ok(Self { simd, ring, ranked, masks })
    }

    /// Any of the masks.
    pub fn first(&self) -> &Mask<M, WAYS> {
        &self.masks[0]
    }

    /// Points `row` at the masks that `ranks` stand for.
    #[inline(always)]
    pub fn point<'a>(&'a self, row: &mut ByLayer<&'a Mask<M, WAYS>>, ranks: &Letters) {
        // Narrow indices, and a clamp in place of a bounds check, let this be vectorised.
        let (depth, last) = (self.ranked.len() as u32, self.masks.len() as u32 - 1);
        let masks = &self.masks[..last as usize + 1];
        for (layer, (mask, &rank)) in row.iter_mut().zip(ranks).enumerate() {
            let index = (layer as u32).wrapping_mul(depth).wrapping_add(rank.into());
            *mask = &masks[index.min(last) as usize];
        }
    }

    /// Makes the masks those of `strip`.
    pub fn fill(&self, round: &Round, strip: usize) {
        let mut back = letters::back(round, strip);
        self.simd.vectorize(
            #[inline(always)]
            || self.compare(&mut back),
        );
    }

    #[inline(always)]
    fn compare(&self, back: &mut [Letters; MAX_WIDTH]) {
        let simd = self.simd;
        let lanes = Vector::<R, S>::LEN;
        let zero = Vector::<R, S>::splat(simd, R::Word::default());
        let (width, spare) = (WAYS * lanes, &mut [[NO_LETTER; MAX_LAYERS]; MAX_WIDTH]);
        let by_layer = letters::transpose(simd, &mut back[..width], &mut spare[..width]);
        let by_layer = by_layer.chunks_exact(width).rev();
        let masks = self.masks.chunks_exact(self.ranked.len());
        for (layer, (masks, back)) in masks.zip(by_layer).enumerate() {
            let ends_trip = (layer + 1).is_multiple_of(R::TRIP);
            let mut letters = [zero; WAYS];
            for (letters, back) in letters.iter_mut().zip(back.chunks_exact(lanes)) {
                *letters = Vector::<R, S>::from_fn(simd, |lane| u32::from(back[lane]).into());
            }
            for (mask, front) in masks.iter().zip(&self.ranked) {
                let front = R::Word::from(u32::from(front[layer]));
                for (mask, letters) in mask.iter().zip(letters) {
                    mask.set(M::new(simd, self.ring, letters.simd_eq(front), ends_trip));
                }
            }
        }
    }
}
