//! The tuned count: layer after layer of pairs (j, k), from the corners to the middle.
//!
//! The count of a pair is the number of ways for both walkers to get there reading the same
//! letters. Layers advance in rounds, a round is shared out in blocks, a block is cut into strips,
//! and a strip into tiles, each of which stays in registers for the whole round.

mod block;
mod dot;
mod fold;
mod fork;
mod kernel;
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

use std::ops::Range;

use super::walk::Walk;
use super::{Error, Maze};
use crate::{Job, Modulus};
use block::Block;
use fold::Folded;
pub(super) use plan::work;
use plan::{parts, round_length, steps, work_in};
use ring::{MAX_TRIP, Narrow, Ring, Wide, Word};
use round::{Round, hull};
use spare::Spare;
use tiles::Share;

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
    let total = if let Some(count) = small::count(walk, job.simd()) {
        job.advance(work_in(walk, steps(walk)));
        count
    } else if !plan::may_fork(walk) {
        sweep_in_best_ring(walk, modulus, job)?
    } else {
        // A caller outside the pool would have to be woken after every round, so the sweep moves in.
        rayon::scope(|scope| {
            // Only an idle thread takes this, and until then no round is shared.
            scope.spawn(|_| ());
            sweep_in_best_ring(walk, modulus, job)
        })?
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
    let simd = job.simd();
    let shape = tiles::shape::<R>(simd);
    let [mut layer, mut next] = R::Word::LAYERS.take();
    let mut left = steps(walk);
    Block::recycle(&mut layer, 1)[0].start(walk, left.start - 1, shape)?;
    let mut sources = Vec::new();
    while !left.is_empty() {
        job.check()?;
        let (first_step, layers) = (left.start, round_length(walk, left.start).min(left.len()));
        find_sources(&mut sources, &layer, walk, shape.width(), layers);
        if sources.is_empty() {
            job.advance(work_in(walk, left));
            break;
        }
        let round = Round { walk, shape, first_step, layers, sources: &sources };
        let parts = parts(&round);
        fork::for_each(Block::recycle(&mut next, parts), |part, block| {
            job.check()?;
            let own = round.cut(part, parts)..round.cut(part + 1, parts);
            Share { ring, round: &round, before: &layer, own }
                .compute(simd, block)
                .map_err(Error::from)
        })?;
        std::mem::swap(&mut layer, &mut next);
        job.advance(work_in(walk, first_step..first_step + layers));
        left.start += layers;
    }
    let met = layer.iter().flat_map(|block| block.counts_in(walk.band(walk.last_step()), shape));
    let total = ring.total(met, steps(walk).len());
    if walk.height <= spare::MAX_HEIGHT {
        R::Word::LAYERS.set([layer, next]);
    }
    Ok(total)
}

/// For each strip, the places j that are alive in it or in a strip at most `reach` before it. There
/// are no strips once nothing is alive.
fn find_sources<W: Word>(
    sources: &mut Vec<Range<usize>>,
    layer: &[Block<W>],
    walk: &Walk,
    strip_width: usize,
    reach: usize,
) {
    sources.clear();
    for block in layer {
        for (strip, live) in block.live().enumerate().filter(|(_, live)| !live.is_empty()) {
            let end = ((strip + 1) * strip_width + reach).min(walk.height).div_ceil(strip_width);
            sources.resize(sources.len().max(end), 0..0);
            for places in &mut sources[strip..end] {
                *places = hull(places.clone(), live.clone());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Simd;
    use crate::maze::DEFAULT_MODULUS;
    use crate::maze::tests::{MOST_THREADS, SHARED_SIDE, random};

    /// Through `run`, it is the scheduler that decides which rounds are shared.
    #[test]
    fn a_sweep_that_shares_every_round_agrees_with_one_thread() {
        let maze = random(SHARED_SIDE, SHARED_SIDE, "AAB", 4);
        let (walk, modulus) = (Walk::new(&maze), DEFAULT_MODULUS.get());
        let count = |threads, simd| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| sweep_in_best_ring(&walk, modulus, &Job::with_simd(simd))).unwrap()
        };
        let alone = count(1, Simd::default()) % modulus;
        assert_ne!(alone, 0);
        for simd in Simd::available() {
            assert_eq!(count(MOST_THREADS, simd) % modulus, alone, "{simd}");
        }
    }
}
