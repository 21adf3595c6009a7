//! Why a file of queries was not read to its end.

use std::io;

/// What ends a [`QueryReader`](super::QueryReader) early.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum QueryError {
    /// The source failed.
    #[error("cannot read: {0}")]
    Io(io::Error),
    /// A line is not what the layout needs, or is missing.
    #[error("line {line}: {cause}")]
    #[non_exhaustive]
    BadLine {
        /// Counted from 1.
        line: u64,
        /// What is wrong with it.
        cause: String,
    },
    /// The first row names the columns of another layout.
    #[error("line {line}: the columns are headed {found}, but are being read as {expected}")]
    #[non_exhaustive]
    WrongHeading {
        /// Counted from 1.
        line: u64,
        /// The names in the file.
        found: String,
        /// Those of the layout in use.
        expected: String,
    },
}
