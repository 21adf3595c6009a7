//! The shortest recurrence that some terms obey: `a[n] = c[0] · a[n−1] + c[1] · a[n−2] + …`.

use dashu_int::{IBig, UBig};
use num_modular::{ModularCoreOps, ModularUnaryOps};
use rayon::prelude::*;

use super::ring::{Integers, Residues, Ring};
use crate::go::Error;
use crate::primes::is_prime;
use crate::{Job, Modulus, crt};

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
    let primes = (0..u64::MAX).rev().filter(|&it| is_prime(it));
    let mut images: Vec<(Modulus, Vec<u64>)> = Vec::new();
    let mut last = Vec::new();
    // No root of the recurrence has a word's bits, so no coefficient has more words than there are terms.
    for prime in primes.take(terms.len() + 2) {
        let field = Residues(Modulus::new(prime.into()).expect("a prime is not zero"));
        let image =
            over_field(field, &terms.iter().map(|it| field.reduce(it)).collect::<Vec<_>>(), job)?;
        // A prime that shortens the recurrence is of no use.
        let order = images.first().map_or(0, |it| it.1.len()).max(image.len());
        images.push((field.0, image));
        images.retain(|it| it.1.len() == order);

        let product: UBig = images.iter().map(|it| UBig::from(it.0.get())).product();
        let lift = |index: usize| {
            let number = crt::combine(images.iter().map(|(prime, image)| (*prime, image[index])));
            if &number << 1 > product { IBig::from(number) - &product } else { number.into() }
        };
        let recurrence: Vec<_> = (0..order).map(lift).collect();
        let holds = |n: usize| {
            !job.is_cancelled()
                && Integers.dot(recurrence.iter().zip(terms[..n].iter().rev())) == terms[n]
        };
        if recurrence == last && (order..terms.len()).into_par_iter().all(holds) {
            return Ok(recurrence);
        }
        last = recurrence;
    }
    Err(TOO_LONG)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_planted_recurrence_is_found_and_too_few_terms_are_refused() {
        let planted = [IBig::from(3) << 100, IBig::ZERO, IBig::from(-7)];
        let mut terms = [0, 0, 1].map(IBig::from).to_vec();
        while terms.len() < 8 {
            terms.push(Integers.dot(planted.iter().zip(terms.iter().rev())));
        }
        assert_eq!(over_integers(&terms, &Job::new()).unwrap(), planted);
        assert!(matches!(over_integers(&terms[..5], &Job::new()), Err(Error::CheckFailed(_))));
    }
}
