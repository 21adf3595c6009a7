//! A far term of a linear recurrence, by Fiduccia's method.
//!
//! Modulo the characteristic polynomial, x^n is `r[0] + r[1]·x + …`, and then `a[n + i]` is
//! `r[0]·a[i] + r[1]·a[i+1] + …` for every `i`. Squaring doubles n. The last square would be the
//! dearest by far, so the formula is applied twice instead.

use rayon::prelude::*;

use super::ring::Ring;
use crate::Job;
use crate::job::Cancelled;

/// `terms` are the first ones, at least twice as many as `recurrence` has. The job advances by `units`.
pub fn term<R: Ring>(
    ring: R,
    recurrence: &[R::Number],
    terms: &[R::Number],
    index: u64,
    job: &Job,
    units: f64,
) -> Result<R::Number, Cancelled> {
    let (order, half) = (recurrence.len(), index / 2);
    // Long sums are cut short once the job is cancelled, and then thrown away.
    let dot = |a: &[R::Number], b: &[R::Number], reversed: bool| {
        let a = a.iter().take_while(|_| !job.is_cancelled());
        if reversed { ring.dot(a.zip(b.iter().rev())) } else { ring.dot(a.zip(b)) }
    };
    let mut remainder: Vec<R::Number> = (0..order).map(|at| u8::from(at == 0).into()).collect();
    for bit in (0..u64::BITS - half.leading_zeros()).rev() {
        let shift = (half >> bit & 1) as usize;
        let coefficient = |at: usize| {
            let Some(at) = at.checked_sub(shift).filter(|&at| at < 2 * order - 1) else {
                return R::Number::default();
            };
            let run = &remainder[at.saturating_sub(order - 1)..=at.min(order - 1)];
            let (low, rest) = run.split_at(run.len() / 2);
            let (once, middle) = (dot(low, run, true), &rest[..run.len() % 2]);
            ring.add(&ring.add(&once, &once), &dot(middle, middle, false))
        };
        let mut square: Vec<_> = (0..2 * order).into_par_iter().map(coefficient).collect();
        // Long division leaves the quotient in the upper half.
        for at in (order..2 * order).rev() {
            square[at] = ring.add(&square[at], &dot(recurrence, &square[at + 1..], false));
        }
        let reduced = |at: usize| {
            ring.add(&square[at], &dot(&recurrence[order - 1 - at..], &square[order..], false))
        };
        remainder = (0..order).into_par_iter().map(reduced).collect();
        job.check()?;
        job.advance((units / 4.0 / (bit as f64).exp2()) as u64);
    }
    let product = |at: usize| {
        let later = dot(&remainder, &terms[at + index as usize % 2..], false);
        job.advance((units / 2.0 / order as f64) as u64);
        dot(&remainder[at..=at], &[later], false)
    };
    let sum =
        (0..order).into_par_iter().map(product).reduce(Default::default, |a, b| ring.add(&a, &b));
    job.check().map(|()| sum)
}
