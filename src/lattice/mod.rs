//! Shortest routes along grid lines, and points that share a number of them.
//!
//! There are C(x + y, x) shortest routes from the origin to (x, y).
//!
//! ```
//! use gridcount::lattice::{self, CollisionSearch};
//! use gridcount::{Count, Job, Modulus};
//!
//! let job = Job::new();
//! assert_eq!(lattice::routes(20, 20, &job)?, Count::from(137_846_528_820));
//! assert_eq!(lattice::routes_modulo(20, 20, Modulus::new(1000)?, &job)?, 820);
//!
//! let collisions = CollisionSearch::below(Count::from(1000)).run(&job)?;
//! let values: Vec<String> = collisions.iter().map(|found| found.value.to_string()).collect();
//! assert_eq!(values, ["120", "210"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod binomial;
mod collisions;
mod error;
mod find;
mod modular;
#[cfg(test)]
mod plain;
mod primes;
mod puzzle;
mod routes;

pub use batch::{Batch, Query, QueryBlock, QueryError, QueryLayout, QueryReader};
pub use collisions::{Collision, CollisionSearch, Pair};
pub use error::Error;
pub use find::{Points, find};
pub use modular::routes_modulo;
pub use puzzle::{Solution, puzzle};
pub use routes::{routes, row};

/// (x, y).
type Point = (u64, u64);
