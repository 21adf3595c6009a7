//! How large a board each counter takes.

/// The shorter side, for the sweep.
pub const MAX_WIDTH: u32 = 21;
/// 3.5 billion positions.
pub const MAX_ENUMERATED_POINTS: u64 = 20;
/// For the general engine: the points of a board, and of its frontier.
pub const MAX_POINTS: u64 = 250_000;
pub const MAX_FRONTIER: usize = 15;
