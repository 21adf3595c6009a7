//! Zeroing the counts of pairs whose letters differ.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::ring::{Ring, Vector};

type Matches<R, S> = <Vector<R, S> as SimdBase<S>>::Mask;

/// Lets through the lanes of one vector in which the letters match.
pub(super) trait Sieve<R: Ring, S: Simd>: Copy {
    /// A sieve for the last layer of a trip, or for another.
    fn new(simd: S, ring: R, matches: Matches<R, S>, ends_trip: bool) -> Self;

    fn pass(self, sums: Vector<R, S>) -> Vector<R, S>;

    fn end_trip(self, ring: R, sums: Vector<R, S>) -> Vector<R, S>;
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
    fn new(_: S, _: R, matches: Matches<R, S>, _: bool) -> Self {
        Self(matches)
    }

    #[inline(always)]
    fn pass(self, sums: Vector<R, S>) -> Vector<R, S> {
        self.0.select(sums, Vector::<R, S>::splat(sums.token(), R::Word::default()))
    }

    #[inline(always)]
    fn end_trip(self, ring: R, sums: Vector<R, S>) -> Vector<R, S> {
        self.pass(ring.end_trip::<S>(sums, Vector::<R, S>::splat(sums.token(), ring.mask())))
    }
}

/// A word for each lane, which at the end of a trip is [`Ring::mask`] or zero.
#[derive(Clone, Copy)]
pub(super) struct Words<R: Ring, S: Simd>(Vector<R, S>);

impl<R: Ring, S: Simd> Sieve<R, S> for Words<R, S> {
    #[inline(always)]
    fn new(simd: S, ring: R, matches: Matches<R, S>, ends_trip: bool) -> Self {
        let (splat, zero) = (Vector::<R, S>::splat, R::Word::default());
        let matched = if ends_trip { ring.mask() } else { !zero };
        Self(matches.select(splat(simd, matched), splat(simd, zero)))
    }

    #[inline(always)]
    fn pass(self, sums: Vector<R, S>) -> Vector<R, S> {
        sums & self.0
    }

    #[inline(always)]
    fn end_trip(self, ring: R, sums: Vector<R, S>) -> Vector<R, S> {
        ring.end_trip::<S>(sums, self.0)
    }
}
