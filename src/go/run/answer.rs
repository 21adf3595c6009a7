//! What a run gives: counts, with the evidence for them.

use crate::go::{Board, Method};
use crate::{Count, Modulus};

/// The answer for one board.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// The board, unless it is a graph or a diagram.
    pub board: Option<Board>,
    /// How many points it has.
    pub points: u64,
    /// The count, or its residue if a modulus was asked for. By stones, those with no stone, one
    /// stone, and so on up to the most that a position has.
    pub counts: Vec<Count>,
    /// Whether they go by stones.
    pub is_by_stones: bool,
    /// The plain count that it rests on, if that was [given](crate::go::Question::given).
    pub given: Option<Count>,
    /// What it is the mean of, by Burnside's lemma. The sum was a multiple of the number of
    /// symmetries. A count that is not up to anything has one term, for the identity.
    pub terms: Vec<Fixed>,
}

/// The positions that one kind of symmetry leaves unchanged.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fixed {
    /// Such as `identity`, `mirror` or `half-turn-swapped`, which also swaps the colours.
    pub symmetry: String,
    /// How many symmetries are of that kind.
    pub alike: u8,
    /// What the counts are reduced by, if anything.
    pub modulus: Option<Modulus>,
    /// As in [`Answer`].
    pub counts: Vec<Count>,
    /// How they were counted.
    pub method: Method,
    /// Each modulus that they were counted with, the spare ones included, and the residue of their
    /// sum. There are none if they were counted in whole numbers.
    pub residues: Vec<(Modulus, u64)>,
    /// The checks that they passed.
    pub checks: Vec<Check>,
}

/// A check that a count passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Check {
    /// The residues determine a far longer number than any count, yet it came out short enough.
    #[non_exhaustive]
    Spare {
        /// The last of the moduli.
        modulus: Modulus,
        /// A wrong residue would pass once in at least 2^`bits` times.
        bits: usize,
    },
    /// Every piece of the corners was counted once, and agreed with a spare prime.
    #[non_exhaustive]
    Pieces {
        /// How many there are.
        pieces: usize,
        /// That prime.
        modulus: Modulus,
    },
    /// A second route gave the same residue.
    #[non_exhaustive]
    IndependentRoute {
        /// Its method: a sweep with another cut and no join, corners with other leaves, or the
        /// liberties engine with the points in another order.
        method: Method,
        /// What it counted modulo.
        modulus: Modulus,
        /// What it gave.
        residue: u64,
    },
}
