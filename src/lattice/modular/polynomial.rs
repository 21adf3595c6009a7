//! The lowest terms of polynomials over a ring, as slices with the constant first.

use super::ring::{Element, Ring};

/// The value at x.
#[inline]
pub fn evaluate(ring: &Ring, polynomial: &[Element], x: u64) -> Element {
    let (&highest, lower) = polynomial.split_last().expect("there is a constant term");
    if lower.is_empty() {
        return highest;
    }
    let x = ring.element(x);
    lower.iter().rfold(highest, |sum, &term| ring.add(ring.mul(sum, x), term))
}

/// Multiplies `product` by `factor`, which has as many terms, and drops the higher ones.
#[inline]
pub fn multiply(ring: &Ring, product: &mut [Element], factor: &[Element]) {
    for degree in (0..product.len()).rev() {
        let mut sum = ring.mul(product[degree], factor[0]);
        for lower in 0..degree {
            sum = ring.add(sum, ring.mul(product[lower], factor[degree - lower]));
        }
        product[degree] = sum;
    }
}

/// Fills `shifted` with the lowest terms of `polynomial`(x + offset), by Horner's rule.
#[inline]
pub fn shift(ring: &Ring, polynomial: &[Element], offset: u64, shifted: &mut [Element]) {
    let offset = ring.element(offset);
    shifted.fill(Element::default());
    for &term in polynomial.iter().rev() {
        let mut below = term;
        for sum in &mut *shifted {
            below = std::mem::replace(sum, ring.add(ring.mul(*sum, offset), below));
        }
    }
}
