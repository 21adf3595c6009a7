//! What some pieces add up to.

use std::ops::AddAssign;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use num_modular::ModularUnaryOps;
use xxhash_rust::xxh3::xxh3_64;

/// An exact fraction, and a mark of the pieces that it is the sum of.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sums {
    pub(super) total: RBig,
    /// The sum of the hashes of the pieces' numbers.
    pub(super) mark: u64,
}

pub(super) fn mark(pieces: impl IntoIterator<Item = u32>) -> u64 {
    pieces.into_iter().map(|piece| xxh3_64(&piece.to_le_bytes())).fold(0, u64::wrapping_add)
}

impl Sums {
    /// Whether it has each of these pieces once, and no other.
    pub fn is_of(&self, pieces: impl IntoIterator<Item = u32>) -> bool {
        self.mark == mark(pieces)
    }

    /// The numerator, the denominator and the mark, for storing.
    pub fn to_parts(&self) -> (IBig, UBig, u64) {
        (self.total.numerator().clone(), self.total.denominator().clone(), self.mark)
    }

    pub fn from_parts(numerator: IBig, denominator: UBig, mark: u64) -> Option<Self> {
        let total = (!denominator.is_zero()).then(|| RBig::from_parts(numerator, denominator))?;
        Some(Self { total, mark })
    }

    pub(super) fn whole(&self) -> Option<UBig> {
        self.total.numerator().clone().try_into().ok().filter(|_| self.total.is_int())
    }

    pub(super) fn residue(&self, prime: i64) -> Option<UBig> {
        let inverse = (self.total.denominator() % prime as u64).invm(&(prime as u64))?;
        ((self.total.numerator() * inverse % prime).rem_euclid(prime)).try_into().ok()
    }
}

impl AddAssign<&Self> for Sums {
    fn add_assign(&mut self, other: &Self) {
        self.total += &other.total;
        self.mark = self.mark.wrapping_add(other.mark);
    }
}
