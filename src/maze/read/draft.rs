//! A maze while its cells arrive.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::letter_case::{self, upper_case};
use super::{LetterCase, ReadError, ReadErrorKind, Rules, token};
use crate::maze::grid::FIRST_STAND_IN;
use crate::maze::{Maze, MazeError};

/// A header's word is good for this much memory, or for `TRUST` times the cells that have arrived.
const MIN_TRUSTED_BYTES: usize = 1 << 18;
const TRUST: usize = 16;

pub(super) struct Draft {
    maze: Maze,
    pub rules: Rules,
    /// The rows and columns that a header gave.
    pub promised: Option<(usize, usize)>,
    /// The cells of several characters so far, in the order of their stand-ins.
    words: Vec<Box<str>>,
    codes_of_words: FxHashMap<Box<[u8]>, u8>,
    pub first_line: u64,
}

impl Draft {
    pub fn new(rules: Rules, first_line: u64, promised: Option<(usize, usize)>) -> Self {
        let (words, codes_of_words) = Default::default();
        Self { maze: Maze::empty(), rules, promised, words, codes_of_words, first_line }
    }

    pub fn cells(&self) -> usize {
        self.maze.codes.len()
    }

    /// Each cell's first byte, or for a character outside ASCII some other byte outside it.
    pub fn initials(&self) -> Cow<'_, [u8]> {
        if self.words.is_empty() {
            return Cow::Borrowed(&self.maze.codes);
        }
        let mut initials: [u8; 256] = std::array::from_fn(|code| code as u8);
        self.codes_of_words.iter().for_each(|(word, &code)| initials[usize::from(code)] = word[0]);
        self.maze.codes.iter().map(|&code| initials[usize::from(code)]).collect()
    }

    #[inline]
    pub fn make_room(&mut self, cells: usize) -> Result<(), ReadError> {
        let codes = &mut self.maze.codes;
        if codes.capacity() - codes.len() < cells {
            let promised = self.promised.map_or(0, |(rows, cols)| rows * cols);
            let trusted = promised.min(MIN_TRUSTED_BYTES.max(codes.len().saturating_mul(TRUST)));
            codes
                .try_reserve(cells.max(trusted.saturating_sub(codes.len())))
                .map_err(ReadError::io)?;
        }
        Ok(())
    }

    /// Adds a cell for each byte, all of which are known to be printable ASCII.
    #[inline]
    pub fn push_ascii(&mut self, text: &[u8]) -> Result<(), ReadError> {
        self.make_room(text.len())?;
        self.maze.codes.extend_from_slice(text);
        Ok(())
    }

    /// Adds a cell for each character.
    #[inline]
    pub fn push_characters(&mut self, text: &[u8]) -> Result<(), ReadError> {
        if token::all_printable(text) {
            return self.push_ascii(text);
        }
        self.make_room(text.len())?;
        for cell in token::chars(text) {
            let code = self.encode(cell)?;
            self.maze.codes.push(code);
        }
        Ok(())
    }

    /// Adds one cell, however many characters it has.
    #[inline]
    pub fn push_cell(&mut self, word: &[u8]) -> Result<(), ReadError> {
        let code = match word {
            &[cell @ b' '..=b'~'] => cell,
            _ if let Some(&code) = self.codes_of_words.get(word) => code,
            _ => self.learn(word)?,
        };
        self.make_room(1)?;
        self.maze.codes.push(code);
        Ok(())
    }

    fn learn(&mut self, word: &[u8]) -> Result<u8, ReadError> {
        let text: String = token::chars(word).map(|cell| self.fold(cell)).collect();
        if let Some(cell) =
            text.chars().find(|&c| c.is_control() || c == char::REPLACEMENT_CHARACTER)
        {
            return Err(self.refusal(MazeError::NotACell(cell)));
        }
        let cell = text.parse().ok().filter(|&cell| cell < FIRST_STAND_IN).unwrap_or_else(|| {
            let known = self.words.iter().position(|known| **known == text);
            stand_in(known.unwrap_or_else(|| {
                self.words.push(text.into());
                self.words.len() - 1
            }))
        });
        let code = self.encode(cell)?;
        self.codes_of_words.insert(word.into(), code);
        Ok(code)
    }

    pub fn fold(&self, cell: char) -> char {
        if self.rules.letter_case == Some(LetterCase::Fold) { upper_case(cell) } else { cell }
    }

    fn encode(&mut self, cell: char) -> Result<u8, ReadError> {
        let cell = self.fold(cell);
        self.maze.alphabet.encode(cell).map_err(|error| self.refusal(error))
    }

    fn refusal(&self, error: MazeError) -> ReadError {
        let cause = match error {
            MazeError::NotACell(_) => {
                format!("{error}; save the maze as plain text, in UTF-8 or UTF-16")
            }
            _ if self.words.is_empty() => error.to_string(),
            _ => "a maze may hold at most 128 different cells that are not one ASCII character"
                .into(),
        };
        ReadError::malformed(0, cause)
    }

    pub fn finish(mut self, cols: usize) -> Result<Maze, ReadError> {
        (self.maze.rows, self.maze.cols) = (self.cells() / cols, cols);
        if !self.words.is_empty() {
            self.sort_words();
        }
        match self.rules.letter_case {
            Some(LetterCase::Fold) => self.maze.codes.make_ascii_uppercase(),
            Some(LetterCase::Keep) => {}
            None => {
                if let Some(both) = letter_case::in_both_cases(&self.maze) {
                    let cause = format_args!("this maze has {both}");
                    let kind = ReadErrorKind::NeedsLetterCase;
                    return Err(ReadError::new(kind, self.first_line, cause));
                }
            }
        }
        Ok(self.maze)
    }

    /// Palindromes are listed in the order of their stand-ins. Shorter words come first, so that
    /// numbers ascend.
    fn sort_words(&mut self) {
        let mut sorted: Vec<_> = (FIRST_STAND_IN..).zip(std::mem::take(&mut self.words)).collect();
        sorted.sort_unstable_by(|(_, a), (_, b)| (a.len(), a).cmp(&(b.len(), b)));
        for cell in &mut self.maze.alphabet.wide {
            if let Some(rank) = sorted.iter().position(|(before, _)| before == cell) {
                *cell = stand_in(rank);
            }
        }
        self.maze.alphabet.words = sorted.into_iter().map(|(_, word)| word).collect();
    }
}

fn stand_in(index: usize) -> char {
    (FIRST_STAND_IN..).nth(index).expect("a maze has few words")
}
