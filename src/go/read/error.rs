//! What can be wrong with a diagram or a graph.

use std::io;

use super::{GraphFormat, MAX_BYTES, MAX_EDGES, MAX_GRAPHS};
use crate::go::Positions;
use crate::text::{HOW_TO_SAVE, quoted, several};

/// Why a diagram or a graph was not read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum ReadError {
    #[error("cannot read: {0}")]
    Io(#[source] io::Error),

    #[error("the input is longer than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLong,

    #[error("the input holds several graphs, where one was asked for")]
    SeveralGraphs,

    #[error("line {line}: {fault}")]
    #[non_exhaustive]
    Invalid { line: u64, fault: Fault },
}

/// What is wrong with a line of a diagram or a graph.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Fault {
    #[error("this is not text; {HOW_TO_SAVE}")]
    NotText,

    #[error("this is {format}, which is not read; {conversion}")]
    #[non_exhaustive]
    Foreign { format: &'static str, conversion: String },

    #[error("more than the limit of {} points", Positions::MAX_POINTS)]
    TooManyPoints,

    #[error("more than the limit of {MAX_EDGES} edges")]
    TooManyEdges,

    #[error("more than the limit of {MAX_GRAPHS} graphs")]
    TooManyGraphs,

    /// The line breaks a rule of its format.
    #[error("{0}")]
    Malformed(String),

    #[error("unknown mark {mark:?}; use ? for open, . for empty, X, O, or _ for no point")]
    #[non_exhaustive]
    UnknownMark { mark: char },

    #[error("the row has a length of {found}, and those above it have {expected}")]
    #[non_exhaustive]
    Ragged { found: usize, expected: usize },

    #[error("a cell has no mark; use . for an empty point, or _ for no point")]
    BlankCell,

    #[error("# may be black or no point; write X for black, or _ for no point")]
    BlackOrNoPoint,

    #[error("this may part two diagrams; remove it, or give each diagram by itself")]
    TwoDiagrams,

    #[error("the frame is open, so this is only part of a board; give the whole board")]
    OpenFrame,

    #[error("the coordinates do not fit the rows, so this may be only part of a board")]
    StrayCoordinates,

    #[error("these may be coordinates, or moves and labels; remove them, or write ?, ., X or O")]
    MovesOrCoordinates,

    #[error(
        "{found} names, so those after the second may be weights or more neighbours; start a title \
         with #, and put a name with spaces in \"quotes\""
    )]
    #[non_exhaustive]
    TooManyNames { found: usize },

    #[error(
        "a space may part two names or lie within one; start a title with #, and put a name with spaces in \"quotes\""
    )]
    SpacedName,

    #[error("{} may be no name; leave it out, or put it in \"quotes\"", quoted(word))]
    #[non_exhaustive]
    OddName { word: String },

    #[error(
        "{} is not written as the other numbers are, so it may be one of them, or none",
        quoted(word)
    )]
    #[non_exhaustive]
    OddNumber { word: String },

    #[error("an empty cell shifts the names; fill it, or start the line with #")]
    ShiftedNames,

    #[error("{opening:?} is not closed")]
    #[non_exhaustive]
    Unclosed { opening: char },

    #[error("{{…}} must follow the names and end the line")]
    MisplacedData,

    #[error("a dictionary is not read; give each point a line, as in `a: b c`")]
    Dictionary,

    #[error("{} may be one name or several; write a list in [brackets]", quoted(word))]
    #[non_exhaustive]
    ListOrName { word: String },

    #[error("{} may be a name or an edge; write each edge as two names on a line", quoted(word))]
    #[non_exhaustive]
    EdgeOrName { word: String },

    #[error("this may be an edge, or one point whose name needs \"quotes\"")]
    EdgeOrPoint,

    #[error("this may be a heading or an edge; start a heading with #")]
    HeaderOrEdge,

    #[error("this may be a heading, or a point and its neighbours; start a heading with #")]
    HeaderOrPoint,

    #[error("this may be a size or an edge")]
    SizeOrEdge,

    #[error("these may be edges, or the two neighbours of each point; give neighbours a line each")]
    PairsOrNeighbours,

    #[error("a colon may end a point before its neighbours, or be part of a name")]
    ColonOrName,

    #[error(
        "no edges were found, only lone names; write each edge as two names with a space between"
    )]
    NoEdges,

    #[error(
        "this is a matrix, which gives no edges by name; write each edge as two names on a line"
    )]
    Matrix,

    #[error("{} promised, {found} found", several(promised, "edge"))]
    #[non_exhaustive]
    EdgeCount { promised: u64, found: u64 },
}

impl Fault {
    /// What a graph may mean, each as a condition and the format that would read it so. There are
    /// none if only a change to the text can help.
    pub fn advice(&self) -> &'static [(&'static str, GraphFormat)] {
        use GraphFormat::{Adjacency, Edges, Pairs, Sized};
        match self {
            Self::TooManyNames { .. } => {
                &[("they are weights", Edges), ("they are neighbours", Adjacency)]
            }
            Self::EdgeOrPoint => &[("it is an edge", Pairs)],
            Self::PairsOrNeighbours => &[("they are edges", Pairs)],
            Self::HeaderOrEdge => &[("it is an edge", Edges)],
            Self::HeaderOrPoint => &[("it is a point", Adjacency)],
            Self::ListOrName { .. } => {
                &[("it is a list in brackets", Adjacency), ("it is a name in an edge", Edges)]
            }
            Self::EdgeOrName { .. } => &[
                ("there are only pairs in brackets", Pairs),
                ("it is a name in an edge", Edges),
                ("it is a name in a list of neighbours", Adjacency),
            ],
            Self::OddNumber { .. } => &[("it is a point of its own", Edges)],
            Self::SizeOrEdge => &[("it is POINTS EDGES", Sized), ("it is an edge", Edges)],
            Self::ColonOrName => &[("neighbours follow", Adjacency), ("it is in a name", Edges)],
            _ => &[],
        }
    }

    pub(super) fn on(self, line: u64) -> ReadError {
        ReadError::Invalid { line, fault: self }
    }
}
