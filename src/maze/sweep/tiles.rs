//! Taking a block's tiles through a round: strip after strip, and in each from the top down.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::block::{Block, Strip};
use super::kernel::{self, Tile};
use super::masks::Masks;
use super::plan::CACHED_PLACES;
use super::ring::{Ring, Vector};
use super::round::{ByLayer, MAX_LAYERS, Round};
use super::shape::{MAX_WIDTH, Shape};
use super::sieve::{self, Bits, Sieve, Words};
use crate::aligned::{OutOfMemory, with_capacity};
use crate::simd::dispatch;

pub(super) fn shape<R: Ring>(simd: crate::Simd) -> Shape {
    fn shape<R: Ring, S: Simd>(_: S) -> Shape {
        Shape::new(Vector::<R, S>::LEN)
    }
    dispatch!(simd, token => shape::<R, _>(token))
}

/// One thread's share of a round: to make the places `own` of the layer that follows `before`.
pub(super) struct Share<'a, R: Ring> {
    pub ring: R,
    pub round: &'a Round<'a>,
    pub before: &'a [Block<R::Word>],
    pub own: Range<usize>,
}

/// What the tiles at some places j have in common, from one strip to the next.
struct Margin<W, const ROWS: usize> {
    edge: ByLayer<[W; ROWS]>,
    /// No count is in the edge before this layer.
    quiet: usize,
}

impl<R: Ring> Share<'_, R> {
    pub fn compute(
        &self,
        simd: crate::Simd,
        block: &mut Block<R::Word>,
    ) -> Result<(), OutOfMemory> {
        dispatch!(simd, token => self.compute_at(token, block))
    }

    fn compute_at<S: Simd>(&self, simd: S, block: &mut Block<R::Word>) -> Result<(), OutOfMemory> {
        if const { !sieve::has_bits::<R, S>() } {
            self.compute_as::<S, Words<R, S>, 3, 4>(simd, block)
        } else if const { Shape::new(Vector::<R, S>::LEN).ways == 4 } {
            self.compute_as::<S, Bits<R, S>, 3, 4>(simd, block)
        } else {
            self.compute_as::<S, Bits<R, S>, 6, 2>(simd, block)
        }
    }

    fn compute_as<S: Simd, M: Sieve<R, S>, const ROWS: usize, const WAYS: usize>(
        &self,
        simd: S,
        block: &mut Block<R::Word>,
    ) -> Result<(), OutOfMemory> {
        let round = self.round;
        assert_eq!((round.shape.rows, round.shape.ways), (ROWS, WAYS));
        let span = round.span(&self.own);
        // Buffers of the same size, round after round, reuse the same memory.
        let capacity = span.len().max(round.walk.height.min(CACHED_PLACES)).next_power_of_two();
        let mut front = with_capacity(capacity)?;
        front.resize(span.len(), [0; MAX_LAYERS]);
        let mut masks = Masks::<R, S, M, WAYS>::new(simd, self.ring, round, span.start, front)?;

        let mut margins = with_capacity(capacity.div_ceil(ROWS))?;
        let blank = || Margin { edge: [[R::Word::default(); ROWS]; MAX_LAYERS], quiet: MAX_LAYERS };
        margins.resize_with(span.len() / ROWS, blank);
        block.advance(self.before, round, &self.own, &mut |strip| {
            masks.fill(round, strip.index);
            let first = (strip.places.start - span.start) / ROWS;
            simd.vectorize(
                #[inline(always)]
                || self.descend::<S, M, ROWS, WAYS>(simd, strip, &masks, &mut margins, first),
            );
        })
    }

    /// Takes each tile of a strip through the layers in which it matters. Among the tiles of `masks`
    /// and `margins`, the strip starts at `first`.
    #[inline(always)]
    fn descend<S: Simd, M: Sieve<R, S>, const ROWS: usize, const WAYS: usize>(
        &self,
        simd: S,
        strip: Strip<R::Word>,
        masks: &Masks<R, S, M, WAYS>,
        margins: &mut [Margin<R::Word, ROWS>],
        first: usize,
    ) {
        let zero = Vector::<R, S>::splat(simd, R::Word::default());
        let (above, mut quiet_above) = (&mut [[zero; WAYS]; MAX_LAYERS], MAX_LAYERS);
        let layers_of = self.round.layers_in(strip.index, self.own.start);
        let width = WAYS * Vector::<R, S>::LEN;
        let [zeros, spare] = &mut [[[R::Word::default(); MAX_WIDTH]; ROWS]; 2];
        let [zeros, spare] = [zeros, spare].map(|it| &mut it.as_flattened_mut()[..ROWS * width]);
        let mut before = strip.before;
        let tiles = strip.after.chunks_exact_mut(ROWS * width).zip(&mut margins[first..]);
        for (index, (after, Margin { edge, quiet })) in tiles.enumerate() {
            let j = strip.places.start + index * ROWS;
            let mut layers = layers_of(j);
            let held = before.tile(j, width, spare);
            if held.is_none() {
                // An empty tile stays so until a count comes in.
                layers.start = layers.start.max(quiet_above.min(*quiet));
                while !layers.is_empty() && edge[layers.start] == [R::Word::default(); ROWS] {
                    let mut any = zero;
                    for vector in above[layers.start] {
                        any |= vector;
                    }
                    if !any.simd_eq(zero).all_true() {
                        break;
                    }
                    layers.start += 1;
                }
                // The next empty tiles need not look at these layers again.
                quiet_above = layers.start.max(quiet_above);
                *quiet = layers.start.max(*quiet);
            }
            if !layers.is_empty() {
                quiet_above = layers.start.min(quiet_above);
                *quiet = layers.start.min(*quiet);
            }
            let before = held.unwrap_or(zeros);
            let trips = masks.trips(first + index, layers);
            kernel::advance(simd, self.ring, Tile { before, after, above, edge }, trips);
        }
    }
}
