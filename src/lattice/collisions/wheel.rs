//! The classes of m that a few congruences admit together.
//!
//! By the Chinese remainder theorem a class is a sum of one term for each congruence, so billions
//! of classes can be numbered without being stored.

use num_modular::ModularCoreOps;

use super::masks::BLOCK_BITS;
use super::residues::Rated;
use crate::{crt, sort};

/// Every affordable subset of this many congruences is tried.
const CANDIDATES: usize = 20;
/// The most classes that are listed ahead of time.
const MAX_INNER_CLASSES: u64 = 2048;

/// A class modulo `modulus` is the sum of an outer class and an inner one.
pub struct Wheel {
    pub modulus: u64,
    /// Blocks that it takes to cover the rows of one class.
    pub laps: u64,
    pub outer: Classes,
    pub inner: Classes,
}

/// The sums, modulo `modulus`, of one term from each list.
pub struct Classes {
    modulus: u64,
    terms: Vec<Vec<u64>>,
}

impl Wheel {
    /// The wheel that covers this many rows with the fewest blocks.
    pub fn new(ranked: &[Rated], rows: u64) -> Self {
        let (_, mut spokes) = cheapest(&ranked[..ranked.len().min(CANDIDATES)], rows, 1, 1);
        sort::by_key(&mut spokes, |spoke| std::cmp::Reverse(spoke.classes));
        let modulus = spokes.iter().map(Rated::period).product();
        let [mut outer, mut inner] = [(); 2].map(|()| Classes { modulus, terms: Vec::new() });
        for spoke in spokes {
            let fits = inner.len() * spoke.classes <= MAX_INNER_CLASSES;
            (if fits { &mut inner } else { &mut outer }).include(&spoke);
        }
        Self { modulus, laps: laps(rows, modulus), outer, inner }
    }

    pub fn blocks(&self) -> u64 {
        self.outer.len() * self.inner.len() * self.laps
    }
}

/// A class starts less than two turns of the wheel before the first row.
fn laps(rows: u64, modulus: u64) -> u64 {
    (rows.div_ceil(modulus) + 2).div_ceil(BLOCK_BITS)
}

/// The fewest blocks that adding some of `candidates` to a wheel can give, and those to add.
fn cheapest<'a>(
    candidates: &[Rated<'a>],
    rows: u64,
    modulus: u64,
    classes: u64,
) -> (u64, Vec<Rated<'a>>) {
    let mut best = (classes * laps(rows, modulus), Vec::new());
    let room = rows / (BLOCK_BITS / 2) / modulus;
    for (index, spoke) in candidates.iter().enumerate() {
        if spoke.period() <= room && spoke.is_coprime_to(modulus) {
            let (modulus, classes) = (modulus * spoke.period(), classes * spoke.classes);
            let (blocks, mut spokes) = cheapest(&candidates[index + 1..], rows, modulus, classes);
            if blocks < best.0 {
                spokes.push(*spoke);
                best = (blocks, spokes);
            }
        }
    }
    best
}

impl Classes {
    fn include(&mut self, spoke: &Rated) {
        let others = self.modulus / spoke.period();
        let unit = crt::unit(spoke.period().into(), others.into());
        let terms = spoke.congruence.classes().map(|class| class.mulm(unit, &self.modulus));
        self.terms.push(terms.collect());
    }

    pub fn len(&self) -> u64 {
        self.terms.iter().map(|terms| terms.len() as u64).product()
    }

    pub fn get(&self, mut index: u64) -> u64 {
        let mut sum = 0;
        for terms in &self.terms {
            sum += terms[(index % terms.len() as u64) as usize];
            index /= terms.len() as u64;
        }
        sum % self.modulus
    }
}
