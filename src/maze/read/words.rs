//! The cells of several characters in one maze. Each gets a character to stand in for it.

use rustc_hash::FxHashMap;

use crate::maze::grid::{Alphabet, FIRST_STAND_IN};

#[derive(Default)]
pub(super) struct Words {
    /// In the order of their stand-ins.
    words: Vec<Box<str>>,
    /// The code of each short cell that has been seen, by its bytes.
    codes: FxHashMap<u64, u8>,
    /// The same for numbers of two digits, the commonest words. No cell has the code 0.
    two_digit_codes: Vec<u8>,
}

impl Words {
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    #[inline(always)]
    pub fn code(&self, cell: &[u8]) -> Option<u8> {
        match two_digits(cell) {
            Some(number) => self.two_digit_codes.get(number).copied().filter(|&code| code != 0),
            None => self.codes.get(&key(cell)?).copied(),
        }
    }

    pub fn remember(&mut self, cell: &[u8], code: u8) {
        if let Some(number) = two_digits(cell) {
            self.two_digit_codes.resize(100, 0);
            self.two_digit_codes[number] = code;
        } else if let Some(key) = key(cell) {
            self.codes.insert(key, code);
        }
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
        pairs.sort_unstable_by(|(a, _), (b, _)| {
            a.len().cmp(&b.len()).then_with(|| a.bytes().cmp(b.bytes()))
        });
        let renumber = |(rank, (word, character)): (usize, (_, &mut char))| {
            *character = stand_in(rank);
            word
        };
        alphabet.words = pairs.into_iter().enumerate().map(renumber).collect();
    }
}

#[inline]
fn two_digits(cell: &[u8]) -> Option<usize> {
    let &[tens @ b'0'..=b'9', units @ b'0'..=b'9'] = cell else { return None };
    Some(usize::from((tens - b'0') * 10 + (units - b'0')))
}

/// Up to seven bytes, after a 1 that shows where they start.
#[inline]
fn key(cell: &[u8]) -> Option<u64> {
    (cell.len() < 8).then(|| cell.iter().fold(1, |key, &byte| key << 8 | u64::from(byte)))
}

fn stand_in(index: usize) -> char {
    (FIRST_STAND_IN..).nth(index).expect("a maze has few words")
}

fn index(stand_in: char) -> Option<usize> {
    (stand_in as usize).checked_sub(FIRST_STAND_IN as usize)
}
