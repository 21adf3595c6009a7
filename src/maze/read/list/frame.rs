//! The code around a list: a declaration before it, and the end of the statement.

use std::io::Read;

use super::lex::Token;
use super::scanner::Scanner;
use crate::maze::read::{ReadError, ReadErrorKind, Rules};

const MAX_DECLARATION_BYTES: usize = 1 << 10;

/// What stood before a list.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    pub is_declared: bool,
    /// The declaration has `[..][..]`.
    pub is_grid: bool,
    is_wrapped: bool,
}

impl Frame {
    /// Moves to where the list should open.
    pub fn enter(scanner: &mut Scanner<impl Read>) -> Result<Self, ReadError> {
        let mut frame = Self::default();
        if !matches!(scanner.peek()?, Token::Open { .. } | Token::Wrapper) {
            let declaration = declaration(scanner)?;
            frame.is_declared = !declaration.is_empty();
            frame.is_grid = declaration.windows(2).any(|pair| pair == b"][");
            let len = declaration.len();
            scanner.skip(len);
        }
        if scanner.peek()? == Token::Wrapper {
            scanner.take();
            frame.is_wrapped = true;
        }
        Ok(frame)
    }

    /// Reads to the end of the statement, since `* 3` or `.T` after a list would change its meaning.
    pub fn leave(self, scanner: &mut Scanner<impl Read>) -> Result<(), ReadError> {
        if self.is_wrapped {
            if scanner.comma()? {
                while !matches!(scanner.peek()?, Token::Close(_) | Token::End) {
                    scanner.take();
                }
            }
            if !scanner.close(b')')? {
                return Err(scanner.unexpected("')'"));
            }
        }
        // What follows a CR may be slow to come.
        while scanner.ahead().first() != Some(&b'\r') {
            match (scanner.raw()?, scanner.spelling()) {
                (Token::Space | Token::Comma, _) | (Token::Word, b"as" | b"const") => {
                    scanner.take()
                }
                (Token::BlockComment, _) => scanner.skip_block_comment()?,
                (Token::Other, b";") => {
                    scanner.take();
                    break;
                }
                (Token::LineEnd | Token::LineComment | Token::Open { .. } | Token::End, _) => break,
                _ => return Err(scanner.unexpected("nothing after the list")),
            }
        }
        Ok(())
    }
}

/// The line up to its `=`, or failing that its `:`. Empty if it has neither before any quote.
fn declaration<'a>(scanner: &'a mut Scanner<impl Read>) -> Result<&'a [u8], ReadError> {
    let len = loop {
        let start = &scanner.ahead()[..scanner.ahead().len().min(MAX_DECLARATION_BYTES)];
        let known = start.len();
        match start.iter().position(|byte| b"=\"'\n\r".contains(byte)) {
            Some(stop) if start[stop] == b'=' => return Ok(&scanner.ahead()[..=stop]),
            Some(stop) => break stop,
            None if known < MAX_DECLARATION_BYTES && scanner.read_more()? => {}
            None => break known,
        }
    };
    let line = &scanner.ahead()[..len];
    Ok(&line[..memchr::memchr(b':', line).map_or(0, |colon| colon + 1)])
}

/// Whether a list comes next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    No,
    /// Unless it is a title, such as `[2031, finals]`.
    Maybe,
    Yes,
}

pub(super) fn sniff(scanner: &mut Scanner<impl Read>, rules: Rules) -> Result<Verdict, ReadError> {
    match look(scanner, rules) {
        Err(error) if error.kind() == ReadErrorKind::Malformed => Ok(Verdict::No),
        outcome => outcome,
    }
}

fn look(scanner: &mut Scanner<impl Read>, rules: Rules) -> Result<Verdict, ReadError> {
    while matches!(scanner.raw()?, Token::Space | Token::LineEnd) {
        scanner.take();
    }
    if scanner.spelling() == b"#" && !rules.allows_comments() {
        return Ok(Verdict::No);
    }
    Frame::enter(scanner)?;
    let (line, mut depth) = (scanner.line(), 0);
    while scanner.open()?.is_some() {
        depth += 1;
        if depth > 2 * super::MAX_DEPTH && !rules.layout_is_given {
            return Ok(Verdict::Yes);
        }
    }
    if depth == 0 {
        return Ok(Verdict::No);
    }
    let first = scanner.peek()?;
    let is_below = scanner.line() > line;
    let is_number = matches!(scanner.spelling(), [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..]);
    let is_name = scanner.spelling().first().is_some_and(u8::is_ascii_alphabetic);
    if first != Token::Quoted && !is_number && !is_name {
        return Ok(if rules.letters_only() && depth > 1 { Verdict::Maybe } else { Verdict::No });
    }
    scanner.take();
    let second = scanner.peek()?;
    let has_more = second == Token::Comma || (second == first && !is_name);
    Ok(
        if (depth > 1 && !is_name)
            || (is_below && second == Token::Comma)
            || (has_more && first == Token::Quoted)
        {
            Verdict::Yes
        } else if has_more || first == Token::Quoted || (depth > 1 && rules.letters_only()) {
            Verdict::Maybe
        } else {
            Verdict::No
        },
    )
}
