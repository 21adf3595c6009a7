//! The cells of several characters in one maze. Each gets a character to stand in for it.

use rustc_hash::FxHashMap;

use crate::maze::grid::{Alphabet, FIRST_STAND_IN};
use crate::sort;

#[derive(Default)]
pub(super) struct Words {
    /// In the order of their stand-ins.
    words: Vec<Box<str>>,
    /// The code of each short cell that has been seen, by its bytes.
    codes: FxHashMap<u64, u8>,
}

impl Words {
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    #[inline(always)]
    pub fn code(&self, cell: &[u8]) -> Option<u8> {
        self.codes.get(&key(cell)?).copied()
    }

    pub fn remember(&mut self, cell: &[u8], code: u8) {
        self.codes.extend(key(cell).map(|key| (key, code)));
    }

    /// The character that is `cell`, or that stands for it.
    pub fn character(&mut self, cell: &str) -> char {
        cell.parse().ok().filter(|&character| character < FIRST_STAND_IN).unwrap_or_else(|| {
            stand_in(self.words.iter().position(|known| **known == *cell).unwrap_or_else(|| {
                self.words.push(cell.into());
                self.words.len() - 1
            }))
        })
    }

    /// The first byte of the word that `character` stands for.
    pub fn initial(&self, character: char) -> Option<u8> {
        Some(self.words[index(character)?].as_bytes()[0])
    }

    /// Palindromes are listed in the order of their stand-ins, so those are given out again: to
    /// shorter words first, so that numbers ascend.
    pub fn move_into(self, alphabet: &mut Alphabet) {
        let stand_ins = alphabet.wide.iter_mut().filter(|character| **character >= FIRST_STAND_IN);
        let mut pairs: Vec<_> = self.words.into_iter().zip(stand_ins).collect();
        sort::by(&mut pairs, |(a, _), (b, _)| {
            a.len().cmp(&b.len()).then_with(|| a.bytes().cmp(b.bytes()))
        });
        let renumber = |(rank, (word, character)): (usize, (_, &mut char))| {
            *character = stand_in(rank);
            word
        };
        alphabet.words = pairs.into_iter().enumerate().map(renumber).collect();
    }
}

/// Up to seven bytes, after a 1 that shows where they start.
#[inline]
fn key(cell: &[u8]) -> Option<u64> {
    match *cell {
        [tens, units] => Some(u64::from(u32::from_be_bytes([0, 1, tens, units]))),
        _ => (cell.len() < 8).then(|| cell.iter().fold(1, |key, &byte| key << 8 | u64::from(byte))),
    }
}

fn stand_in(index: usize) -> char {
    (FIRST_STAND_IN..).nth(index).expect("a maze has few words")
}

fn index(stand_in: char) -> Option<usize> {
    (stand_in as usize).checked_sub(FIRST_STAND_IN as usize)
}
