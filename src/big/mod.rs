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

use dashu_int::{IBig, UBig, Word};

use crate::simd::{Simd, Token};
use carry::{Binary, add_product};
pub(crate) use decimal::write;
use transform::Spectrum;

/// The transform pays once both factors have more words than this.
const SHORT_FACTOR: usize = 200;

/// The work grows in steps, and is least wasteful for a product of just under 2^k words.
pub(crate) fn product(a: &UBig, b: &UBig, simd: Simd) -> UBig {
    long_product(a.as_words(), b.as_words(), simd).unwrap_or_else(|| a * b)
}

pub(crate) fn signed_product(a: &IBig, b: &IBig, simd: Simd) -> IBig {
    let size = long_product(a.as_sign_words().1, b.as_sign_words().1, simd);
    size.map_or_else(|| a * b, |size| IBig::from_parts(a.sign() * b.sign(), size))
}

/// Unless the transform would not pay.
fn long_product(a: &[Word], b: &[Word], simd: Simd) -> Option<UBig> {
    let len = a.len() + b.len();
    if a.len().min(b.len()) <= SHORT_FACTOR || !is_transformable(len, simd) {
        return None;
    }
    let spectrum = |factor| Spectrum::of(as_limbs(factor), len.next_power_of_two(), simd);
    let (mut a, b) = rayon::join(|| spectrum(a), || spectrum(b));
    let coefficients = a.times(&b, simd);
    drop(b);
    let mut limbs = vec![0; len];
    add_product::<Binary>(&mut limbs, coefficients, simd);
    Some(UBig::from_words(bytemuck::cast_slice(&limbs)))
}

/// The scalar level has no fused multiply-add, and would be slow to make up for it.
fn is_transformable(limbs: usize, simd: Simd) -> bool {
    limbs <= field::MAX_LEN && !matches!(simd.0, Token::Scalar(_))
}

/// Every target that has a vector level has words of 64 bits.
fn as_limbs(words: &[Word]) -> &[u64] {
    bytemuck::cast_slice(words)
}
