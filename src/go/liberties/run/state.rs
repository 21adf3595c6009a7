//! A state in one integer, with a byte for each slot of the frontier.
//!
//! ```text
//! bit    7        5       4       3 to 0
//!        leaving  white   black   label
//! ```
//!
//! An empty point is both black and white, and a vacant slot neither. A string without a liberty is
//! labelled by its point that stays in the frontier the longest: 1 for the very last to leave, and
//! so on. Everything else has the label [`SAFE`]. So there is one way to write a state, and strings
//! that meet take the least of their labels.

use crate::go::liberties::{Colour, Colours};

pub type State = u128;
pub type Bytes = [u8; size_of::<State>()];

pub const SAFE: u8 = 0;
pub const LABEL: u8 = 0x0f;
const BLACK: u8 = 0x10;
const WHITE: u8 = 0x20;
pub const COLOUR: u8 = BLACK | WHITE;
/// Marks the label of a string whose last point is leaving. If it is still there after the step,
/// the string got no liberty.
pub const LEAVING: u8 = 0x80;

const fn everywhere(byte: u8) -> State {
    State::from_ne_bytes([byte; _])
}

pub fn colour_bits(colour: Colour) -> u8 {
    match colour {
        Colour::Empty => COLOUR,
        Colour::Black => BLACK,
        Colour::White => WHITE,
    }
}

/// The bits of which a slot has one if it is empty or holds one of `stones`.
pub fn any_of(stones: Colours) -> u8 {
    (u8::from(stones.has(Colour::Black)) * BLACK) | (u8::from(stones.has(Colour::White)) * WHITE)
}

/// `state` or its colour swap, whichever has black as its first stone within `mask`.
#[inline(always)]
pub fn black_first(state: State, mask: State) -> State {
    let stones = (state ^ state >> 1) & everywhere(BLACK);
    let first = stones & mask & (stones & mask).wrapping_neg();
    state ^ std::hint::select_unpredictable(first & !state != 0, stones | stones << 1, 0)
}

/// Its high bits are the good ones.
#[inline(always)]
pub fn hash(state: State) -> u64 {
    let mixed = ((state >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93) ^ state as u64;
    (mixed ^ mixed >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
