//! The number of routes modulo any number, without the exact count.
//!
//! Take one prime power q of the modulus, with its prime p. Let F(n) be the product of the numbers
//! up to n that p does not divide. Then n! is a power of p times F(n) F(n/p) F(n/p²) ..., so the
//! binomial is a power of p times one quotient F(n) / (F(x) F(y)) for each digit in base p. The
//! factors of F repeat modulo q, and a whole period multiplies to ±1, so a quotient takes fewer
//! than 2q multiplications however far the point is.

use num_modular::{ModularCoreOps, ModularPow, ModularUnaryOps, Montgomery, Reducer};
use rayon::prelude::*;

use super::Error;
use super::primes::multiplicity;
use crate::job::Cancelled;
use crate::primes::factorise;
use crate::{Job, Modulus, crt};

const MAX_STEPS: u128 = 100_000_000_000;
/// Multiplications between two looks at the job.
const CHUNK: u64 = 1 << 16;

/// The number of shortest routes from the origin to (x, y), modulo any number.
///
/// It is quick if x or y is small, or if the modulus is made of small prime powers. A residue that
/// takes more than 10^11 multiplications is refused.
pub fn routes_modulo(x: u64, y: u64, modulus: Modulus, job: &Job) -> Result<u64, Error> {
    let shares: Vec<Share> = factorise(modulus)
        .into_iter()
        .map(|(p, exponent)| Share::plan(x, y, p, exponent))
        .collect();
    let runs = shares.iter().flat_map(|share| share.above.iter().chain(&share.below));
    let steps = runs.map(|run| u128::from(run.len)).sum();
    if steps > MAX_STEPS {
        return Err(Error::TooManySteps { steps, limit: MAX_STEPS });
    }
    job.begin(steps as u64);
    job.check()?;
    let residues = shares.iter().map(|share| {
        Ok((Modulus::new(share.q).expect("q divides a modulus"), share.residue(job)? as u64))
    });
    let residues: Vec<_> = residues.collect::<Result<_, Cancelled>>()?;
    Ok(u64::try_from(crt::combine(residues)).expect("it is below the modulus"))
}

/// The binomial modulo q, a power of the prime p: `scale` times the runs above, over those below.
struct Share {
    p: u64,
    q: u128,
    scale: u128,
    above: Vec<Run>,
    below: Vec<Run>,
}

/// The `len` numbers that follow `after`, less the multiples of p.
#[derive(Clone, Copy)]
struct Run {
    after: u128,
    len: u64,
}

impl Share {
    fn plan(x: u64, y: u64, p: u64, exponent: u32) -> Self {
        let (base, q) = (u128::from(p), u128::from(p).pow(exponent));
        let scale = base.pow(multiplicity(p, x, y).min(exponent)) % q;
        let mut share = Self { p, q, scale, above: Vec::new(), below: Vec::new() };
        // Wilson's theorem, as Gauss extended it.
        let period_is_negative = p != 2 || q == 4;
        let (mut x, mut y) = (u128::from(x), u128::from(y));
        let mut n = x + y;
        while n > 0 && scale != 0 {
            let (short, long) = if x % q <= y % q { (x, y) } else { (y, x) };
            share.above.push(Run { after: long, len: ((n - long) % q) as u64 });
            share.below.push(Run { after: 0, len: (short % q) as u64 });
            if period_is_negative && (n - long) / q != short / q {
                share.scale = q - share.scale;
            }
            (x, y, n) = (x / base, y / base, n / base);
        }
        share
    }

    fn residue(&self, job: &Job) -> Result<u128, Cancelled> {
        let above = self.product(&self.above, job)?.mulm(self.scale, &self.q);
        Ok(self.divide(above, self.product(&self.below, job)?))
    }

    fn divide(&self, dividend: u128, divisor: u128) -> u128 {
        let inverse = (divisor % self.q).invm(&self.q).expect("p does not divide the divisor");
        dividend.mulm(inverse, &self.q)
    }

    fn product(&self, runs: &[Run], job: &Job) -> Result<u128, Cancelled> {
        let chunks = runs.par_iter().flat_map(|run| {
            (0..run.len.div_ceil(CHUNK)).into_par_iter().map(|index| Run {
                after: run.after + u128::from(index * CHUNK),
                len: CHUNK.min(run.len - index * CHUNK),
            })
        });
        let products = chunks.map(|chunk| {
            job.check()?;
            job.advance(chunk.len);
            Ok(self.chunk_product(chunk))
        });
        products.try_reduce(|| 1, |a, b| Ok(a.mulm(b, &self.q)))
    }

