//! Plain additions, and one instruction a trip that both masks and reduces.
//!
//! Write a signed count as x = low + 2^16 high, with signed 16-bit halves. If b ≡ 2^16 a, then
//! a low + b high ≡ a x, and it is at most 2^15 (|a| + |b|). That *fold* is a dot product, which
//! vector units have, and with (0, 0) for (a, b) it is also the mask. Every count gains the same
//! factor a, which is divided out at the end. A modulus m has such a pair with |a| + |b| ≤ √(2m),
//! although its a may have no inverse.
//!
//! A larger pair leaves room for only one addition. Then each layer *halves* the range of its first
//! sums, by adding or subtracting a multiple of m.

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use num_modular::{ModularPow, ModularUnaryOps};

use super::ring::Ring;

const HALF: i64 = 1 << 16;
const LOW_SIGN: u32 = 1 << 15;

/// Folds once in `TRIP` layers.
#[derive(Clone, Copy)]
pub(super) struct Folded<const TRIP: usize, const HALVES: bool = false> {
    modulus: u32,
    a: i16,
    b: i16,
    /// The largest multiple of the modulus that is at most 2^31.
    multiple: u32,
}

impl<const TRIP: usize, const HALVES: bool> Folded<TRIP, HALVES> {
    /// |a| + |b| is below this. A layer at most quadruples a count, so a trip leaves its size below
    /// 2^31 - 2^15, where it still has two halves.
    const LIMIT: i64 = HALF >> (2 * TRIP - HALVES as usize);

    /// Looks for a short pair (a, b) among the steps of Euclid's algorithm, and their differences.
    pub fn new(modulus: u32) -> Option<Self> {
        let (mut longer, mut shorter) = ((0, i64::from(modulus)), (1, HALF % i64::from(modulus)));
        while i64::abs(shorter.0) < Self::LIMIT {
            let between = (longer.0 - shorter.0, longer.1 - shorter.1);
            let found = [shorter, between].into_iter().find_map(|(a, b)| Self::with(modulus, a, b));
            if found.is_some() {
                return found;
            }
            let times = longer.1.checked_div(shorter.1)?;
            (longer, shorter) = (shorter, (longer.0 - times * shorter.0, longer.1 % shorter.1));
        }
        None
    }

    /// The moduli 2^16 a - b that have a fold, from the largest down.
    pub fn largest() -> impl Iterator<Item = Self> {
        (1..Self::LIMIT).rev().flat_map(|a| {
            let bs = a - Self::LIMIT..Self::LIMIT - a;
            bs.filter_map(move |b| Self::with((a * HALF - b) as u32, a, b))
        })
    }

    pub fn modulus(self) -> u32 {
        self.modulus
    }

    fn with(modulus: u32, a: i64, b: i64) -> Option<Self> {
        let multiple = (1 << 31) / modulus * modulus;
        // Only a sum that is smaller than the multiple can be halved.
        let limit = if HALVES { i64::from(multiple) / HALF } else { Self::LIMIT };
        let fits = a.abs() + b.abs() < limit;
        let fold = Self { modulus, a: a as i16, b: b as i16, multiple };
        (fits && fold.inverse().is_some()).then_some(fold)
    }

    fn residue(self, value: i64) -> u64 {
        value.rem_euclid(self.modulus.into()) as u64
    }

    fn inverse(self) -> Option<u64> {
        self.residue(self.a.into()).invm(&self.modulus.into())
    }
}

impl<const TRIP: usize, const HALVES: bool> Ring for Folded<TRIP, HALVES> {
    type Word = u32;
    const TRIP: usize = TRIP;
    const FOLDS: bool = true;

    #[inline(always)]
    fn add<S: Simd>(self, a: S::u32s, b: S::u32s) -> S::u32s {
        a + b
    }

    /// Even ways end up below zero and odd ways above, so that neighbours can be added. Sums that
    /// stand for no count stay as they are, because `prepare` has made those of even ways negative.
    #[inline(always)]
    fn add_rows<S: Simd>(self, a: S::u32s, b: S::u32s, way: usize) -> S::u32s {
        let sum = a + b;
        match (HALVES, way % 2) {
            (false, _) => sum,
            (true, 0) => sum.max(sum - self.multiple),
            (true, _) => sum.min(sum + self.multiple),
        }
    }

    /// Negated, as the halves are.
    fn factor(self) -> u32 {
        bytemuck::must_cast([-self.a, -self.b])
    }

    /// Makes a sum x the complement of 2^15 - x, whose high half is that of -x.
    #[inline(always)]
    fn prepare<S: Simd>(self, terms: S::u32s) -> S::u32s {
        terms + !LOW_SIGN
    }

