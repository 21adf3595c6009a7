//! The kinds of number that the one kernel can sweep with.

use bytemuck::Pod;
use fearless_simd::prelude::*;
use fearless_simd::{SimdIntElement, i64x8, u16x32, u32x16, u64x8};

use super::vector::Line;
use crate::Modulus;
use crate::aligned::CACHE_LINE;

/// The size of one entry of the vector, in one plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Entry {
    Bits16 = 16,
    Bits32 = 32,
    Bits64 = 64,
}

impl Entry {
    pub const ALL: [Self; 3] = [Self::Bits16, Self::Bits32, Self::Bits64];

    /// The smallest that holds a modulus, of 32 bits and 64.
    pub fn usual(modulus: Option<Modulus>) -> Self {
        if Self::Bits32.holds(modulus) { Self::Bits32 } else { Self::Bits64 }
    }

    /// Whether it holds a residue with a bit to spare, or else is the size that takes anything.
    pub fn holds(self, modulus: Option<Modulus>) -> bool {
        self == Self::Bits64 || modulus.is_some_and(|it| it.get() <= 1 << (self as u32 - 1))
    }

    pub(super) fn lanes(self) -> usize {
        8 * CACHE_LINE / self as usize
    }
}

#[derive(Clone, Copy)]
pub enum Numbers {
    Digits(Digits),
    Residues16(Reduced<u16>),
    Residues32(Reduced<u32>),
    Residues64(Reduced<u64>),
}

/// Evaluates `$body` with `$lanes` bound to a [`Lanes`], compiled for that arithmetic and level.
macro_rules! with_lanes {
    ($numbers:expr, $simd:expr, $lanes:ident => $body:expr) => {{
        use $crate::go::sweep::arithmetic::{Numbers, with_lanes};
        match $numbers {
            Numbers::Digits(it) => with_lanes!(@ it, $simd, $lanes, $body),
            Numbers::Residues16(it) => with_lanes!(@ it, $simd, $lanes, $body),
            Numbers::Residues32(it) => with_lanes!(@ it, $simd, $lanes, $body),
            Numbers::Residues64(it) => with_lanes!(@ it, $simd, $lanes, $body),
        }
    }};
    (@ $arithmetic:ident, $simd:expr, $lanes:ident, $body:expr) => {
        $crate::simd::dispatch!($simd, simd => {
            let $lanes = $crate::go::sweep::arithmetic::Lanes { simd, arithmetic: $arithmetic };
            $body
        })
    };
}
pub(super) use with_lanes;

impl Numbers {
    /// `digit_bits` is for exact counts, which have no modulus.
    pub fn new(entry: Entry, modulus: Option<Modulus>, digit_bits: u32) -> Self {
        assert!(entry.holds(modulus), "{entry:?} cannot count modulo {modulus:?}");
        match (entry, modulus.map(Modulus::get)) {
            (_, None) => Self::Digits(Digits::new(digit_bits as usize)),
            (Entry::Bits16, Some(modulus)) => Self::Residues16(Reduced(modulus as u16)),
            (Entry::Bits32, Some(modulus)) => Self::Residues32(Reduced(modulus as u32)),
            (Entry::Bits64, Some(modulus)) => Self::Residues64(Reduced(modulus as u64)),
        }
    }

    /// Plane `i` of the vector weighs 2^(`i` × this). Residues have only plane 0.
    pub fn digit_bits(self) -> usize {
        if let Self::Digits(digits) = self { digits.bits as usize } else { 0 }
    }
}

/// What is stored, how a line of it sits in registers, and how sums are kept in range.
pub trait Arithmetic: Copy {
    type Stored: Pod + SimdIntElement + Into<i128>;
    type Line<S: Simd>: SimdInt<S, Element = Self::Stored>;
    const LANES: usize = CACHE_LINE / size_of::<Self::Stored>();
    const HAS_DIGITS: bool = false;
    /// The time of adding a line, where one term of a sum in `i64` takes 1. It is 0 if sums of entries
    /// do not fit that type.
    const ADDITION_COST: usize;

    fn add<S: Simd>(self, a: Self::Line<S>, b: Self::Line<S>) -> Self::Line<S>;
    fn sub<S: Simd>(self, a: Self::Line<S>, b: Self::Line<S>) -> Self::Line<S>;

