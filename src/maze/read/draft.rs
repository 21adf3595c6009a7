//! A maze while its cells arrive.

use std::borrow::Cow;

use super::letter_case::{self, upper_case};
use super::words::Words;
use super::{LetterCase, ReadError, ReadErrorKind, Rules, token};
use crate::maze::{Maze, MazeError};

/// A header's word is good for this much memory, or for `TRUST` times the cells that have arrived.
const MIN_TRUSTED_BYTES: usize = 1 << 18;
const TRUST: usize = 16;

pub(super) struct Draft {
    maze: Maze,
    pub rules: Rules,
    /// The rows and columns that a header gave.
    pub promised: Option<(usize, usize)>,
    words: Words,
    pub first_line: u64,
}

impl Draft {
    pub fn new(rules: Rules, first_line: u64, promised: Option<(usize, usize)>) -> Self {
        Self { maze: Maze::empty(), rules, promised, words: Words::default(), first_line }
    }

    pub fn cells(&self) -> usize {
        self.maze.codes.len()
    }

    /// Each cell's first byte, or for a character outside ASCII some other byte outside it.
    pub fn initials(&self) -> Cow<'_, [u8]> {
        if self.words.is_empty() {
            return Cow::Borrowed(&self.maze.codes);
        }
        let initial = |&code| self.words.initial(self.maze.alphabet.decode(code)).unwrap_or(code);
        self.maze.codes.iter().map(initial).collect()
    }

    #[inline(always)]
    fn make_room(&mut self, cells: usize) -> Result<(), ReadError> {
        let codes = &mut self.maze.codes;
        if codes.capacity() - codes.len() < cells {
            let promised = self.promised.map_or(0, |(rows, cols)| rows.saturating_mul(cols));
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

    /// The same, for bytes that are not side by side.
    #[inline]
    pub fn extend_ascii(
        &mut self,
        cells: impl ExactSizeIterator<Item = u8>,
    ) -> Result<(), ReadError> {
        self.make_room(cells.len())?;
        self.maze.codes.extend(cells);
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
    #[inline(always)]
    pub fn push_cell(&mut self, word: &[u8]) -> Result<(), ReadError> {
        let code = match word {
            &[cell @ b' '..=b'~'] => cell,
            _ if let Some(code) = self.words.code(word) => code,
            _ => self.learn(word)?,
        };
        self.make_room(1)?;
        self.maze.codes.push(code);
        Ok(())
    }

    #[cold]
    fn learn(&mut self, word: &[u8]) -> Result<u8, ReadError> {
        let text = match str::from_utf8(word) {
            Ok(text) if self.rules.letter_case != Some(LetterCase::Fold) => Cow::Borrowed(text),
            _ => token::chars(word).map(|cell| self.fold(cell)).collect(),
        };
        let is_unprintable =
            |&cell: &char| cell.is_control() || cell == char::REPLACEMENT_CHARACTER;
        let cell = text.chars().find(is_unprintable).unwrap_or_else(|| self.words.character(&text));
        let code = self.encode(cell)?;
        self.words.remember(word, code);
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
            self.words.move_into(&mut self.maze.alphabet);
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
}
