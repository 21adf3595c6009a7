//! The short cut through a list: ASCII strings without escapes and plain whole numbers, each
//! followed by a comma or the closing bracket. That is nearly all of most lists.

use super::lex::span;
use crate::maze::read::token;

/// Yields the items at the start of some input, and stops before anything that it is unsure of.
pub(super) struct SimpleItems<'a> {
    pub rest: &'a [u8],
    /// How many lines have ended before `rest`.
    pub lines: u64,
    pub is_closed: bool,
    closer: u8,
}

pub(super) enum Item<'a> {
    Character(u8),
    Digit(u8),
    String(&'a [u8]),
    Number(&'a [u8]),
}

impl<'a> SimpleItems<'a> {
    pub fn new(input: &'a [u8], closer: u8) -> Self {
        Self { rest: input, lines: 0, is_closed: false, closer }
    }
}

impl<'a> Iterator for SimpleItems<'a> {
    /// With the number of lines that end before it.
    type Item = (Item<'a>, u64);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.is_closed {
            return None;
        }
        let mut lines = self.lines;
        let text = after_blanks(self.rest, &mut lines);
        let (item, len) = match *text {
            [open @ (b'"' | b'\''), cell @ b' '..=b'~', close, ..]
                if open == close && cell != open && cell != b'\\' =>
            {
                (Item::Character(cell), 3)
            }
            [digit @ b'0'..=b'9', b',', ..] => (Item::Digit(digit), 1),
            [b'0', ..] => (Item::Digit(b'0'), 1),
            [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..] => {
                let len = 1 + span(&text[1..], |byte| byte.is_ascii_digit());
                (Item::Number(&text[..len]), len)
            }
            [quote @ (b'"' | b'\''), ref inside @ ..] => {
                let string = &inside[..memchr::memchr2(quote, b'\\', inside)?];
                if string.is_empty()
                    || inside[string.len()] != quote
                    || !token::all_printable(string)
                {
                    return None;
                }
                (Item::String(string), string.len() + 2)
            }
            _ => return None,
        };
        let item = (item, lines);
        let (&end, rest) = after_blanks(&text[len..], &mut lines).split_first()?;
        if end != b',' && end != self.closer {
            return None;
        }
        (self.rest, self.lines, self.is_closed) = (rest, lines, end != b',');
        Some(item)
    }
}

#[inline(always)]
fn after_blanks<'a>(mut text: &'a [u8], lines: &mut u64) -> &'a [u8] {
    loop {
        text = match text {
            [b'!'..=u8::MAX, ..] => return text,
            [b' ' | b'\t', rest @ ..] => rest,
            [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] => {
                *lines += 1;
                rest
            }
            _ => return text,
        };
    }
}
