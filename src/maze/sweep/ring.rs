//! Adding vectors of residues. These rings take any modulus; `fold` has a cheaper one for many
//! moduli below 2^30.

use bytemuck::Pod;
use fearless_simd::prelude::*;
use fearless_simd::{Simd, SimdIntElement};

/// What one lane holds: a count, a mask, or letters.
pub(super) trait Word: SimdIntElement + Pod + Send + Sync + From<u32> + Into<u128> {}
impl Word for u32 {}
impl Word for u64 {}

pub(super) type Vector<R, S> = <<R as Ring>::Word as SimdIntElement>::Native<S>;

/// Every ring's trip divides this.
pub(super) const MAX_TRIP: usize = 2;

pub(super) trait Ring: Copy + Send + Sync {
    type Word: Word;
    /// A *trip* is this many layers, after which the counts are as small as they were before it.
    const TRIP: usize = 1;
    /// Whether a trip's first layer [folds](Self::fold) its sums. If not, `add` keeps them small.
    const FOLDS: bool = false;

    #[inline(always)]
    fn folds_in(layer: usize) -> bool {
        Self::FOLDS && layer.is_multiple_of(Self::TRIP)
    }

    fn add<S: Simd>(self, a: Vector<Self, S>, b: Vector<Self, S>) -> Vector<Self, S>;

    /// Adds two rows' vectors in one `way`.
    #[inline(always)]
    fn add_rows<S: Simd>(
        self,
        a: Vector<Self, S>,
        b: Vector<Self, S>,
        _way: usize,
    ) -> Vector<Self, S> {
        self.add::<S>(a, b)
    }

    /// The factor that `fold` takes for a pair whose letters match. For any other it is zero.
    fn factor(self) -> Self::Word {
        !Self::Word::default()
    }

    /// Applied to one of the four terms of each sum that goes to `fold`, in an even way.
    #[inline(always)]
    fn prepare<S: Simd>(self, terms: Vector<Self, S>) -> Vector<Self, S> {
        terms
    }

    /// The counts that some sums stand for.
    #[inline(always)]
    fn fold<S: Simd>(self, sums: Vector<Self, S>, factors: Vector<Self, S>) -> Vector<Self, S> {
        sums & factors
    }

    /// `counts` plus the [`fold`](Self::fold) of `sums`.
    #[inline(always)]
    fn add_folded<S: Simd>(
        self,
        counts: Vector<Self, S>,
        sums: Vector<Self, S>,
        factors: Vector<Self, S>,
    ) -> Vector<Self, S> {
        self.add::<S>(counts, self.fold::<S>(sums, factors))
    }

    /// A number with the same residue as the sum of `counts`, which have been through `layers`.
    fn total(self, counts: impl Iterator<Item = Self::Word>, _layers: usize) -> u128 {
        counts.map(Into::into).sum()
    }
}

/// A modulus up to 2^31, so that a sum of two residues fits its lane.
#[derive(Clone, Copy)]
pub(super) struct Narrow(pub u32);

impl Narrow {
    pub const LARGEST_MODULUS: u32 = 1 << 31;
}

impl Ring for Narrow {
    type Word = u32;

    #[inline(always)]
    fn add<S: Simd>(self, a: S::u32s, b: S::u32s) -> S::u32s {
        let sum = a + b;
        sum.min(sum - self.0)
    }
}

/// Any modulus, with 2^64 written as 0.
#[derive(Clone, Copy)]
pub(super) struct Wide(pub u64);

impl Ring for Wide {
    type Word = u64;

    #[inline(always)]
    fn add<S: Simd>(self, a: S::u64s, b: S::u64s) -> S::u64s {
        let room = S::u64s::splat(a.token(), self.0) - b;
        a.simd_lt(room).select(a + b, a - room)
    }
}
