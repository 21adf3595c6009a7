//! What can be wrong with a diagram or a graph.

use std::io;

use super::{MAX_BYTES, MAX_EDGES};
use crate::go::Positions;

/// Why a diagram or a graph was not read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum ReadError {
    #[error("cannot read: {0}")]
    Io(#[source] io::Error),

    #[error("the input is longer than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLong,

    #[error("line {line}: {fault}")]
    #[non_exhaustive]
    Invalid { line: u64, fault: Fault },
}

/// What is wrong with a line of a diagram or a graph.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Fault {
    #[error("this is not text in UTF-8, or in UTF-16 with a byte order mark")]
    NotText,

    #[error("more than the limit of {} points", Positions::MAX_POINTS)]
    TooManyPoints,

    #[error("more than the limit of {MAX_EDGES} edges")]
    TooManyEdges,

    #[error("unknown mark {mark:?}; use ? for open, . for empty, X, O, or # for no point")]
    #[non_exhaustive]
    UnknownMark { mark: char },

    #[error("the row has a length of {found}, and those above it have {expected}")]
    #[non_exhaustive]
    Ragged { found: usize, expected: usize },

    #[error("a cell has no mark; use . for an empty point, or # for no point")]
    BlankCell,

    #[error("{found} names, where an edge has two and a lone point one")]
    #[non_exhaustive]
    TooManyNames { found: usize },

    #[error("{opening:?} is not closed")]
    #[non_exhaustive]
    Unclosed { opening: char },

    #[error("{{…}} must follow the names and end the line")]
    MisplacedData,

    #[error(
        "this may be an edge or one point; write an edge without brackets, or a name in \"quotes\""
    )]
    EdgeOrPoint,

    #[error("this may be a header or an edge; start a header with #, or move an edge further down")]
    HeaderOrEdge,
}
