//! Products and decimal digits of huge numbers, by one vectorised transform on the current pool.
//!
//! A number is a polynomial in its base, with a limb for each coefficient. `transform` multiplies two
//! of them modulo the primes of `field`, and `carry` turns the residues back into limbs. Short numbers
//! are left to the big-integer crate, which the tests also compare with.

mod carry;
mod decimal;
mod field;
#[cfg(test)]
mod tests;
mod transform;

use dashu_int::UBig;

use crate::simd::{Simd, Token};
use carry::{Binary, add_product};
pub(crate) use decimal::write;
use transform::Spectrum;

/// The transform pays once both factors have more words than this.
const SHORT_FACTOR: usize = 200;

/// The work grows in steps, and is least wasteful for a product of just under 2^k words.
pub(crate) fn product(a: &UBig, b: &UBig, simd: Simd) -> UBig {
    let (a_len, b_len) = (a.as_words().len(), b.as_words().len());
    if a_len.min(b_len) <= SHORT_FACTOR || !is_transformable(a_len + b_len, simd) {
        return a * b;
    }
    let len = (a_len + b_len).next_power_of_two();
    let spectrum = |factor| Spectrum::of(words(factor), len, simd);
    let (mut a, b) = rayon::join(|| spectrum(a), || spectrum(b));
    let coefficients = a.times(&b, simd);
    drop(b);
    let mut limbs = vec![0; a_len + b_len];
    add_product::<Binary>(&mut limbs, coefficients, simd);
    UBig::from_words(bytemuck::cast_slice(&limbs))
}

/// The scalar level has no fused multiply-add, and would be slow to make up for it.
fn is_transformable(limbs: usize, simd: Simd) -> bool {
    limbs <= field::MAX_LEN && !matches!(simd.0, Token::Scalar(_))
}

/// Every target that has a vector level has words of 64 bits.
fn words(number: &UBig) -> &[u64] {
    bytemuck::cast_slice(number.as_words())
}
