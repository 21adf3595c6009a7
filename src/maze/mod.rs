//! Palindromic paths through a maze of letters.
//!
//! A path runs from the top-left cell to the bottom-right one by moves right and down. It is
//! palindromic if its letters read the same backwards.
//!
//! ```
//! use gridcount::Job;
//! use gridcount::maze::{self, Maze, Reader};
//!
//! let job = Job::new();
//! let maze = Maze::from_rows(["ABCD", "BEFE", "CDEB", "GCBA"])?;
//! assert_eq!(maze::count(&maze, &job)?, 12.into());
//! assert_eq!(maze::distinct(&maze, &job)?, 4.into());
//! assert_eq!(maze::words(&maze, &job)?.next(), Some(("ABCDCBA".to_owned(), 1.into())));
//!
//! for maze in Reader::new("2 3\nXYZ\nYYX\n".as_bytes()) {
//!     assert_eq!(maze::residue(&maze?, maze::DEFAULT_MODULUS, &job)?, 2);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod exact;
mod grid;
mod path;
mod plain;
mod read;
mod recurrence;
mod shares;
mod sweep;
#[cfg(test)]
mod tests;
mod walk;
mod words;

pub use error::Error;
pub use exact::count;
pub use grid::{Maze, MazeError};
pub use path::{Move, Path, path};
pub use plain::enumerate;
pub use read::{Cells, Layout, LetterCase, Part, Parts, ReadError, ReadErrorKind, Reader, Setting};
pub use shares::shares;
pub use sweep::{release_memory, residue};
pub use words::{Words, distinct, words};

use crate::Modulus;

/// 5201314, the modulus of HDU 5617.
pub const DEFAULT_MODULUS: Modulus = match Modulus::new(5_201_314) {
    Ok(modulus) => modulus,
    Err(_) => unreachable!(),
};
