//! What can go wrong with a Go count.

use std::io;
use std::path::PathBuf;

use bytesize::ByteSize;

use super::limits::{MAX_ENUMERATED_POINTS, MAX_FRONTIER, MAX_POINTS};
use super::{Board, Method};
use crate::aligned::OutOfMemory;
use crate::job::Cancelled;

/// Why there is no count.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(
        "a {rows}x{cols} board is out of range: each side must be from 1 to {}",
        Board::MAX_SIDE
    )]
    #[non_exhaustive]
    InvalidBoard { rows: u32, cols: u32 },

    /// The options contradict each other or are out of range.
    #[error("{0}")]
    InvalidOptions(&'static str),

    #[error("{board} has more than {MAX_ENUMERATED_POINTS} points, too many to try every position")]
    #[non_exhaustive]
    TooLargeToEnumerate { board: Board },

    #[error("{board} is too wide: it needs over {}", lack(needed, available))]
    #[non_exhaustive]
    TooWide { board: Board, needed: u64, available: u64 },

    /// With `fits_on_disk`, a scratch folder would make the memory enough.
    #[error("{board} needs {}", lack(needed, available))]
    #[non_exhaustive]
    NotEnoughMemory { board: Board, needed: u64, available: u64, fits_on_disk: bool },

    #[error("the count needs {} ({needed} bytes) in {}, and {} ({free} bytes) is free", ByteSize(*needed), path.display(), ByteSize(*free))]
    #[non_exhaustive]
    NotEnoughDisk { path: PathBuf, needed: u64, free: u64 },

    #[error("the count needs a file of {needed} bytes in {}, whose file system allows {largest}", path.display())]
    #[non_exhaustive]
    FileTooLarge { path: PathBuf, needed: u64, largest: u64 },

    #[error("cannot start {threads} threads ({cause})")]
    #[non_exhaustive]
    NoThreads { threads: usize, cause: String },

    #[error("the board has {points} points, and this count takes at most {MAX_POINTS}")]
    #[non_exhaustive]
    TooManyPoints { points: u64 },

    #[error("the narrowest frontier found is {width} points wide, and the limit is {MAX_FRONTIER}")]
    #[non_exhaustive]
    FrontierTooWide { width: usize },

    #[error("a frontier {width} points wide needs over {}", lack(needed, available))]
    #[non_exhaustive]
    FrontierTooLarge { width: usize, needed: u64, available: u64 },

    /// A count of [`Positions`](super::Positions) stopped before it passed the limit.
    #[error("the count outgrew the {} of memory that is available", ByteSize(*available))]
    #[non_exhaustive]
    MemoryOutgrown { available: u64 },

    /// The plan fitted, but the system refused the memory.
    #[error("the system refused {} of memory", ByteSize(*bytes))]
    #[non_exhaustive]
    AllocationFailed { bytes: u64 },

    /// A self-check failed, so the number could not be trusted.
    #[error("check failed: {0}")]
    CheckFailed(&'static str),

    #[error("the boards that were counted determine no digit of the count for {board}")]
    #[non_exhaustive]
    TooLargeToEstimate { board: Board },

    #[error("cannot {action} {}: {source}", path.display())]
    #[non_exhaustive]
    Io { action: &'static str, path: PathBuf, source: io::Error },

    /// A `width` of 0 stands for a graph or a diagram.
    #[error("{} belongs to the count of {}; choose another folder", path.display(), owner(*width, *length))]
    #[non_exhaustive]
    ForeignCheckpoint { path: PathBuf, width: u32, length: u32 },

    #[error("{} has the newer format {version}; upgrade gridcount or choose another folder", path.display())]
    #[non_exhaustive]
    NewerCheckpoint { path: PathBuf, version: u32 },

    #[error("another run holds {}; wait for it to end", path.display())]
    #[non_exhaustive]
    CheckpointBusy { path: PathBuf },

    #[error("{} has format {version}, which was never released; choose another folder", path.display())]
    #[non_exhaustive]
    UnreleasedCheckpoint { path: PathBuf, version: u32 },

    #[error("the work saved in {} needs {}", path.display(), lack(needed, available))]
    #[non_exhaustive]
    ResumeNeedsMemory { path: PathBuf, needed: u64, available: u64 },

    #[error("the work saved in {} goes on only on {ranks} rank(s)", path.display())]
    #[non_exhaustive]
    ResumeNeedsRanks { path: PathBuf, ranks: usize },

    #[error("{} says that the vector is in the scratch folder {}", path.display(), scratch.display())]
    #[non_exhaustive]
    ResumeNeedsScratch { path: PathBuf, scratch: PathBuf },

    /// The method or the part that was asked for would leave that work unused.
    #[error("{} holds an unfinished count by {method}", path.display())]
    #[non_exhaustive]
    ResumeNeedsMethod { path: PathBuf, method: Method },

    /// The parts are numbered from 1.
    #[error("{} lacks {} of {of} parts: {}", path.display(), missing.len(), ranges(missing))]
    #[non_exhaustive]
    MissingParts { path: PathBuf, missing: Vec<usize>, of: usize },

    #[error("{} would have {} and {}, which count pieces twice; keep each in a folder of its own", path.display(), division(of[0]), division(of[1]))]
    #[non_exhaustive]
    MixedParts { path: PathBuf, of: [usize; 2] },

    #[error("{} {cause}", path.display())]
    #[non_exhaustive]
    BadPart { path: PathBuf, cause: String },

    /// See [`Question::given`](super::Question::given).
    #[error("the given count is wrong: {0}")]
    WrongGiven(String),

    /// A vector on disk was damaged again after its sweep had been started afresh.
    #[error("{} {cause}, for the second time; check the disk", path.display())]
    #[non_exhaustive]
    FailingDisk { path: PathBuf, cause: &'static str },

    /// See [`Checkpoint::stop_when`](super::Checkpoint::stop_when).
    #[error("stopped, with the work so far saved")]
    Stopped,

    #[error("the count was cancelled")]
    Cancelled,

    /// In a count across processes, the cause is in the error that `rank` got.
    #[error("rank {rank} failed")]
    #[non_exhaustive]
    OtherRank { rank: usize },
}

fn lack(needed: &u64, available: &u64) -> String {
    format!("{} of memory, and {} is available", ByteSize(*needed), ByteSize(*available))
}

fn owner(width: u32, length: u32) -> String {
    if width == 0 { "another graph or diagram".to_owned() } else { format!("{width}x{length}") }
}

fn division(of: usize) -> String {
    if of == 1 { "an undivided count".to_owned() } else { format!("parts of {of}") }
}

/// As Slurm's `--array` takes them: `1,4-6`.
fn ranges(numbers: &[usize]) -> String {
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(",")
}

impl From<Cancelled> for Error {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

impl From<OutOfMemory> for Error {
    fn from(OutOfMemory(bytes): OutOfMemory) -> Self {
        Self::AllocationFailed { bytes: bytes as u64 }
    }
}

impl Error {
    pub(super) const NEGATIVE: Self = Self::CheckFailed("the count came out negative");
}
