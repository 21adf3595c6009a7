//! Telling primes, and splitting a modulus into them.

use crate::Modulus;

pub fn is_prime(number: u64) -> bool {
    machine_prime::is_prime(number)
}

/// The primes of `modulus`, each with its exponent.
pub fn factorise(modulus: Modulus) -> Vec<(u64, u32)> {
    factorise_wide(modulus.get()).into_iter().map(|(p, exponent)| (p as u64, exponent)).collect()
}

/// The same for any number but 0. The time grows as the square root of the second largest prime.
pub fn factorise_wide(number: u128) -> Vec<(u128, u32)> {
    let found = machine_factor::factorize_128(number);
    let factors = found.factors.into_iter().zip(found.powers.map(u32::from)).take(found.len);
    factors.filter(|&(p, _)| p > 1).collect()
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
