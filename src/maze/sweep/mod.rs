//! The tuned count: layer after layer of pairs (j, k), from the corners to the middle.
//!
//! The count of a pair is the number of ways for both walkers to get there reading the same
//! letters. Layers advance in rounds, a round is shared out in blocks, a block is cut into strips,
//! and a strip into tiles, each of which stays in registers for the whole round.

mod block;
mod fold;
mod fork;
mod kernel;
mod layers;
mod letters;
mod masks;
mod plan;
mod ring;
mod round;
mod shape;
mod sieve;
mod small;
mod spare;
mod tiles;

use super::walk::Walk;
use super::{Error, Maze};
use crate::{Job, Modulus};
use fold::Folded;
use layers::Layers;
pub(super) use plan::work;
use plan::{steps, work_in};
use ring::{MAX_TRIP, Narrow, Ring, Wide};
use spare::Spare;
pub use spare::release_memory;

/// A smaller maze saves less by folding than it takes to find a fold.
const MIN_FOLDED_CELLS: usize = 1600;

/// The number of palindromic paths, modulo `modulus`.
///
/// Each thread keeps a few megabytes of working memory for its next maze.
pub fn residue(maze: &Maze, modulus: Modulus, job: &Job) -> Result<u64, Error> {
    let walk = Walk::new(maze);
    job.begin(work(&walk));
    run(&walk, modulus.get(), job)
}

/// The moduli that give the most bits for their time, from the largest down.
pub(super) fn fastest_moduli() -> impl Iterator<Item = u32> {
    Folded::<MAX_TRIP>::largest().map(Folded::modulus)
}

/// One sweep, for a modulus from 1 to 2^64.
pub(super) fn run(walk: &Walk, modulus: u128, job: &Job) -> Result<u64, Error> {
    job.check()?;
    let total = if let Some(count) = small::count(walk, modulus, job) {
        job.check()?;
        job.advance(work_in(walk, steps(walk)));
        count
    } else {
        sweep_in_best_ring(walk, modulus, job)?
    };
    job.advance(1);
    Ok((total % modulus) as u64)
}

fn sweep_in_best_ring(walk: &Walk, modulus: u128, job: &Job) -> Result<u128, Error> {
    let Ok(narrow @ ..=Narrow::LARGEST_MODULUS) = u32::try_from(modulus) else {
        return sweep(walk, Wide(modulus as u64), job);
    };
    if walk.height * walk.width < MIN_FOLDED_CELLS {
        sweep(walk, Narrow(narrow), job)
    } else if let Some(ring) = Folded::<MAX_TRIP>::new(narrow) {
        sweep(walk, ring, job)
    } else if let Some(ring) = Folded::<1>::new(narrow) {
        sweep(walk, ring, job)
    } else if let Some(ring) = Folded::<1, true>::new(narrow) {
        sweep(walk, ring, job)
    } else {
        sweep(walk, Narrow(narrow), job)
    }
}

fn sweep<R: Ring<Word: Spare>>(walk: &Walk, ring: R, job: &Job) -> Result<u128, Error> {
    let mut layers = Layers::start(walk, ring, job)?;
    // Many mazes end in the first round, sooner than another thread could wake.
    if !layers.is_done() {
        layers.advance()?;
    }
    let total = match plan::may_fork(walk) && !layers.is_done() {
        true => fork::in_pool(|| layers.finish()),
        false => layers.finish(),
    };
    layers.recycle();
    total
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Simd;
    use crate::maze::tests::{MOST_THREADS, SHARED_SIDE, random};

    /// Through `run`, it is the scheduler that decides which rounds are shared.
    #[test]
    fn a_sweep_that_shares_every_round_agrees_with_one_thread() {
        let maze = random(SHARED_SIDE, SHARED_SIDE, "AAB", 4);
        let (walk, ring) = (Walk::new(&maze), Folded::<MAX_TRIP>::largest().next().unwrap());
        let count = |threads, simd| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let total =
                pool.install(|| Layers::start(&walk, ring, &Job::with_simd(simd))?.finish());
            total.unwrap() % u128::from(ring.modulus())
        };
        let alone = count(1, Simd::default());
        assert_ne!(alone, 0);
        for simd in Simd::available() {
            assert_eq!(count(MOST_THREADS, simd), alone, "{simd}");
        }
    }
}
