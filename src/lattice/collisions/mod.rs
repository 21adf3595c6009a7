//! Binomials that are equal, or that differ by a given amount.
//!
//! A search is a list of equations C(m, l) = C(n, k) + d between two columns of Pascal's triangle,
//! with k ≤ n/2 and l ≤ m/2. `solve` finds their solutions.

mod cubic;
mod curve;
mod masks;
mod near;
mod pair;
mod residues;
mod sieve;
mod solve;
#[cfg(test)]
mod tests;
mod wheel;

use std::collections::BTreeMap;

use dashu_int::UBig;

use super::error::{check_size, power_of_ten};
use super::{Error, row};
use crate::{Count, Job, sort};
pub use pair::Pair;
use solve::solve;

/// The pairs whose collisions are all known by theorems. Blokhuis, Brouwer and de Weger, "Binomial
/// collisions and near collisions" (2017), give the sources.
const SETTLED_PAIRS: [(u32, u32); 9] =
    [(2, 3), (2, 4), (2, 5), (2, 6), (2, 8), (3, 4), (3, 6), (4, 6), (4, 8)];

/// A value that two or more binomials share, or two binomials that differ by a given amount.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Collision {
    /// The value. With a difference it is that of the last of the binomials.
    pub value: Count,
    /// Each (n, k), ordered by k. After [`CollisionSearch::differing_by`] the lesser comes first.
    pub binomials: Vec<(Count, u32)>,
}

/// A search for the values that are C(n, k) for two or more (n, k) with 2 ≤ k ≤ n/2.
///
/// ```
/// use gridcount::lattice::{CollisionSearch, Pair};
/// use gridcount::{Count, Job};
///
/// // C(m, 3) = C(n, 2) + 1
/// let pair = Pair::new(2, 3)?.plus(&Count::from(1));
/// let found = CollisionSearch::below(Count::from(1 << 60)).only(pair).run(&Job::new())?;
/// let largest = &found[found.len() - 1];
/// assert_eq!(largest.binomials, [(160_403_633.into(), 2), (425_779.into(), 3)]);
/// # Ok::<(), gridcount::lattice::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct CollisionSearch {
    below: UBig,
    scope: Scope,
}

#[derive(Clone, Debug)]
enum Scope {
    Equal,
    /// By more than zero.
    Differing(UBig),
    Only(Pair),
}

/// A pair, to be solved for C(m, l) below a bound.
#[derive(Clone)]
struct Equation {
    pair: Pair,
    below: UBig,
}

impl CollisionSearch {
    /// Pairs that a theorem settles are searched only below ten to this power.
    pub const SETTLED_EXPONENT: usize = 30;

    /// A search of every pair of columns, for values below `bound`. That may be up to 10^88.
    pub fn below(bound: Count) -> Self {
        Self { below: bound.0, scope: Scope::Equal }
    }

    /// Keeps to one pair of columns. The bound may then be up to C(2^60, l).
    #[must_use]
    pub fn only(self, pair: Pair) -> Self {
        Self { scope: Scope::Only(pair), ..self }
    }

    /// Looks in all columns for every two binomials that differ by `difference`, in place of any
    /// [`only`](Self::only). Each two are one [`Collision`], whose value is the greater. The bound may
    /// be up to 10^70, and the difference up to 10^30. Zero gives the search for equal ones.
    ///
    /// ```
    /// use gridcount::lattice::CollisionSearch;
    /// use gridcount::{Count, Job};
    ///
    /// let search = CollisionSearch::below(Count::from(100)).differing_by(Count::from(1));
    /// let first = &search.run(&Job::new())?[0];
    /// assert_eq!(first.value, Count::from(21));
    /// assert_eq!(first.binomials, [(6.into(), 3), (7.into(), 2)]);
    /// # Ok::<(), gridcount::lattice::Error>(())
    /// ```
    #[must_use]
    pub fn differing_by(self, Count(difference): Count) -> Self {
        let scope = if difference.is_zero() { Scope::Equal } else { Scope::Differing(difference) };
        Self { scope, ..self }
    }

    /// The pairs (k, l) whose search stops short of the bound, at
    /// [`SETTLED_EXPONENT`](Self::SETTLED_EXPONENT). That they have no larger collision rests on
    /// published theorems.
    pub fn pairs_left_to_theorems(&self) -> Vec<(u32, u32)> {
        let is_searched = |&(k, l): &(u32, u32)| match &self.scope {
            Scope::Equal => true,
            Scope::Differing(_) => false,
            Scope::Only(pair) => *pair == Pair::unchecked(k, l),
        };
        let stops_short = self.below > power_of_ten(Self::SETTLED_EXPONENT);
        SETTLED_PAIRS.into_iter().filter(|pair| stops_short && is_searched(pair)).collect()
    }

    /// The collisions, in ascending order.
    pub fn run(&self, job: &Job) -> Result<Vec<Collision>, Error> {
        job.begin(0);
        let pairs = match &self.scope {
            Scope::Differing(difference) => return self.run_near(difference, job),
            Scope::Only(pair) => vec![pair.clone()],
            Scope::Equal => {
                let columns = self.later_columns(Pair::unchecked(3, 5))?;
                columns.flat_map(|l| (2..l).map(move |k| Pair::unchecked(k, l))).collect()
            }
        };
        let (settled, settled_below) =
            (self.pairs_left_to_theorems(), power_of_ten(Self::SETTLED_EXPONENT));
        let equations = pairs.into_iter().map(|pair| {
            let below =
                if settled.contains(&(pair.k, pair.l)) { &settled_below } else { &self.below };
            Equation { pair, below: below.clone() }
        });
        let equations: Vec<Equation> = equations.collect();
        if let [Equation { pair, below }] = &equations[..] {
            // One limit holds for every pair, even if some of its rows are not sieved.
            pair.rows(below)?;
        }
        Ok(merge(solve(equations, job)?))
    }

    fn run_near(&self, difference: &UBig, job: &Job) -> Result<Vec<Collision>, Error> {
        check_size(difference, near::MAX_DIFFERENCE_EXPONENT)?;
        let columns = self.later_columns(Pair::unchecked(2, 4))?;
        let equations = columns.flat_map(|l| near::equations(l, difference, &self.below));
        let found = solve(equations.collect(), job)?;
        Ok(near::arrange(found.into_iter().chain(near::in_second_column(difference, &self.below))))
    }

    /// The columns from 3 on that have a value below the bound. Refusing a bound that is too large
    /// for the pair with the most rows to sieve keeps this list short.
    fn later_columns(&self, longest: Pair) -> Result<impl Iterator<Item = u32>, Error> {
        longest.rows(&self.below)?;
        let middle = |l: u32| row(l.into()).nth(l as usize).expect("a row has no end");
        Ok((3..).take_while(move |&l| middle(l).0 < self.below))
    }
}

/// Joins what different pairs found for one value.
fn merge(found: Vec<Collision>) -> Vec<Collision> {
    let mut by_value = BTreeMap::<Count, Vec<(Count, u32)>>::new();
    for Collision { value, binomials } in found {
        by_value.entry(value).or_default().extend(binomials);
    }
    let collisions = by_value.into_iter().map(|(value, mut binomials)| {
        sort::by_key(&mut binomials, |&(_, k)| k);
        binomials.dedup();
        Collision { value, binomials }
    });
    collisions.collect()
}
