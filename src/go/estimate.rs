//! Estimates for boards too large to count.
//!
//! Tromp and Farnebäck conjecture that L(m, n) ≈ A · B^(m+n) · L^(m·n). Three exact counts around a
//! square determine the constants. Each size further improves them about thirtyfold, so how far
//! they have just moved is a safe measure of how far they have left to go.

use std::f64::consts::LN_10;
use std::ops::{ControlFlow, RangeInclusive};

use dashu_int::UBig;

use super::{Board, Error, Options, Scientific, count_strip};
use crate::{Count, Job};

/// Smaller boards than this have not settled enough to measure an error by.
const LEAST_FITTED: u32 = 6;
/// The rounding error of a logarithm, relative to its size.
const ROUNDING: f64 = 4.0 * f64::EPSILON;

/// A number that is known to some digits.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Approximation {
    /// Rounded to `digits`.
    pub value: Scientific,
    /// The significant digits that are supported. The last may be off by one.
    pub digits: usize,
    /// A bound on the error of `value`, as a share of it. It is empirical, not proved.
    pub relative_error: f64,
}

/// What an [`Estimate`] rests on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Basis {
    /// The board was small enough to count.
    Exact(Count),
    /// The growth of the same strip from one length to the next.
    #[non_exhaustive]
    Strip {
        /// The longest strip that was counted.
        counted: Board,
        /// The factor that each further row brings.
        growth: Approximation,
    },
    /// The conjectured formula A · B^(m+n) · L^(m·n).
    #[non_exhaustive]
    Formula {
        /// The largest board that was counted.
        counted: Board,
        /// A, B and L.
        constants: [Approximation; 3],
    },
}

/// An approximate count of legal positions.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The count.
    pub count: Approximation,
    /// How it was reached.
    pub basis: Basis,
}

/// Estimates the count of any board, from exact counts of boards at most `largest` wide.
///
/// A `largest` of 12 takes about a second, and each size more takes five times as long.
pub fn estimate(
    board: Board,
    largest: u32,
    options: &Options,
    job: &Job,
) -> Result<Estimate, Error> {
    if largest < LEAST_FITTED {
        return Err(Error::InvalidOptions("the largest board to count must be at least 6 wide"));
    }
    if options.modulus.is_some() {
        return Err(Error::InvalidOptions("an estimate needs whole counts, not residues"));
    }
    let counts = |width: u32, lengths: RangeInclusive<u32>| {
        let mut counts = Vec::new();
        let keep = |_, count: Count| {
            counts.push(count.0);
            ControlFlow::Continue(())
        };
        count_strip(width, lengths, options, job, keep).map(|()| counts)
    };
    let width = board.width() as u32;
    let estimate = if width <= largest {
        // As long as costs about what the largest square does.
        let reach = u64::from(largest) + 1 + 6 * u64::from(largest - width);
        let reach = reach.min(board.length()) as u32;
        let first = if u64::from(reach) == board.length() { reach } else { reach - 3 };
        along_strip(board, Board::new(width, reach)?, counts(width, first..=reach)?)
    } else {
        // The largest goes first, so that a lack of memory shows at once.
        let last = counts(largest, largest..=largest)?;
        let [middle, first] =
            [1, 2].map(|less| counts(largest - less, largest - less..=largest - less + 1));
        by_formula(board, Board::new(largest, largest)?, &[first?, middle?, last].concat())
    };
    estimate.ok_or(Error::TooLargeToEstimate { board })
}

/// `counts` are for the last lengths up to `counted`.
fn along_strip(board: Board, counted: Board, mut counts: Vec<UBig>) -> Option<Estimate> {
    let rates: Vec<f64> = counts.windows(2).map(|pair| ln_quotient(&pair[1], &pair[0])).collect();
    let last = counts.pop()?;
    let start = ln_quotient(&last, &UBig::ONE);
    let Some(&rate) = rates.last() else {
        return Some(Estimate {
            count: approximate(start, 0.0)?,
            basis: Basis::Exact(Count(last)),
        });
    };
    // Two steps, in case the rates swing about their limit.
    let drift: f64 = rates.windows(2).map(|pair| (pair[1] - pair[0]).abs()).sum();
    let rows = (board.length() - counted.length()) as f64;
    let basis = Basis::Strip { counted, growth: approximate(rate, drift)? };
    Some(Estimate { count: approximate(start + rows * rate, rows * drift)?, basis })
}

