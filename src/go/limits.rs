//! How large a board each counter takes.

/// The shorter side, for the sweep.
pub const MAX_WIDTH: u32 = 21;
/// On any wider board, finding the recurrence takes longer than a million rows do.
pub const MAX_POWERED_WIDTH: usize = 9;
/// Of a count by corners.
pub const MAX_PARTS: usize = 100_000;
/// 3.5 billion positions.
pub const MAX_ENUMERATED_POINTS: u64 = 20;
/// For the general engine: the points of a board, and of its frontier.
pub const MAX_POINTS: u64 = 250_000;
pub const MAX_FRONTIER: usize = 15;
