//! One prime power of the modulus, and the quotients into which it splits a binomial.

use std::hint::select_unpredictable;

use num_modular::PreMulInv1by1;

use super::ring::{Element, Ring};
use crate::lattice::Point;

/// q = p^exponent.
#[derive(Clone, Copy)]
pub struct PrimePower {
    pub p: u64,
    pub exponent: u32,
    pub ring: Ring,
    by_p: Divisor,
    /// There is none for 2^64.
    by_q: Option<Divisor>,
    largest_residue: u64,
}

/// F(long + short + carry) / (F(long) F(short)), where short ≤ long < q.
#[derive(Clone, Copy)]
pub struct Quotient {
    pub short: u64,
    pub long: u64,
    pub carry: bool,
}

impl PrimePower {
    pub fn new(p: u64, exponent: u32) -> Self {
        let q = u128::from(p).pow(exponent);
        let (by_p, by_q) = (Divisor::new(p), u64::try_from(q).ok().map(Divisor::new));
        Self { p, exponent, ring: Ring::new(q), by_p, by_q, largest_residue: (q - 1) as u64 }
    }

    pub fn q(&self) -> u128 {
        u128::from(self.largest_residue) + 1
    }

    pub fn largest_residue(&self) -> u64 {
        self.largest_residue
    }

    pub fn p_divides(&self, number: u64) -> bool {
        self.by_p.div_rem(number).1 == 0
    }

    /// The power of p in the binomial, modulo q. It has a factor for each carry in x + y (Kummer's
    /// theorem).
    #[inline]
    pub fn power_of_p(&self, (x, y): Point) -> u64 {
        let (mut power, mut carries) = (1u64, 0);
        for (_, _, carry) in self.digits(x, y) {
            carries += u32::from(carry);
            if carries == self.exponent {
                return 0;
            }
            power *= select_unpredictable(carry, self.p, 1);
        }
        power
    }

    /// The quotients that make up the rest of the binomial.
    #[inline]
    pub fn quotients(&self, (x, y): Point) -> impl Iterator<Item = Quotient> {
        self.digits(x, y).map(|(x, y, carry)| {
            let residue = |side| self.by_q.map_or(side, |q| q.div_rem(side).1);
            let (x, y) = (residue(x), residue(y));
            Quotient { short: x.min(y), long: x.max(y), carry }
        })
    }

    /// What is left of x and y, and the carry, at each digit of their sum that changes anything.
    #[inline]
    fn digits(&self, x: u64, y: u64) -> impl Iterator<Item = (u64, u64, bool)> {
        let next = |&(x, y, carry): &(u64, u64, bool)| {
            let ((x, x_digit), (y, y_digit)) = (self.by_p.div_rem(x), self.by_p.div_rem(y));
            Some((x, y, x_digit + u64::from(carry) >= self.p - y_digit))
        };
        std::iter::successors(Some((x.min(y), x.max(y), false)), next)
            .take_while(|&(x, _, carry)| x > 0 || carry)
    }

    /// F(q), by Wilson's theorem as Gauss extended it.
    pub fn whole_period(&self) -> Element {
        self.ring.element(if self.p == 2 && self.exponent > 2 { 1 } else { self.largest_residue })
    }

    /// F(after + len) / F(after): the product of the next `len` numbers, less the multiples of p.
    #[inline]
    pub fn run(&self, after: u64, len: u64) -> Element {
        let ring = &self.ring;
        let mut term = ring.element(after);
        let mut until_multiple = self.p - self.by_p.div_rem(after).1;
        // Three products take turns, so that no multiplication waits for the one before.
        let [mut a, mut b, mut c] = [ring.one(); 3];
        for _ in 0..len {
            term = ring.add(term, ring.one());
            until_multiple -= 1;
            if until_multiple > 0 {
                (a, b, c) = (b, c, ring.mul(a, term));
            } else {
                until_multiple = self.p;
            }
        }
        ring.mul(ring.mul(a, b), c)
    }
}

impl Quotient {
    /// How many terms the dividend has beyond those of F(long).
    pub fn len(&self) -> u64 {
        self.short + u64::from(self.carry)
    }

    /// The multiplications that it takes without a table.
    pub fn steps(&self) -> u128 {
        u128::from(self.short) + u128::from(self.len())
    }

    /// The argument of the dividend modulo q, and whether that drops a whole period.
    #[inline]
    pub fn top(&self, power: &PrimePower) -> (u64, bool) {
        let n = u128::from(self.long) + u128::from(self.len());
        let is_past_period = n >= power.q();
        (select_unpredictable(is_past_period, n.wrapping_sub(power.q()), n) as u64, is_past_period)
    }

    /// A table of F up to here serves it.
    pub fn reach(&self, power: &PrimePower) -> u64 {
        self.long.saturating_add(self.len()).min(power.largest_residue)
    }
}

/// A number of at least 2 that is divided by so often that it pays to multiply instead.
#[derive(Clone, Copy)]
pub struct Divisor(u64, PreMulInv1by1<u64>);

impl Divisor {
    pub fn new(value: u64) -> Self {
        Self(value, PreMulInv1by1::<u64>::new(value))
    }

    #[inline]
    pub fn div_rem(&self, number: u64) -> (u64, u64) {
        if number < self.0 { (0, number) } else { self.1.div_rem(number, self.0) }
    }
}
