//! Lines of 16-bit residues, and the primes of their lanes.
//!
//! A line holds a few whole numbers side by side, each modulo the same primes. Residues are signed.
//! The primes are all near 2^13, so the nearest multiple of that says what to take away.

use bytemuck::{Pod, Zeroable};
use num_modular::ModularUnaryOps;

use super::height::Ratio;
use crate::primes::is_prime;

pub const LANES: usize = 96;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Line(pub [i16; LANES]);

/// 2^15 over any of the primes, to the nearest.
pub const RECIPROCAL: i16 = 4;
/// How many reduced residues a sum may have.
pub const ROOM: i64 = 7;
/// The most that a reduced residue is, in size.
pub const REDUCED: i64 = i16::MAX as i64 / ROOM;

/// Reducing x takes away q·p, where x = q·2^13 + r with |r| ≤ 2^12 and |q| ≤ 4. That leaves
/// r + q·(2^13 − p). No prime of a weight is as near as this to 2^13.
const REACH: i64 = (REDUCED - (1 << 12)) / RECIPROCAL as i64;

/// A constant w for each lane, and the nearest whole number to 2^15·w/p.
///
/// The product of that and x, over 2^15 and rounded, is a quotient q with
/// |x·w/p − q| ≤ 1/2 + |x|/2^16. So for a reduced x, x·w − q·p is within ±0.58·p, however it wraps
/// on the way, and a sum has room for six of those.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Factor {
    pub residue: Line,
    pub quotient: Line,
}

/// The primes of a number's lanes. The last is the *spare*, which checks the others.
#[derive(Clone, Debug)]
pub struct Primes(Vec<i64>);

impl Primes {
    /// The largest first.
    fn usable() -> impl Iterator<Item = i64> {
        (-REACH..=REACH).map(|offset| (1 << 13) - offset).filter(|&p| is_prime(p as u64))
    }

    /// Enough for numbers of up to 2^bits in size to be within 0.45 of their product, and a spare.
    pub fn holding(bits: f64) -> Self {
        let mut primes = Self(Vec::new());
        for prime in Self::usable() {
            let held: f64 = primes.0.iter().map(|&p| (p as f64).log2()).sum();
            primes.0.push(prime);
            if held + 0.45f64.log2() >= bits {
                break;
            }
        }
        assert!(primes.spare() > Self::unused().spare(), "there are primes enough for any board");
        primes
    }

    /// A spare alone, which gives only a residue. No count has it.
    pub fn unused() -> Self {
        Self(Self::usable().last().into_iter().collect())
    }

    pub fn all(&self) -> &[i64] {
        &self.0
    }

    pub fn main(&self) -> &[i64] {
        &self.0[..self.0.len() - 1]
    }

    pub fn spare(&self) -> i64 {
        self.0[self.0.len() - 1]
    }

    /// How many numbers a line holds.
    pub fn numbers(&self) -> usize {
        LANES / self.0.len()
    }

    pub fn line(&self) -> Line {
        Line(std::array::from_fn(|lane| self.0[lane % self.0.len()] as i16))
    }

    pub fn factor(&self, ratio: Ratio) -> Factor {
        let residues: Vec<_> = self.0.iter().map(|&p| residue(ratio, p)).collect();
        self.factor_of(residues.into_iter().cycle())
    }

    /// The factor that has these residues, lane by lane, and then zeros.
    pub fn factor_of(&self, residues: impl Iterator<Item = i64>) -> Factor {
        let mut factor = Factor::zeroed();
        for (lane, (w, &p)) in residues.zip(self.0.iter().cycle()).take(LANES).enumerate() {
            let w = (w + p / 2).rem_euclid(p) - p / 2;
            factor.residue.0[lane] = w as i16;
            factor.quotient.0[lane] = ((w << 16) + p).div_euclid(2 * p) as i16;
        }
        factor
    }
}

pub fn residue(ratio: Ratio, prime: i64) -> i64 {
    ratio.numer() % prime * inverse(*ratio.denom(), prime) % prime
}

pub fn inverse(number: i64, prime: i64) -> i64 {
    let inverse = (number.rem_euclid(prime) as u32).invm(&(prime as u32));
    inverse.expect("no usable prime divides a weight").into()
}
