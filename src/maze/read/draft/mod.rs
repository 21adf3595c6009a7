//! A maze while its cells arrive. Every layout builds through this.

mod letter_case;
mod walls;
mod words;

use std::borrow::Cow;
use std::io::Read;

pub(super) use letter_case::all_upper_case;
pub(super) use walls::Walls;

use super::lines::Lines;
use super::{LetterCase, ReadError, ReadErrorKind, Rules, advice, token};
use crate::maze::{Maze, MazeError};
use crate::text::{self, chars};
use letter_case::upper_case;
use words::Words;

/// A header's word is good for this much memory, or for `TRUST` times the cells that have arrived.
const MIN_TRUSTED_BYTES: usize = 1 << 18;
const TRUST: usize = 16;

pub(super) struct Draft {
    maze: Maze,
    pub rules: Rules,
    /// The rows and columns that a header gave.
    promised: Option<(usize, usize)>,
    words: Words,
    pub first_line: u64,
}

/// The cells that one line gave.
#[derive(Clone, Copy, Default)]
pub(super) struct Run {
    pub cells: usize,
    pub words: usize,
    /// The most cells that a word gave.
    pub longest_word: usize,
}

impl Run {
    pub fn has_only_words_of(&self, len: usize) -> bool {
        self.longest_word == len && self.words * len == self.cells
    }
}

impl Draft {
    pub fn new(rules: Rules, first_line: u64, promised: Option<(usize, usize)>) -> Self {
        Self { maze: Maze::empty(), rules, promised, words: Words::default(), first_line }
    }

    pub fn cells(&self) -> usize {
        self.maze.codes.len()
    }

    fn promised_cells(&self) -> Option<usize> {
        self.promised.map(|(rows, cols)| rows.saturating_mul(cols))
    }

    /// Each cell's first byte, or for a character outside ASCII some other byte outside it.
    pub fn initials(&self) -> Cow<'_, [u8]> {
        if self.words.is_empty() {
            return Cow::Borrowed(&self.maze.codes);
        }
        let initial = |&code| self.words.initial(self.maze.alphabet.decode(code)).unwrap_or(code);
        self.maze.codes.iter().map(initial).collect()
    }

    /// Takes the cells of the current line, up to any number that starts the next case.
    #[inline]
    pub fn take_line(&mut self, lines: &mut Lines<impl Read>) -> Result<Run, ReadError> {
        let row = lines.rest();
        // A line may hold all the mazes of a file, and must not be checked again for each.
        let is_one_word = self.promised.is_none_or(|(_, cols)| row.len() == cols)
            && match self.rules.letters_only() {
                true => text::all_letters(row),
                false => !self.rules.cells_are_words() && token::is_ascii_word(row),
            };
        let (run, len) = match is_one_word {
            true => {
                self.push_ascii(row)?;
                (Run { cells: row.len(), words: 1, longest_word: row.len() }, row.len())
            }
            false => self.take_words(row).map_err(|error| error.on_line(lines.number()))?,
        };
        lines.consume(len);
        Ok(run)
    }

    fn take_words(&mut self, row: &[u8]) -> Result<(Run, usize), ReadError> {
        let (letters_only, full) = (self.rules.letters_only(), self.promised_cells());
        let (mut run, mut rest) = (Run::default(), row);
        while let word @ [first, ..] = token::word(rest) {
            let before = self.cells();
            if first.is_ascii_digit()
                && full.is_some_and(|full| letters_only || before >= full)
                && token::number(word).is_some()
            {
                break;
            }
            if self.rules.cells_are_words() {
                self.push_cell(word)?;
            } else if text::all_letters(word) {
                self.push_ascii(word)?;
            } else {
                self.push_characters(word)?;
                let is_odd = |&cell: &char| letters_only && !self.fold(cell).is_ascii_alphabetic();
                if let Some(cell) = chars(word).find(is_odd) {
                    let cols = self.promised.map(|(_, cols)| cols);
                    return Err(advice::not_a_letter(cell, row, self.rules, cols));
                }
            }
            let (cells, words) = (self.cells() - before, run.words + 1);
            run =
                Run { cells: run.cells + cells, words, longest_word: run.longest_word.max(cells) };
            rest = &rest[word.len()..];
            rest = &rest[token::gap(rest)..];
        }
        Ok((run, row.len() - rest.len()))
    }

    #[inline(always)]
    fn make_room(&mut self, cells: usize) -> Result<(), ReadError> {
        if self.maze.codes.capacity() - self.cells() >= cells {
            return Ok(());
        }
        let trusted = MIN_TRUSTED_BYTES.max(self.cells().saturating_mul(TRUST));
        let more = self.promised_cells().unwrap_or(0).min(trusted).saturating_sub(self.cells());
        self.maze.codes.try_reserve(cells.max(more)).map_err(ReadError::io)
    }

    /// Adds a cell for each byte, all of which are known to be printable ASCII.
    #[inline]
    pub fn push_ascii(&mut self, text: &[u8]) -> Result<(), ReadError> {
        self.make_room(text.len()).map(|()| self.maze.codes.extend_from_slice(text))
    }

    /// Adds a cell for each character.
    #[inline]
    pub fn push_characters(&mut self, text: &[u8]) -> Result<(), ReadError> {
        if text::all_printable(text) {
            return self.push_ascii(text);
        }
        self.make_room(text.len())?;
        chars(text).try_for_each(|cell| self.encode(cell).map(|code| self.maze.codes.push(code)))
    }

    /// Adds one cell, however many characters it has.
    #[inline(always)]
    pub fn push_cell(&mut self, word: &[u8]) -> Result<(), ReadError> {
        let code = match word {
            &[cell @ b' '..=b'~'] => cell,
            _ if let Some(code) = self.words.code(word) => code,
            _ => self.learn(word)?,
        };
        self.make_room(1).map(|()| self.maze.codes.push(code))
    }

    #[cold]
    fn learn(&mut self, word: &[u8]) -> Result<u8, ReadError> {
        let text: String = chars(word).map(|cell| self.fold(cell)).collect();
        let unprintable = text.chars().find(|&cell| cell.is_control() || text::is_garbage(cell));
        let cell = unprintable.unwrap_or_else(|| self.words.character(&text));
        self.encode(cell).inspect(|&code| self.words.remember(word, code))
    }

    fn fold(&self, cell: char) -> char {
        if self.rules.letter_case == Some(LetterCase::Fold) { upper_case(cell) } else { cell }
    }

    fn encode(&mut self, cell: char) -> Result<u8, ReadError> {
        let cell = self.fold(cell);
        self.maze.alphabet.encode(cell).map_err(|error| match error {
            MazeError::NotACell(_) => ReadError::not_text(cell),
            _ => ReadError::malformed(
                0,
                "a maze may hold at most 128 different cells that are not one ASCII character",
            ),
        })
    }

    #[inline]
    pub fn finish(mut self, cols: usize) -> Result<Maze, ReadError> {
        (self.maze.rows, self.maze.cols) = (self.cells() / cols, cols);
        if !self.words.is_empty() {
            self.words.move_into(&mut self.maze.alphabet);
        }
        match self.rules.letter_case {
            Some(LetterCase::Fold) => self.maze.codes.make_ascii_uppercase(),
            None if let Some([upper, lower]) = letter_case::in_both_cases(&self.maze) => {
                let cause =
                    format!("this maze has a letter in both cases, '{upper}' and '{lower}'");
                return Err(ReadError::new(ReadErrorKind::NeedsLetterCase, self.first_line, cause));
            }
            _ => {}
        }
        Ok(self.maze)
    }
}
