//! A far term of a linear recurrence, by Fiduccia's method.
//!
//! Modulo the characteristic polynomial, x^n is `r[0] + r[1]·x + …`, and then `a[n + i]` is
//! `r[0]·a[i] + r[1]·a[i+1] + …` for every `i`. Squaring doubles n. The last square would be the
//! dearest by far, so the formula is applied twice instead.

use std::ops::Range;

use dashu_int::{IBig, UBig};
use rayon::prelude::*;

use super::ring::{Residues, Ring};
use super::{Powering, derive};
use crate::go::Error;
use crate::go::record::{Decoder, Encoder, Flaw};
use crate::go::stepper::{Pause, Payload, Saved, Standing, Stepper, Value};
use crate::{Count, Job, parallel};

/// The last sum is made this many terms at a step, which is enough to share among threads.
const TERMS_PER_STEP: usize = 256;

/// Its steps are: to derive the recurrence, each square, and each stretch of the last sum. One that
/// is given up changes nothing, so a stop need not wait for it.
pub struct Power<R: Ring> {
    powering: Powering,
    ring: R,
    terms: Vec<IBig>,
    steps: u64,
    recurrence: Vec<R::Number>,
    remainder: Vec<R::Number>,
    sum: R::Number,
}

impl<R: Ring> Power<R> {
    pub fn new(powering: Powering, ring: R, terms: Vec<IBig>) -> Self {
        let (recurrence, remainder, sum) = Default::default();
        Self { powering, ring, terms, steps: 0, recurrence, remainder, sum }
    }

    fn half(&self) -> u64 {
        (self.powering.length - 1) / 2
    }

    fn squares(&self) -> u64 {
        (u64::BITS - self.half().leading_zeros()).into()
    }

    /// The terms of the last sum that are behind it.
    fn summed(&self) -> usize {
        self.steps.saturating_sub(1 + self.squares()) as usize * TERMS_PER_STEP
    }

    fn step(&mut self, job: &Job) -> Result<(), Error> {
        if self.steps == 0 {
            self.recurrence = self.derive(job)?;
            self.remainder =
                (0..self.recurrence.len()).map(|at| u8::from(at == 0).into()).collect();
        } else if let Some(bit) = self.squares().checked_sub(self.steps) {
            let square = self.square((self.half() >> bit & 1) as usize, job);
            self.remainder = job.check().map(|()| square)?;
        } else {
            let end = self.remainder.len().min(self.summed() + TERMS_PER_STEP);
            let more = self.last_sum(self.summed()..end, job);
            self.sum = job.check().map(|()| self.ring.add(&self.sum, &more))?;
        }
        self.steps += 1;
        Ok(())
    }

    fn derive(&self, job: &Job) -> Result<Vec<R::Number>, Error> {
        let recurrence = match self.powering.term_modulus().map(Residues) {
            Some(field) => {
                let terms: Vec<_> = self.terms.iter().map(|it| field.reduce(it)).collect();
                derive::over_field(field, &terms, job)?.into_iter().map(IBig::from).collect()
            }
            None => derive::over_integers(&self.terms, job)?,
        };
        Ok(recurrence.iter().map(|it| self.ring.reduce(it)).collect())
    }

    /// Long sums are cut short once the job is cancelled, and then thrown away.
    fn dot<'a>(
        &self,
        a: &'a [R::Number],
        b: impl IntoIterator<Item = &'a R::Number>,
        job: &Job,
    ) -> R::Number {
        self.ring.dot(a.iter().take_while(|_| !job.is_cancelled()).zip(b))
    }

    /// The remainder squared, and times x^`shift`.
    fn square(&self, shift: usize, job: &Job) -> Vec<R::Number> {
        let Self { ring, recurrence, remainder, .. } = self;
        let order = recurrence.len();
        let coefficient = |at: usize| {
            let Some(at) = at.checked_sub(shift).filter(|&at| at < 2 * order - 1) else {
                return R::Number::default();
            };
            let run = &remainder[at.saturating_sub(order - 1)..=at.min(order - 1)];
            let (low, rest) = run.split_at(run.len() / 2);
            let (once, middle) = (self.dot(low, run.iter().rev(), job), &rest[..run.len() % 2]);
            ring.add(&ring.add(&once, &once), &self.dot(middle, middle, job))
        };
        let mut square = parallel::map(0..2 * order, coefficient);
        // Long division leaves the quotient in the upper half.
        for at in (order..2 * order).rev() {
            square[at] = ring.add(&square[at], &self.dot(recurrence, &square[at + 1..], job));
        }
        let reduced = |at: usize| {
            ring.add(&square[at], &self.dot(&recurrence[order - 1 - at..], &square[order..], job))
        };
        parallel::map(0..order, reduced)
    }

    fn last_sum(&self, stretch: Range<usize>, job: &Job) -> R::Number {
        let Self { ring, remainder, .. } = self;
        let odd = (self.powering.length - 1) as usize % 2;
        let terms: Vec<_> = self.terms[odd..].iter().map(|it| ring.reduce(it)).collect();
        let product = |at: usize| {
            self.dot(&remainder[at..=at], &[self.dot(remainder, &terms[at..], job)], job)
        };
        stretch.into_par_iter().map(product).reduce(Default::default, |a, b| ring.add(&a, &b))
    }
}

impl<R: Ring> Stepper for Power<R> {
    fn advance(&mut self, job: &Job, pause: &Pause) -> Result<Option<Value>, Flaw> {
        let before = self.work_done();
        match self.step(&job.interrupted_by(pause.stop.clone())) {
            Err(Error::Cancelled) if !job.is_cancelled() => return Ok(None),
            outcome => outcome?,
        }
        job.advance((self.work_done() - before) as u64);
        let count = || UBig::try_from(self.sum.clone().into()).or(Err(Error::NEGATIVE));
        Ok((self.standing().boards > 0).then(count).transpose()?.map(|it| vec![Count(it)]))
    }

    fn standing(&self) -> Standing {
        let is_done = self.summed() >= self.remainder.len().max(1);
        Standing { steps: self.steps, boards: is_done.into() }
    }

    /// Each square costs twice the last, and all of them about as much as the last sum.
    fn work_done(&self) -> f64 {
        let [deriving, powering] = self.powering.products();
        let squared = (-((self.squares() + 1).saturating_sub(self.steps) as f64)).exp2();
        let summed = (self.summed() as f64 / self.remainder.len().max(1) as f64).min(1.0);
        if self.steps == 0 { 0.0 } else { deriving + powering * (squared + summed) / 2.0 }
    }

    fn restart(&mut self) -> Result<(), Error> {
        (self.steps, self.sum) = Default::default();
        Ok(())
    }

    fn save(&mut self) -> Payload<'_> {
        let mut out = Encoder::default();
        for number in self.recurrence.iter().chain(&self.remainder).chain([&self.sum]) {
            out.bytes(&number.clone().into().to_le_bytes());
        }
        vec![out.0.into()]
    }

    fn load(&mut self, Saved { mut file, steps, .. }: Saved) -> Result<u64, Flaw> {
        let payload = file.rest()?;
        let mut payload = Decoder(&payload);
        let next = || Some(self.ring.reduce(&IBig::from_le_bytes(payload.bytes()?)));
        self.recurrence = std::iter::from_fn(next).collect();
        self.sum = self.recurrence.pop().unwrap_or_default();
        self.remainder = self.recurrence.split_off(self.recurrence.len() / 2);
        self.steps = steps;
        Ok(0)
    }
}
