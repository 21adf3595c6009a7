//! Taking a block's tiles through a round: strip after strip, and in each from the top down.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::block::{Block, Strip};
use super::kernel::{self, Mask, Tile};
use super::letters;
use super::masks::Masks;
use super::ring::{Ring, Vector};
use super::round::{ByLayer, MAX_LAYERS, Round};
use super::shape::Shape;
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

/// What the tiles of a block hand to each other, and the masks of their rows.
struct Margins<'a, W, V, const ROWS: usize, const WAYS: usize> {
    first_place: usize,
    masks: &'a [[ByLayer<&'a Mask<V, WAYS>>; ROWS]],
    edges: Vec<ByLayer<[W; ROWS]>>,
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
        if const { Shape::new(Vector::<R, S>::LEN).ways == 4 } {
            self.compute_as::<S, 3, 4>(simd, block)
        } else {
            self.compute_as::<S, 6, 2>(simd, block)
        }
    }

    fn compute_as<S: Simd, const ROWS: usize, const WAYS: usize>(
        &self,
        simd: S,
        block: &mut Block<R::Word>,
    ) -> Result<(), OutOfMemory> {
        let round = self.round;
        assert_eq!((round.shape.rows, round.shape.ways), (ROWS, WAYS));
        let span = round.span(&self.own);
        let mut front = with_capacity(span.len())?;
        front.resize(span.len(), [0; MAX_LAYERS]);
        letters::front(round, span.start, &mut front);
        let masks = Masks::<R, S, WAYS>::new(simd, &mut front, round.layers)?;
        let row_masks = masks.of_rows(&front)?;

        let mut edges = with_capacity(span.len() / ROWS)?;
        edges.resize(span.len() / ROWS, [[R::Word::default(); ROWS]; MAX_LAYERS]);
        let mut margins = Margins {
            first_place: span.start,
            masks: row_masks.as_chunks().0.as_chunks().0,
            edges,
        };
        block.advance(self.before, round, &self.own, &mut |strip| {
            masks.fill(self.ring, round, strip.index);
            simd.vectorize(
                #[inline(always)]
                || self.descend::<S, ROWS, WAYS>(simd, strip, &mut margins),
            );
        })
    }

    /// Takes each tile of a strip through the layers in which it matters.
    #[inline(always)]
    fn descend<S: Simd, const ROWS: usize, const WAYS: usize>(
        &self,
        simd: S,
        strip: Strip<R::Word>,
        margins: &mut Margins<R::Word, Vector<R, S>, ROWS, WAYS>,
    ) {
        let zero = Vector::<R, S>::splat(simd, R::Word::default());
        let above = &mut [[zero; WAYS]; MAX_LAYERS];
        let first = (strip.places.start - margins.first_place) / ROWS;
        let tiles = strip.counts.chunks_exact_mut(ROWS * WAYS * Vector::<R, S>::LEN);
        let margins = margins.edges[first..].iter_mut().zip(&margins.masks[first..]);
        for (index, (counts, (edge, masks))) in tiles.zip(margins).enumerate() {
            let j = strip.places.start + index * ROWS;
            let mut layers = self.round.layers_of(strip.index, j, self.own.start);
            if j + ROWS <= strip.held.start || strip.held.end <= j {
                // An empty tile stays so until a count comes in.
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
            }
            if !layers.is_empty() {
                kernel::advance(simd, self.ring, Tile { counts, above, edge, masks }, layers);
            }
        }
    }
}
