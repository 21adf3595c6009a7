//! Half of a frontier state, and how placing a point changes it.
//!
//! The frontier is cut in the middle, and each half is read from the edge inwards as a *word*:
//! a colouring, and the links between its claimed stones.
//!
//! An open block stands for two cases at once: the block is whole, or it is *severed* into one on
//! each side of the cut. If one side's part leaves the frontier, a string is finished in the second
//! case only, so the two cancel and the other side need not hear of it.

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
    /// The open block at this depth and the next became one.
    Merged(usize),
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

    /// Replaces the frontier's `point` by a point of this `kind` below it, unless that breaks the
    /// rule or cancels the count. `beside` is the neighbour, on either side, that has moved already.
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
                return None;
            }
        }
        if let Some(beside) = beside.filter(|&it| kind.is_claimed() && colouring.kind(it) == kind) {
            let (outer, inner) = (links.block(point.min(beside)), links.block(point.max(beside)));
            if outer != inner && outer.is_open() && inner.is_open() {
                outcome = Outcome::Merged(links.depth_of(outer));
            }
            links = links.with(outer.union(inner));
        }
        Some((Self { colouring: colouring.with(point, kind), links }, outcome))
    }

    /// The words that take over the count after a step in the other half.
    pub fn after(self, effect: Effect) -> Vec<Self> {
        let (Effect::Merge(at) | Effect::Sever(at, _)) = effect;
        let merged = self.joined(self.open_block(at).first(), self.open_block(at + 1));
        match effect {
            Effect::Merge(_) => vec![merged, self.severed(at), self.severed(at + 1)],
            Effect::Sever(..) => vec![merged.severed(at), self.severed(at).severed(at)],
        }
    }

    pub fn open_block(self, depth: usize) -> Block {
        self.links.open_blocks().nth(depth).expect("the stack is this deep")
    }

    /// The word once the open block at this depth ends short of the cut.
    pub fn severed(self, depth: usize) -> Self {
        Self { links: self.links.with(self.open_block(depth).without(Block::BEYOND)), ..self }
    }

    /// The word once the block of `point` is joined to `other`.
    pub fn joined(self, point: usize, other: Block) -> Self {
        Self { links: self.links.with(self.links.block(point).union(other)), ..self }
    }
}
