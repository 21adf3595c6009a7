//! The whole points of 3v² = 4x (x² − s²) + c for small c, in about √x steps.
//!
//! The idea is from Elkies, "Rational points near curves and small nonzero |x³ − y²| via lattice
//! reduction" (2000). Write x = 3ζ² + η with |η| ≤ 3ζ, and v = 6ζ³ + 3ζη + ξ. With r = η / 2ζ, the
//! series for the square root gives
//!
//! ```text
//! η²/4 − ζξ = ζ r³/9 + s²/3 − r⁴/36,    to within 2/ζ + |c| / 32ζ².
//! ```
//!
//! On the left is a quarter of the discriminant of the quadratic form (ζ, −η, ξ), and it is so small
//! that the form is nearly a square, with its root near r. A change of basis keeps the discriminant,
//! and two fractions on either side of r give a basis in which the form has only a few possible
//! coefficients. So the search cuts the range of r at about ζ/10 fractions (`farey`), lists the forms
//! of each gap (`window`), and tests those exactly.

mod farey;
#[cfg(test)]
mod tests;
mod window;

use std::num::Wrapping;
use std::ops::Range;

use crate::job::Cancelled;
use crate::simd::dispatch;
use crate::{Job, parallel};
use farey::{Fraction, Gap};
use window::{Band, Window};

/// The greatest ζ of a band, over its least.
const BAND_RATIO: u64 = 8;
/// The greatest ζ over the square of the greatest denominator. Fewer gaps have more forms each.
const ZETA_PER_SQUARE: u64 = 8;
/// A task is a gap between fractions whose denominators are this many times smaller.
const TASK_RATIO: i64 = 256;
/// Gaps between two looks at the job.
const GAPS_PER_CHECK: usize = 1 << 16;
/// From this x on for each unit of c, the constant adds little to the tolerance.
const X_PER_CONSTANT: u128 = 32;

/// A search of a range of x, which ends below 10^25, for several constants c at once.
pub struct Curve {
    /// From 0 to 3.
    pub s: u8,
    pub xs: Range<u128>,
    /// No wanted |c| is greater.
    pub largest_constant: u128,
}

impl Curve {
    /// Before this x the search is still right, but soon becomes slow.
    pub fn least_x(largest_constant: u128) -> u128 {
        largest_constant.saturating_mul(X_PER_CONSTANT)
    }

    /// The progress that `points` reports, which is about the number of gaps.
    pub fn work(&self) -> u64 {
        self.bands().map(|zetas| zetas.end / ZETA_PER_SQUARE).sum()
    }

    /// Each (x, c) that `is_wanted` has the c of, in order. The range starts from 768 or more.
    pub fn points(
        &self,
        is_wanted: impl Fn(i128) -> bool + Sync,
        job: &Job,
    ) -> Result<Vec<(u128, i128)>, Cancelled> {
        let mut points = Vec::new();
        for zetas in self.bands() {
            let work = (zetas.end / ZETA_PER_SQUARE) as f64;
            let work_before = |r: Fraction| ((r.value() + 1.5) / 3.0 * work) as u64;
            let found = parallel::try_map(tasks(&zetas), |task| {
                let found = self.search(&zetas, task, &is_wanted, job);
                job.advance(work_before(task.1) - work_before(task.0));
                found
            });
            points.extend(found?.into_iter().flatten());
        }
        // A point on the border of two gaps or bands is found in both.
        points.sort_unstable();
        points.dedup();
        Ok(points)
    }

    /// Ranges of ζ that cover those of x.
    fn bands(&self) -> impl Iterator<Item = Range<u64>> {
        let [least, most] = [self.xs.start, self.xs.end].map(|x| (x / 3).isqrt() as u64);
        let ends = std::iter::successors(Some(most + 2), |end| Some(end / BAND_RATIO));
        ends.take_while(move |&end| end > least).map(move |end| least.max(end / BAND_RATIO)..end)
    }

    fn search(
        &self,
        zetas: &Range<u64>,
        task: Gap,
        is_wanted: &impl Fn(i128) -> bool,
        job: &Job,
    ) -> Result<Vec<(u128, i128)>, Cancelled> {
        let least = zetas.start as f64;
        let band = Band {
            least,
            most: zetas.end as f64,
            constant: f64::from(self.s * self.s) / 3.0,
            tolerance: 2.0 / least + self.largest_constant as f64 / (32.0 * least * least),
        };
        let mut points = Vec::new();
        let mut report = |form| points.extend(self.point(form).filter(|&(_, c)| is_wanted(c)));
        dispatch!(job.simd(), simd => {
            for (index, gap) in task.split(order(zetas)).enumerate() {
                if index % GAPS_PER_CHECK == 0 {
                    job.check()?;
                }
                Window::new(&band, gap).search(simd, &mut report);
            }
            Ok(())
        })?;
        Ok(points)
    }

    /// The x and c of a form, if they are in range. The squares overflow, but their difference fits.
    fn point(&self, form: [i64; 3]) -> Option<(u128, i128)> {
        let [zeta, eta, xi] = form.map(|coefficient| Wrapping(i128::from(coefficient)));
        let [three, four, six, s] = [3, 4, 6, self.s.into()].map(Wrapping);
        let x = three * zeta * zeta + eta;
        let v = six * zeta * zeta * zeta + three * zeta * eta + xi;
        let c = (three * v * v - four * x * (x * x - s * s)).0;
        let x = x.0.cast_unsigned();
        (self.xs.contains(&x) && c.unsigned_abs() <= self.largest_constant).then_some((x, c))
    }
}

/// The greatest denominator.
fn order(zetas: &Range<u64>) -> i64 {
    (zetas.end / ZETA_PER_SQUARE).isqrt() as i64 + 2
}

/// Gaps that cover r from −3/2 to 3/2.
fn tasks(zetas: &Range<u64>) -> Vec<Gap> {
    let ends = [(-3, 2), (-1, 1), (0, 1), (1, 1), (3, 2)].map(|(p, q)| Fraction { p, q });
    let order = (order(zetas) / TASK_RATIO).max(2);
    ends.windows(2).flat_map(|ends| Gap(ends[0], ends[1]).split(order)).collect()
}
