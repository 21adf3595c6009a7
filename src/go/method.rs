//! The ways to count.

use std::fmt;

/// How a count is made. [`Options::method`](super::Options::method) asks for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// By one sweep, with exact digits or the modulus that was asked for. Asking for it allows
    /// residues and the recurrence too, which also rest on sweeps.
    Sweep,
    /// By a sweep for each of several moduli, and the Chinese remainder theorem.
    Residues,
    /// By powering the recurrence that a short sweep reveals.
    Recurrence,
    /// From the board's four corners, in pieces that share nothing.
    Corners,
    /// By tracking strings and their liberties, which works on any board.
    Liberties,
    /// Not counted, but taken from [`Question::given`](super::Question::given).
    Given,
    /// Not counted, because only the empty board is its own colour swap.
    Evident,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Sweep => "one sweep",
            Self::Residues => "residues",
            Self::Recurrence => "recurrence",
            Self::Corners => "corners",
            Self::Liberties => "liberties",
            Self::Given => "given",
            Self::Evident => "evident",
        })
    }
}