    #[inline(always)]
    fn fold<S: Simd>(self, sums: S::u32s, factors: S::u32s) -> S::u32s {
        halves::<S>(sums).pairwise_dot_product(factors.bitcast::<S::i16s>()).bitcast()
    }

    #[inline(always)]
    fn add_folded<S: Simd>(self, counts: S::u32s, sums: S::u32s, factors: S::u32s) -> S::u32s {
        crate::simd::add_products::<S>(counts, halves::<S>(sums), factors.bitcast())
    }

    fn total(self, counts: impl Iterator<Item = u32>, layers: usize) -> u128 {
        let sum = self.residue(counts.map(|count| i64::from(count.cast_signed())).sum());
        let inverse = self.inverse().expect("a fold is made only with an inverse");
        u128::from(sum) * u128::from(inverse.powm((layers / TRIP) as u64, &self.modulus.into()))
    }
}

/// Of prepared sums. This undoes the complement, and what the 2^15 did to the low half.
#[inline(always)]
fn halves<S: Simd>(sums: S::u32s) -> S::i16s {
    (sums ^ !LOW_SIGN).bitcast()
}

#[cfg(test)]
mod tests {
    use fearless_simd::Fallback;

    use super::*;

    /// Folds the largest sums that a trip can make, and those on each side of a carry.
    fn check<const TRIP: usize>(fold: Folded<TRIP>) {
        let (simd, largest) = (Fallback::new(), (Folded::<TRIP>::LIMIT - 1) << 15);
        let splat = |lane| <Fallback as Simd>::u32s::splat(simd, lane);
        let reach = largest << (2 * TRIP);
        for size in
            [0, 1, 0x7fff, 0x8000, 0x8001, 0xffff, HALF, reach - 0x8001, reach - 0x8000, reach]
        {
            for sum in [size, -size] {
                let prepared = fold.prepare::<Fallback>(splat(sum as u32));
                let folded = fold.fold::<Fallback>(prepared, splat(fold.factor()))[0];
                assert!(
                    i64::from(folded.cast_signed()).abs() <= largest,
                    "{sum} modulo {}",
                    fold.modulus
                );
                let total = fold.total([folded].into_iter(), TRIP) % u128::from(fold.modulus);
                assert_eq!(total, fold.residue(sum).into(), "{sum} modulo {}", fold.modulus);
            }
        }
    }

    /// The same for four counts that are halved on the way.
    fn check_halved(fold: Folded<1, true>) {
        let splat = |lane: i64| <Fallback as Simd>::u32s::splat(Fallback::new(), lane as u32);
        let largest = (i64::from(fold.a).abs() + i64::from(fold.b).abs()) << 15;
        let counts =
            [0, 1, -1, 0x4000, 0x4001, largest, -largest].map(|it| it.clamp(-largest, largest));
        for (even, odd) in counts.into_iter().flat_map(|even| counts.map(|odd| (even, odd))) {
            let sums =
                fold.add_rows::<Fallback>(splat(even), fold.prepare::<Fallback>(splat(even)), 0)
                    + fold.add_rows::<Fallback>(splat(odd), splat(odd), 1);
            let folded = fold.fold::<Fallback>(sums, splat(fold.factor().into()))[0];
            let total = fold.total([folded].into_iter(), 1) % u128::from(fold.modulus);
            assert_eq!(total, fold.residue(2 * (even + odd)).into(), "modulo {}", fold.modulus);
            assert!(folded == 0 || (even, odd) != (0, 0), "dead pairs must stay zero");
        }
    }

    #[test]
    fn folds_keep_residues_and_make_room_for_a_trip() {
        let mut rng = fastrand::Rng::with_seed(1);
        let random = (0..2000).map(|_| rng.u32(1..=1 << 31).div_ceil(1 << rng.u32(..16)));
        for modulus in (1..50).chain(random) {
            Folded::<1>::new(modulus).into_iter().for_each(check);
            Folded::<2>::new(modulus).into_iter().for_each(check);
            Folded::<1, true>::new(modulus).into_iter().for_each(check_halved);
        }
        Folded::<2>::largest().take(500).for_each(check);
    }

    #[test]
    fn folds_are_found_where_they_are_promised() {
        assert!(
            [1, 2, 10_007, 1_000_003, 5_201_314, 8_388_593]
                .iter()
                .all(|&it| Folded::<2>::new(it).is_some())
        );
        assert!(Folded::<2>::largest().take(5000).all(|it| Folded::<2>::new(it.modulus).is_some()));
        assert!(Folded::<2>::new(100_000_007).is_none() && Folded::<1>::new(100_000_007).is_some());
        assert!(
            Folded::<1>::new(1_000_000_007).is_none()
                && Folded::<1, true>::new(1_000_000_007).is_some()
        );
        // Here a would have to be even.
        assert!(Folded::<1>::new(1 << 22).is_none());
    }
}
