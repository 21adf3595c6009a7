//! A cursor over tokens. It never holds a whole line, since one line may be all of a large file.

use std::fmt::Display;
use std::io::Read;

use super::lex::{Token, lex, punctuation};
use crate::maze::read::utf16::Mended;
use crate::maze::read::{ReadError, token};
use crate::text;

/// Past this length, an unfinished string is not read again until it may have ended.
const LONG_STRING_BYTES: usize = 1 << 13;

pub(super) struct Scanner<'a, R> {
    text: &'a mut text::Lines<Mended<R>>,
    /// The token at the cursor and its length, once they are known.
    token: Option<(Token, usize)>,
}

impl<'a, R: Read> Scanner<'a, R> {
    /// A cursor after the current line of `text`, or where the last one stopped.
    pub fn new(text: &'a mut text::Lines<Mended<R>>) -> Result<Self, ReadError> {
        text.leave_line().map_err(|error| ReadError::from_text(error, text.number() + 1, ""))?;
        Ok(Self { text, token: None })
    }

    pub fn line(&self) -> u64 {
        self.text.number() + 1
    }

    /// What has arrived from the cursor on.
    pub fn ahead(&self) -> &[u8] {
        self.text.ahead()
    }

    /// Passes over bytes that hold no line end.
    pub fn skip(&mut self, len: usize) {
        self.skip_lines(len, 0);
    }

    pub fn skip_lines(&mut self, len: usize, lines: u64) {
        self.token = None;
        self.text.skip(len, lines);
    }

    pub fn read_more(&mut self) -> Result<bool, ReadError> {
        self.text.read_more().map_err(|error| match error {
            text::Error::TooLong => ReadError::malformed(self.line(), "a string is over 64 MiB"),
            error => ReadError::from_text(error, self.line(), ""),
        })
    }

    /// The token at the cursor, blank or not.
    #[inline]
    pub fn raw(&mut self) -> Result<Token, ReadError> {
        let found = match self.token.or_else(|| lex(self.ahead(), false)) {
            Some(found) => found,
            None => self.wait_for_token()?,
        };
        self.token = Some(found);
        Ok(found.0)
    }

    #[cold]
    fn wait_for_token(&mut self) -> Result<(Token, usize), ReadError> {
        loop {
            let known = self.ahead().len();
            let is_all = !self.read_more()?;
            let ahead = self.ahead();
            let is_unclosed =
                |&quote| memchr::memchr3(quote, b'\n', b'\r', &ahead[known..]).is_none();
            if known > LONG_STRING_BYTES && !is_all && ahead.first().is_some_and(is_unclosed) {
                continue;
            }
            if let Some(found) = lex(ahead, is_all) {
                return Ok(found);
            }
        }
    }

    /// The text of the token that was last seen.
    pub fn spelling(&self) -> &[u8] {
        &self.ahead()[..self.token.map_or(0, |(_, len)| len)]
    }

    /// Passes over the token that was last seen.
    #[inline]
    pub fn take(&mut self) {
        if let Some((token, len)) = self.token.take() {
            self.text.skip(len, (token == Token::LineEnd).into());
        }
    }

    /// Moves to the next token that is not blank or a comment.
    #[inline(always)]
    pub fn peek(&mut self) -> Result<Token, ReadError> {
        if let [b' ', b'[', ..] = self.ahead() {
            self.skip(1);
        }
        let Some(token) = self.ahead().first().copied().and_then(punctuation) else {
            return self.pass_blanks();
        };
        self.token = Some((token, 1));
        Ok(token)
    }

    fn pass_blanks(&mut self) -> Result<Token, ReadError> {
        loop {
            match self.raw()? {
                Token::Space | Token::LineEnd => self.take(),
                Token::LineComment => self.skip_until(|byte| b"\n\r".contains(&byte))?,
                Token::BlockComment => self.skip_block_comment()?,
                token => return Ok(token),
            }
        }
    }

    fn skip_until(&mut self, stops: impl Fn(u8) -> bool) -> Result<(), ReadError> {
        loop {
            let found = self.ahead().iter().position(|&byte| stops(byte));
            self.skip(found.unwrap_or(self.ahead().len()));
            if found.is_some() || !self.read_more()? {
                return Ok(());
            }
        }
    }

    pub fn skip_block_comment(&mut self) -> Result<(), ReadError> {
        self.take();
        loop {
            self.skip_until(|byte| b"*\n\r".contains(&byte))?;
            match self.raw()? {
                Token::End => return Err(self.unexpected("the end of the comment")),
                Token::LineEnd => self.take(),
                _ => {
                    self.take();
                    if (!self.ahead().is_empty() || self.read_more()?) && self.ahead()[0] == b'/' {
                        self.skip(1);
                        return Ok(());
                    }
                }
            }
        }
    }

    /// Passes over an opening bracket if one is next, and gives the bracket that will close it.
    #[inline]
    pub fn open(&mut self) -> Result<Option<u8>, ReadError> {
        let Token::Open { closer } = self.peek()? else { return Ok(None) };
        self.take();
        Ok(Some(closer))
    }

    /// Passes over a comma if one is next.
    #[inline]
    pub fn comma(&mut self) -> Result<bool, ReadError> {
        let found = self.peek()? == Token::Comma;
        if found {
            self.take();
        }
        Ok(found)
    }

    /// Passes over `closer` if it is next.
    #[inline]
    pub fn close(&mut self, closer: u8) -> Result<bool, ReadError> {
        match self.peek()? {
            Token::Close(found) if found == closer => self.take(),
            Token::Close(_) | Token::End => {
                return Err(self.unexpected(format_args!("{:?}", char::from(closer))));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// The error for the token that was last seen.
    #[cold]
    pub fn unexpected(&self, expected: impl Display) -> ReadError {
        let found = match self.spelling() {
            [] => "the end of the input, which may be cut off".to_owned(),
            b"\"" | b"'" => "a quote that is not closed".to_owned(),
            b":" => "a key of an object; give the list by itself".to_owned(),
            spelling => token::quoted(spelling),
        };
        ReadError::malformed(self.line(), format_args!("expected {expected}, found {found}"))
    }
}
