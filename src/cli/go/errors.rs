//! What the library's errors and events mean to someone at a terminal. Advice names only options
//! that the command in hand takes.

use gridcount::go::{Board, Error, Event};

use crate::cli::{Console, Failure};

const AFRESH: &str = "or delete that file to do its work again";

pub fn tell(console: &Console, event: &Event) {
    match event {
        Event::Resumed { .. } => console.note(event),
        Event::LessMemory { .. } => console
            .note(format_args!("warning: {event}, so the count keeps to that and not to --memory")),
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
    Failure::failed(format!("{error}; {advice}"))
}

pub fn of_estimate(error: Error) -> Failure {
    match error {
        Error::NotEnoughMemory { .. } | Error::TooWide { .. } => {
            Failure::failed(format!("{error}; lower --largest"))
        }
        Error::TooLargeToEstimate { .. } => Failure::invalid(format!("{error}; raise --largest")),
        _ => error.into(),
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let advised = |advice: &str| format!("{error}; {advice}");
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
            _ => Self::failed(error),
        }
    }
}

fn try_estimate(board: Board) -> String {
    let size =
        if board.rows() == board.cols() { board.rows().to_string() } else { board.to_string() };
    format!("try `gridcount go estimate {size}`")
}
