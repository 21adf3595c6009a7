//! The vector of counts: how it is laid out, and where it is kept.

mod disk;
mod lines;
mod patch;
mod resident;
mod slab;

pub use disk::{Disk, Division, Rounds, Scratch, Traversal, decode_leg, seconds_per_byte};
pub use lines::{Line, Lines, bring_in, carry, clear, discard};
pub use patch::Patch;
pub use resident::{Resident, parcel_lines};
pub use slab::{Placement, Slab, View};
