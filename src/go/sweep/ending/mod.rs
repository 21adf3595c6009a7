//! From the vector to a count: by joining it with itself, or by closing the board at the frontier.

mod close;
mod join;

pub use close::Close;
pub use join::{BATCH_LINES, Join, Joining, most_stones};
