//! The exact number of routes to a point, multiplied up from its factors with no long division.

use std::f64::consts::{LN_10, TAU};
use std::ops::Range;

use dashu_int::UBig;
use rayon::prelude::*;

use super::primes::{PrimeList, multiplicity};
use super::{Error, Point};
use crate::job::Cancelled;
use crate::{Count, Job, big, parallel};

/// Keeps the last multiplication, which cannot be cancelled, under a second.
const MAX_DIGITS: u64 = 20_000_000;
/// Up to this ratio of n to k, listing every prime to n beats factoring the k terms of n!/(n-k)!.
const MAX_SKEW: u128 = 32;
/// A batch keeps the primes up to here, which take 2 MiB.
const MAX_KEPT_PRIME: u64 = 1 << 22;
/// Numbers sieved at a time.
const SEGMENT: u64 = 1 << 17;
/// Factors that are multiplied one by one.
const LEAF_FACTORS: usize = 16;
/// Factors that are not worth sharing between threads.
const SERIAL_FACTORS: usize = 128;

/// The number of shortest routes from the origin to (x, y), which is C(x + y, x).
///
/// A count of more than 20 million digits is refused.
pub fn routes(x: u64, y: u64, job: &Job) -> Result<Count, Error> {
    ExactCounter::digits((x, y))?;
    Ok(ExactCounter::default().counts(&[(x, y)], job)?.remove(0))
}

/// Counts routes exactly, and keeps its primes for later points.
#[derive(Default)]
pub struct ExactCounter {
    primes: PrimeList,
}

impl ExactCounter {
    /// About how many digits a point's count has, unless that is too many.
    pub fn digits((x, y): Point) -> Result<u64, Error> {
        match estimate_digits(x, y) {
            digits @ 0..=MAX_DIGITS => Ok(digits),
            digits => Err(Error::CountTooLong { digits, limit: MAX_DIGITS }),
        }
    }

    /// The counts of points whose digits are not too many.
    pub fn counts(&mut self, points: &[Point], job: &Job) -> Result<Vec<Count>, Cancelled> {
        job.begin(0);
        // The primes that at least two points need are worth keeping.
        let mut ends: Vec<u64> = points.iter().map(|&point| primes_end(point)).collect();
        ends.sort_unstable();
        self.primes.extend_to(ends.into_iter().nth_back(1).unwrap_or(0).min(MAX_KEPT_PRIME));

        let factors = points.par_iter().map(|&point| factors(point, &self.primes, job));
        let factors: Vec<_> = factors.collect::<Result<_, _>>()?;
        job.begin(factors.iter().map(|factors| work(factors.len())).sum());
        factors.par_iter().map(|factors| product(factors, job).map(Count)).collect()
    }
}

/// The numbers of routes to (0, y), (1, y), (2, y) and so on, without end.
pub fn row(y: u64) -> impl Iterator<Item = Count> {
    (1u128..).scan(UBig::ONE, move |count, x| {
        let next = &*count * (x + u128::from(y)) / x;
        Some(Count(std::mem::replace(count, next)))
    })
}

/// Stirling's formula.
fn estimate_digits(x: u64, y: u64) -> u64 {
    if x == 0 || y == 0 {
        return 1;
    }
    let (x, y) = (x as f64, y as f64);
    let log = x * (y / x).ln_1p() + y * (x / y).ln_1p() - (TAU * x * y / (x + y)).ln() / 2.0;
    (log / LN_10).ceil() as u64
}

/// The primes below this are listed: those up to n, or for a skewed point those up to k.
fn primes_end((x, y): Point) -> u64 {
    let (k, n) = (x.min(y), u128::from(x) + u128::from(y));
    1 + if n <= MAX_SKEW * u128::from(k) { n as u64 } else { k }
}

/// Numbers whose product is C(x + y, x), each nearly filling its type.
fn factors((x, y): Point, primes: &PrimeList, job: &Job) -> Result<Vec<u128>, Cancelled> {
    let (k, n) = (x.min(y), u128::from(x) + u128::from(y));
    let power = |&p: &u64| u128::from(p).pow(multiplicity(p, x, y));
    let end = primes_end((x, y));
    if u128::from(end) > n {
        return by_segment(end, job, |span| pack(primes.within(span).iter().map(power)));
    }
    // The primes above k do not divide k!, so they stay as they are in the terms of n!/(n-k)!.
    let small_primes = primes.within(0..end);
    let mut factors = by_segment(k, job, |span| {
        let terms = n - u128::from(span.end) + 1..n - u128::from(span.start) + 1;
        pack(without_primes(terms, &small_primes).into_iter())
    })?;
    factors.extend(pack(small_primes.iter().map(power)));
    Ok(factors)
}

