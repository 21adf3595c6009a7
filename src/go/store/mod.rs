//! A run's saved work: its manifests, each finished task, and snapshots on the way.
//! `docs/internals/checkpoints.md` has the format.
//!
//! A [`Folder`] has a [`Shelf`] for each subject, and a run makes a [`Claim`] on one task's files.

mod claim;
mod folder;
mod manifest;
mod migrate;
mod names;
mod parts;
mod shelf;
mod upkeep;

pub use claim::{Claim, Keeping};
pub use folder::Folder;
pub use manifest::Manifest;
pub use names::part_stem;
pub use shelf::{Shelf, Unfinished};
