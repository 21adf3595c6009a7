//! Threads that take pieces from a list, one after another.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::compile::Leaves;
use super::lanes::Line;
use super::pieces::{Pieces, THREAD_BYTES};
use super::side::Stack;
use super::sums::{Sums, mark};
use super::tables::Tables;
use super::walk::Walk;
use crate::aligned::Aligned;
use crate::go::Error;
use crate::{Job, parallel};

pub struct Counter<'a> {
    pieces: &'a Pieces,
    tables: Tables,
    kept: usize,
    /// A thread's vectors. Its pages come in when it first writes them.
    stacks: Vec<Aligned<Line>>,
}

impl<'a> Counter<'a> {
    /// Builds the tables, on the current pool. It keeps to [`Pieces::memory`].
    pub fn new(pieces: &'a Pieces, threads: usize, budget: u64, job: &Job) -> Result<Self, Error> {
        Self::with_leaves(pieces, Leaves::of(pieces.purpose), threads, budget, job)
    }

    pub(super) fn with_leaves(
        pieces: &'a Pieces,
        leaves: Leaves,
        threads: usize,
        budget: u64,
        job: &Job,
    ) -> Result<Self, Error> {
        let tables = Tables::new(&pieces.arms, pieces.cut, &pieces.primes, leaves, job.simd());
        let kept = pieces.kept(threads, budget);
        let unplanned = tables.turning_lines.saturating_sub(pieces.turning_lines());
        let stacks = (0..threads.clamp(1, pieces.len()))
            .map(|_| Aligned::zeroed(pieces.stack_lines(kept) + unplanned));
        Ok(Self { pieces, tables, kept, stacks: stacks.collect::<Result<_, _>>()? })
    }

    /// Counts the pieces of `list` in order, and begins no more once `pause` says so, but for the
    /// first. Returns how many it counted, and their sums, which the spare prime has checked.
    ///
    /// It advances `job` by the cost of each.
    pub fn count(
        &mut self,
        list: &[u32],
        pause: &(dyn Fn() -> bool + Sync),
        job: &Job,
    ) -> Result<(Sums, usize), Error> {
        let (taken, has_failed) = (AtomicUsize::new(0), AtomicBool::new(false));
        let next = || {
            let stops = has_failed.load(Relaxed) || (taken.load(Relaxed) > 0 && pause());
            if stops { None } else { list.get(taken.fetch_add(1, Relaxed)).copied() }
        };
        let work = |stack: &mut Aligned<Line>| {
            let mut walk = Walk::new(self.pieces, &self.tables, self.kept, job);
            let mut sums = Sums::default();
            for piece in std::iter::from_fn(next) {
                walk.piece(&self.pieces.pinned(piece), Stack(stack))?;
                sums.mark = sums.mark.wrapping_add(mark([piece]));
                job.advance(self.pieces.cost(piece));
                if walk.bytes() > THREAD_BYTES / 2 {
                    sums.total += walk.settle()?;
                }
            }
            sums.total += walk.settle()?;
            Ok(sums)
        };
        let sums = parallel::try_map(&mut self.stacks, |stack| {
            work(stack).inspect_err(|_: &Error| has_failed.store(true, Relaxed))
        })?;
        let mut all = Sums::default();
        sums.iter().for_each(|sums| all += sums);
        Ok((all, taken.into_inner().min(list.len())))
    }
}
