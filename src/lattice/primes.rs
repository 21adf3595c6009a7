//! Listing primes, and how often one divides a binomial.

use std::borrow::Cow;
use std::ops::Range;

/// The primes below `end`, kept so that they are sieved only once.
#[derive(Default)]
pub struct PrimeList {
    primes: Vec<u64>,
    end: u64,
}

impl PrimeList {
    pub fn extend_to(&mut self, end: u64) {
        if end > self.end {
            self.primes.extend(primes_in(self.end..end));
            self.end = end;
        }
    }

    /// The primes in `range`, which may lie beyond those that are kept.
    pub fn within(&self, range: Range<u64>) -> Cow<'_, [u64]> {
        if range.end > self.end {
            return primes_in(range).into();
        }
        let index = |bound| self.primes.partition_point(|&p| p < bound);
        self.primes[index(range.start)..index(range.end)].into()
    }
}

/// The primes in `range`, by the sieve of Eratosthenes on its odd numbers.
fn primes_in(range: Range<u64>) -> Vec<u64> {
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

/// How often the prime p divides C(x + y, x): the carries when x and y are added in base p
/// (Kummer's theorem).
pub fn multiplicity(p: u64, mut x: u64, mut y: u64) -> u32 {
    let (mut carries, mut carry) = (0, false);
    while x > 0 || y > 0 {
        carry = x % p + u64::from(carry) >= p - y % p;
        carries += u32::from(carry);
        (x, y) = (x / p, y / p);
    }
    carries
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::primes::is_prime;

    #[test]
    fn the_sieve_agrees_with_testing_each_number() {
        for start in (0..30).chain([120, 121, 122, 1 << 20]) {
            for end in start..start + 130 {
                let expected: Vec<u64> = (start..end).filter(|&n| is_prime(n)).collect();
                assert_eq!(primes_in(start..end), expected, "{start}..{end}");
            }
        }
    }
}
