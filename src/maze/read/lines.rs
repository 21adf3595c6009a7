//! A cursor over the words of each line.

use std::io::Read;

use super::utf16::Mended;
use super::{ReadError, token};
use crate::text;

pub(super) struct Lines<R>(text::Lines<Mended<R>>);

impl<R: Read> Lines<R> {
    pub fn new(source: R) -> Self {
        Self(text::Lines::new(Mended::new(source)))
    }

    /// The current line, counted from 1.
    pub fn number(&self) -> u64 {
        self.0.number()
    }

    /// The unread part of the current line.
    pub fn rest(&self) -> &[u8] {
        self.0.rest()
    }

    /// Passes over `len` bytes and the separators after them.
    pub fn consume(&mut self, len: usize) {
        self.0.consume(len + token::gap(&self.rest()[len..]));
    }

    pub fn consume_line(&mut self) {
        self.0.consume(self.rest().len());
    }

    /// Runs `look`, and then returns to the same place.
    pub fn peek<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.0.mark();
        let seen = look(self);
        self.0.rewind(mark);
        seen
    }

    /// Moves to the first word of the next line, and says whether there is such a line.
    pub fn advance(&mut self) -> Result<bool, ReadError> {
        let more = self.0.advance().map_err(|error| match error {
            text::Error::Io(error) => ReadError::io(error),
            text::Error::TooLong => ReadError::malformed(
                self.number() + 1,
                format_args!("{error} or a header; put each row on a line"),
            ),
        })?;
        self.consume(0);
        Ok(more)
    }
}
