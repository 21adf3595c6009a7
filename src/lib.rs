//! Exact, data-parallel counting on grids.
//!
//! - [`go`]: legal Go positions.
//! - [`maze`]: palindromic right/down paths through a maze of letters.
//! - [`lattice`]: shortest routes on a grid, and the points that share a count.
//!
//! ```
//! use gridcount::{Job, go, lattice, maze};
//!
//! let job = Job::new();
//! let positions = go::count(go::Board::new(4, 4)?, &go::Options::new(), &job)?;
//! assert_eq!(positions.to_string(), "24318165");
//!
//! let letters = maze::Maze::from_rows(["ABCD", "BEFE", "CDEB", "GCBA"])?;
//! assert_eq!(maze::count(&letters, &job)?.to_string(), "12");
//!
//! assert_eq!(lattice::routes(5, 10, &job)?.to_string(), "3003");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Every count runs in the rayon pool that it is called in. Outside any, Go starts threads of its
//! own, and the others use the global pool. A count prints nothing, and returns a [`Count`] or a
//! typed error. Another thread can watch it and cancel it through its [`Job`]:
//!
//! ```
//! use std::{thread, time::Duration};
//! use gridcount::{Job, go};
//!
//! let (board, job) = (go::Board::new(7, 100_000)?, Job::new());
//! let outcome = thread::scope(|scope| {
//!     let counting = scope.spawn(|| go::count(board, &go::Options::new(), &job));
//!     thread::sleep(Duration::from_millis(100));
//!     println!("{:.1}% done", 100.0 * job.progress());
//!     job.cancel();
//!     counting.join().unwrap()
//! });
//! assert!(matches!(outcome, Err(go::Error::Cancelled)));
//! # Ok::<(), go::Error>(())
//! ```
//!
//! # Cargo features
//!
//! - `cli` (default) builds the `gridcount` binary. A library user wants `default-features = false`.
//! - `mpi` adds `go::mpi`, and needs an MPI library and libclang to build.

pub mod go;
pub mod lattice;
pub mod maze;

mod aligned;
mod big;
mod count;
mod crt;
mod job;
mod memory;
mod modulus;
mod parallel;
mod primes;
mod simd;
mod sort;
mod text;

pub use count::{Count, ParseCountError};
pub use job::Job;
pub use modulus::{Modulus, ModulusError};
pub use simd::{Simd, SimdError};