    /// The entry that stands for a sum of entries.
    fn entry(self, sum: i64) -> Self::Stored;

    /// The sum of the products of some entries, as `low + high · 2^64`.
    fn dot<'a, S: Simd>(simd: S, pairs: impl Iterator<Item = [&'a [Line]; 2]>) -> [i128; 2];

    /// The same arithmetic, with digits of under 63 bits if it has any.
    #[inline(always)]
    fn with_digit_bits(self, _bits: usize) -> Self {
        self
    }

    /// The bits of a line that stay in its plane.
    #[inline(always)]
    fn low_digit<S: Simd>(self, line: Self::Line<S>) -> Self::Line<S> {
        line
    }

    /// What a line carries to the plane above.
    #[inline(always)]
    fn carry<S: Simd>(self, line: Self::Line<S>) -> Self::Line<S> {
        line & Self::Stored::default()
    }
}

/// An arithmetic at a SIMD level.
#[derive(Clone, Copy)]
pub struct Lanes<S, A> {
    pub simd: S,
    pub arithmetic: A,
}

impl<S: Simd, A: Arithmetic> Lanes<S, A> {
    #[inline(always)]
    pub fn add(self, a: A::Line<S>, b: A::Line<S>) -> A::Line<S> {
        self.arithmetic.add(a, b)
    }

    #[inline(always)]
    pub fn sub(self, a: A::Line<S>, b: A::Line<S>) -> A::Line<S> {
        self.arithmetic.sub(a, b)
    }

    #[inline(always)]
    pub fn zero(self) -> A::Line<S> {
        A::Line::<S>::splat(self.simd, A::Stored::default())
    }

    /// All ones in the set `lanes`, and zero elsewhere.
    #[inline(always)]
    pub fn only(self, lanes: u32) -> A::Line<S> {
        let mask = <A::Line<S> as SimdBase<S>>::Mask::from_bitmask(self.simd, lanes.into());
        mask.select(!self.zero(), self.zero())
    }

    #[inline(always)]
    pub fn get(self, line: &Line) -> A::Line<S> {
        A::Line::<S>::from_slice(self.simd, bytemuck::must_cast_slice(std::slice::from_ref(line)))
    }

    #[inline(always)]
    pub fn set(self, line: &mut Line, lanes: A::Line<S>) {
        lanes.store_slice(bytemuck::must_cast_slice_mut(std::slice::from_mut(line)));
    }
}

/// Exact counts: one plane of the vector for each digit, and spare bits in every lane, so that a
/// pass needs no carries. They are made when the next pass loads its input.
#[derive(Clone, Copy)]
pub struct Digits {
    bits: u32,
}

impl Digits {
    #[inline(always)]
    pub fn new(bits: usize) -> Self {
        Self { bits: bits as u32 }
    }
}

impl Arithmetic for Digits {
    type Stored = i64;
    type Line<S: Simd> = i64x8<S>;
    const HAS_DIGITS: bool = true;
    const ADDITION_COST: usize = 8;

    #[inline(always)]
    fn add<S: Simd>(self, a: i64x8<S>, b: i64x8<S>) -> i64x8<S> {
        a + b
    }

    #[inline(always)]
    fn sub<S: Simd>(self, a: i64x8<S>, b: i64x8<S>) -> i64x8<S> {
        a - b
    }

    #[inline(always)]
    fn entry(self, sum: i64) -> i64 {
        sum
    }

    #[inline(always)]
    fn dot<'a, S: Simd>(_: S, pairs: impl Iterator<Item = [&'a [Line]; 2]>) -> [i128; 2] {
        // Two chains of carries, side by side.
        let mut sums = [0i128; 2];
        for [a, b] in pairs {
            for (a, b) in a.iter().zip(b) {
                let [a, b] = [a, b].map(bytemuck::must_cast_ref::<Line, [i64; 8]>);
                for lane in 0..8 {
                    sums[lane % 2] += i128::from(a[lane]) * i128::from(b[lane]);
                }
            }
        }
        let sum = sums[0] + sums[1];
        [i128::from(sum as u64), sum >> 64]
    }

    #[inline(always)]
    fn with_digit_bits(self, bits: usize) -> Self {
        Self::new(bits)
    }

    #[inline(always)]
    fn low_digit<S: Simd>(self, line: i64x8<S>) -> i64x8<S> {
        line & ((1 << self.bits) - 1)
    }

    /// AVX2 shifts only unsigned lanes of this size, so the line is raised and lowered again.
    #[inline(always)]
    fn carry<S: Simd>(self, line: i64x8<S>) -> i64x8<S> {
        ((line ^ i64::MIN).cast_unsigned() >> self.bits).cast_signed() - (1 << (63 - self.bits))
    }
}

