//! Putting a board's answer together from the values of its tasks, and checking it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::answer::{Answer, Check, Fixed};
use crate::go::corners::{Share, Sums};
use crate::go::plan::{Agenda, Term, Way, Work};
use crate::go::stepper::Value;
use crate::go::{Board, Error, Method};
use crate::{Count, Modulus, crt};

/// A task's value, with its way's number and what it counted modulo.
type Posting = (usize, Option<Modulus>, Value);

/// What the tasks of an agenda have given for the boards that are not yet complete.
pub struct Ledger<'a> {
    agenda: &'a Agenda,
    modulus: Option<Modulus>,
    /// By length.
    open: BTreeMap<u64, Vec<Posting>>,
}

impl<'a> Ledger<'a> {
    pub fn new(agenda: &'a Agenda, modulus: Option<Modulus>) -> Self {
        Self { agenda, modulus, open: BTreeMap::new() }
    }

    pub fn record(&mut self, length: u64, way: usize, modulus: Option<Modulus>, value: Value) {
        self.open
            .entry(length)
            .or_insert_with(|| Vec::with_capacity(1))
            .push((way, modulus, value));
    }

    /// The answer for a board that every task is done with.
    pub fn close(&mut self, length: u64) -> Result<Answer, Error> {
        let (subject, postings) =
            (&self.agenda.subject, self.open.remove(&length).unwrap_or_default());
        let (board, mut ways) =
            (subject.series.map(|it| it.board(length)), postings.chunk_by(|a, b| a.0 == b.0));
        let mut next = || ways.next().expect("each way has counted the board");
        let fixed = |term: &Term| {
            let check =
                term.check.as_ref().map(|way| joined(way, next()).map(|it| (way.method, it)));
            let (check, fixed) =
                (check.transpose()?, fixed(term, board, &joined(&term.count, next())?)?);
            let mut fixed = check
                .into_iter()
                .try_fold(fixed, |it, (method, postings)| checked(it, method, &postings))?;
            fixed.counts =
                fixed.counts.into_iter().map(|it| reduce(it, term.goal.modulus)).collect();
            Ok::<_, Error>(fixed)
        };
        let terms: Vec<_> = self.agenda.terms.iter().map(fixed).collect::<Result<_, _>>()?;
        let points = board.map_or(subject.positions.points(), Board::points);
        let (is_by_stones, given) = (subject.by_stones, subject.given.clone());
        Ok(Answer { board, points, counts: self.mean(&terms)?, is_by_stones, given, terms })
    }

    /// Burnside's lemma. The terms may have been counted twice, modulo an odd number and a power of two.
    fn mean(&self, terms: &[Fixed]) -> Result<Vec<Count>, Error> {
        let (size, moduli) =
            (self.agenda.subject.group_size(), terms.chunk_by(|a, b| a.modulus == b.modulus));
        let mean = |stones: usize| {
            let sum = |terms: &[Fixed]| -> UBig {
                terms.iter().filter_map(|it| Some(&it.counts.get(stones)?.0 * it.alike)).sum()
            };
            let residue =
                |terms: &[Fixed]| terms[0].modulus.map(|it| (it, it.residue(&Count(sum(terms)))));
            let sum = match terms[0].modulus {
                Some(_) => crt::combine(moduli.clone().filter_map(residue)),
                None => sum(terms),
            };
            match &sum % size {
                0 => Ok(reduce(Count(sum / size), self.modulus)),
                _ if self.agenda.subject.given.is_some() => Err(Error::WrongGiven(format!(
                    "with it, the sum over the {size} symmetries is no multiple of {size}"
                ))),
                _ => Err(Error::CheckFailed(
                    "the sum over the symmetries is no multiple of their number",
                )),
            }
        };
        (0..terms.iter().map(|it| it.counts.len()).max().unwrap_or(0)).map(mean).collect()
    }
}

/// The shares of some corners come to one value. Any other way's are left as they are.
fn joined<'a>(way: &Way, postings: &'a [Posting]) -> Result<Cow<'a, [Posting]>, Error> {
    let Work::Corners(Share { pieces, .. }, _) = &way.tasks[0].work else {
        return Ok(postings.into());
    };
    let mut all = Sums::default();
    postings.iter().filter_map(|it| Sums::from_value(&it.2)).for_each(|sums| all += &sums);
    Ok(vec![(postings[0].0, postings[0].1, vec![Count(pieces.total(&all)?)])].into())
}

/// A term from the values of its way. It is not reduced yet, so that any modulus can check it.
fn fixed(term: &Term, board: Option<Board>, postings: &[Posting]) -> Result<Fixed, Error> {
    let residues: Vec<_> = postings.iter().filter_map(residue).collect();
    let (counts, checks) = match (&term.count.tasks[0].work, board) {
        (Work::Corners(Share { pieces, .. }, _), _) => (
            postings[0].2.clone(),
            vec![Check::Pieces { pieces: pieces.len(), modulus: pieces.prime() }],
        ),
        (_, Some(board)) if term.count.method == Method::Residues => {
            combine(board, &residues).map(|(count, spare)| (vec![count], vec![spare]))?
        }
        _ => (postings[0].2.clone(), Vec::new()),
    };
    let (symmetry, modulus, method) =
        (term.goal.symmetry.name(), term.goal.modulus, term.count.method);
    Ok(Fixed { symmetry, alike: term.alike, modulus, counts, method, residues, checks })
}

fn checked(mut fixed: Fixed, method: Method, postings: &[Posting]) -> Result<Fixed, Error> {
    for posting @ (_, modulus, value) in postings {
        let reduced = |counts: &[Count]| {
            counts.iter().map(|it| reduce(it.clone(), *modulus)).collect::<Vec<_>>()
        };
        if reduced(value) != reduced(&fixed.counts) {
            return Err(match fixed.method {
                Method::Given => Error::WrongGiven("counting it gives another".to_owned()),
                _ => Error::CheckFailed("the independent route gives a different count"),
            });
        }
        let check = |(modulus, residue)| Check::IndependentRoute { method, modulus, residue };
        fixed.checks.extend(residue(posting).map(check));
    }
    Ok(fixed)
}

fn residue((_, modulus, value): &Posting) -> Option<(Modulus, u64)> {
    modulus.map(|it| (it, it.residue(&Count(value.iter().map(|it| &it.0).sum()))))
}

fn reduce(count: Count, modulus: Option<Modulus>) -> Count {
    modulus.map(|it| it.residue(&count).into()).unwrap_or(count)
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
