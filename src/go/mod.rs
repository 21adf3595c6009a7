//! Legal Go positions: colourings of a board with empty, black and white, in which every string of
//! stones touches an empty point.
//!
//! ```
//! use gridcount::go::{self, Board, Options};
//! use gridcount::{Job, Modulus};
//!
//! let board = Board::new(5, 5)?;
//! let count = go::count(board, &Options::new(), &Job::new())?;
//! assert_eq!(count.to_string(), "414295148741");
//! assert_eq!(format!("{:.3}", board.ratio(&count)), "4.890e-1");
//!
//! let options = Options::new().modulus(Modulus::new(1000)?).verify(true);
//! assert_eq!(go::count(board, &options, &Job::new())?.to_string(), "741");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Time and memory grow about fivefold with each point of the shorter side. [`plan`] says what a
//! board would take, and [`estimate`] approximates those that are out of reach.

mod board;
mod checkpoint;
mod cluster;
mod count;
mod enumerate;
mod error;
mod estimate;
mod footprint;
mod forecast;
mod join;
mod kit;
mod liberties;
mod memory;
#[cfg(feature = "mpi")]
pub mod mpi;
mod options;
mod plan;
mod positions;
#[doc(hidden)]
#[allow(missing_docs, reason = "it is no part of the interface")]
pub mod profile;
mod residues;
mod route;
mod runner;
mod scientific;
mod strip;
mod sweep;
mod tables;
mod word;

#[cfg(test)]
mod reference;
#[cfg(test)]
mod tests;

pub use board::Board;
pub use checkpoint::{Checkpoint, Event};
pub use count::{Part, count, count_part};
use enumerate::MAX_ENUMERATED_POINTS;
pub use enumerate::enumerate;
pub use error::Error;
pub use estimate::{Approximation, Basis, Estimate, estimate};
pub use options::Options;
use plan::MAX_WIDTH;
pub use plan::{Plan, plan};
pub use positions::{Fault, Positions, ReadError, Topology};
pub use scientific::Scientific;
pub use strip::count_strip;
