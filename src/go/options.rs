//! How a board is to be counted.

use std::path::PathBuf;

use super::event::{Event, Listener};
use super::{Checkpoint, Method};
use crate::Modulus;

/// The settings of a count. The default is an exact count in the memory that is available.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(super) modulus: Option<Modulus>,
    pub(super) memory: Option<u64>,
    pub(super) method: Option<Method>,
    pub(super) verify: bool,
    pub(super) checkpoint: Option<Checkpoint>,
    pub(super) scratch: Option<PathBuf>,
    threads: Option<usize>,
    listener: Listener,
}

impl Options {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives the count modulo `modulus`, which takes one sweep and the least memory.
    #[must_use]
    pub fn modulus(self, modulus: Modulus) -> Self {
        Self { modulus: Some(modulus), ..self }
    }

    /// Keeps each process under this many bytes, everything included. The plan takes the fastest
    /// method and the most threads that fit.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Counts by this method, rather than by the fastest that fits. Up to symmetry, it is used for
    /// each symmetry that it can count.
    #[must_use]
    pub fn method(self, method: Method) -> Self {
        Self { method: Some(method), ..self }
    }

    /// Checks the count by a second route, modulo a fresh prime or the chosen modulus.
    #[must_use]
    pub fn verify(self, verify: bool) -> Self {
        Self { verify, ..self }
    }

    /// Saves work in a folder, and resumes from what is there.
    #[must_use]
    pub fn checkpoint(self, checkpoint: Checkpoint) -> Self {
        Self { checkpoint: Some(checkpoint), ..self }
    }

    /// Keeps the vector in `folder` if it does not fit in memory. That is also the checkpoint
    /// folder, unless another is given.
    #[must_use]
    pub fn scratch(self, folder: impl Into<PathBuf>) -> Self {
        let own = Checkpoint::new(folder);
        Self {
            scratch: Some(own.folder.clone()),
            checkpoint: self.checkpoint.or(Some(own)),
            ..self
        }
    }

    /// Counts on up to this many threads. The default is those of the rayon pool that the caller is
    /// in, or outside any, one for each core. Rayon's global pool is never started.
    ///
    /// ```
    /// use gridcount::{Job, go};
    ///
    /// go::count(go::Board::new(9, 9)?, &go::Options::new().verify(true), &Job::new())?;
    /// rayon::ThreadPoolBuilder::new().build_global()?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads.max(1)), ..self }
    }

    /// Calls `listener` for every [`Event`].
    #[must_use]
    pub fn on_event(self, listener: impl Fn(&Event) + Send + Sync + 'static) -> Self {
        Self { listener: Listener::new(listener), ..self }
    }

    pub(super) fn most_threads(&self) -> usize {
        self.threads.unwrap_or_else(super::threads::usual)
    }

    pub(super) fn tell(&self, event: &Event) {
        self.listener.tell(event);
        if let (Some(checkpoint), false) = (
            &self.checkpoint,
            matches!(event, Event::FewerThreads { .. } | Event::LessMemory { .. }),
        ) {
            checkpoint.listener.tell(event);
        }
    }
}
