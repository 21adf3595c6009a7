//! Taking cells from a line of text.

use std::io::Read;

use super::draft::Draft;
use super::lines::Lines;
use super::{ReadError, advice, token};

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

    /// Takes cells from the current line. Once the maze has `full` cells, a number is left unread.
    #[inline]
    pub fn take(
        draft: &mut Draft,
        lines: &mut Lines<impl Read>,
        full: usize,
    ) -> Result<Run, ReadError> {
        let (line, text) = (lines.number(), lines.rest());
        let is_one_word = match draft.rules.letters_only() {
            true => token::all_letters(text),
            false => !draft.rules.cells_are_words() && token::is_ascii_word(text),
        };
        if is_one_word {
            let cells = text.len();
            draft.push_ascii(text)?;
            lines.consume_line();
            return Ok(Run { cells, words: 1, longest_word: cells });
        }
        let (run, len) = Self::take_words(draft, text, line, full)?;
        lines.consume(len);
        Ok(run)
    }

    fn take_words(
        draft: &mut Draft,
        row: &[u8],
        line: u64,
        full: usize,
    ) -> Result<(Run, usize), ReadError> {
        let (mut run, mut rest) = (Run::default(), row);
        while let word @ [_, ..] = token::word(rest) {
            let before = draft.cells();
            if before >= full && token::number(word).is_some() {
                break;
            }
            let pushed = match draft.rules.cells_are_words() {
                true => draft.push_cell(word),
                false => draft.push_characters(word),
            };
            pushed.map_err(|error| error.on_line(line))?;
            if draft.rules.letters_only()
                && !token::all_letters(word)
                && let Some(cell) =
                    token::chars(word).find(|cell| !draft.fold(*cell).is_ascii_alphabetic())
            {
                let cols = draft.promised.map(|(_, cols)| cols);
                return Err(advice::not_a_letter(cell, (line, row), draft.rules, cols));
            }
            let cells = draft.cells() - before;
            run = Run {
                cells: run.cells + cells,
                words: run.words + 1,
                longest_word: run.longest_word.max(cells),
            };
            rest = &rest[word.len()..];
            rest = &rest[token::gap(rest)..];
        }
        Ok((run, row.len() - rest.len()))
    }
}
