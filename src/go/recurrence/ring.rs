//! The numbers that a recurrence is powered in. All of its work is sums of products.

use dashu_int::IBig;
use dashu_int::ops::RemEuclid;

use crate::{Modulus, Simd, big};

pub trait Ring: Copy + Send + Sync {
    type Number: Clone + Default + From<u8> + Into<IBig> + Send + Sync;

    fn reduce(self, number: &IBig) -> Self::Number;
    fn add(self, a: &Self::Number, b: &Self::Number) -> Self::Number;
    fn dot<'a>(
        self,
        pairs: impl Iterator<Item = (&'a Self::Number, &'a Self::Number)>,
    ) -> Self::Number
    where
        Self::Number: 'a;
}

#[derive(Clone, Copy)]
pub struct Integers(pub Simd);

impl Ring for Integers {
    type Number = IBig;

    fn reduce(self, number: &IBig) -> IBig {
        number.clone()
    }

    fn add(self, a: &IBig, b: &IBig) -> IBig {
        a + b
    }

    fn dot<'a>(self, pairs: impl Iterator<Item = (&'a IBig, &'a IBig)>) -> IBig {
        pairs.map(|(a, b)| big::signed_product(a, b, self.0)).sum()
    }
}

#[derive(Clone, Copy)]
pub struct Residues(pub Modulus);

impl Ring for Residues {
    type Number = u64;

    fn reduce(self, number: &IBig) -> u64 {
        number.rem_euclid(IBig::from(self.0.get())).try_into().expect("a residue fits")
    }

    fn add(self, &a: &u64, &b: &u64) -> u64 {
        ((u128::from(a) + u128::from(b)) % self.0.get()) as u64
    }

    fn dot<'a>(self, pairs: impl Iterator<Item = (&'a u64, &'a u64)>) -> u64 {
        let (sum, carries) = pairs.fold((0u128, 0u64), |(sum, carries), (&a, &b)| {
            let (sum, carry) = sum.overflowing_add(u128::from(a) * u128::from(b));
            (sum, carries + u64::from(carry))
        });
        let words = [carries, (sum >> 64) as u64, sum as u64];
        words.into_iter().fold(0, |rest, word| (rest << 64 | u128::from(word)) % self.0.get())
            as u64
    }
}
