use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use gridcount::go::{
    self, Approximation, Basis, Board, Checkpoint, Error, Estimate, Event, Options, Part, Plan,
    Scientific,
};
use gridcount::{Count, Job, Modulus};

use super::{Auto, is};

traits! {
    Approximation: Auto, Copy, Debug, PartialEq;
    Basis: Auto, Clone, Debug, PartialEq;
    Board: Auto, Copy, Debug, Display, Eq, Hash;
    Checkpoint: Send, Sync, Unpin, Clone, Debug;
    Error: Send, Sync, Unpin, std::error::Error;
    Estimate: Auto, Clone, Debug, PartialEq;
    Event: Auto, Clone, Debug, Display;
    Options: Send, Sync, Unpin, Clone, Debug, Default;
    Part: Auto, Copy, Debug, Eq;
    Plan: Auto, Clone, Debug;
    Scientific: Auto, Copy, Debug, Display, PartialEq;
}

signatures! {
    go::count => fn(Board, &Options, &Job) -> Result<Count, Error>;
    go::count_part => fn(Board, Part, &Options, &Job) -> Result<(), Error>;
    go::enumerate => fn(Board, &Job) -> Result<Count, Error>;
    go::estimate => fn(Board, u32, &Options, &Job) -> Result<Estimate, Error>;
    go::plan => fn(Board, &Options, usize) -> Result<Plan, Error>;

    Board::MAX_SIDE => u32;
    Board::new => fn(u32, u32) -> Result<Board, Error>;
    Board::rows => fn(Board) -> u32;
    Board::cols => fn(Board) -> u32;
    Board::ratio => fn(Board, &Count) -> Scientific;

    Checkpoint::every => fn(Checkpoint, Duration) -> Checkpoint;
    Checkpoint::stop_when => fn(Checkpoint, Arc<AtomicBool>) -> Checkpoint;

    Options::new => fn() -> Options;
    Options::modulus => fn(Options, Modulus) -> Options;
    Options::memory => fn(Options, u64) -> Options;
    Options::verify => fn(Options, bool) -> Options;
    Options::checkpoint => fn(Options, Checkpoint) -> Options;

    Part::new => fn(usize, usize) -> Result<Part, Error>;

    Plan::states => fn(&Plan) -> u64;
    Plan::memory => fn(&Plan) -> u64;
    Plan::budget => fn(&Plan) -> u64;
    Plan::fits => fn(&Plan) -> bool;
    Plan::require_fit => fn(&Plan) -> Result<(), Error>;
    Plan::checkpoint_bytes => fn(&Plan) -> u64;
    Plan::sweeps => fn(&Plan) -> usize;
    Plan::parts => fn(&Plan) -> usize;
    Plan::estimate_time => fn(&Plan, &Job) -> Result<Duration, Error>;

    Scientific::mantissa => fn(Scientific) -> f64;
    Scientific::exponent => fn(Scientific) -> i64;
    Scientific::log10 => fn(Scientific) -> f64;
    Scientific::to_f64 => fn(Scientific) -> f64;
}

const _: () = assert!(Board::MAX_SIDE >= 1_000_000);

/// These callers are as generic as the released functions, so no bound can be added.
fn generic_functions<Each, Folder, Listener>()
where
    Each: FnMut(Board, Count) -> ControlFlow<()>,
    Folder: Into<PathBuf>,
    Listener: Fn(&Event) + Send + Sync + 'static,
{
    is::<fn(u32, RangeInclusive<u32>, &Options, &Job, Each) -> Result<(), Error>>(go::count_strip);
    is::<fn(Folder) -> Checkpoint>(Checkpoint::new);
    is::<fn(Checkpoint, Listener) -> Checkpoint>(Checkpoint::on_event);
}

fn estimate_fields(Estimate { count, basis, .. }: Estimate) {
    is::<Approximation>(count);
    is::<(Scientific, usize, f64)>((count.value, count.digits, count.relative_error));
    match basis {
        Basis::Strip { counted, growth, .. } => is::<(Board, Approximation)>((counted, growth)),
        Basis::Formula { counted, constants, .. } => {
            is::<(Board, [Approximation; 3])>((counted, constants));
        }
        _ => is::<fn(Count) -> Basis>(Basis::Exact),
    }
}

fn event_variants(event: Event) {
    match event {
        Event::Damaged { path, cause, .. } => is::<(PathBuf, &'static str)>((path, cause)),
        Event::Suspect { path, .. }
        | Event::PassedOver { path, .. }
        | Event::Resumed { path, .. } => is::<PathBuf>(path),
        _ => {}
    }
}

fn error_variants(error: Error) {
    is::<[Error; 2]>([Error::Stopped, Error::Cancelled]);
    is::<[fn(&'static str) -> Error; 2]>([Error::InvalidOptions, Error::CheckFailed]);
    match error {
        Error::InvalidBoard { rows, cols, .. } => is::<(u32, u32)>((rows, cols)),
        Error::TooLargeToEnumerate { board, .. } | Error::TooLargeToEstimate { board, .. } => {
            is::<Board>(board)
        }
        Error::TooWide { board, needed, available, .. }
        | Error::NotEnoughMemory { board, needed, available, .. } => {
            is::<(Board, u64, u64)>((board, needed, available))
        }
        Error::AllocationFailed { bytes, .. } => is::<u64>(bytes),
        Error::Io { action, path, source, .. } => {
            is::<(&'static str, PathBuf, io::Error)>((action, path, source))
        }
        Error::ForeignCheckpoint { path, width, length, .. } => {
            is::<(PathBuf, u32, u32)>((path, width, length))
        }
        Error::NewerCheckpoint { path, version, .. } => is::<(PathBuf, u32)>((path, version)),
        Error::CheckpointBusy { path, .. } => is::<PathBuf>(path),
        Error::OtherRank { rank, .. } => is::<usize>(rank),
        _ => {}
    }
}

#[cfg(feature = "mpi")]
mod mpi {
    use gridcount::go::mpi::World;

    use super::*;

    traits! {
        World: Unpin, std::panic::UnwindSafe;
    }

    signatures! {
        World::start => fn() -> Result<World, Error>;
        World::rank => fn(&World) -> usize;
        World::ranks => fn(&World) -> usize;
        World::count => fn(&World, Board, &Options, &Job) -> Result<Count, Error>;
        World::count_part => fn(&World, Board, Part, &Options, &Job) -> Result<(), Error>;
    }
}
