//! The pairs (2, 3) and (3, 4), which have too many rows to sieve, as points on a cubic curve.
//!
//! In each, one side is C(n, 3) and the other is nearly a square:
//!
//! ```text
//! C(n, 3) = C(j, 2) + d    gives    3v² = 4x (x² − 1) + 3 − 24d        x = n − 1,      v = 2j − 1
//! C(m, 4) = C(n, 3) + d    gives    3v² = 4x (x² − 9) + 27 + 648d      x = 3 (n − 1),  v = 3 (m² − 3m + 1)
//! ```

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, UBig};

use super::curve::Curve;
use super::{Collision, Equation, Pair};
use crate::Job;
use crate::job::Cancelled;
use crate::lattice::binomial::Column;

/// The far rows of the equations that have one of those pairs of columns.
pub struct Cubic {
    curve: Curve,
    /// Each with its c.
    equations: Vec<(Equation, IBig)>,
}

impl Cubic {
    /// The columns, s, and the row n from which the curve is quicker than the sieve.
    const KINDS: [((u32, u32), u8, u128); 2] = [((2, 3), 1, 1 << 30), ((3, 4), 3, 1 << 46)];

    /// Takes over the far rows of `equations`, and lowers their bounds to what is left to sieve.
    pub fn take_from(equations: &mut [Equation]) -> Vec<Self> {
        let take = |(columns, s, least_row): (_, u8, u128)| {
            let alike = equations.iter_mut().filter(|it| (it.pair.k, it.pair.l) == columns);
            let alike: Vec<_> = alike.collect();
            let first_row = Curve::least_x(largest_constant(&alike)?) / u128::from(s);
            Self::new(alike, s, first_row.max(least_row))
        };
        Self::KINDS.into_iter().filter_map(take).collect()
    }

    /// The same for equations of one kind, from a given row n. There is none if they end before it.
    pub fn new(mut sieved: Vec<&mut Equation>, s: u8, first_row: u128) -> Option<Self> {
        let largest_constant = largest_constant(&sieved)?;
        let equations = sieved.iter().map(|it| ((**it).clone(), constant(&it.pair))).collect();
        // C(m, l) is within `slack` of C(n, 3), so the two searches overlap by that much.
        let slack = sieved.iter().map(|it| (&it.pair.difference).unsigned_abs()).max()?;
        let (cubes, bound) = (Column::new(3), sieved.iter().map(|it| it.below.clone()).max()?);
        let handover = cubes.at(&first_row.into()) + &slack;
        if bound <= handover {
            return None;
        }
        sieved.iter_mut().for_each(|it| it.below = (&handover).min(&it.below).clone());
        let end_row = u128::try_from(cubes.first_reaching(&(bound + slack)).0).expect("in reach");
        let [start, end] = [first_row, end_row].map(|n| u128::from(s) * (n - 1));
        Some(Self { curve: Curve { s, xs: start..end, largest_constant }, equations })
    }

    /// The progress that `solutions` reports.
    pub fn work(&self) -> u64 {
        self.curve.work()
    }

    pub fn solutions(&self, job: &Job) -> Result<Vec<Collision>, Cancelled> {
        let is_wanted = |found: i128| self.equations.iter().any(|(_, c)| *c == IBig::from(found));
        let points = self.curve.points(is_wanted, job)?;
        let solutions = points.into_iter().flat_map(|(x, _)| {
            let n = UBig::from(x / u128::from(self.curve.s) + 1);
            self.equations.iter().filter_map(move |(equation, _)| solve(equation, &n))
        });
        Ok(solutions.collect())
    }
}

fn constant(pair: &Pair) -> IBig {
    if pair.l == 3 { 3 - 24 * &pair.difference } else { 27 + 648 * &pair.difference }
}

/// The greatest |c|, if it fits.
fn largest_constant(equations: &[&mut Equation]) -> Option<u128> {
    equations.iter().map(|it| constant(&it.pair).unsigned_abs()).max()?.try_into().ok()
}

/// The solution that has C(n, 3) on one side.
fn solve(Equation { pair, below }: &Equation, n: &UBig) -> Option<Collision> {
    let m = match pair.l {
        3 => n.clone(),
        l => Column::new(l).row_of(&(Column::new(3).at(n) + &pair.difference).try_into().ok()?)?,
    };
    pair.solve(m).filter(|found| found.value.0 < *below)
}
