//! Which claimed stones are already connected: a partition into *blocks* that never cross.
//!
//! Because blocks nest like brackets, two flags a point describe them:
//!
//! ```text
//!   ┌───────┐   ┌──────▶ open: goes on across the cut
//!   b W w B b W b
//!   on      back on
//! ```

use super::points_of;

/// The most points that a half may have.
pub const MAX_POINTS: usize = 12;

/// A set of connected points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block(u16);

impl Block {
    /// Stands for all of a block's points beyond the cut.
    pub const BEYOND: Self = Self(1 << 15);

    pub fn point(point: usize) -> Self {
        Self(1 << point)
    }

    pub fn is_open(self) -> bool {
        self.0 & Self::BEYOND.0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn first(self) -> usize {
        self.0.trailing_zeros() as usize
    }

    pub fn points(self) -> u16 {
        self.without(Self::BEYOND).0
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Links {
    /// The points whose block has an earlier point.
    pub back: u16,
    /// The points whose block has a later point, perhaps beyond the cut.
    pub on: u16,
}

impl Links {
    /// The block that holds `point`.
    pub fn block(self, point: usize) -> Block {
        let wanted = 1 << point;
        if (self.back | self.on) & wanted == 0 {
            return Block(wanted);
        }
        let mut unfinished = [0u16; MAX_POINTS];
        let mut depth = 0;
        for at in points_of(self.back | self.on) {
            let mut block = 1 << at;
            if self.back >> at & 1 == 1 {
                depth -= 1;
                block |= unfinished[depth];
            }
            if self.on >> at & 1 == 1 {
                unfinished[depth] = block;
                depth += 1;
            } else if block & wanted != 0 {
                return Block(block);
            }
        }
        let open = unfinished[..depth].iter().find(|&&block| block & wanted != 0);
        Block(*open.expect("a block that does not end is open")).union(Block::BEYOND)
    }

    /// The open blocks, outermost first.
    pub fn open_blocks(self) -> impl Iterator<Item = Block> {
        let firsts = points_of(self.on & !self.back);
        firsts.map(move |first| self.block(first)).filter(|block| block.is_open())
    }

    /// How many open blocks enclose the open block `block`.
    pub fn depth_of(self, block: Block) -> usize {
        let before = (1 << block.first()) - 1;
        ((self.on & before).count_ones() - (self.back & before).count_ones()) as usize
    }

    /// Relinks the points of `block` to each other and to nothing else.
    pub fn with(self, block: Block) -> Self {
        let Some(last) = block.0.checked_ilog2() else { return self };
        let points = block.points();
        Self {
            back: self.back & !points | points & !(1 << block.first()),
            on: self.on & !points | points & !(1 << last),
        }
    }

    /// Takes `point` out of its block. Also returns what is left of that block.
    pub fn detach(self, point: usize) -> (Self, Block) {
        let rest = self.block(point).without(Block::point(point));
        (self.with(rest).with(Block::point(point)), rest)
    }
}
