//! The two halves of the frontier.

use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

/// How many points of a row lie on each side of the cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cut {
    pub left: usize,
    pub right: usize,
}

impl Cut {
    /// The cut that the join needs: the centre point of an odd width goes right.
    pub fn middle(width: usize) -> Self {
        Self { left: width / 2, right: width.div_ceil(2) }
    }

    /// A cut that shares no tables with the middle one, as far as the width allows.
    pub fn off_centre(width: usize) -> Self {
        let left = (width.div_ceil(2) + 1).min(width);
        Self { left, right: width - left }
    }

    pub fn width(self) -> usize {
        self.left + self.right
    }

    pub fn is_even(self) -> bool {
        self.left == self.right
    }

    pub fn points(self, side: Side) -> usize {
        [self.left, self.right][side as usize]
    }

    /// No more blocks than this can cross the cut.
    pub fn depth(self) -> usize {
        self.left.min(self.right)
    }

    /// Makes something for the left and the right half, or just once if they are alike.
    pub fn for_halves<T>(self, make: impl Fn(Side) -> T) -> [Arc<T>; 2] {
        let left = Arc::new(make(Side::Left));
        let right = if self.is_even() { left.clone() } else { Arc::new(make(Side::Right)) };
        [left, right]
    }
}
