//! Arithmetic modulo a prime power, with no division.

use num_modular::ModularUnaryOps;

/// The numbers modulo q. An odd q uses Montgomery's form, and a power of two lets words wrap.
#[derive(Clone, Copy)]
pub struct Ring {
    q: u128,
    /// 1/q modulo 2^64, which a power of two does not have.
    q_inverse: Option<u64>,
    one: Element,
    /// Multiplying by this brings a number into the ring's form.
    entrance: Element,
}

/// A number in the form of some [`Ring`].
#[derive(Clone, Copy, Default)]
pub struct Element(u64);

impl Ring {
    pub fn new(q: u128) -> Self {
        let q_inverse = q.invm(&(1 << 64)).map(|inverse| inverse as u64);
        let one = if q_inverse.is_some() { (1 << 64) % q } else { 1 };
        Self { q, q_inverse, one: Element(one as u64), entrance: Element(one.sqm(&q) as u64) }
    }

    pub fn one(&self) -> Element {
        self.one
    }

    #[inline]
    pub fn element(&self, number: u64) -> Element {
        self.mul(Element(number), self.entrance)
    }

    #[inline]
    pub fn residue(&self, element: Element) -> u64 {
        match self.q_inverse {
            Some(_) => self.mul(element, Element(1)).0,
            None => element.0 & (self.q - 1) as u64,
        }
    }

    #[inline]
    pub fn add(&self, Element(a): Element, Element(b): Element) -> Element {
        match self.q_inverse {
            Some(_) => self.subtract_odd(a, self.q as u64 - b),
            None => Element(a.wrapping_add(b)),
        }
    }

    #[inline]
    pub fn mul(&self, Element(a): Element, Element(b): Element) -> Element {
        let Some(q_inverse) = self.q_inverse else { return Element(a.wrapping_mul(b)) };
        // Take away the multiple of q that has the same low word.
        let (low, high) = a.carrying_mul(b, 0);
        let (_, multiple) = low.wrapping_mul(q_inverse).carrying_mul(self.q as u64, 0);
        self.subtract_odd(high, multiple)
    }

    #[inline]
    fn subtract_odd(&self, a: u64, b: u64) -> Element {
        let (difference, borrow) = a.overflowing_sub(b);
        Element(difference.wrapping_add(std::hint::select_unpredictable(borrow, self.q as u64, 0)))
    }

    /// The residue of each (dividend, divisor), with one inversion for them all. The divisors must
    /// be coprime to q.
    pub fn divide_all(&self, fractions: &[(Element, Element)], residues: &mut [u64]) {
        let mut divisors = self.one;
        for (&(dividend, divisor), slot) in fractions.iter().zip(&mut *residues) {
            *slot = self.mul(dividend, divisors).0;
            divisors = self.mul(divisors, divisor);
        }
        let inverse = u128::from(self.residue(divisors)).invm(&self.q).expect("they are coprime");
        let mut inverse = self.element(inverse as u64);
        for (&(_, divisor), slot) in fractions.iter().zip(residues).rev() {
            *slot = self.residue(self.mul(Element(*slot), inverse));
            inverse = self.mul(inverse, divisor);
        }
    }
}
