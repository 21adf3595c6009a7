//! How much of a batch is solved, measured in the bytes that its mazes take as plain text.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use gridcount::Job;

/// Smaller mazes are added up a piece at a time, so that threads seldom meet at the lock.
const FOLLOWED_BYTES: usize = 1 << 14;

pub struct Progress {
    /// A stream has no size.
    total_bytes: Option<u64>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    finished: usize,
    running: Vec<Arc<(usize, Job)>>,
}

/// One thread's account, which it settles when it is dropped.
pub struct Share<'a> {
    progress: &'a Progress,
    finished: usize,
}

impl Progress {
    pub fn new(total_bytes: Option<u64>) -> Self {
        Self { total_bytes, state: Mutex::default() }
    }

    pub fn of_piece(&self) -> Share<'_> {
        Share { progress: self, finished: 0 }
    }

    pub fn share(&self) -> Option<f64> {
        let State { finished, running } = &*self.state();
        match (self.total_bytes, &running[..]) {
            (Some(total), _) => {
                let started: f64 = running.iter().map(|it| it.0 as f64 * it.1.progress()).sum();
                Some(((*finished as f64 + started) / total as f64).min(1.0))
            }
            // A stream has no known end, but a first maze that takes long is usually all of it.
            (None, [only]) if *finished == 0 => Some(only.1.progress()),
            (None, _) => None,
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Share<'_> {
    /// Runs the `work` on one maze, which `job` follows.
    pub fn count<T>(&mut self, rows: usize, cols: usize, job: &Job, work: impl FnOnce() -> T) -> T {
        let bytes = rows * (cols + 1) + 2;
        if bytes < FOLLOWED_BYTES {
            self.finished += bytes;
            return work();
        }
        let running = Arc::new((bytes, job.clone()));
        self.progress.state().running.push(Arc::clone(&running));
        let outcome = work();
        let mut state = self.progress.state();
        state.running.retain(|other| !Arc::ptr_eq(other, &running));
        state.finished += bytes;
        outcome
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        self.progress.state().finished += self.finished;
    }
}
