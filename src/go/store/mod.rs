//! A run's saved work: each finished sweep, and snapshots on the way. `docs/checkpoints.md` has the
//! format.

mod claim;
mod folder;
mod listing;
mod names;
mod results;

pub use claim::Claim;
pub use folder::{Folder, Unfinished};
