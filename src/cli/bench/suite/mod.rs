//! The benchmarks, each with a second route to its answer.
//!
//! `benches/suite.rs` includes this folder too, so it uses nothing else of the command line. Runs
//! are compared by name, so a benchmark whose work changes needs a new one.

mod go;
mod lattice;
mod maze;

use gridcount::{Count, Job, Modulus};

pub type Outcome<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;
/// One way to a benchmark's answer.
pub type Route = Box<dyn Fn(&Job) -> Outcome<Vec<Count>> + Sync>;

/// 2^61 - 1. Where the second route cannot afford the whole count, both give this residue.
const PRIME: Modulus = modulus((1 << 61) - 1);
/// Enough for any benchmark that has no plan to ask.
const MODEST_BYTES: u64 = 128 << 20;

#[derive(Clone, Copy)]
pub struct Benchmark {
    pub name: &'static str,
    /// Whether `--quick` runs it.
    pub is_quick: bool,
    /// Makes the input, which is not timed.
    pub prepare: fn() -> Outcome<Workload>,
}

pub struct Workload {
    /// The size of the work, and its unit.
    pub size: (f64, &'static str),
    /// The memory that either route may take on the current pool.
    pub bytes: u64,
    pub timed: Route,
    pub check: Check,
}

pub enum Check {
    /// The same work by the textbook method, so its time is worth comparing.
    Textbook(Route),
    /// Any other route, and what it is.
    By(&'static str, Route),
}

impl Check {
    pub fn route(&self) -> &Route {
        let (Self::Textbook(route) | Self::By(_, route)) = self;
        route
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Textbook(_) => "the textbook method",
            Self::By(name, _) => name,
        }
    }
}

pub fn all() -> impl Iterator<Item = Benchmark> {
    [go::ALL, maze::ALL, lattice::ALL].into_iter().flatten().copied()
}

/// 1, 2, 4, ... and `most`.
pub fn thread_counts(most: usize) -> Vec<usize> {
    (1..=most).filter(|&threads| threads.is_power_of_two() || threads == most).collect()
}

const fn quick(name: &'static str, prepare: fn() -> Outcome<Workload>) -> Benchmark {
    Benchmark { name, is_quick: true, prepare }
}

const fn full(name: &'static str, prepare: fn() -> Outcome<Workload>) -> Benchmark {
    Benchmark { name, is_quick: false, prepare }
}

const fn modulus(value: u128) -> Modulus {
    match Modulus::new(value) {
        Ok(modulus) => modulus,
        Err(_) => panic!("the suite's moduli are in range"),
    }
}

fn count(value: &dashu_int::UBig) -> Count {
    Count::from_le_bytes(&value.to_le_bytes())
}

/// Draw number `index`, below `bound`. XXH3 is a fixed standard, so no update changes the inputs.
fn draw(index: usize, bound: u64) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&(index as u64).to_le_bytes()) % bound
}
