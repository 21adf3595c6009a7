//! Binomials modulo one prime power: term by term at first, and from a table once that pays.

use rayon::prelude::*;

use super::budget::{Budget, Plan};
use super::places::Limits;
use super::power::{PrimePower, Quotient};
use super::ring::Element;
use super::table::Table;
use crate::job::Cancelled;
use crate::lattice::Point;
use crate::{Job, parallel};

/// Multiplications between two looks at the job.
const TASK_STEPS: u64 = 1 << 16;
/// Points that share an inversion.
const TASK_POINTS: usize = 512;
/// Quotients that are looked up together.
const LOOK_UPS: usize = 256;

/// A dividend and a divisor.
type Fraction = (Element, Element);

pub struct Share {
    pub power: PrimePower,
    budget: Budget,
    table: Option<Table>,
}

impl Share {
    pub fn new(power: PrimePower, limits: Limits) -> Self {
        Self { power, budget: Budget::new(power, limits), table: None }
    }

    /// The multiplications that a point takes on its own.
    pub fn steps_alone(&self, point: Point) -> u128 {
        self.budget.steps_alone(needed_quotients(&self.power, point))
    }

    /// The most that any point takes.
    pub fn most_steps(&self) -> u128 {
        self.budget.table_steps(self.power.largest_residue())
    }

    pub fn plan(&mut self, points: &[Point]) -> Plan {
        let Self { power, budget, table } = self;
        let is_beyond =
            |n: u64| table.as_ref().is_none_or(|table| n.min(power.largest_residue()) > table.last);
        let far = points.iter().filter(|(x, y)| is_beyond(x.saturating_add(*y)));
        let quotients = far.flat_map(|&point| needed_quotients(power, point));
        budget.plan(quotients.filter(|quotient| is_beyond(quotient.reach(power))))
    }

    pub fn residues(
        &mut self,
        plan: &Plan,
        points: &[Point],
        job: &Job,
    ) -> Result<Vec<u64>, Cancelled> {
        if let Some(last) = plan.table_last {
            // The old table goes first, so that only one is ever in memory.
            self.table = None;
            self.table = Some(Table::new(self.power, last, self.budget.limits, job)?);
        }
        let mut residues = vec![0; points.len()];
        let tasks = points.chunks(TASK_POINTS).zip(residues.chunks_mut(TASK_POINTS));
        parallel::try_map(tasks, |(points, residues)| {
            job.check()?;
            self.power.ring.divide_all(&self.fractions(points, job)?, residues);
            Ok(())
        })?;
        Ok(residues)
    }

    /// The binomial of each point.
    fn fractions(&self, points: &[Point], job: &Job) -> Result<Vec<Fraction>, Cancelled> {
        let ring = &self.power.ring;
        let mut fractions = Vec::with_capacity(points.len());
        // Quotients that wait for the table: whose they are, and the three arguments of F.
        let (mut owners, mut arguments) = (Vec::new(), Vec::new());
        for (index, &point) in points.iter().enumerate() {
            let power_of_p = self.power.power_of_p(point);
            let mut periods = 0;
            let (mut dividend, mut divisor) = (ring.element(power_of_p), ring.one());
            for quotient in self.power.quotients(point).take_while(|_| power_of_p > 0) {
                let Quotient { short, long, .. } = quotient;
                if self.is_for_table(&quotient) {
                    let (top, is_past_period) = quotient.top(&self.power);
                    periods += u32::from(is_past_period);
                    owners.push(index);
                    arguments.push([top, short, long]);
                } else {
                    dividend = ring.mul(dividend, self.run(long, quotient.len(), job)?);
                    divisor = ring.mul(divisor, self.run(0, short, job)?);
                }
            }
            if periods % 2 == 1 {
                dividend = ring.mul(dividend, self.power.whole_period());
            }
            fractions.push((dividend, divisor));
            if owners.len() >= LOOK_UPS || index + 1 == points.len() {
                self.look_up(&owners, &arguments, &mut fractions);
                owners.clear();
                arguments.clear();
            }
        }
        Ok(fractions)
    }

    fn is_for_table(&self, quotient: &Quotient) -> bool {
        self.table.as_ref().is_some_and(|table| {
            quotient.reach(&self.power) <= table.last && quotient.steps() >= table.look_up_steps
        })
    }

    fn look_up(&self, owners: &[usize], arguments: &[[u64; 3]], fractions: &mut [Fraction]) {
        let (Some(table), ring) = (&self.table, &self.power.ring) else { return };
        let values = table.get_all(arguments.as_flattened());
        for (&owner, &[top, short, long]) in owners.iter().zip(values.as_chunks().0) {
            let (dividend, divisor) = &mut fractions[owner];
            *dividend = ring.mul(*dividend, top);
            *divisor = ring.mul(*divisor, ring.mul(short, long));
        }
    }

    /// [`PrimePower::run`], shared between threads if it is long.
    fn run(&self, after: u64, len: u64, job: &Job) -> Result<Element, Cancelled> {
        let PrimePower { ring, .. } = &self.power;
        if len <= TASK_STEPS {
            return Ok(self.power.run(after, len));
        }
        let products = (0..len.div_ceil(TASK_STEPS)).into_par_iter().map(|task| {
            job.check()?;
            let after = (u128::from(after) + u128::from(task * TASK_STEPS)) % self.power.q();
            let len = TASK_STEPS.min(len - task * TASK_STEPS);
            job.advance(len);
            Ok(self.power.run(after as u64, len))
        });
        products.try_reduce(|| ring.one(), |a, b| Ok(ring.mul(a, b)))
    }
}

/// A binomial that q divides needs none.
fn needed_quotients(power: &PrimePower, point: Point) -> impl Iterator<Item = Quotient> {
    let is_zero = power.power_of_p(point) == 0;
    power.quotients(point).take_while(move |_| !is_zero)
}
