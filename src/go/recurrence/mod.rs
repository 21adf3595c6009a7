//! Long narrow boards, by powering.
//!
//! A row is a linear map on a space of at most `order` dimensions, so the counts of one width obey a
//! linear recurrence of at most that order. Twice as many counts determine it, and it then gives the
//! count of any length in a logarithmic number of polynomial products.

mod derive;
mod power;
mod ring;

use super::stepper::Stepper;
use crate::primes::is_prime;
use crate::{Count, Modulus, Simd};
pub use derive::over_integers;
use power::Power;
use ring::{Integers, Residues};

/// How to power one board.
#[derive(Clone, Copy, Debug)]
pub struct Powering {
    pub width: usize,
    pub length: u64,
    pub modulus: Option<Modulus>,
    /// No less than the order of the recurrence.
    pub order: u64,
}

impl Powering {
    /// How many counts it takes, from length 1 on.
    pub fn terms(self) -> u64 {
        2 * self.order
    }

    /// What to count them modulo. Only over a field can the recurrence be found from residues.
    pub fn term_modulus(self) -> Option<Modulus> {
        self.modulus.filter(|it| it.get().try_into().is_ok_and(is_prime))
    }

    /// About how many products of two machine words it takes to derive the recurrence, and to power it.
    pub fn products(self) -> [f64; 2] {
        let (order, words) = (self.order as f64, self.words(self.length));
        let term_words = self.words(self.terms());
        let deriving = match self.term_modulus() {
            Some(_) => 8.0,
            None => (8.0 + term_words / 8.0) * (1.0 + term_words / 8.0),
        };
        let powering = match self.modulus {
            Some(_) => 2.0 * (self.length as f64).log2(),
            None => {
                words * (1.0 + term_words / 2.0) + (3.0 * (words / 4.0).powf(1.5)).min(8.0 * words)
            }
        };
        [deriving, powering].map(|it| order * order * it)
    }

    pub fn memory(self) -> f64 {
        let words = |modulus: Option<_>, length| 8.0 + modulus.map_or(self.words(length), |_| 0.0);
        let terms = self.terms() as f64 * words(self.term_modulus(), self.terms());
        8.0 * (terms + (4.0 * self.order as f64 + 32.0) * words(self.modulus, self.length))
    }

    /// Goes from the first [`terms`](Self::terms) to the board's count. Its work is in products.
    pub fn start(self, terms: Vec<Count>, simd: Simd) -> Box<dyn Stepper + Send> {
        let terms = terms.into_iter().map(|it| it.0.into()).collect();
        match self.modulus {
            None => Box::new(Power::new(self, Integers(simd), terms)),
            Some(modulus) => Box::new(Power::new(self, Residues(modulus), terms)),
        }
    }

    fn words(self, length: u64) -> f64 {
        (self.width as u64 * length) as f64 * 3f64.log2() / 64.0
    }
}
