//! Sharing a long narrow board among threads. Its planes are too small to keep many busy, but it has
//! many planes, and a pass is linear. So each *team* of threads takes some planes through a pass by
//! itself, once the carries from one team's planes to the next have been made.

use crate::go::sweep::vector::{Line, carry};
use crate::parallel;

/// A smaller share of a pass is not worth waking a thread for.
const LEAST_LINES_PER_THREAD: usize = 2000;
/// With fewer planes to a team, the carries between teams would overlap.
const LEAST_PLANES: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Teams {
    pub count: usize,
    /// In each.
    pub threads: usize,
}

impl Teams {
    /// How to use up to `threads` on so many planes, each of so many lines.
    pub fn new(threads: usize, planes: usize, lines: usize) -> Self {
        let largest = threads.min(1 + lines / LEAST_LINES_PER_THREAD);
        let most = Self { count: threads.div_ceil(largest), threads: largest };
        let count = most.with_work(planes, lines);
        Self { count, threads: largest.min(threads / count) }
    }

    pub fn all_threads(self) -> usize {
        self.count * self.threads
    }

    /// How many of them have work, while there are only so many planes.
    pub(super) fn with_work(self, planes: usize, lines: usize) -> usize {
        let worth_waking = planes.saturating_mul(lines) / (self.threads * LEAST_LINES_PER_THREAD);
        worth_waking.min(planes / LEAST_PLANES).clamp(1, self.count)
    }
}

/// Moves the high bits of each team's top plane to the plane above. A team has `share` planes.
pub(super) fn hand_over_carries(lines: &mut [Line], plane_len: usize, share: usize, bits: u32) {
    parallel::for_each(lines[(share - 1) * plane_len..].chunks_mut(share * plane_len), |planes| {
        let (below, above) = planes.split_at_mut(plane_len);
        let [below, above] = [below, above].map(|it| it.chunks_mut(LEAST_LINES_PER_THREAD));
        parallel::for_each(below.zip(above), |(below, above)| carry(below, above, bits));
    });
}
