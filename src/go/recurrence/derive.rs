//! The shortest recurrence that some terms obey: `a[n] = c[0] · a[n−1] + c[1] · a[n−2] + …`.

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use num_modular::{ModularCoreOps, ModularUnaryOps};

use super::ring::{Residues, Ring};
use crate::go::Error;
use crate::primes::is_prime;
use crate::{Job, Modulus, parallel};

const TOO_LONG: Error = Error::CheckFailed("the counts obey no recurrence as short as they must");

/// Berlekamp and Massey's algorithm, modulo a prime. The order must be at most half the terms.
pub fn over_field(field: Residues, terms: &[u64], job: &Job) -> Result<Vec<u64>, Error> {
    let prime = field.0.get() as u64;
    // The polynomial 1 − c[0]·x − …, and the one before its last growth, with the error that it left.
    let (mut current, mut previous) = (vec![1], vec![1]);
    let (mut order, mut gap, mut previous_error) = (0, 1, 1u64);
    for n in 0..terms.len() {
        job.check()?;
        let error = field.dot(current.iter().zip(terms[..=n].iter().rev()));
        if error != 0 {
            let grows = 2 * order <= n;
            let old = grows.then(|| current.clone());
            let inverse = previous_error.invm(&prime).expect("the modulus is prime");
            current.resize(current.len().max(previous.len() + gap), 0);
            subtract_multiple(&mut current[gap..], &previous, error.mulm(inverse, &prime), prime);
            if let Some(old) = old {
                (previous, previous_error, order, gap) = (old, error, n + 1 - order, 0);
            }
        }
        gap += 1;
    }
    current.resize(order + 1, 0);
    if 2 * order > terms.len() {
        return Err(TOO_LONG);
    }
    Ok(current[1..].iter().map(|it| it.negm(&prime)).collect())
}

/// With Shoup's quotient for the one factor, no product needs a division.
fn subtract_multiple(from: &mut [u64], terms: &[u64], factor: u64, prime: u64) {
    let (factor, prime) = (u128::from(factor), u128::from(prime));
    let quotient = ((factor << 64) / prime) as u64;
    for (from, &term) in from.iter_mut().zip(terms) {
        let term = u128::from(term);
        let product = term * factor - ((term * u128::from(quotient)) >> 64) * prime;
        let product = product.min(product.wrapping_sub(prime)) as u64;
        let (difference, borrowed) = from.overflowing_sub(product);
        *from = difference.wrapping_add(if borrowed { prime as u64 } else { 0 });
    }
}

/// Puts the recurrence together from primes until it stops changing, and checks it on every term.
/// The sequence has some recurrence of at most half their number, so it then holds for ever.
pub fn over_integers(terms: &[IBig], job: &Job) -> Result<Vec<IBig>, Error> {
    let field = |prime: u64| Residues(Modulus::new(prime.into()).expect("a prime is not zero"));
    let fields = || (0..u64::MAX).rev().filter(|&it| is_prime(it)).map(field);
    let reduce = |field: Residues, numbers: &[IBig]| -> Vec<u64> {
        numbers.iter().map(|it| field.reduce(it)).collect()
    };
    // An error is too small to be a multiple of all these primes, unless it is zero.
    let holds = |recurrence: &[IBig]| {
        let bits = |numbers: &[IBig]| numbers.iter().map(IBig::bit_len).max().unwrap_or(0);
        let fields = fields().take((bits(terms) + bits(recurrence)) / 63 + 2);
        let agreed = parallel::map(fields, |field| {
            let (recurrence, terms) = (reduce(field, recurrence), reduce(field, terms));
            let next = |n: usize| field.dot(recurrence.iter().zip(terms[..n].iter().rev()));
            !job.is_cancelled() && (recurrence.len()..terms.len()).all(|n| next(n) == terms[n])
        });
        !agreed.contains(&false)
    };
    // No root of the recurrence has a word's bits, so no coefficient has more words than there are terms.
    let mut fields = fields().take(terms.len() + 2).peekable();
    let (mut recurrence, mut product) = (Vec::new(), IBig::ONE);
    while fields.peek().is_some() {
        let some = fields.by_ref().take(rayon::current_num_threads());
        let image = |field| over_field(field, &reduce(field, terms), job).map(|it| (field, it));
        for (field, image) in parallel::try_map(some, image)? {
            // A prime that shortens the recurrence is of no use.
            if image.len() > recurrence.len() {
                (recurrence, product) = (vec![IBig::ZERO; image.len()], IBig::ONE);
            }
            if image.len() == recurrence.len()
                && !lift(&mut recurrence, &mut product, field, &image)
                && holds(&recurrence)
            {
                return Ok(recurrence);
            }
        }
    }
    job.check()?;
    Err(TOO_LONG)
}

/// Gives `numbers`, which are the nearest to zero modulo `product`, the residues in `image` too.
/// Returns whether any changed.
fn lift(numbers: &mut [IBig], product: &mut IBig, field: Residues, image: &[u64]) -> bool {
    let prime = field.0.get() as u64;
    let inverse = field.reduce(product).invm(&prime).expect("the primes differ");
    let mut changed = false;
    for (number, residue) in numbers.iter_mut().zip(image) {
        let digit = residue.subm(field.reduce(number), &prime).mulm(inverse, &prime);
        *number +=
            &*product * (i128::from(digit) - i128::from(digit > prime / 2) * i128::from(prime));
        changed |= digit != 0;
    }
    *product *= prime;
    changed
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::go::recurrence::ring::Integers;

    #[test]
    fn a_planted_recurrence_is_found_and_too_few_terms_are_refused() {
        let planted = [IBig::from(3) << 100, IBig::ZERO, IBig::from(-7)];
        let mut terms = [0, 0, 1].map(IBig::from).to_vec();
        while terms.len() < 8 {
            terms
                .push(Integers(crate::Simd::default()).dot(planted.iter().zip(terms.iter().rev())));
        }
        assert_eq!(over_integers(&terms, &Job::new()).unwrap(), planted);
        assert!(matches!(over_integers(&terms[..5], &Job::new()), Err(Error::CheckFailed(_))));
    }
}