/// `counts` are for n×n, n×(n+1), (n+1)×(n+1) and so on, five of them up to `counted`.
fn by_formula(board: Board, counted: Board, counts: &[UBig]) -> Option<Estimate> {
    // About the last square, the logarithm is start + edge · (Δm + Δn) + area · Δm · Δn.
    let area_of = |three: &[UBig]| ln_quotient(&(&three[0] * &three[2]), &three[1].sqr());
    let (old_area, area) = (area_of(&counts[..3]), area_of(&counts[2..]));
    let edge = ln_quotient(&counts[4], &counts[3]);
    let start = ln_quotient(&counts[4], &UBig::ONE);
    let old_edge = ln_quotient(&counts[2], &counts[1]) + old_area;
    let area_drift = (area - old_area).abs() + ROUNDING;
    let edge_drift = (edge - old_edge).abs() + area_drift;

    let side = f64::from(counted.rows());
    let at = |start: f64, edges: f64, areas: f64| {
        approximate(
            start + edges * edge + areas * area,
            edges.abs() * edge_drift + areas.abs() * area_drift,
        )
    };
    let [rows, cols] = [board.rows(), board.cols()].map(|it| f64::from(it) - side);
    let constants =
        [at(start, -2.0 * side, side * side)?, at(0.0, 1.0, -side)?, at(0.0, 0.0, 1.0)?];
    Some(Estimate {
        count: at(start, rows + cols, rows * cols)?,
        basis: Basis::Formula { counted, constants },
    })
}

fn ln_quotient(numerator: &UBig, denominator: &UBig) -> f64 {
    Scientific::quotient(numerator, denominator).log10() * LN_10
}

/// e^`ln`, to the digits that an error of `ln_error` leaves, if there are any.
fn approximate(ln: f64, ln_error: f64) -> Option<Approximation> {
    let error = (ln_error + ROUNDING * (ln.abs() + 1.0)).exp_m1();
    let precise = Scientific::from_log10(ln / LN_10);
    // The last digit kept is worth at least twice the error.
    let decimals = -(2.0 * error * precise.mantissa()).log10();
    if decimals < 0.0 {
        return None;
    }
    let value = Scientific::rounded(precise.mantissa(), precise.exponent(), decimals as usize);
    let carried = if value.exponent() > precise.exponent() { 10.0 } else { 1.0 };
    let rounding = (value.mantissa() * carried / precise.mantissa() - 1.0).abs();
    // Two figures, rounded up.
    let bound = Scientific::rounded((error + rounding) * 1.06, 0, 1).to_f64();
    Some(Approximation { value, digits: decimals as usize + 1, relative_error: bound })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tromp and Farnebäck's counts from 13×13 on, to fifteen digits and their power of ten.
    const PUBLISHED: &[(u32, u32, f64, i32)] = &[
        (13, 13, 3.72497923076863, 79),
        (13, 14, 5.15959556656856, 85),
        (13, 19, 2.63072036883964, 116),
        (13, 42, 4.72483024126692, 257),
        (14, 14, 2.12667732900366, 92),
        (14, 15, 8.7657189470474, 98),
        (14, 19, 2.53006281532576, 125),
        (15, 15, 1.07514643083613, 106),
        (15, 16, 1.31870512244645, 113),
        (15, 19, 2.43325665673703, 134),
        (16, 16, 4.81306696382275, 120),
        (16, 17, 1.75669398745227, 128),
        (16, 19, 2.34015452963882, 143),
        (17, 17, 1.90793889196281, 136),
        (17, 18, 2.07220542761902, 144),
        (17, 19, 2.25061470906764, 152),
        (18, 18, 6.69723114288829, 152),
        (18, 19, 2.16450089279078, 161),
        (19, 19, 2.08168199381979, 170),
        (19, 20, 2.00203194086297, 179),
    ];

    #[test]
    fn the_uncertainty_covers_every_published_board() {
        let boards = (0..=16).map(|step| Board::new(4 + step / 2, 4 + step.div_ceil(2)).unwrap());
        let count = |board| crate::go::count(board, &Options::new(), &Job::new()).unwrap().0;
        let counts: Vec<UBig> = boards.map(count).collect();
        for (five, largest) in counts.windows(5).step_by(2).zip(LEAST_FITTED..) {
            for &(rows, cols, mantissa, exponent) in PUBLISHED {
                let (board, counted) = (Board::new(rows, cols), Board::new(largest, largest));
                let estimate = by_formula(board.unwrap(), counted.unwrap(), five);
                let Some(Estimate { count, .. }) = estimate else {
                    assert!(largest < 8, "{rows}x{cols} from {largest} has no digit");
                    continue;
                };
                let error = (count.value.to_f64() / (mantissa * 10f64.powi(exponent)) - 1.0).abs();
                assert!(error <= count.relative_error, "{rows}x{cols} from {largest}: {count:?}");
                assert!(largest < 11 || count.relative_error < 1e-4, "{rows}x{cols}: {count:?}");
            }
        }
    }
}
