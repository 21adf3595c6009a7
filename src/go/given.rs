//! A plain count that the user supplies, and what can be checked of it at once.

use std::f64::consts::LN_10;

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::{Error, Options, Question, Scientific, estimate};
use crate::{Count, Job};

/// The widest board that is counted to estimate the given one. It takes a twentieth of a second.
const FITTED_WIDTH: u32 = 9;
/// An estimate's error is measured and not proved, so a count may be this many times as far off.
const LEEWAY: f64 = 10.0;

impl Question {
    /// Takes the exact plain count from the caller, so that only the other symmetries are counted.
    /// The question must be about one plane rectangle, up to symmetry or colour.
    ///
    /// The count must be odd, and its first digits must agree with an [`estimate`]. At the end
    /// Burnside's sum must divide, which tests its last few digits. Only
    /// [`verify`](Options::verify) tests them all.
    pub fn given(mut self, count: Count) -> Result<Self, Error> {
        let subject = self.largest().filter(|it| it.is_alone && it.group_size() > 1);
        let Some(board) = subject.and_then(|it| Some(it.rectangles()?.last)) else {
            return Err(Error::InvalidOptions(
                "a count can be given only for one plane rectangle, up to symmetry or colour, and not by stones",
            ));
        };
        if !count.0.bit(0) {
            let cause = "it is even, and the colour swap pairs off all positions but the empty one";
            return Err(Error::WrongGiven(cause.to_owned()));
        }
        if let Ok(found) = estimate(board, FITTED_WIDTH, &Options::new().threads(1), &Job::new()) {
            let ours = found.count.value;
            let gap = (Scientific::quotient(&count.0, &UBig::ONE).log10() - ours.log10()).abs();
            if gap * LN_10 > LEEWAY * found.count.relative_error + f64::from(f32::EPSILON) {
                let digits = found.count.digits.min(8) - 1;
                return Err(Error::WrongGiven(format!(
                    "the count of {board} is about {ours:.digits$}"
                )));
            }
        }
        self.given = Some(count);
        Ok(self)
    }
}
