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
//! Time grows four- to fivefold with each point of the shorter side. [`plan`] says what a board would
//! take, and [`estimate`] approximates those that are out of reach. [`answer`] takes any
//! [`Question`]: up to symmetry, by stones, or on other boards.

// From the top layer down. Each imports only those after it.
mod given;
#[cfg(feature = "mpi")]
pub mod mpi;
mod read;
mod strip;

mod estimate;

mod count;

mod run;

mod plan;

mod store;

mod question;

mod corners;
mod liberties;
mod plain;
mod recurrence;
mod sweep;

mod board;
mod checkpoint;
mod cluster;
mod error;
mod event;
mod limits;
mod method;
mod options;
mod record;
mod residues;
mod scientific;
mod stepper;
mod threads;

#[cfg(test)]
mod tests;

pub use board::Board;
pub use checkpoint::Checkpoint;
pub use count::{Counted, answer, count, count_part, count_strip, count_table};
pub use error::Error;
pub use estimate::{Approximation, Basis, Estimate, estimate};
pub use event::Event;
pub use method::Method;
pub use options::Options;
pub use plain::enumerate;
pub use plan::{Plan, plan, plan_question, plan_table};
pub use question::{Part, Positions, Question, Table, Topology};
pub use read::{Fault, GraphFormat, ReadError, ReadGraph, read_graphs};
pub use run::{Answer, Check, Fixed};
pub use scientific::Scientific;
pub use strip::{Coefficient, Recurrence, recurrence};
