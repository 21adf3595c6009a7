//! From the residues of a product's coefficients to its limbs, in any base up to 2^64.
//!
//! Let M be the product of the primes. A coefficient is Σ y·M/p, less a multiple of M, where y is its
//! residue over M/p. It is far below M, so that multiple is Σ y/p, rounded. With each M/p written as
//! two limbs, the coefficient comes out in the base that is wanted.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use num_modular::{ModularUnaryOps, Normalized2by1Divisor};
use rayon::prelude::*;

use super::field::{Field, PRIMES, ROUNDER, Residues};
use super::transform::SHARE;
use crate::simd::{Simd, dispatch};

/// M/p for each prime.
const COFACTORS: [u128; 4] = {
    let [a, b, c, d] = [PRIMES[0] as u128, PRIMES[1] as u128, PRIMES[2] as u128, PRIMES[3] as u128];
    [b * c * d, a * c * d, a * b * d, a * b * c]
};
/// A coefficient's low part borrows so many units of its high part, and is then above zero.
const LOAN: i128 = 1 << 48;

pub trait Base {
    const BASE: u128;
    /// The quotient and the remainder, for a number below the base's square.
    fn split(number: u128) -> (u64, u64);
}

pub struct Binary;
pub struct Decimal;

impl Base for Binary {
    const BASE: u128 = 1 << 64;

    #[inline(always)]
    fn split(number: u128) -> (u64, u64) {
        ((number >> 64) as u64, number as u64)
    }
}

impl Decimal {
    pub const DIGITS: usize = 19;
}

impl Base for Decimal {
    const BASE: u128 = 10u128.pow(Self::DIGITS as u32);

    #[inline(always)]
    fn split(number: u128) -> (u64, u64) {
        const { Normalized2by1Divisor::<u64>::new(Self::BASE as u64) }.div_rem_2by1(number)
    }
}

/// Adds to `limbs` the product that [`Spectrum::times`](super::transform::Spectrum::times) gave.
/// The sum must fit, and the transform be no shorter than `limbs`.
pub fn add_product<B: Base>(limbs: &mut [u64], product: &[Residues], simd: Simd) {
    let runs = limbs.par_chunks_mut(SHARE).enumerate().map(|(run, limbs)| {
        dispatch!(vectors simd, simd => add_run::<B, _>(Field::new(simd), limbs, run * SHARE, product))
    });
    for (run, mut carry) in runs.collect::<Vec<_>>().into_iter().enumerate() {
        let mut index = (run + 1) * SHARE;
        while carry > 0 {
            let (high, low) = B::split(carry + u128::from(limbs[index]));
            (carry, limbs[index]) = (high.into(), low);
            index += 1;
        }
    }
}

/// Adds the coefficients from number `first` on, and returns the carry.
#[inline(always)]
fn add_run<B: Base, S: fearless_simd::Simd>(
    field: Field<S>,
    limbs: &mut [u64],
    first: usize,
    product: &[Residues],
) -> u128 {
    static INVERSES: LazyLock<Residues> = LazyLock::new(|| {
        Residues::new(|prime| {
            let others = PRIMES.into_iter().filter(|&other| other != prime).map(u128::from);
            let cofactor = (others.product::<u128>() % u128::from(prime)) as u64;
            cofactor.invm(&prime).expect("the primes differ")
        })
    });
    let len = product.len();
    let over_len = Residues::new(|prime| prime - (prime >> len.ilog2()));
    let scale = field.mul(field.load(&INVERSES), field.load(&over_len));
    // The low limbs have either sign, so that every product is of two signed words.
    let highs = COFACTORS.map(|it| ((it + B::BASE / 2) / B::BASE) as i64);
    let lows =
        COFACTORS.map(|it| (((it + B::BASE / 2) % B::BASE) as i128 - B::BASE as i128 / 2) as i64);
    let whole = |value: f64| (value + ROUNDER).to_bits() as i64 - ROUNDER.to_bits() as i64;

    let mut carry = 0;
    for (index, limb) in (first..).zip(limbs) {
        let shares = field.mul(field.load(&product[index.wrapping_neg() & (len - 1)]), scale);
        let [a, b, c, d] = shares.to_array();
        let excess = whole((shares * field.reciprocals).reduce_sum()) * PRIMES[0] as i64;
        let shares = [whole(a) - excess, whole(b), whole(c), whole(d)];
        let dot = |by: [i64; 4]| {
            (0..4).map(|at| i128::from(shares[at]) * i128::from(by[at])).sum::<i128>()
        };
        let low = carry + (dot(lows) + LOAN * B::BASE as i128 + i128::from(*limb));
        let (over, digit) = B::split(low as u128);
        (carry, *limb) = (i128::from(over) + (dot(highs) - LOAN), digit);
    }
    carry as u128
}
