//! What some pieces add up to.

use std::ops::AddAssign;

use dashu_int::ops::BitTest;
use dashu_int::{IBig, Sign, UBig};
use dashu_ratio::RBig;
use num_modular::ModularUnaryOps;
use xxhash_rust::xxh3::xxh3_64;

use crate::Count;
use crate::go::stepper::Value;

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

    /// Twice the numerator's size, plus 1 if it is negative; the denominator; and the mark.
    pub fn to_value(&self) -> Value {
        let (sign, size) = self.total.numerator().clone().into_parts();
        let numerator = (size << 1) + u8::from(sign == Sign::Negative);
        vec![Count(numerator), Count(self.total.denominator().clone()), self.mark.into()]
    }

    pub fn from_value(value: &[Count]) -> Option<Self> {
        let [Count(numerator), Count(denominator), Count(mark)] = value else { return None };
        let numerator = IBig::from_parts(Sign::from(numerator.bit(0)), numerator >> 1);
        let denominator = Some(denominator.clone()).filter(|it| !it.is_zero())?;
        Some(Self { total: RBig::from_parts(numerator, denominator), mark: mark.try_into().ok()? })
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
