//! Zeroing the counts of pairs whose letters differ, in a layer that does not fold.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::ring::{Ring, Vector};

type Matches<R, S> = <Vector<R, S> as SimdBase<S>>::Mask;

/// Lets through the lanes of one vector in which the letters match.
pub(super) trait Sieve<R: Ring, S: Simd>: Copy {
    fn new(simd: S, matches: Matches<R, S>) -> Self;

    fn pass(self, sums: Vector<R, S>) -> Vector<R, S>;
}

/// Whether the CPU has registers with a bit for each lane, as AVX-512 does.
pub(super) const fn has_bits<R: Ring, S: Simd>() -> bool {
    size_of::<Matches<R, S>>() < size_of::<Vector<R, S>>()
}

/// A bit for each lane. The instruction that makes the counts applies it too.
#[derive(Clone, Copy)]
pub(super) struct Bits<R: Ring, S: Simd>(Matches<R, S>);

impl<R: Ring, S: Simd> Sieve<R, S> for Bits<R, S> {
    #[inline(always)]
    fn new(_: S, matches: Matches<R, S>) -> Self {
        Self(matches)
    }

    #[inline(always)]
    fn pass(self, sums: Vector<R, S>) -> Vector<R, S> {
        self.0.select(sums, Vector::<R, S>::splat(sums.token(), R::Word::default()))
    }
}

/// All ones or zero for each lane.
#[derive(Clone, Copy)]
pub(super) struct Words<R: Ring, S: Simd>(Vector<R, S>);

impl<R: Ring, S: Simd> Sieve<R, S> for Words<R, S> {
    #[inline(always)]
    fn new(simd: S, matches: Matches<R, S>) -> Self {
        let zero = Vector::<R, S>::splat(simd, R::Word::default());
        Self(matches.select(!zero, zero))
    }

    #[inline(always)]
    fn pass(self, sums: Vector<R, S>) -> Vector<R, S> {
        sums & self.0
    }
}
