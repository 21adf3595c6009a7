//! The handle through which a caller watches and stops a count.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::Simd;

/// Runs a count at a chosen SIMD level, and lets other threads watch or cancel it.
///
/// Clones share their progress and cancellation. Progress starts again with each count that the
/// job is passed to; cancellation is final.
#[derive(Clone, Debug, Default)]
pub struct Job {
    simd: Simd,
    shared: Arc<Shared>,
    /// What one unit of a task's own is worth to the count that it is part of.
    scale: Option<f64>,
    /// Cancels only the step in hand.
    interrupt: Option<Arc<AtomicBool>>,
}

#[derive(Debug, Default)]
struct Shared {
    done: AtomicU64,
    total: AtomicU64,
    cancelled: AtomicBool,
}

/// What a cancelled loop returns. Each problem turns it into its own error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cancelled;

impl Job {
    /// A job at the best SIMD level of this CPU.
    pub fn new() -> Self {
        Self::default()
    }

    /// A job at the given SIMD level. Results do not depend on the level.
    pub fn with_simd(simd: Simd) -> Self {
        Self { simd, ..Self::default() }
    }

    /// The SIMD level in use.
    pub fn simd(&self) -> Simd {
        self.simd
    }

    /// The share of the current count that is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        match self.shared.total.load(Relaxed) {
            0 => 0.0,
            total => (self.shared.done.load(Relaxed) as f64 / total as f64).min(1.0),
        }
    }

    /// Asks the count to stop. It then returns its `Cancelled` error.
    pub fn cancel(&self) {
        self.shared.cancelled.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.shared.cancelled.load(Relaxed)
            || self.interrupt.as_ref().is_some_and(|it| it.load(Relaxed))
    }

    /// The same job, for a task each of whose units is worth `scale` of this job's.
    pub(crate) fn scaled(&self, scale: f64) -> Self {
        Self { scale: Some(scale), ..self.clone() }
    }

    /// The same job, for a step that is to be given up once `flag` is set.
    pub(crate) fn interrupted_by(&self, flag: Option<Arc<AtomicBool>>) -> Self {
        Self { interrupt: flag, ..self.clone() }
    }

    /// Starts a count that will advance by `total` units of its own choosing.
    pub(crate) fn begin(&self, total: u64) {
        self.shared.done.store(0, Relaxed);
        self.shared.total.store(total, Relaxed);
    }

    pub(crate) fn advance(&self, units: u64) {
        let units = self.scale.map_or(units, |scale| (units as f64 * scale) as u64);
        self.shared.done.fetch_add(units, Relaxed);
    }

    /// Sets the units done, to take up the slack of an estimate.
    pub(crate) fn reach(&self, units: u64) {
        self.shared.done.store(units, Relaxed);
    }

    pub(crate) fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }
}
