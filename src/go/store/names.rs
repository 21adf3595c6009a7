//! What the files of a folder are called: a subject's *prefix*, a task's *stem*, and a [`Kind`].

use std::fmt;

use crate::go::Part;
use crate::go::question::Subject;
use crate::go::record::{DRAFT_SUFFIX, Owner};

pub const PROGRAM: &str = "gridcount.";

/// Among several subjects, it goes on with a digit, which no stem starts with.
pub fn prefix(subject: &Subject) -> String {
    let (Owner { width, length }, lengths) = (subject.owner(), subject.lengths());
    match lengths.start() {
        _ if subject.is_alone => PROGRAM.to_owned(),
        first if first < lengths.end() => format!("{PROGRAM}{width}x{first}-{length}."),
        _ => format!("{PROGRAM}{width}x{length}."),
    }
}

/// The prefix of a name that starts with [`PROGRAM`].
pub fn prefix_of(name: &str) -> &str {
    let boards = name[PROGRAM.len()..].split_inclusive('.').next();
    let boards = boards.filter(|it| it.starts_with(|first: char| first.is_ascii_digit()));
    &name[..PROGRAM.len() + boards.map_or(0, str::len)]
}

/// The stem of one share of some pieces.
pub fn part_stem(pieces: &str, Part { number, of }: Part) -> String {
    format!("{pieces}part-{number}-of-{of}.")
}

/// The share that a name is of, which may go on in any way.
pub fn part_of(name: &str) -> Option<Part> {
    let (number, rest) = name.split_once(".part-")?.1.split_once("-of-")?;
    let of = rest.split(|it: char| !it.is_ascii_digit()).next()?;
    Part::new(number.parse().ok()?, of.parse().ok()?).ok()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Manifest,
    Result,
    /// The counts that an unfinished sweep of a table has given.
    Counts,
    /// One rank's share.
    Snapshot {
        steps: u64,
        rank: usize,
        ranks: usize,
    },
    Map,
    Vector,
    /// Says which scratch folder has the vector.
    Elsewhere,
    Lock,
    /// The primes, in a folder that has no manifests.
    Board,
    /// Of a manifest, or of any other file.
    Draft {
        is_manifest: bool,
    },
}

impl Kind {
    const PLAIN: [Self; 8] = [
        Self::Manifest,
        Self::Result,
        Self::Counts,
        Self::Map,
        Self::Vector,
        Self::Elsewhere,
        Self::Lock,
        Self::Board,
    ];

    /// The stem and kind of a name without its prefix.
    pub fn split(name: &str) -> Option<(&str, Self)> {
        if let Some(rest) = name.strip_suffix(DRAFT_SUFFIX) {
            let (stem, kind) =
                Self::split(rest).or_else(|| Self::split(rest.rsplit_once('.')?.0))?;
            return Some((stem, Self::Draft { is_manifest: kind == Self::Manifest }));
        }
        let snapshot = || {
            let (steps, rest) = name.rsplit_once(".pass-")?.1.split_once(".rank-")?;
            let (rank, ranks) = rest.strip_suffix(".snapshot")?.split_once("-of-")?;
            Some(Self::Snapshot {
                steps: steps.parse().ok().filter(|it| (1..1 << 32).contains(it))?,
                rank: rank.parse().ok()?,
                ranks: ranks.parse().ok()?,
            })
        };
        let stem = |kind: Self| {
            name.strip_suffix(&kind.to_string()).filter(|it| it.is_empty() || it.ends_with('.'))
        };
        Self::PLAIN.into_iter().chain(snapshot()).find_map(|kind| Some((stem(kind)?, kind)))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Manifest => "plan",
            Self::Result => "result",
            Self::Counts => "counts",
            Self::Snapshot { steps, rank, ranks } => {
                return write!(f, "pass-{steps}.rank-{rank}-of-{ranks}.snapshot");
            }
            Self::Map => "map",
            Self::Vector => "vector",
            Self::Elsewhere => "elsewhere",
            Self::Lock => "lock",
            Self::Board => "board",
            Self::Draft { .. } => "draft",
        })
    }
}
