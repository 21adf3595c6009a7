//! A cursor over the words of each line, which sees fences and a `sep=` line as blank.

use std::io::Read;

use super::markup::{Wrapping, is_comment};
use super::utf16::Mended;
use super::{ReadError, Rules, token};
use crate::text;

pub(super) struct Lines<R> {
    pub text: text::Lines<Mended<R>>,
    rules: Rules,
    wrapping: Wrapping,
    has_skipped_comments: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(source: R) -> Self {
        Self {
            text: text::Lines::new(Mended::new(source)),
            rules: Rules::default(),
            wrapping: Wrapping::default(),
            has_skipped_comments: false,
        }
    }

    pub fn follow(&mut self, rules: Rules) {
        self.rules = rules;
    }

    /// The current line, counted from 1.
    pub fn number(&self) -> u64 {
        self.text.number()
    }

    /// The unread part of the current line.
    pub fn rest(&self) -> &[u8] {
        self.text.rest()
    }

    /// Passes over `len` bytes and the separators after them.
    pub fn consume(&mut self, len: usize) {
        self.text.consume(len + token::gap(&self.rest()[len..]));
    }

    pub fn consume_line(&mut self) {
        self.text.consume(self.rest().len());
    }

    /// Runs `look`, and then returns to the same place.
    pub fn peek<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> T {
        let (mark, wrapping) = (self.text.mark(), self.wrapping);
        let seen = look(self);
        self.text.rewind(mark);
        self.wrapping = wrapping;
        seen
    }

    /// Moves to the first word of the next line, and says whether there is such a line.
    #[inline]
    pub fn advance(&mut self) -> Result<bool, ReadError> {
        let more = self.text.advance().map_err(|error| {
            ReadError::from_text(error, self.number() + 1, " or a header; put each row on a line")
        })?;
        self.consume(0);
        if !self.rest().is_empty() {
            match self.wrapping.takes(self.text.rest(), self.rules) {
                Ok(true) => self.consume_line(),
                Ok(false) => {}
                Err(cause) => return Err(ReadError::malformed(self.number(), cause)),
            }
        }
        Ok(more)
    }

    /// Whether the line that has just been reached is a comment, which the caller will skip.
    pub fn at_comment(&mut self) -> bool {
        let found = self.rules.allows_comments() && is_comment(self.rest());
        self.has_skipped_comments |= found;
        found
    }

    pub fn has_skipped_comments(&self) -> bool {
        self.has_skipped_comments
    }

    /// Moves to the next word that is not in a comment, unless the input has ended.
    #[inline]
    pub fn seek(&mut self) -> Result<bool, ReadError> {
        while self.rest().is_empty() {
            if !self.advance()? {
                return Ok(false);
            }
            if self.at_comment() {
                self.consume_line();
            }
        }
        Ok(true)
    }
}