/// Residues, reduced at every addition.
#[derive(Clone, Copy)]
pub struct Reduced<T>(T);

/// With a bit to spare, the wrong one of two candidates is either too large or has wrapped round.
macro_rules! reduced_with_a_spare_bit {
    ($stored:ty, $line:ident) => {
        impl Arithmetic for Reduced<$stored> {
            type Stored = $stored;
            type Line<S: Simd> = $line<S>;
            const ADDITION_COST: usize = 16;

            #[inline(always)]
            fn add<S: Simd>(self, a: $line<S>, b: $line<S>) -> $line<S> {
                (a + b).min(a + b - self.0)
            }

            #[inline(always)]
            fn sub<S: Simd>(self, a: $line<S>, b: $line<S>) -> $line<S> {
                (a - b).min(a - b + self.0)
            }

            #[inline(always)]
            fn entry(self, sum: i64) -> $stored {
                sum.rem_euclid(self.0.into()) as $stored
            }

            #[inline(always)]
            fn dot<'a, S: Simd>(
                simd: S,
                pairs: impl Iterator<Item = [&'a [Line]; 2]>,
            ) -> [i128; 2] {
                narrow_dot(simd, <$stored>::BITS, pairs)
            }
        }
    };
}
reduced_with_a_spare_bit!(u16, u16x32);
reduced_with_a_spare_bit!(u32, u32x16);

/// The entries in each 64 bits have products that add up to less than 2^63.
#[inline(always)]
fn narrow_dot<'a, S: Simd>(
    simd: S,
    bits: u32,
    pairs: impl Iterator<Item = [&'a [Line]; 2]>,
) -> [i128; 2] {
    let zero = u64x8::splat(simd, 0);
    let (mut wrapped, mut high) = (zero, zero);
    for [a, b] in pairs {
        for (a, b) in a.iter().zip(b) {
            let [a, b] = [a, b].map(bytemuck::must_cast_ref::<Line, [u64; 8]>);
            let (a, b, mut sum) = (u64x8::from_slice(simd, a), u64x8::from_slice(simd, b), zero);
            for entry in 0..64 / bits {
                let mask = (1 << bits) - 1;
                sum += (a >> (entry * bits) & mask) * (b >> (entry * bits) & mask);
            }
            (wrapped, high) = (wrapped + sum, high + (sum >> 32));
        }
    }
    let sum = |lanes: u64x8<S>| i128::from(lanes.as_slice().iter().sum::<u64>());
    [sum(wrapped - (high << 32)) + (sum(high) << 32), 0]
}

/// Any modulus. 2^64 is stored as 0, which also works.
impl Arithmetic for Reduced<u64> {
    type Stored = u64;
    type Line<S: Simd> = u64x8<S>;
    const ADDITION_COST: usize = 0;

    #[inline(always)]
    fn add<S: Simd>(self, a: u64x8<S>, b: u64x8<S>) -> u64x8<S> {
        self.sub(a, u64x8::splat(a.simd, self.0) - b)
    }

    #[inline(always)]
    fn sub<S: Simd>(self, a: u64x8<S>, b: u64x8<S>) -> u64x8<S> {
        a.simd_lt(b).select(a - b + self.0, a - b)
    }

    #[inline(always)]
    fn entry(self, sum: i64) -> u64 {
        i128::from(sum).rem_euclid(i128::from(self.0.wrapping_sub(1)) + 1) as u64
    }

    #[inline(always)]
    fn dot<'a, S: Simd>(_: S, pairs: impl Iterator<Item = [&'a [Line]; 2]>) -> [i128; 2] {
        let pairs = pairs.map(|it| it.map(bytemuck::must_cast_slice::<Line, u64>));
        let products =
            pairs.flat_map(|[a, b]| a.iter().zip(b)).map(|(&a, &b)| u128::from(a) * u128::from(b));
        products.fold([0; 2], |[low, high], it| {
            [low + i128::from(it as u64), high + (it >> 64) as i128]
        })
    }
}
