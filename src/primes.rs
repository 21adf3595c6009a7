//! Telling and listing primes, and splitting a modulus into them.

use std::ops::Range;

use num_modular::ModularPow;
use num_prime::nt_funcs::{factorize128, is_prime64};

use crate::Modulus;

/// Below 2^64 the test is a proof.
pub fn is_prime(number: u64) -> bool {
    is_prime64(number)
}

/// The primes in `range`, by the sieve of Eratosthenes on its odd numbers.
pub fn primes_in(range: Range<u64>) -> Vec<u64> {
    let first = range.start.max(3) | 1;
    let mut is_prime = vec![true; range.end.saturating_sub(first).div_ceil(2) as usize];
    if range.end > 9 {
        for p in primes_in(3..range.end.isqrt() + 1) {
            let odd_multiple = (first.div_ceil(p).max(p) | 1) * p;
            let mut index = ((odd_multiple - first) / 2) as usize;
            while let Some(flag) = is_prime.get_mut(index) {
                *flag = false;
                index += p as usize;
            }
        }
    }
    // Write every number and keep only the primes, because a branch here cannot be predicted.
    let mut primes = vec![2; is_prime.iter().filter(|&&flag| flag).count() + 2];
    let mut kept = usize::from(range.contains(&2));
    for (index, &flag) in is_prime.iter().enumerate() {
        primes[kept] = first + 2 * index as u64;
        kept += usize::from(flag);
    }
    primes.truncate(kept);
    primes
}

/// The primes of `modulus`, each with its exponent.
pub fn factorise(modulus: Modulus) -> Vec<(u64, u32)> {
    factorise_wide(modulus.get()).into_iter().map(|(p, exponent)| (p as u64, exponent)).collect()
}

/// The same for any number but 0. The time grows as the square root of the second largest prime.
pub fn factorise_wide(number: u128) -> Vec<(u128, u32)> {
    let factors = factorize128(number).into_iter().filter(|&(p, _)| p > 1);
    let proved = |(p, exponent)| {
        // Above 2^64 a factor has only passed the Baillie–PSW test, as no known composite does.
        assert!(p <= u64::MAX.into() || is_prime_by_lucas(p), "{p} is a Baillie–PSW pseudoprime");
        (p, exponent as u32)
    };
    factors.map(proved).collect()
}

/// Lucas's test: n is prime if, for each prime q of n − 1, some a has a^(n − 1) = 1 and
/// a^((n − 1) / q) ≠ 1.
fn is_prime_by_lucas(n: u128) -> bool {
    factorise_wide(n - 1).into_iter().all(|(q, _)| {
        let power = (2..n).map(|a| a.powm((n - 1) / q, &n)).find(|&power| power != 1);
        power.is_some_and(|power| power.powm(q, &n) == 1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn factors(number: u128) -> Vec<(u64, u32)> {
        let mut factors = factorise(Modulus::new(number).unwrap());
        factors.sort_unstable();
        factors
    }

    #[test]
    fn primes_agree_with_trial_division() {
        let strong_pseudoprimes = [25_326_001, 3_215_031_751, 3_825_123_056_546_413_051];
        for number in (0..3000).chain((1 << 31) - 300..1 << 31).chain(strong_pseudoprimes) {
            let has_divisor = (2..=u64::isqrt(number)).any(|d| number.is_multiple_of(d));
            assert_eq!(is_prime(number), number > 1 && !has_divisor, "{number}");
        }
    }

    #[test]
    fn a_large_factor_is_proved_prime() {
        for n in 3..3000 {
            assert_eq!(is_prime_by_lucas(n.into()), is_prime(n), "{n}");
        }
        let mersenne = (1 << 89) - 1;
        assert_eq!(factorise_wide(6 * mersenne), [(2, 1), (3, 1), (mersenne, 1)]);
        assert!(!is_prime_by_lucas((1 << 67) - 1));
    }

    #[test]
    fn powers_of_a_prime_are_split() {
        for p in (2..1000).chain([65_521, 999_983, 4_294_967_291]).filter(|&p| is_prime(p)) {
            for exponent in 1..=(1u128 << 100).ilog(p.into()) {
                assert_eq!(factorise_wide(u128::from(p).pow(exponent)), [(p.into(), exponent)]);
            }
        }
    }

    #[test]
    fn factors_are_distinct_primes_that_multiply_back() {
        for number in (1..4000).chain([4_294_967_291 * 4_294_967_279, (1 << 64) - 1, 1 << 64]) {
            let factors = factors(number);
            assert!(factors.iter().all(|&(p, _)| is_prime(p)), "{number}");
            assert!(factors.is_sorted_by(|a, b| a.0 < b.0), "{number}");
            let product: u128 = factors.iter().map(|&(p, e)| u128::from(p).pow(e)).product();
            assert_eq!(product, number);
        }
    }
}
