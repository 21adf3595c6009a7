//! What the library's errors and events mean to someone at a terminal. Advice names only options
//! that the command in hand takes.

use gridcount::go::{Board, Error, Event};

use crate::cli::{Console, Failure, units};

const AFRESH: &str = "or delete that file to do its work again";

pub fn tell(console: &Console, event: &Event) {
    match event {
        Event::Resumed { .. } => console.note(event),
        Event::LessMemory { bytes, .. } => console.note(format_args!(
            "warning: the system allows {} of memory, so the count keeps to that and not to --memory",
            units::bytes(*bytes)
        )),
        Event::FewerThreads { .. } => console.remark(event),
        _ => console.note(format_args!("warning: {event}")),
    }
}

/// For a count or a table.
pub fn of_count(error: Error) -> Failure {
    let Error::NotEnoughMemory { board, fits_on_disk, .. } = error else { return error.into() };
    let disk = if fits_on_disk { " keep the vector on disk with --scratch DIR," } else { "" };
    let advice =
        format!("give it more,{disk} see the plan with --dry-run, or {}", try_estimate(board));
    Failure::failed(format!("{}; {advice}", describe(&error)))
}

pub fn of_estimate(error: Error) -> Failure {
    match error {
        Error::NotEnoughMemory { .. } | Error::TooWide { .. } => {
            Failure::failed(format!("{}; lower --largest", describe(&error)))
        }
        Error::TooLargeToEstimate { .. } => Failure::invalid(format!("{error}; raise --largest")),
        _ => error.into(),
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let advised = |advice: &str| format!("{}; {advice}", describe(&error));
        match error {
            Error::TooWide { board, .. } => Self::failed(advised(&try_estimate(board))),
            Error::AllocationFailed { .. } => Self::failed(advised("lower --memory")),
            Error::NoThreads { .. } => Self::failed(advised("lower --threads")),
            Error::NotEnoughDisk { .. } => {
                Self::failed(advised("make room, or give another folder"))
            }
            Error::FileTooLarge { .. } => {
                Self::failed(advised("give a folder on another file system"))
            }
            Error::ResumeNeedsMemory { needed, .. } => Self::failed(advised(&format!(
                "give it --memory {}M, {AFRESH}",
                needed.div_ceil(1 << 20)
            ))),
            Error::ResumeNeedsRanks { .. } => {
                Self::failed(advised(&format!("run it on as many, {AFRESH}")))
            }
            Error::ResumeNeedsScratch { .. } => {
                Self::failed(advised(&format!("give that as --scratch, {AFRESH}")))
            }
            Error::ResumeNeedsMethod { .. } => Self::invalid(advised(
                "finish it with the --method and --part that began it, or choose another folder",
            )),
            Error::MissingParts { of, .. } => Self::failed(advised(&format!(
                "copy their results in, or count each with --method corners --part K/{of}"
            ))),
            Error::TooLargeToEnumerate { .. } => Self::invalid(advised("leave out --method")),
            Error::InvalidBoard { .. }
            | Error::InvalidOptions(_)
            | Error::TooManyPoints { .. }
            | Error::WrongGiven(_)
            | Error::MixedParts { .. }
            | Error::UnreleasedCheckpoint { .. }
            | Error::ForeignCheckpoint { .. }
            | Error::NewerCheckpoint { .. } => Self::invalid(error),
            Error::Stopped => Self::interrupted(advised("run the same command to resume")),
            Error::OtherRank { .. } => Self::told_elsewhere(),
            _ => Self::failed(describe(&error)),
        }
    }
}

/// The error's message, with its bytes written for people.
fn describe(error: &Error) -> String {
    let memory = |needed: &u64, available: &u64| {
        format!(
            "{} of memory, and {} is available",
            units::bytes(*needed),
            units::bytes(*available)
        )
    };
    match error {
        Error::NotEnoughMemory { board, needed, available, .. } => {
            format!("{board} needs {}", memory(needed, available))
        }
        Error::ResumeNeedsMemory { path, needed, available, .. } => {
            format!("the work saved in {} needs {}", path.display(), memory(needed, available))
        }
        Error::TooWide { board, needed, available, .. } => {
            format!("{board} is too wide: it needs over {}", memory(needed, available))
        }
        Error::FrontierTooLarge { width, needed, available, .. } => {
            format!("a frontier {width} points wide needs over {}", memory(needed, available))
        }
        Error::MemoryOutgrown { available, .. } => {
            format!(
                "the count outgrew the {} of memory that is available",
                units::bytes(*available)
            )
        }
        Error::NotEnoughDisk { path, needed, free, .. } => format!(
            "the count needs {} ({needed} bytes) in {}, and {} ({free} bytes) is free",
            units::bytes(*needed),
            path.display(),
            units::bytes(*free),
        ),
        Error::AllocationFailed { bytes, .. } => {
            format!("the system refused {} of memory", units::bytes(*bytes))
        }
        _ => error.to_string(),
    }
}

fn try_estimate(board: Board) -> String {
    let size =
        if board.rows() == board.cols() { board.rows().to_string() } else { board.to_string() };
    format!("try `gridcount go estimate {size}`")
}
