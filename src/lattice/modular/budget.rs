//! When to build a table, and how far.

use std::collections::BTreeMap;

use super::places::Limits;
use super::power::{PrimePower, Quotient};

/// A table's end is rounded up to this many significant bits, so that it serves later points too.
const END_BITS: u32 = 4;

/// A table is built once it would have paid for itself, so the work is never much more than if all
/// the points had been known from the start.
pub struct Budget {
    power: PrimePower,
    pub limits: Limits,
    /// The multiplications so far that a table would have saved, by where it would have to end.
    avoidable: BTreeMap<u64, u128>,
}

/// What a share does for its next points.
pub struct Plan {
    /// The greatest n of a new table.
    pub table_last: Option<u64>,
    /// The multiplications for that table, and for the quotients beyond it.
    pub steps: u128,
}

impl Budget {
    pub fn new(power: PrimePower, limits: Limits) -> Self {
        Self { power, limits, avoidable: BTreeMap::new() }
    }

    /// The multiplications that these quotients take on their own, with a table or without.
    pub fn steps_alone(&self, quotients: impl Iterator<Item = Quotient>) -> u128 {
        let (steps, last) = quotients.fold((0, 0), |(steps, last), quotient| {
            (steps + quotient.steps(), self.last_for(&quotient).max(last))
        });
        self.table_steps(last).min(steps)
    }

    pub fn table_steps(&self, last: u64) -> u128 {
        self.limits.steps(&self.power, last)
    }

    /// Takes on quotients that lie beyond the present table.
    pub fn plan(&mut self, quotients: impl Iterator<Item = Quotient>) -> Plan {
        let mut needed = BTreeMap::<u64, u128>::new();
        quotients.for_each(|it| *needed.entry(self.last_for(&it)).or_default() += it.steps());
        for (&last, steps) in &needed {
            *self.avoidable.entry(last).or_default() += steps;
        }
        let (mut table_last, mut saved, mut best_gain) = (None, 0, 0);
        for (&last, steps) in &self.avoidable {
            saved += steps;
            let gain = saved.saturating_sub(self.table_steps(last));
            if gain > best_gain {
                (table_last, best_gain) = (Some(last), gain);
            }
        }
        for steps in [&mut self.avoidable, &mut needed] {
            steps.retain(|&last, _| Some(last) > table_last);
        }
        let building = table_last.map_or(0, |last| self.table_steps(last));
        Plan { table_last, steps: building + needed.values().sum::<u128>() }
    }

    fn last_for(&self, quotient: &Quotient) -> u64 {
        let reach = quotient.reach(&self.power);
        let low_bits = u64::MAX.unbounded_shr(reach.leading_zeros() + END_BITS);
        (reach | low_bits).min(self.power.largest_residue())
    }
}
