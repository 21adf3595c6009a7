//! Exact arithmetic modulo four primes at once, one in each lane of a vector of doubles.
//!
//! A lane holds a whole number of either sign, which is reduced only when it has to be. Nothing is
//! approximate but the choice of which multiple of the prime to take away.

use std::array;
use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f64x4};
use num_modular::{ModularCoreOps, ModularPow};

/// The greatest primes below 2^40 that are 1 modulo [`MAX_LEN`].
pub const PRIMES: [u64; 4] = [0xff_d200_0001, 0xff_d000_0001, 0xff_b400_0001, 0xff_a000_0001];
/// The longest transform.
pub const MAX_LEN: usize = 1 << 25;
/// Adding this rounds a number below 2^51 to a whole one, which the sum's low bits then spell.
pub const ROUNDER: f64 = (3u64 << 51) as f64;

/// One number, modulo each prime.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Residues(pub [f64; 4]);

impl Residues {
    /// `residue` is given each prime.
    pub fn new(residue: impl Fn(u64) -> u64) -> Self {
        Self(PRIMES.map(|prime| residue(prime) as f64))
    }
}

/// Root number k has the order and exponent that k spells with its bits reversed, so roots 2k and
/// 2k + 1 square to plus and minus root k. It is the product of an entry for each byte of k.
static ROOTS: LazyLock<[[Residues; 256]; 3]> = LazyLock::new(|| {
    let mut tables = [[Residues::default(); 256]; 3];
    for (lane, prime) in PRIMES.into_iter().enumerate() {
        let non_square = (2u64..).find(|it| it.powm(prime / 2, &prime) != 1).expect("half are");
        for (byte, table) in tables.iter_mut().enumerate() {
            let step = non_square.powm(prime >> (8 * byte + 9), &prime);
            let mut power = 1;
            for exponent in 0..=u8::MAX {
                table[usize::from(exponent.reverse_bits())].0[lane] = power as f64;
                power = power.mulm(step, &prime);
            }
        }
    }
    tables
});

#[derive(Clone, Copy)]
pub struct Field<S: Simd> {
    simd: S,
    primes: f64x4<S>,
    pub reciprocals: f64x4<S>,
    roots: &'static [[Residues; 256]; 3],
}

impl<S: Simd> Field<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let primes = f64x4::load_array(simd, array::from_fn(|lane| PRIMES[lane] as f64));
        Self { simd, primes, reciprocals: f64x4::splat(simd, 1.0) / primes, roots: &ROOTS }
    }

    #[inline(always)]
    pub fn load(self, residues: &Residues) -> f64x4<S> {
        f64x4::load_array_ref(self.simd, &residues.0)
    }

    #[inline(always)]
    pub fn word(self, word: u64) -> f64x4<S> {
        let high = f64::from((word >> 32) as u32) * (1u64 << 32) as f64;
        self.reduce(f64x4::splat(self.simd, high)) + f64::from(word as u32)
    }

    /// At most 3/4 of the prime in size, for a value below 2^90.
    #[inline(always)]
    pub fn reduce(self, value: f64x4<S>) -> f64x4<S> {
        let quotient = value.mul_add(self.reciprocals, ROUNDER) - ROUNDER;
        quotient.mul_add_precise(-self.primes, value)
    }

    /// Below the prime in size, for a product below 2^90. A fused multiply-add gives exactly what
    /// rounding took from the product.
    #[inline(always)]
    pub fn mul(self, a: f64x4<S>, b: f64x4<S>) -> f64x4<S> {
        let rounded = a * b;
        self.reduce(rounded) + a.mul_sub_precise(b, rounded)
    }

    #[inline(always)]
    pub fn root(self, index: usize) -> f64x4<S> {
        let (middle, high) = (&self.roots[1][index >> 8 & 255], &self.roots[2][index >> 16]);
        self.mul(self.low_root(index & 255), self.mul(self.load(middle), self.load(high)))
    }

    /// For an index below 256.
    #[inline(always)]
    pub fn low_root(self, index: usize) -> f64x4<S> {
        self.load(&self.roots[0][index])
    }
}
