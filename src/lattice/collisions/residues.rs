//! Columns of Pascal's triangle modulo small prime powers, and the test that they give for m.
//!
//! The residues come from Pascal's rule, with no division, so a prime that divides k! needs no
//! special case. It only lengthens the period: C(n, k) modulo p^e repeats after p^(e + ⌊log_p k⌋).

use std::collections::BTreeSet;

use super::Pair;
use crate::job::Cancelled;
use crate::primes::is_prime;
use crate::{Job, parallel, sort};

/// A prime up to l makes C(m, l) vanish too often to be selective, so the primes go this far
/// beyond 2l.
const SPARE_PRIMES_SPAN: u32 = 512;
const MAX_PRIME_POWER: u32 = 128;

/// What every pair of a search shares.
pub struct Residues(Vec<Triangle>);

/// Some columns modulo a power of `prime`.
struct Triangle {
    prime: u32,
    modulus: u32,
    /// Indexed by k. A column is missing if nobody wants it, or if its period is too long.
    columns: Vec<Option<Period>>,
}

struct Period {
    /// C(n, k) for each n of one period.
    values: Vec<u16>,
    /// Whether each residue is among the values.
    taken: Vec<bool>,
}

impl Residues {
    pub fn new(columns: &BTreeSet<u32>, job: &Job) -> Result<Self, Cancelled> {
        let longest_period = 2 * columns.last().unwrap_or(&0) + SPARE_PRIMES_SPAN;
        let mut moduli = Vec::new();
        // The largest come first, because for a large l they reject the most.
        for prime in (0..longest_period).rev().filter(|&number| is_prime(number.into())) {
            let powers = (1..=MAX_PRIME_POWER.ilog(prime).max(1)).map(|e| prime.pow(e));
            moduli.extend(powers.map(|modulus| (prime, modulus)));
        }
        let triangles = parallel::try_map(moduli, |(prime, modulus)| {
            job.check()?;
            Ok(Triangle::new(prime, modulus, columns, longest_period))
        });
        triangles.map(Self)
    }

    pub fn congruences(&self, pair: &Pair) -> Vec<Congruence<'_>> {
        let congruences = self.0.iter().filter_map(|triangle| {
            let column = |k: u32| triangle.columns.get(k as usize)?.as_ref();
            let modulus = i64::from(triangle.modulus);
            Some(Congruence {
                prime: triangle.prime,
                values: &column(pair.l)?.values,
                taken: &column(pair.k)?.taken,
                shift: (-(&pair.difference % modulus)).rem_euclid(modulus) as u32,
            })
        });
        congruences.collect()
    }
}

impl Triangle {
    fn new(prime: u32, modulus: u32, wanted: &BTreeSet<u32>, longest_period: u32) -> Self {
        let period = |k: u32| (modulus * prime.pow(k.ilog(prime))) as usize;
        let last = wanted.iter().copied().rfind(|&k| period(k) <= longest_period as usize);
        let mut column = vec![1u16; last.map_or(0, period)];
        let mut columns = vec![None];
        for k in 1..=last.unwrap_or(0) {
            // C(n, k) is the sum of C(i, k - 1) over i < n.
            let mut sum = 0;
            for value in &mut column {
                sum += u32::from(std::mem::replace(value, sum as u16));
                sum = sum.min(sum.wrapping_sub(modulus));
            }
            columns.push(wanted.contains(&k).then(|| Period::new(&column[..period(k)], modulus)));
        }
        Self { prime, modulus, columns }
    }
}

impl Period {
    fn new(values: &[u16], modulus: u32) -> Self {
        let mut taken = vec![false; modulus as usize];
        values.iter().for_each(|&value| taken[usize::from(value)] = true);
        Self { values: values.to_vec(), taken }
    }
}

/// The condition on m that C(m, l) - difference is some C(n, k), modulo a power of `prime`.
#[derive(Clone, Copy)]
pub struct Congruence<'a> {
    pub prime: u32,
    values: &'a [u16],
    taken: &'a [bool],
    shift: u32,
}

impl Congruence<'_> {
    /// The answer depends only on m modulo this power of the prime.
    pub fn period(&self) -> u64 {
        self.values.len() as u64
    }

    pub fn admits(&self, m: u64) -> bool {
        self.admits_value(self.values[(m % self.period()) as usize])
    }

    /// The admitted m of the first period.
    pub fn classes(&self) -> impl Iterator<Item = u64> {
        (0..).zip(self.values).filter(|&(_, &value)| self.admits_value(value)).map(|(m, _)| m)
    }

    fn admits_value(&self, value: u16) -> bool {
        let sum = usize::from(value) + self.shift as usize;
        self.taken[sum.min(sum.wrapping_sub(self.taken.len()))]
    }
}

/// A congruence, with how much it rejects.
#[derive(Clone, Copy)]
pub struct Rated<'a> {
    pub congruence: Congruence<'a>,
    pub classes: u64,
}

impl<'a> Rated<'a> {
    /// Those that reject anything, from the most to the least selective for their size.
    pub fn rank(congruences: &[Congruence<'a>]) -> Vec<Self> {
        let rate = |&congruence: &Congruence<'a>| Self {
            congruence,
            classes: congruence.classes().count() as u64,
        };
        let mut ranked: Vec<Self> = congruences.iter().map(rate).collect();
        ranked.retain(|rated| rated.classes < rated.period());
        let merit = |rated: &Self| rated.density().log(rated.period() as f64);
        sort::by(&mut ranked, |a, b| merit(a).total_cmp(&merit(b)));
        ranked
    }

    pub fn period(&self) -> u64 {
        self.congruence.period()
    }

    /// The share of all m that it admits.
    pub fn density(&self) -> f64 {
        self.classes as f64 / self.period() as f64
    }

    pub fn is_coprime_to(&self, number: u64) -> bool {
        !number.is_multiple_of(self.congruence.prime.into())
    }
}
