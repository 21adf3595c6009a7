//! The plan of a sweep: its steps, how long its rounds are, and how many threads share them.

use std::ops::Range;

use super::ring::MAX_TRIP;
use super::round::{MAX_LAYERS, Round, hull};
use crate::maze::walk::Walk;

/// Rounds are multiples of this many layers. The first is just one, since many mazes end in it.
const SHORT_ROUND: usize = 16;
/// Below this height, threads that share a maze take rounds of half the length, because the places
/// that a block repeats cost more than the forks and copies that they save.
const LONG_ROUND_HEIGHT: usize = 1024;
/// Places j in a block that keep its margins within the level-2 cache.
pub(super) const CACHED_PLACES: usize = 1024;
/// With fewer places a block would spend too much of its time repeating the block above.
const MIN_PLACES: usize = 64;
/// With fewer pairs a layer, a block's round is over before another thread has taken it.
const MIN_PAIRS: usize = 8192;

/// How far one sweep advances its job: by the work of its steps, and by one for ending.
pub(in crate::maze) fn work(walk: &Walk) -> u64 {
    work_in(walk, steps(walk)) + 1
}

/// The pairs in the first layer of each short round.
pub(super) fn work_in(walk: &Walk, steps: Range<usize>) -> u64 {
    let triangle = |side: usize| side as u64 * (side as u64 + 1) / 2;
    let pairs = |step: usize| {
        let (places, band) = (walk.places(step), walk.band(step));
        let below = |sum: usize| triangle(sum) - 2 * triangle(sum.saturating_sub(places));
        below(band.end.min(2 * places)) - below(band.start)
    };
    steps.step_by(SHORT_ROUND).map(pairs).sum()
}

/// The steps that rounds compute. The one or two before them are left out, so that they are a whole
/// number of trips.
pub(super) fn steps(walk: &Walk) -> Range<usize> {
    const { assert!(MAX_TRIP == 2) };
    1 + walk.last_step() % MAX_TRIP..walk.last_step() + 1
}

/// Whether any round may be shared.
pub(super) fn may_fork(walk: &Walk) -> bool {
    walk.height >= 2 * MIN_PLACES
}

/// How many blocks to make.
pub(super) fn parts(round: &Round) -> usize {
    let places = round.sources.iter().cloned().fold(0..0, hull).len();
    if places < 2 * MIN_PLACES {
        return 1;
    }
    let pairs = round.rows_above(round.walk.height) * round.shape.width();
    let worth_sharing = (places / MIN_PLACES).min(pairs / MIN_PAIRS).max(1);
    let threads = idle_threads().min(worth_sharing);
    places.div_ceil(CACHED_PLACES).next_multiple_of(threads)
}

/// How many layers the round from `first_step` takes.
pub(super) fn round_length(walk: &Walk, first_step: usize) -> usize {
    if first_step == steps(walk).start && steps(walk).len() > MAX_LAYERS / 2 {
        SHORT_ROUND
    } else if may_fork(walk) && walk.height < LONG_ROUND_HEIGHT && idle_threads() > 1 {
        MAX_LAYERS / 2
    } else {
        MAX_LAYERS
    }
}

/// The threads that could share a round, with this one. If earlier work is still waiting to be
/// stolen, as in a batch, then no other is idle.
fn idle_threads() -> usize {
    let all_busy = rayon_core::current_thread_has_pending_tasks() == Some(true);
    if all_busy { 1 } else { rayon::current_num_threads() }
}

#[cfg(test)]
mod tests {
    use super::super::shape::Shape;
    use super::*;
    use crate::maze::Maze;
    use crate::maze::tests::{MOST_THREADS, SHARED_SIDE};

    #[test]
    fn the_mazes_of_the_thread_tests_give_every_thread_a_fair_part() {
        let maze = Maze::from_rows(vec!["A".repeat(SHARED_SIDE); SHARED_SIDE]).unwrap();
        let (walk, first_step) = (&Walk::new(&maze), SHARED_SIDE * 4 / 5);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(MOST_THREADS).build().unwrap();
        for shape in [2, 4, 8, 16].map(Shape::new) {
            let sources = &vec![0..first_step; first_step.div_ceil(shape.width())];
            let layers = pool.install(|| round_length(walk, first_step));
            let round = Round { walk, shape, first_step, layers, sources };
            assert_eq!(pool.install(|| parts(&round)), MOST_THREADS);

            let above = |part| round.rows_above(round.cut(part, MOST_THREADS));
            let fair = above(MOST_THREADS) / MOST_THREADS;
            for part in 0..MOST_THREADS {
                let rows = above(part + 1) - above(part);
                assert!(rows.abs_diff(fair) < fair / 4, "part {part} has {rows} rows, not {fair}");
            }
        }
    }
}
