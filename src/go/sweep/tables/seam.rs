//! The edge between the two centre points, which ends a row.
//!
//! Where the centre points may not touch, an entry is *void*: nothing reads it. Where both are
//! claimed stones of one colour, their blocks become one open block that is certainly whole. The
//! vector holds that as the state with both centres open, less the state with that block severed:
//!
//! ```text
//! one centre open     the count moves to two states with neither open: joined, and apart
//! then                both ← 2 · both + neither,  neither ← −both
//! ```

use crate::go::sweep::word::{Kind, Stack, Word};

/// How a word takes part, whose centre has the colour of its innermost open block. In each way, that
/// block ends up severed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stitch {
    /// The centre is in the block.
    Open,
    /// The centre's own block joins it.
    Joined,
    /// The centre's own block stays apart.
    Apart,
}

impl Stitch {
    pub const COUNT: usize = 3;

    /// The stitches of a word of `points` points, and what each makes of it.
    pub fn of_word(word: Word, points: usize, stack: Stack) -> Vec<(Self, Word)> {
        let Some(Kind::Claimed(colour)) = word.colouring.last(points) else { return Vec::new() };
        let Some(innermost) = stack.pop(colour).map(Stack::depth) else { return Vec::new() };
        let centre = points - 1;
        if word.links.on >> centre & 1 == 1 {
            return vec![(Self::Open, word.severed(innermost))];
        }
        let joined = word.joined(centre, word.open_block(innermost));
        vec![(Self::Joined, joined.severed(innermost)), (Self::Apart, word.severed(innermost))]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::go::sweep::word::{Colour, Colouring, Links};

    const BLACK: Kind = Kind::Claimed(Colour::Black);

    /// `b W b`, whose blocks link as given.
    fn word(back: u16, on: u16) -> Word {
        let white = Kind::Stone(Colour::White);
        let colouring = Colouring::EMPTY.with(0, BLACK).with(1, white).with(2, BLACK);
        Word { colouring, links: Links { back, on } }
    }

    #[test]
    fn every_stitch_severs_the_innermost_open_block() {
        let one = Stack::EMPTY.push(Colour::Black);
        let (joined, apart) = (word(0b100, 1), word(0, 0));
        let both = [(Stitch::Joined, joined), (Stitch::Apart, apart)];
        assert_eq!(Stitch::of_word(word(0, 1), 3, one), both);
        assert_eq!(Stitch::of_word(word(0b100, 0b101), 3, one), [(Stitch::Open, joined)]);
        assert_eq!(Stitch::of_word(apart, 3, Stack::EMPTY), []);
        assert_eq!(Stitch::of_word(word(0, 1), 2, one), []);
    }
}
