//! Solving many equations between two columns at once.
//!
//! The rows m of each pass through four stages, each slower and stricter than the last:
//!
//! 1. `wheel` visits only the classes of m that a few small moduli admit.
//! 2. `masks` tests thousands of the m of one class at once, against some thirty primes.
//! 3. `residues` tests the few that are left against every modulus.
//! 4. `pair` solves for n exactly.
//!
//! The far rows of the two longest pairs go to `cubic` instead.

use std::collections::BTreeSet;

use dashu_int::UBig;
use rayon::prelude::*;

use super::cubic::Cubic;
use super::residues::Residues;
use super::sieve::Sieve;
use super::{Collision, Equation};
use crate::lattice::Error;
use crate::{Job, parallel};

/// The solutions, in no particular order, and perhaps some twice.
pub fn solve(mut equations: Vec<Equation>, job: &Job) -> Result<Vec<Collision>, Error> {
    let cubics = Cubic::take_from(&mut equations);
    let rows = parallel::try_map(&equations, |it| it.pair.rows(&it.below))?;

    let columns: BTreeSet<u32> = equations.iter().flat_map(|it| [it.pair.k, it.pair.l]).collect();
    let residues = Residues::new(&columns, job)?;
    let sieves = parallel::try_map(equations.iter().zip(rows), |(Equation { pair, .. }, rows)| {
        job.check().map(|()| Sieve::plan(&residues.congruences(pair), rows))
    })?;

    job.begin(sieves.iter().map(Sieve::work).chain(cubics.iter().map(Cubic::work)).sum());
    let sieved = equations.par_iter().zip(&sieves).map(|(Equation { pair, .. }, sieve)| {
        let survivors = sieve.survivors(&residues.congruences(pair), job)?;
        Ok(survivors.into_iter().filter_map(|m| pair.solve(UBig::from(m))).collect())
    });
    let found = sieved.chain(cubics.par_iter().map(|cubic| cubic.solutions(job)));
    Ok(found.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}
