//! Listing primes, and how often one divides a binomial.

use std::borrow::Cow;
use std::ops::Range;

use crate::primes::primes_in;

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
