//! Where and how often a long count saves its work.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::event::{Event, Listener};

/// A folder in which a count saves its work, so that the same count can resume from it.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    pub(super) folder: PathBuf,
    pub(super) interval: Duration,
    pub(super) listener: Listener,
    pub(super) stop: Arc<AtomicBool>,
}

impl Checkpoint {
    /// Saves in `folder`, which is created if need be, with a snapshot every ten minutes.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        let folder =
            Some(folder.into()).filter(|it| !it.as_os_str().is_empty()).unwrap_or(".".into());
        let (stop, listener) = Default::default();
        Self { folder, interval: Duration::from_secs(600), stop, listener }
    }

    /// Takes a snapshot at the first chance after each `interval`.
    #[must_use]
    pub fn every(self, interval: Duration) -> Self {
        Self { interval, ..self }
    }

    /// Once `flag` is set, saves at the next chance and returns
    /// [`Error::Stopped`](super::Error::Stopped).
    #[must_use]
    pub fn stop_when(self, flag: Arc<AtomicBool>) -> Self {
        Self { stop: flag, ..self }
    }

    /// Calls `listener` for each [`Event`] that concerns saved work.
    #[must_use]
    pub fn on_event(self, listener: impl Fn(&Event) + Send + Sync + 'static) -> Self {
        Self { listener: Listener::new(listener), ..self }
    }
}
