//! Half of a frontier state, and how placing a point changes it.
//!
//! The frontier is cut in the middle, and each half is read from the edge inwards as a *word*:
//! a colouring, and the links between its claimed stones.

mod colouring;
mod links;
mod skeleton;
mod sketch;
mod stack;

pub use colouring::{Colour, Colouring, Kind};
pub use links::{Block, Links};
pub use skeleton::Skeleton;
pub use sketch::Sketch;
pub use stack::{Channel, Effect, Stack};

/// The members of a bit set, ascending.
pub fn points_of(mut set: u16) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let point = (set != 0).then_some(set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        point
    })
}

/// Appends a set of points to a number.
fn pack(number: u64, set: u16) -> u64 {
    number << links::MAX_POINTS | u64::from(set)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Word {
    pub colouring: Colouring,
    pub links: Links,
}

/// What placing a point does besides changing its own word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Plain,
    /// A claimed string left the frontier for good, which changes the sign of the count.
    Finished,
    Crossing(Effect),
}

impl Word {
    pub const EMPTY: Self = Self { colouring: Colouring::EMPTY, links: Links { back: 0, on: 0 } };

    /// All of it in one number, which is quick to sort by.
    pub fn packed(self) -> u64 {
        [self.links.back, self.links.on].into_iter().fold(self.colouring.packed(), pack)
    }

    pub fn swapped(self) -> Self {
        Self { colouring: self.colouring.swapped(), ..self }
    }

    pub fn canonical(self) -> Self {
        Self { colouring: self.colouring.canonical(), ..self }
    }

    /// The blocks that begin in this word.
    pub fn blocks(self) -> u32 {
        (self.colouring.claimed() & !self.links.back).count_ones()
    }

    /// Whether no two runs are connected, as in the first row.
    pub fn is_unlinked(self) -> bool {
        self.blocks() as usize == self.colouring.runs().count()
    }

    /// Replaces the frontier's `point` by a point of this `kind` below it, if the rule allows.
    /// `beside` is the neighbour, on either side, that has already moved down.
    ///
    /// ```text
    ///   ·    ·     up  ·  ·  │      old row
    ///   · beside  new        │      new row
    /// ```
    #[inline]
    pub fn place(self, point: usize, beside: Option<usize>, kind: Kind) -> Option<(Self, Outcome)> {
        let Self { colouring, mut links } = self;
        let up = colouring.kind(point);
        if !up.may_touch(kind) || beside.is_some_and(|it| !colouring.kind(it).may_touch(kind)) {
            return None;
        }
        let mut outcome = Outcome::Plain;
        if up.is_claimed() && up != kind {
            let rest;
            (links, rest) = links.detach(point);
            if rest.is_empty() {
                outcome = Outcome::Finished;
            } else if rest == Block::BEYOND {
                let depth = self.links.depth_of(Block::point(point));
                outcome = Outcome::Crossing(Effect::Close(depth, colouring.colour(point)));
            }
        }
        if let Some(beside) = beside.filter(|&it| kind.is_claimed() && colouring.kind(it) == kind) {
            let (outer, inner) = (links.block(point.min(beside)), links.block(point.max(beside)));
            if outer != inner && outer.is_open() && inner.is_open() {
                outcome = Outcome::Crossing(Effect::Merge(links.depth_of(outer)));
            }
            links = links.with(outer.union(inner));
        }
        Some((Self { colouring: colouring.with(point, kind), links }, outcome))
    }

    /// The word after a step in the other half.
    pub fn after(self, effect: Effect) -> Self {
        let open = |depth| self.links.open_blocks().nth(depth).expect("the stack is this deep");
        let block = match effect {
            Effect::Close(depth, _) => open(depth).without(Block::BEYOND),
            Effect::Merge(depth) => open(depth).union(open(depth + 1)),
        };
        Self { links: self.links.with(block), ..self }
    }

    /// The word once the block of `point` is joined to `other`.
    pub fn joined(self, point: usize, other: Block) -> Self {
        Self { links: self.links.with(self.links.block(point).union(other)), ..self }
    }
}
