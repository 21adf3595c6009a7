//! Letters are compared once for each strip, not once for each pair. Each letter that the front
//! walker reads in a layer has a mask of the places at which the back walker reads it too.
#![allow(unsafe_code, reason = "bounds checks would slow the kernel by a sixth")]

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, u8x64};

use super::letters::{self, Letters};
use super::ring::{Ring, Vector};
use super::round::{MAX_LAYERS, Round};
use super::shape::MAX_WIDTH;
use super::sieve::Sieve;
use crate::aligned::{OutOfMemory, filled, prefetch};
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

pub(super) struct Masks<R: Ring, S: Simd, M, const WAYS: usize> {
    simd: S,
    ring: R,
    /// For each row, the ranks of the front walker's letters. All are below `ranked.len()`.
    ranks: Vec<Letters>,
    ranked: Vec<Letters>,
    trips: usize,
    /// By trip, and then by rank. A trip has at most one layer that does not fold.
    sieves: Vec<[M; WAYS]>,
    /// The same for the layers that do, if the ring has any.
    factors: Vec<[Vector<R, S>; WAYS]>,
}

/// The masks of one tile's rows in one trip.
pub(super) struct Trip<'a, R: Ring, S: Simd, M, const ROWS: usize, const WAYS: usize> {
    pub first_layer: usize,
    ranks: &'a [Letters; ROWS],
    /// Where the trip's masks start in each list.
    sieves: *const [M; WAYS],
    factors: *const [Vector<R, S>; WAYS],
}

impl<R: Ring, S: Simd, M, const ROWS: usize, const WAYS: usize> Trip<'_, R, S, M, ROWS, WAYS> {
    #[inline(always)]
    pub fn sieves(&self, row: usize) -> &[M; WAYS] {
        assert!(!R::folds_in(R::TRIP - 1));
        // SAFETY: a trip whose last layer does not fold has a sieve for each rank.
        unsafe { &*self.sieves.add(self.ranks[row][self.first_layer + R::TRIP - 1].into()) }
    }

    #[inline(always)]
    pub fn factors(&self, row: usize) -> &[Vector<R, S>; WAYS] {
        assert!(R::FOLDS);
        // SAFETY: in a ring that folds, the trip has factors for each rank.
        unsafe { &*self.factors.add(self.ranks[row][self.first_layer].into()) }
    }
}

impl<R: Ring, S: Simd, M: Sieve<R, S>, const WAYS: usize> Masks<R, S, M, WAYS> {
    /// Blank masks for as many rows as `front` has room for, from the place `first` on.
    pub fn new(
        simd: S,
        ring: R,
        round: &Round,
        first: usize,
        mut front: Vec<Letters>,
    ) -> Result<Self, OutOfMemory> {
        let ranked = simd.vectorize(
            #[inline(always)]
            || {
                letters::front(round, first, &mut front);
                rank(simd, &mut front)
            },
        );
        assert!(!cfg!(test) || front.iter().flatten().all(|&it| usize::from(it) < ranked.len()));
        let trips = round.layers / R::TRIP;
        let len = trips * ranked.len();
        let blank = M::new(simd, SimdMask::splat(simd, false));
        let sieves = filled(if R::folds_in(R::TRIP - 1) { 0 } else { len }, [blank; WAYS])?;
        let zero = Vector::<R, S>::splat(simd, R::Word::default());
        let factors = filled(if R::FOLDS { len } else { 0 }, [zero; WAYS])?;
        Ok(Self { simd, ring, ranks: front, ranked, trips, sieves, factors })
    }

    /// The trips that some `layers` are in, for one tile of the rows.
    #[inline(always)]
    pub fn trips<const ROWS: usize>(
        &self,
        tile: usize,
        layers: Range<usize>,
    ) -> impl Iterator<Item = Trip<'_, R, S, M, ROWS, WAYS>> {
        let (ranks, letters) = (&self.ranks.as_chunks().0[tile], self.ranked.len());
        ranks.iter().for_each(|row| prefetch(std::ptr::from_ref(row).wrapping_add(ROWS)));
        let (sieves, factors) = (self.sieves.as_ptr(), self.factors.as_ptr());
        let end = if layers.is_empty() { 0 } else { layers.end.div_ceil(R::TRIP).min(self.trips) };
        // The upper limit never applies, but it spares the kernel its bounds checks.
        (layers.start / R::TRIP..end.min(MAX_LAYERS / R::TRIP)).map(move |trip| Trip {
            first_layer: trip * R::TRIP,
            ranks,
            sieves: sieves.wrapping_add(trip * letters),
            factors: factors.wrapping_add(trip * letters),
        })
    }

    /// Makes the masks those of `strip`.
    pub fn fill(&mut self, round: &Round, strip: usize) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let back = &mut [[NO_LETTER; MAX_LAYERS]; MAX_WIDTH];
                letters::back(round, strip, back);
                self.compare(back);
            },
        );
    }

    #[inline(always)]
    fn compare(&mut self, back: &mut [Letters; MAX_WIDTH]) {
        let simd = self.simd;
        let lanes = Vector::<R, S>::LEN;
        let zero = Vector::<R, S>::splat(simd, R::Word::default());
        let (width, spare) = (WAYS * lanes, &mut [[NO_LETTER; MAX_LAYERS]; MAX_WIDTH]);
        let by_layer = letters::transpose(simd, &mut back[..width], &mut spare[..width]);
        let by_layer = by_layer.chunks_exact(width).rev();
        let (depth, factor) = (self.ranked.len(), Vector::<R, S>::splat(simd, self.ring.factor()));
        for (layer, back) in by_layer.take(self.trips * R::TRIP).enumerate() {
            let folds = R::folds_in(layer);
            let mut letters = [zero; WAYS];
            for (letters, back) in letters.iter_mut().zip(back.chunks_exact(lanes)) {
                *letters = Vector::<R, S>::from_fn(simd, |lane| u32::from(back[lane]).into());
            }
            for (index, front) in (layer / R::TRIP * depth..).zip(&self.ranked) {
                let front = R::Word::from(u32::from(front[layer]));
                for (way, letters) in letters.into_iter().enumerate() {
                    let matches = letters.simd_eq(front);
                    if folds {
                        self.factors[index][way] = matches.select(factor, zero);
                    } else {
                        self.sieves[index][way] = M::new(simd, matches);
                    }
                }
            }
        }
    }
}
