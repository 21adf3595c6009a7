//! The threads that an engine counts on.

use std::sync::{Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Error;
use crate::parallel;

/// The pool that the caller is in if that has the right size, and otherwise one of its own. Every
/// thread that allocates keeps some memory, so work must not spread over more than were planned for.
pub struct Threads(Option<ThreadPool>);

/// The size of the pool that the caller is in. Outside any, to ask would start the global one.
fn of_callers_pool() -> Option<usize> {
    rayon::current_thread_index().map(|_| rayon::current_num_threads())
}

/// As many as the caller's pool has, or else as rayon would give a new one.
pub fn usual() -> usize {
    let unstarted = || ThreadPoolBuilder::new().spawn_handler(|_| Ok(())).build();
    of_callers_pool().unwrap_or_else(|| unstarted().map_or(1, |it| it.current_num_threads()))
}

impl Threads {
    pub fn new(threads: usize) -> Result<Self, Error> {
        let own = || ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = (of_callers_pool() != Some(threads)).then(own).transpose();
        pool.map(Self).map_err(|error| Error::NoThreads { threads, cause: error.to_string() })
    }

    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}

/// Gives each item, in order, to the first worker that is free.
pub fn share_out<W: Send, T: Send>(
    workers: &mut [W],
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(&mut W, T) + Sync,
) {
    if let [worker] = workers {
        return items.for_each(|item| work(worker, item));
    }
    let items = Mutex::new(items);
    let next = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
    parallel::for_each(workers, |worker| {
        while let Some(item) = next() {
            work(worker, item);
        }
    });
}
