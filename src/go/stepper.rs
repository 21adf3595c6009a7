//! The one way in which the runner uses a method.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use super::Error;
use super::record::{Flaw, Reader};
use crate::{Count, Job};

/// What a task gives for one board: usually a single count, but one for each number of stones if
/// those are told apart, and several sums for a share of the corners.
pub type Value = Vec<Count>;

/// The payload of a snapshot, in pieces, so that a large one is not copied.
pub type Payload<'a> = Vec<Cow<'a, [u8]>>;

/// A task on its way. Between any two steps it can be saved, and taken up by another process.
pub trait Stepper {
    /// Takes a step, and gives the value of the next board if that is now known.
    fn advance(&mut self, job: &Job, pause: &Pause) -> Result<Option<Value>, Flaw>;

    fn standing(&self) -> Standing;

    /// The work that is behind it, in the units by which it advances a job.
    fn work_done(&self) -> f64;

    /// Goes to the start, whatever a failed [`load`](Self::load) has left. A new task begins with
    /// one or the other.
    fn restart(&mut self) -> Result<(), Error>;

    fn save(&mut self) -> Payload<'_>;

    /// Goes on from saved work. Returns a number on which all ranks must agree.
    fn load(&mut self, saved: Saved) -> Result<u64, Flaw>;
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Standing {
    /// Grows with the work that is done, and names a snapshot.
    pub steps: u64,
    /// The boards whose values it has given.
    pub boards: u64,
}

pub struct Saved<'a> {
    /// A snapshot, or the map of a vector on disk.
    pub file: Reader<'a>,
    /// As the name of a snapshot has them.
    pub steps: u64,
    /// The boards whose values were saved too.
    pub boards: u64,
}

/// When a step that could go on for long should end.
#[derive(Default)]
pub struct Pause {
    /// Set to stop the run.
    pub stop: Option<Arc<AtomicBool>>,
    /// When the next snapshot is to be taken.
    pub due: Option<Instant>,
}

impl Pause {
    pub fn is_stop(&self) -> bool {
        self.stop.as_ref().is_some_and(|it| it.load(Relaxed))
    }

    pub fn is_due(&self) -> bool {
        self.is_stop() || self.due.is_some_and(|it| Instant::now() >= it)
    }
}
