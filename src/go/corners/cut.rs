//! Where a board is cut into corners.

use super::arms::Arms;
use super::height::{Height, Kind, Link, Point};
use super::pin::Pin;
use crate::go::Board;

/// The longest side of a board. A longer one would need more primes than there are near 2^13.
const LONGEST_SIDE: usize = 21;

/// Which legal positions are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    All,
    /// Those that a half turn leaves as they are, or takes to their negative.
    HalfTurn {
        swapped: bool,
    },
    QuarterTurn {
        swapped: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Count,
    /// A residue, modulo a prime that no count uses and with leaves of another size.
    Check,
}

/// What lies on the two sides of a line that is made of the pinned arm, a centre and another arm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sides {
    /// The halves of an odd square.
    Square,
    /// Equal halves of a board whose sides differ.
    Mirrored,
    /// The halves of an even square. The upper one has a row less, and turns a point further on.
    Uneven,
    /// The line bends at the centre, with a corner on each side.
    HalfTurn { swapped: bool },
    /// The same with one corner, whose arms are glued together.
    QuarterTurn { swapped: bool },
}

#[derive(Clone, Copy, Debug)]
pub struct Cut {
    pub sides: Sides,
    /// The points of the pinned arm.
    pub pinned: usize,
    /// The points of the others, but for the upper arm of an even square.
    pub length: usize,
}

impl Cut {
    pub fn new(board: Board, quantity: Quantity) -> Option<Self> {
        let (short, long) = (board.width(), usize::try_from(board.length()).ok()?);
        // The line runs along the middle row, if there is one.
        let (rows, cols) = if short % 2 == 1 { (short, long) } else { (long, short) };
        let sides = match (quantity, long - short, rows % 2) {
            (Quantity::All, 0, 1) => Sides::Square,
            (Quantity::All, 0, _) => Sides::Uneven,
            (Quantity::All, 1, _) => Sides::Mirrored,
            (Quantity::HalfTurn { swapped }, 0, 1) => Sides::HalfTurn { swapped },
            (Quantity::QuarterTurn { swapped }, 0, 1) => Sides::QuarterTurn { swapped },
            _ => return None,
        };
        (long <= LONGEST_SIDE).then(|| Self {
            sides,
            pinned: cols - 1 - rows / 2,
            length: rows / 2,
        })
    }

    pub fn turns_corners(self) -> bool {
        matches!(self.sides, Sides::Square | Sides::Mirrored | Sides::Uneven)
    }

    /// The length of the arms that stand on the pinned one, on each side that is made separately,
    /// and whether they stand on its negative.
    pub fn distinct_sides(self) -> impl Iterator<Item = (usize, bool)> + Clone {
        let other = match self.sides {
            Sides::Uneven => Some((self.length - 1, false)),
            Sides::HalfTurn { swapped: true } => Some((self.length, true)),
            _ => None,
        };
        [(self.length, false)].into_iter().chain(other)
    }

    /// The most points that one side has.
    pub fn side_points(self) -> usize {
        self.length * if self.turns_corners() { self.pinned + 1 + self.length } else { self.length }
    }

    /// The length of the outer part of the pinned arm, which a piece fixes. It takes every way on
    /// from there, and these share the strips that they have in common. That saves most where no
    /// corner is turned, and a small board needs all the pieces that it can get.
    pub fn fixed(self) -> usize {
        let free = if self.turns_corners() { 1 } else { 3 };
        self.pinned.min(6).max(self.pinned.saturating_sub(free))
    }

    /// The ways that a pinned arm may go on inwards from `point`, which is its `placed`-th.
    pub fn pins(self, arms: &Arms, placed: usize, point: Point) -> impl Iterator<Item = Pin> {
        use Sides::{HalfTurn, QuarterTurn};
        let swaps =
            matches!(self.sides, HalfTurn { swapped: true } | QuarterTurn { swapped: true });
        // Only one centre is its own negative, and an arm comes down by a height a point at most.
        let may_come_down = move |point: Point| match self.pinned - placed {
            0 => point == Point { kind: Kind::Empty, height: Height::FLOOR },
            left => point.height.depth() < left,
        };
        // On an odd square, other centres are counted along with these.
        let is_counted = move |pin: &Pin| {
            let is_centre = self.sides == Sides::Square && placed == self.pinned;
            !is_centre || pin.point.kind == Kind::Empty || pin.behind == Link::Joined
        };
        let pins = point.neighbours().map(|(behind, point)| Pin { behind, point });
        pins.filter(is_counted).filter(move |pin| {
            arms.count(self.length + 1, pin.point) > 0 && (!swaps || may_come_down(pin.point))
        })
    }
}
