//! Putting a board's count together from its sweeps, and checking it.

use std::collections::BTreeMap;

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::go::plan::{Method, SeriesPlan, Task};
use crate::go::{Board, Error};
use crate::{Count, Modulus, crt};

/// A board's count, with the evidence for it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counted {
    /// The board.
    pub board: Board,
    /// Its count, or the residue of that if a modulus was asked for.
    pub count: Count,
    /// How it was counted.
    pub method: Method,
    /// Each modulus that it was counted with, the spare ones included, and the residue. An exact
    /// sweep or recurrence has none.
    pub residues: Vec<(Modulus, u64)>,
    /// The checks that it passed.
    pub checks: Vec<Check>,
}

/// A check that a count passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Check {
    /// The residues determine a far longer number than any count, yet it came out short enough.
    #[non_exhaustive]
    Spare {
        /// The last of the moduli.
        modulus: Modulus,
        /// A wrong residue would pass once in at least 2^`bits` times.
        bits: usize,
    },
    /// A sweep with another cut, to the last row and with no join, gave the same residue.
    #[non_exhaustive]
    IndependentRoute {
        /// What it counted modulo.
        modulus: Modulus,
        /// What it gave.
        residue: u64,
    },
}

/// What the sweeps of a series have given for the boards that are not yet complete.
pub struct Tally<'a> {
    plan: &'a SeriesPlan,
    modulus: Option<Modulus>,
    /// By length: the residues that count, and those that check.
    residues: BTreeMap<u64, [Vec<(Modulus, u64)>; 2]>,
}

impl<'a> Tally<'a> {
    pub fn new(plan: &'a SeriesPlan, modulus: Option<Modulus>) -> Self {
        Self { plan, modulus, residues: BTreeMap::new() }
    }

    /// Takes what the task with this index gave for one length. If no later task counts that board,
    /// it is complete.
    pub fn record(
        &mut self,
        task: usize,
        length: u64,
        count: Count,
    ) -> Result<Option<Counted>, Error> {
        let Task { route, is_check, .. } = self.plan.tasks[task];
        let residues = &mut self.residues.entry(length).or_default()[usize::from(is_check)];
        residues.extend(route.modulus.map(|modulus| (modulus, modulus.residue(&count))));
        if self.plan.tasks.get(task + 1).is_some_and(|next| next.route.shortest <= length) {
            return Ok(None);
        }
        let [residues, independent] = self.residues.remove(&length).unwrap_or_default();
        let (board, method) = (self.plan.series.board(length), self.plan.method);
        let (count, mut checks) = match method {
            Method::Residues => {
                combine(board, &residues).map(|(count, spare)| (count, vec![spare]))?
            }
            Method::Sweep | Method::Recurrence => (count, Vec::new()),
        };
        for (modulus, residue) in independent {
            if modulus.residue(&count) != residue {
                return Err(Error::CheckFailed("the independent route gives a different count"));
            }
            checks.push(Check::IndependentRoute { modulus, residue });
        }
        let count = self.modulus.map(|modulus| modulus.residue(&count).into()).unwrap_or(count);
        Ok(Some(Counted { board, count, method, residues, checks }))
    }
}

/// With the spare moduli, a wrong residue makes a number far larger than the board has colourings.
fn combine(board: Board, residues: &[(Modulus, u64)]) -> Result<(Count, Check), Error> {
    let (count, colourings) = (crt::combine(residues.iter().copied()), board.colourings());
    if count > colourings {
        return Err(Error::CheckFailed(
            "the residues disagree with the spare one, so at least one is wrong",
        ));
    }
    let product: UBig = residues.iter().map(|it| UBig::from(it.0.get())).product();
    let (modulus, _) = *residues.last().expect("there is a spare");
    Ok((Count(count), Check::Spare { modulus, bits: (product / colourings).bit_len() - 1 }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::go::residues::Primes;

    #[test]
    fn any_one_wrong_residue_is_caught() {
        let board = Board::new(9, 11).unwrap();
        let count = Count(board.colourings() - 12345u32);
        for primes in [Primes::Pairs, Primes::Large] {
            let moduli = primes.groups().take(primes.groups_for(board)).flatten();
            let residues: Vec<_> = moduli.map(|prime| (prime, prime.residue(&count))).collect();
            assert!(
                matches!(combine(board, &residues), Ok((it, Check::Spare { bits: 30.., .. })) if it == count)
            );
            for wrong in 0..residues.len() {
                let mut spoiled = residues.clone();
                spoiled[wrong].1 ^= 1;
                assert!(matches!(combine(board, &spoiled), Err(Error::CheckFailed(_))));
            }
        }
    }
}
