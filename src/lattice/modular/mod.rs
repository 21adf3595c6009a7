//! The number of routes modulo any number, without the exact count.
//!
//! Take one prime power q of the modulus, with its prime p. Let F(n) be the product of the numbers
//! up to n that p does not divide. Then n! is a power of p times F(n) F(n/p) F(n/p²) ..., so the
//! binomial is a power of p times one quotient F(n) / (F(x) F(y)) for each digit in base p. The
//! factors of F repeat modulo q, and a whole period multiplies to ±1, so only F(0) to F(q) matter.
//!
//! `power` lists the quotients, `table` gives F quickly, and `budget` says when a table is worth
//! building. `share` puts these together for one prime power.

mod budget;
mod places;
mod polynomial;
mod power;
mod ring;
mod share;
mod table;
#[cfg(test)]
mod tests;

use super::{Error, Point};
use crate::job::Cancelled;
use crate::primes::factorise;
use crate::{Job, Modulus, crt};
use places::Limits;
use power::PrimePower;
use share::Share;

const MAX_STEPS: u128 = 100_000_000_000;

/// The number of shortest routes from the origin to (x, y), modulo any number.
///
/// It is quick if x or y is small, or if the modulus is made of small primes, to any powers. A
/// residue that takes more than 10^11 multiplications is refused.
pub fn routes_modulo(x: u64, y: u64, modulus: Modulus, job: &Job) -> Result<u64, Error> {
    let mut counter = ModularCounter::new(modulus);
    counter.check((x, y))?;
    Ok(counter.residues(&[(x, y)], job)?[0])
}

/// Counts routes modulo one number, and keeps its tables for later points.
pub struct ModularCounter {
    modulus: Modulus,
    shares: Vec<Share>,
    /// For each share, the number that is 1 modulo its prime power and 0 modulo the others.
    units: Vec<u64>,
    /// The share whose prime is so large that it cannot afford every point. Two would not fit.
    limited: Option<usize>,
}

impl ModularCounter {
    pub fn new(modulus: Modulus) -> Self {
        Self::with_limits(modulus, Limits::TUNED)
    }

    fn with_limits(modulus: Modulus, limits: Limits) -> Self {
        let powers = factorise(modulus).into_iter().map(|(p, e)| PrimePower::new(p, e));
        let shares: Vec<Share> = powers.map(|power| Share::new(power, limits)).collect();
        let unit = |share: &Share| crt::unit(share.power.q(), modulus.get() / share.power.q());
        let limited = shares.iter().position(|share| share.most_steps() > MAX_STEPS);
        Self { modulus, units: shares.iter().map(unit).collect(), limited, shares }
    }

    pub fn modulus(&self) -> Modulus {
        self.modulus
    }

    /// Refuses a point that would take too long.
    pub fn check(&self, point: Point) -> Result<(), Error> {
        match self.limited.map_or(0, |index| self.shares[index].steps_alone(point)) {
            0..=MAX_STEPS => Ok(()),
            steps => Err(Error::TooManySteps { steps, limit: MAX_STEPS }),
        }
    }

    /// The residues of points that have been checked.
    pub fn residues(&mut self, points: &[Point], job: &Job) -> Result<Vec<u64>, Cancelled> {
        let plans: Vec<_> = self.shares.iter_mut().map(|share| share.plan(points)).collect();
        let steps = plans.iter().map(|plan| plan.steps).sum::<u128>() as u64;
        job.begin(steps);
        job.check()?;
        let mut sums = vec![0; points.len()];
        for ((share, plan), &unit) in self.shares.iter_mut().zip(&plans).zip(&self.units) {
            for (sum, residue) in sums.iter_mut().zip(share.residues(plan, points, job)?) {
                let raised = u128::from(*sum) + u128::from(residue) * u128::from(unit);
                let modulus = self.modulus.get();
                *sum = if raised < modulus { raised } else { raised % modulus } as u64;
            }
        }
        job.reach(steps);
        Ok(sums)
    }
}
