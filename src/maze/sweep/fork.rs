//! A fork and join for work that is forked again at once.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use rayon::prelude::*;

/// A thread that ran out of work would soon fall asleep, and waking it delays the next fork by
/// more than the wait was worth. So it stays awake this long for the others.
const LINGER: Duration = Duration::from_micros(500);

/// Runs work that forks often. A caller outside the pool would have to be woken after every join, so
/// the work moves in.
pub(super) fn in_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    rayon::scope(|scope| {
        // Only an idle thread takes this, and until then no round is shared.
        scope.spawn(|_| ());
        work()
    })
}

/// Calls `work` on each part, with its index.
pub(super) fn for_each<T: Send, E: Send>(
    parts: &mut [T],
    work: impl Fn(usize, &mut T) -> Result<(), E> + Sync,
) -> Result<(), E> {
    if let [only] = parts {
        return work(0, only);
    }
    let (unstarted, unfinished) = (AtomicUsize::new(parts.len()), AtomicUsize::new(parts.len()));
    parts.par_iter_mut().with_max_len(1).enumerate().try_for_each(|(index, part)| {
        unstarted.fetch_sub(1, Relaxed);
        let outcome = work(index, part);
        unfinished.fetch_sub(1, Relaxed);
        let finished = Instant::now();
        while unstarted.load(Relaxed) == 0
            && unfinished.load(Relaxed) > 0
            && finished.elapsed() < LINGER
        {
            thread::yield_now();
        }
        outcome
    })
}
