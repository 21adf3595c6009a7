//! The number-theoretic transform, on which a product of polynomials is a product of entries.
//!
//! ```text
//! node k holds a polynomial modulo x^n - r², for r = root(k)
//!     low + x^(n/2) high  ->  node 2k: low + r high,  node 2k + 1: low - r high
//! ```
//!
//! Two levels are taken at once, depth first. The way back is the transpose, with the same roots. It
//! gives n times each coefficient, in the order 0, n - 1, n - 2, ..., 1.
//!
//! Going forward a lane grows by less than its prime at each level, so it stays below 2^45. Going
//! back it stays below twice its prime.

use fearless_simd::prelude::*;
use fearless_simd::{Simd as Level, f64x4};
use rayon::prelude::*;

use super::field::{Field, Residues};
use crate::simd::{Simd, dispatch};

/// The longest polynomial that is taken level by level, in the first-level cache.
const LEAF: usize = 512;
/// Entries that are not worth sharing between threads.
pub const SHARE: usize = 4096;
/// Entries that are made at a time, and so the shortest transform.
const BLOCK: usize = 128;

/// The values of a polynomial at the roots of x^n - 1.
#[derive(Clone)]
pub struct Spectrum(Vec<[Residues; BLOCK]>);

impl Spectrum {
    /// `len` is a power of two, no less than [`BLOCK`] or the number of coefficients.
    pub fn of(coefficients: &[u64], len: usize, simd: Simd) -> Self {
        let block = |index: usize| {
            let mut block = [Residues::default(); BLOCK];
            let words = coefficients.get(index * BLOCK..).unwrap_or_default();
            dispatch!(vectors simd, simd => {
                let field = Field::new(simd);
                for (entry, &word) in block.iter_mut().zip(words) {
                    entry.0 = field.word(word).to_array();
                }
            });
            block
        };
        let blocks = (0..len / BLOCK).into_par_iter().with_min_len(SHARE / BLOCK);
        let mut spectrum = Self(blocks.map(block).collect());
        forward(spectrum.0.as_flattened_mut(), 0, simd);
        spectrum
    }

    /// The coefficients of the product modulo x^n - 1, as the way back leaves them.
    pub fn times(&mut self, other: &Self, simd: Simd) -> &[Residues] {
        let values = self.0.as_flattened_mut();
        multiply_back(values, other.0.as_flattened(), 0, simd);
        values
    }
}

fn forward(values: &mut [Residues], node: usize, simd: Simd) {
    if values.len() <= LEAF {
        return dispatch!(vectors simd, simd => leaf::<_, false>(Field::new(simd), values, node));
    }
    shared_step::<false>(values, node, simd);
    let quarter = values.len() / 4;
    let children = values.par_chunks_mut(quarter).with_min_len(SHARE / quarter).enumerate();
    children.for_each(|(child, values)| forward(values, 4 * node + child, simd));
}

fn multiply_back(values: &mut [Residues], factors: &[Residues], node: usize, simd: Simd) {
    if values.len() <= LEAF {
        return dispatch!(vectors simd, simd => {
            let field = Field::new(simd);
            for (value, factor) in values.iter_mut().zip(factors) {
                value.0 = field.mul(field.load(value), field.load(factor)).to_array();
            }
            leaf::<_, true>(field, values, node);
        });
    }
    let quarter = values.len() / 4;
    let children = values.par_chunks_mut(quarter).zip(factors.par_chunks(quarter));
    children.with_min_len(SHARE / quarter).enumerate().for_each(|(child, (values, factors))| {
        multiply_back(values, factors, 4 * node + child, simd);
    });
    shared_step::<true>(values, node, simd);
}

fn shared_step<const BACK: bool>(values: &mut [Residues], node: usize, simd: Simd) {
    let [a, b, c, d] = quarters(values).map(|quarter| quarter.par_chunks_mut(SHARE / 4));
    (a, b, c, d).into_par_iter().for_each(|(a, b, c, d)| {
        dispatch!(vectors simd, simd => {
            let field = Field::new(simd);
            step::<_, BACK>(field, [a, b, c, d], field.root(2 * node));
        });
    });
}

#[inline(always)]
fn quarters(values: &mut [Residues]) -> [&mut [Residues]; 4] {
    let quarter = values.len() / 4;
    let (low, high) = values.split_at_mut(2 * quarter);
    let ((a, b), (c, d)) = (low.split_at_mut(quarter), high.split_at_mut(quarter));
    [a, b, c, d]
}

/// Every level below a node. If their number is odd, the top one is taken alone.
#[inline(always)]
fn leaf<S: Level, const BACK: bool>(field: Field<S>, values: &mut [Residues], node: usize) {
    let (steps, is_odd) = (values.len().ilog2() / 2, values.len().ilog2() % 2 == 1);
    if is_odd && !BACK {
        half_step::<S, BACK>(field, values, field.root(node));
    }
    for turn in 0..steps {
        let size = 4 << (2 * if BACK { turn } else { steps - 1 - turn });
        let first = field.root(2 * node * (values.len() / size));
        for (index, values) in values.chunks_exact_mut(size).enumerate() {
            step::<S, BACK>(field, quarters(values), field.mul(first, field.low_root(2 * index)));
        }
    }
    if is_odd && BACK {
        half_step::<S, BACK>(field, values, field.root(node));
    }
}

#[inline(always)]
fn half_step<S: Level, const BACK: bool>(field: Field<S>, values: &mut [Residues], root: f64x4<S>) {
    let (low, high) = values.split_at_mut(values.len() / 2);
    for (low, high) in low.iter_mut().zip(high) {
        let (x, y) = butterfly::<S, BACK>(field, field.load(low), field.load(high), root);
        (low.0, high.0) = (if BACK { field.reduce(x) } else { x }.to_array(), y.to_array());
    }
}

/// Two levels. `left` is the root of the node's first child.
#[inline(always)]
fn step<S: Level, const BACK: bool>(
    field: Field<S>,
    [a, b, c, d]: [&mut [Residues]; 4],
    left: f64x4<S>,
) {
    let (top, right) = (field.mul(left, left), field.mul(left, field.low_root(1)));
    for ((a, b), (c, d)) in a.iter_mut().zip(b).zip(c.iter_mut().zip(d)) {
        let [mut w, mut x, mut y, mut z] =
            [field.load(a), field.load(b), field.load(c), field.load(d)];
        if !BACK {
            (w, y) = butterfly::<S, BACK>(field, w, y, top);
            (x, z) = butterfly::<S, BACK>(field, x, z, top);
        }
        (w, x) = butterfly::<S, BACK>(field, w, x, left);
        (y, z) = butterfly::<S, BACK>(field, y, z, right);
        if BACK {
            (w, y) = butterfly::<S, BACK>(field, w, y, top);
            (x, z) = butterfly::<S, BACK>(field, x, z, top);
            w = field.reduce(w);
        }
        (a.0, b.0, c.0, d.0) = (w.to_array(), x.to_array(), y.to_array(), z.to_array());
    }
}

#[inline(always)]
fn butterfly<S: Level, const BACK: bool>(
    field: Field<S>,
    low: f64x4<S>,
    high: f64x4<S>,
    root: f64x4<S>,
) -> (f64x4<S>, f64x4<S>) {
    if BACK {
        return (low + high, field.mul(low - high, root));
    }
    let turned = field.mul(high, root);
    (low + turned, low - turned)
}
