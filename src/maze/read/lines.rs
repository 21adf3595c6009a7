//! A cursor over the words of each line, which sees Markdown fences and a `sep=` line as blank.

use std::io::Read;

use super::{ReadError, Rules, token};
use crate::text;

pub(super) struct Lines<R> {
    pub text: text::Lines<R>,
    pub rules: Rules,
    pub fence: Fence,
    pub has_skipped_comments: bool,
}

/// Where the cursor is with respect to a fence.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fence {
    AtStart,
    Unfenced,
    Inside,
    After,
}

impl<R: Read> Lines<R> {
    pub fn new(text: text::Lines<R>, rules: Rules) -> Self {
        Self { text, rules, fence: Fence::AtStart, has_skipped_comments: false }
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

    /// Passes over a number, if one is next on the line.
    #[inline]
    pub fn take_number(&mut self) -> Option<u64> {
        let word = token::word(self.rest());
        let (number, len) = (token::number(word)?, word.len());
        self.consume(len);
        Some(number)
    }

    /// Runs `look`, and then returns to the same place.
    pub fn peek<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> T {
        let (mark, fence) = (self.text.mark(), self.fence);
        let seen = look(self);
        self.text.rewind(mark);
        self.fence = fence;
        seen
    }

    /// Moves to the first word of the next line, and says whether there is such a line.
    #[inline]
    pub fn advance(&mut self) -> Result<bool, ReadError> {
        let more =
            self.text.advance().map_err(|it| ReadError::from(it).on_line(self.number() + 1))?;
        self.consume(0);
        match (self.fence, self.rest()) {
            (_, []) => {}
            (Fence::Unfenced | Fence::Inside, [first, ..]) if !b"`~".contains(first) => {}
            _ => self.pass_wrapping()?,
        }
        Ok(more)
    }

    #[cold]
    fn pass_wrapping(&mut self) -> Result<(), ReadError> {
        let (line, rules) = (self.rest(), self.rules);
        // Backticks may be cells under a given layout, and tildes wherever symbols are.
        let is_fence = (!rules.layout_is_given || self.fence != Fence::Unfenced)
            && (text::is_fence(line, b'`') || rules.letters_only() && text::is_fence(line, b'~'));
        let refuse = |cause| Err(ReadError::malformed(self.number(), cause));
        let (fence, is_wrapping) = match (self.fence, text::named_delimiter(line)) {
            (Fence::Inside, _) if is_fence => (Fence::After, true),
            _ if is_fence => (Fence::Inside, true),
            (Fence::After, _) if !(rules.allows_comments() && line.starts_with(b"#")) => {
                return refuse("this text is outside the fence; remove it");
            }
            (Fence::AtStart, Some(delimiter)) if !token::separates(delimiter) => {
                return refuse("the delimiter that `sep=` names is not read; save with commas");
            }
            (Fence::AtStart, delimiter) => (Fence::Unfenced, delimiter.is_some()),
            (fence, _) => (fence, false),
        };
        self.fence = fence;
        self.consume(if is_wrapping { self.rest().len() } else { 0 });
        Ok(())
    }

    /// Whether the line that has just been reached is a comment, which the caller will skip.
    pub fn at_comment(&mut self) -> bool {
        let found = matches!(self.rest(), [b'#', ..] | [b's', b'e', b'p', b'=', _])
            && self.rules.allows_comments();
        self.has_skipped_comments |= found;
        found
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
