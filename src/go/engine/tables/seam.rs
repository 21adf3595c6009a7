//! The edge between the two centre points, which ends a row.
//!
//! Where the centre points may not touch, an entry is *void*: nothing reads it. Where both are
//! claimed stones of one colour, their blocks merge, and the count moves to another entry.

use crate::go::engine::word::{Block, Colour, Kind, Stack, Word};

/// Which of the two centre blocks are closed. Two open ones are one block already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Closed {
    /// It joins the innermost open block.
    Resting,
    /// Likewise.
    Moving,
    /// They become a new open block.
    Both,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Merge {
    pub colour: Colour,
    pub closed: Closed,
}

impl Merge {
    pub const COUNT: usize = 6;

    pub fn index(self) -> usize {
        2 * self.closed as usize + self.colour as usize
    }

    pub fn stack_after(self, stack: Stack) -> Stack {
        if self.closed == Closed::Both { stack.push(self.colour) } else { stack }
    }

    /// The merges that a word of `points` points can take part in while it rests, and what it becomes.
    /// No stack is deeper than `depth`.
    pub fn of_word(word: Word, points: usize, stack: Stack, depth: usize) -> Vec<(Self, Word)> {
        let Some(Kind::Claimed(colour)) = word.colouring.last(points) else { return Vec::new() };
        let (centre, merge) = (points - 1, |closed| Self { colour, closed });
        if word.links.on >> centre & 1 == 1 {
            return vec![(merge(Closed::Moving), word)];
        }
        let innermost = stack.pop(colour).and(word.links.open_blocks().last());
        let joined = innermost.map(|block| (merge(Closed::Resting), word.joined(centre, block)));
        let opened = (stack.depth() < depth)
            .then(|| (merge(Closed::Both), word.joined(centre, Block::BEYOND)));
        joined.into_iter().chain(opened).collect()
    }

    /// The same merge, if the other half were resting.
    pub fn mirrored(self) -> Self {
        let closed = match self.closed {
            Closed::Resting => Closed::Moving,
            Closed::Moving => Closed::Resting,
            Closed::Both => Closed::Both,
        };
        Self { closed, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::go::engine::word::{Colouring, Links};

    const BLACK: Kind = Kind::Claimed(Colour::Black);

    /// `b W b`, whose blocks link as given.
    fn word(back: u16, on: u16) -> Word {
        let white = Kind::Stone(Colour::White);
        let colouring = Colouring::EMPTY.with(0, BLACK).with(1, white).with(2, BLACK);
        Word { colouring, links: Links { back, on } }
    }

    #[test]
    fn a_closed_centre_joins_or_opens_as_far_as_the_stack_allows() {
        let one = Stack::EMPTY.push(Colour::Black);
        let merges = |word, stack, depth| -> Vec<_> {
            let merges = Merge::of_word(word, 3, stack, depth).into_iter();
            merges.map(|(merge, word)| (merge.closed, word)).collect()
        };
        let (joined, opened) = (word(0b100, 0b101), word(0, 0b101));
        assert_eq!(merges(word(0, 0), Stack::EMPTY, 3), [(Closed::Both, word(0, 0b100))]);
        assert_eq!(merges(word(0, 1), one, 2), [(Closed::Resting, joined), (Closed::Both, opened)]);
        assert_eq!(merges(word(0, 1), one, 1), [(Closed::Resting, joined)]);
        assert_eq!(merges(joined, one, 3), [(Closed::Moving, joined)]);
        assert_eq!(Merge::of_word(word(0, 0), 2, Stack::EMPTY, 2), []);
    }
}
