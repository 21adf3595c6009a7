//! The blocks that cross the cut, and what one half can do to them.

use bitcode::{Decode, Encode};

use super::Colour;

/// The colours of the open blocks, outermost first. Two words make a state when their stacks are
/// equal. It is stored as one bit a block under a leading 1, so that it can index a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub struct Stack(u16);

impl Stack {
    pub const EMPTY: Self = Self(1);

    /// Every stack up to `depth` blocks, in order of [`index`](Self::index).
    pub fn all(depth: usize) -> impl ExactSizeIterator<Item = Self> + DoubleEndedIterator + Clone {
        (1..2 << depth).map(Self)
    }

    pub fn from_index(index: usize) -> Self {
        Self(index as u16 + 1)
    }

    pub fn index(self) -> usize {
        usize::from(self.0) - 1
    }

    pub fn depth(self) -> usize {
        self.0.ilog2() as usize
    }

    pub fn push(self, colour: Colour) -> Self {
        Self(self.0 << 1 | colour as u16)
    }

    /// The stack without its innermost block, if that block has this colour.
    pub fn pop(self, colour: Colour) -> Option<Self> {
        (self != Self::EMPTY && self.0 & 1 == colour as u16).then_some(Self(self.0 >> 1))
    }

    pub fn swapped(self) -> Self {
        Self(self.0 ^ ((1 << self.depth()) - 1))
    }

    /// Whether it is empty, or its outermost block is black.
    pub fn is_canonical(self) -> bool {
        self <= self.swapped()
    }

    pub fn canonical(self) -> Self {
        self.min(self.swapped())
    }

    pub fn colour(self, depth: usize) -> Colour {
        Colour::BOTH[usize::from(self.0 >> (self.depth() - 1 - depth) & 1)]
    }

    /// Once the block at this depth no longer crosses the cut.
    pub fn without(self, depth: usize) -> Self {
        let inner = self.depth() - 1 - depth;
        Self(self.0 >> (inner + 1) << inner | self.0 & ((1 << inner) - 1))
    }

    /// The depths of the blocks that can merge with the next.
    pub fn merges(self) -> impl Iterator<Item = usize> {
        (0..self.depth().saturating_sub(1))
            .filter(move |&at| self.colour(at) == self.colour(at + 1))
    }

    /// Everything that a step in one half can do to the other half under this stack.
    pub fn effects(self) -> impl Iterator<Item = Effect> {
        self.merges().flat_map(move |at| [Effect::Merge(at), Effect::Sever(at, self.colour(at))])
    }

    pub fn after(self, effect: Effect) -> Self {
        match effect {
            Effect::Merge(at) => self.without(at),
            Effect::Sever(at, _) => self.without(at).without(at),
        }
    }
}

/// What the moving half does to the resting half by merging an open block with the next. A merge
/// has both effects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// One open block is left of the two from this depth on.
    Merge(usize),
    /// Neither is left, and the count changes sign.
    Sever(usize, Colour),
}

/// An effect as a small number. With the stack after the effect, it determines the stack before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub struct Channel(pub u8);

impl Channel {
    pub fn subtracts(self) -> bool {
        self.0 % 3 != 2
    }

    pub fn swapped(self) -> Self {
        Self(self.0 - self.0 % 3 + [1, 0, 2][usize::from(self.0 % 3)])
    }
}

impl Effect {
    pub fn channel(self) -> Channel {
        Channel(match self {
            Self::Sever(at, colour) => 3 * at as u8 + colour as u8,
            Self::Merge(at) => 3 * at as u8 + 2,
        })
    }
}
