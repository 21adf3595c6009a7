//! What was assumed about the input. Each kind of note is given once a run.

use std::fmt::{self, Display};
use std::mem::{Discriminant, discriminant};

use gridcount::maze::DEFAULT_MODULUS;

/// The shapes of so many mazes are given, if they differ and share a file.
pub const MOST_SHAPES: usize = 3;

#[derive(Clone, Copy)]
pub enum Note {
    Title {
        first: u64,
        last: u64,
    },
    BlankLines,
    Shape {
        case: u64,
        rows: u32,
        cols: u32,
    },
    /// A file that is not in HDU's layout is answered with HDU's modulus.
    AssumedModulus,
    CutList {
        case: u64,
        limit: usize,
    },
}

impl Note {
    /// The note as it is said of the file called `name`.
    pub fn about(self, name: &str) -> impl Display {
        fmt::from_fn(move |f| match self {
            Self::Title { first, last } if first == last => {
                write!(f, "{name}: skipped line {first} as a title")
            }
            Self::Title { first, last } => {
                write!(f, "{name}: skipped lines {first} to {last} as a title")
            }
            Self::BlankLines => {
                write!(f, "{name}: each blank line or empty row starts another maze")
            }
            Self::Shape { case, rows, cols } => {
                write!(f, "{name}: no header; read case {case} as {rows}x{cols}")
            }
            Self::AssumedModulus => {
                write!(
                    f,
                    "answers are modulo {DEFAULT_MODULUS}; see --modulus, --judge and --exact"
                )
            }
            Self::CutList { case, limit } => {
                write!(
                    f,
                    "{name}: case {case} has more palindromes; --limit cut the list at {limit}"
                )
            }
        })
    }
}

/// The kinds of note that have been given, each with its file.
#[derive(Default)]
pub struct Given(Vec<(Discriminant<Note>, usize)>);

impl Given {
    /// Whether `note` is still to be given. From now on it counts as given.
    pub fn admits(&mut self, note: Note, file: usize) -> bool {
        let kind = discriminant(&note);
        match self.0.iter().find(|&&(given, _)| given == kind) {
            Some(&(_, first_file)) => first_file == file && matches!(note, Note::Shape { .. }),
            None => {
                self.0.push((kind, file));
                true
            }
        }
    }
}