/// Joins what `factors` gives for each segment of `0..end`.
fn by_segment(
    end: u64,
    job: &Job,
    factors: impl Fn(Range<u64>) -> Vec<u128> + Sync,
) -> Result<Vec<u128>, Cancelled> {
    let segments = parallel::try_map(0..end.div_ceil(SEGMENT), |index| {
        job.check()?;
        Ok(factors(index * SEGMENT..end.min((index + 1) * SEGMENT)))
    });
    Ok(segments?.concat())
}

/// What is left of each of `terms` once all of `primes` are divided out.
fn without_primes(terms: Range<u128>, primes: &[u64]) -> Vec<u128> {
    let mut rests: Vec<u128> = terms.clone().collect();
    for p in primes.iter().copied().map(u128::from) {
        let mut power = p;
        loop {
            let mut index = terms.start.next_multiple_of(power) - terms.start;
            if index >= rests.len() as u128 {
                break;
            }
            while index < rests.len() as u128 {
                rests[index as usize] /= p;
                index += power;
            }
            power *= p;
        }
    }
    rests
}

/// Multiplies neighbours together for as long as they fit.
fn pack(factors: impl Iterator<Item = u128>) -> Vec<u128> {
    let mut packed = Vec::new();
    let mut open = 1u128;
    for factor in factors {
        open = open.checked_mul(factor).unwrap_or_else(|| {
            packed.push(open);
            factor
        });
    }
    packed.push(open);
    packed
}

/// A tree of multiplications.
fn product(factors: &[u128], job: &Job) -> Result<UBig, Cancelled> {
    let product = if factors.len() <= SERIAL_FACTORS {
        job.check()?;
        serial_product(factors)
    } else {
        let (left, right) = factors.split_at(left_factors(factors.len()));
        let (left, right) = rayon::join(|| product(left, job), || product(right, job));
        job.check()?;
        big::product(&left?, &right?, job.simd())
    };
    job.advance(factors.len() as u64);
    Ok(product)
}

/// A power of two of them, so that every product below it nearly fills its transform.
fn left_factors(factors: usize) -> usize {
    factors.next_power_of_two() / 2
}

fn serial_product(factors: &[u128]) -> UBig {
    if factors.len() <= LEAF_FACTORS {
        return factors.iter().fold(UBig::ONE, |product, &factor| product * factor);
    }
    let (left, right) = factors.split_at(factors.len() / 2);
    serial_product(left) * serial_product(right)
}

/// The progress that `product` reports for this many factors.
fn work(factors: usize) -> u64 {
    let halves = || work(left_factors(factors)) + work(factors - left_factors(factors));
    factors as u64 + if factors <= SERIAL_FACTORS { 0 } else { halves() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Modulus;
    use crate::lattice::{plain, routes_modulo};

    #[test]
    fn small_points_follow_pascals_rule() {
        let job = Job::new();
        for (y, expected) in (0..).zip(plain::table(70)) {
            for ((x, expected), in_row) in (0..).zip(expected).zip(row(y)) {
                assert_eq!(routes(x, y, &job).unwrap().0, expected, "({x}, {y})");
                assert_eq!(in_row.0, expected, "({x}, {y})");
            }
        }
    }

    #[test]
    fn far_points_agree_with_the_plain_product() {
        let far = [1000, 30_999, 31_000, 31_001, SEGMENT, 1 << 40, u64::MAX - 500, u64::MAX];
        let points = far.into_iter().flat_map(|y| [(0, y), (1, y), (y, 2), (1000, y)]);
        for (x, y) in
            points.chain([(5000, SEGMENT - 5001), (5000, SEGMENT - 5000), (2000, 1 << 63)])
        {
            let expected = plain::routes(x, y);
            assert!(estimate_digits(x, y).abs_diff(expected.to_string().len() as u64) <= 1);
            plain::in_each_pool(|| {
                let job = Job::new();
                assert_eq!(routes(x, y, &job).unwrap().0, expected, "({x}, {y})");
                assert_eq!(job.progress(), 1.0);
            });
        }
    }

    #[test]
    fn counts_of_several_segments_agree_with_their_residues() {
        let (job, modulus) = (Job::new(), Modulus::new((1 << 61) - 1).unwrap());
        for (x, y) in [(200_000, 200_000), (SEGMENT + 1, 40 * SEGMENT)] {
            let expected = routes_modulo(x, y, modulus, &job).unwrap();
            assert_eq!(modulus.residue(&routes(x, y, &job).unwrap()), expected);
        }
    }

    #[test]
    fn long_counts_are_refused_or_cancelled() {
        for (x, y) in [(u64::MAX, u64::MAX), (34_000_000, 34_000_000), (2_000_000, u64::MAX)] {
            assert!(matches!(routes(x, y, &Job::new()), Err(Error::CountTooLong { .. })));
        }
        assert_eq!(routes(1 << 24, 1 << 24, &plain::cancelled_job()), Err(Error::Cancelled));
    }
}