    fn chunk_product(&self, run: Run) -> u128 {
        if self.p == 2 {
            return self.fold(run, u64::wrapping_mul);
        }
        // Each Montgomery multiplication also divides by 2^64, which is undone at the end.
        let ring = Montgomery::<u64>::new(self.q as u64);
        let p = u128::from(self.p);
        let terms = u128::from(run.len) - ((run.after + u128::from(run.len)) / p - run.after / p);
        let product = self.fold(run, |a, b| ring.mul(&a, &b));
        product.mulm((1u128 << 64).powm(terms, &self.q), &self.q)
    }

    fn fold(&self, run: Run, multiply: impl Fn(u64, u64) -> u64) -> u128 {
        let mut term = (run.after % self.q) as u64;
        let mut until_multiple = self.p - term % self.p;
        // Four products take turns, so that no multiplication waits for the one before.
        let [mut a, mut b, mut c, mut d] = [1; 4];
        for _ in 0..run.len {
            term = term.wrapping_add(1);
            until_multiple -= 1;
            if until_multiple > 0 {
                (a, b, c, d) = (b, c, d, multiply(a, term));
            } else {
                until_multiple = self.p;
                term = if term == self.q as u64 { 0 } else { term };
            }
        }
        [a, b, c, d].into_iter().fold(1, |product, part| product.mulm(u128::from(part), &self.q))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lattice::{plain, routes};

    const LARGE_MODULI: [u128; 8] = [
        5_201_314,
        1_000_000_007,
        3u128.pow(40),
        4_294_967_291 * 4_294_967_279,
        1 << 63,
        (1 << 64) - 59,
        (1 << 64) - 1,
        1 << 64,
    ];

    fn residue(x: u64, y: u64, modulus: u128) -> Result<u128, Error> {
        routes_modulo(x, y, Modulus::new(modulus).unwrap(), &Job::new()).map(u128::from)
    }

    #[test]
    fn small_moduli_agree_with_pascals_rule() {
        // Inside a pool, so that thousands of tiny calls do not each wake a thread.
        rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
            for (y, row) in (0..).zip(plain::table(27)) {
                for (x, count) in (0..).zip(row) {
                    for m in [1, 2, 3, 4, 5, 7, 8, 9, 12, 16, 25, 27, 32, 360] {
                        assert_eq!(residue(x, y, m), Ok(&count % m), "({x}, {y}) modulo {m}");
                    }
                }
            }
        });
    }

    #[test]
    fn far_points_agree_with_the_exact_count() {
        let seed = 3003;
        let mut random = fastrand::Rng::with_seed(seed);
        let mut points = vec![(CHUNK, CHUNK + 1), (300, u64::MAX), (u64::MAX - 70, 100)];
        points.extend((0..64).step_by(6).map(|bits| (random.u64(..400), random.u64(..) >> bits)));
        for (x, y) in points {
            let count = routes(x, y, &Job::new()).unwrap().0;
            let moduli = [random.u128(1..200), random.u128(1..1 << 64)];
            plain::in_each_pool(|| {
                for m in LARGE_MODULI.into_iter().chain(moduli) {
                    assert_eq!(residue(x, y, m), Ok(&count % m), "seed {seed}: ({x}, {y}), {m}");
                }
            });
        }
    }

    #[test]
    fn points_beyond_any_exact_count_follow_known_congruences() {
        // Wolstenholme and Ljunggren: C(ap, bp) = C(a, b) modulo p³.
        assert_eq!(residue(5 * 7u64.pow(21), 10 * 7u64.pow(21), 343), Ok(3003 % 343));
        // C(2n, n) has a factor 2 for each one bit of n.
        assert_eq!(residue(u64::MAX, u64::MAX, 1 << 64), Ok(0));
    }

    #[test]
    fn long_work_is_refused_or_cancelled() {
        assert!(matches!(
            residue(1 << 50, 1 << 50, (1 << 61) - 1),
            Err(Error::TooManySteps { .. })
        ));
        let modulus = Modulus::new((1 << 61) - 1).unwrap();
        let outcome = routes_modulo(1 << 34, 1 << 34, modulus, &plain::cancelled_job());
        assert_eq!(outcome, Err(Error::Cancelled));
    }
}
