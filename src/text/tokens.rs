//! The tokens that lists have in common in JSON, Python, C, Java and JavaScript.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::Read;

use super::{Error, HOW_TO_SAVE, Lines, chars, first_char, is_blank, is_garbage, quoted};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Token {
    Open {
        closer: u8,
    },
    Close(u8),
    Comma,
    /// With its quotes.
    Quoted,
    /// A number or a name.
    Word,
    /// Or what makes a comment of the rest of the line. A Markdown fence does.
    LineEnd,
    Other,
    End,
}

/// A cursor over tokens. It never holds a whole line, since one line may be all of a large file.
pub struct Tokens<'a, R> {
    lines: &'a mut Lines<R>,
    /// That of the token that was last seen.
    len: usize,
}

impl<'a, R: Read> Tokens<'a, R> {
    /// A cursor after the current line, or where the last one stopped.
    #[inline]
    pub fn new(lines: &'a mut Lines<R>) -> Result<Self, Error> {
        lines.leave_line().map(|()| Self { lines, len: 0 })
    }

    pub fn line(&self) -> u64 {
        self.lines.number() + 1
    }

    /// What has arrived from the cursor on.
    pub fn ahead(&self) -> &[u8] {
        self.lines.ahead()
    }

    /// Passes over `len` bytes of what is ahead, in which `lines` lines end.
    pub fn skip(&mut self, len: usize, lines: u64) {
        self.len = 0;
        self.lines.skip(len, lines);
    }

    /// The text of the token that was last seen.
    pub fn spelling(&self) -> &[u8] {
        &self.ahead()[..self.len]
    }

    /// What the quoted token that was last seen stands for.
    pub fn string(&self) -> Result<Cow<'_, [u8]>, Error> {
        let inside = &self.spelling()[1..self.len - 1];
        if !inside.contains(&b'\\') {
            return Ok(inside.into());
        }
        let cause = || Error::Syntax(format!("{} has an unknown escape", quoted(inside)).into());
        unescape(inside).map(|text| text.into_bytes().into()).ok_or_else(cause)
    }

    /// Passes over the token that was last seen.
    #[inline]
    pub fn take(&mut self) {
        self.skip(self.len, 0);
    }

    /// Moves to the next token that is not blank or a comment.
    #[inline(always)]
    pub fn peek(&mut self) -> Result<Token, Error> {
        if let [b' ', ..] = self.ahead() {
            self.skip(1, 0);
        }
        self.len = 1;
        self.ahead().first().copied().and_then(punctuation).map_or_else(|| self.peek_far(), Ok)
    }

    fn peek_far(&mut self) -> Result<Token, Error> {
        loop {
            match self.peek_in_line()? {
                Token::LineEnd => self.end_line()?,
                token => return Ok(token),
            }
        }
    }

    /// The same, but it waits for nothing beyond the end of the line.
    pub fn peek_in_line(&mut self) -> Result<Token, Error> {
        loop {
            let first = self.byte(0)?;
            self.len = first.is_some().into();
            let Some(first) = first else { return Ok(Token::End) };
            match first {
                b' ' | b'\t' => self.len = self.find(1, |byte| byte != first)?,
                b'\n' | b'\r' | b'#' => return Ok(Token::LineEnd),
                b'/' | b'`' | b'~' if self.byte(1)? == Some(first) => return Ok(Token::LineEnd),
                b'/' if self.byte(1)? == Some(b'*') => self.pass_block_comment()?,
                b'"' | b'\'' => return self.measure_string(first),
                _ if let Some(token) = punctuation(first) => return Ok(token),
                _ if is_in_word(first) => {
                    self.len = self.find(1, |byte| !is_in_word(byte))?;
                    if !self.is_java_noise()? {
                        return Ok(Token::Word);
                    }
                }
                _ => {
                    self.byte((first.leading_ones() as usize).clamp(1, 4) - 1)?;
                    let (character, len) = first_char(self.ahead()).expect("it has a byte");
                    self.len = len;
                    if !is_blank(character) {
                        return Ok(Token::Other);
                    }
                }
            }
            self.take();
        }
    }

    /// Passes over an opening bracket if one is next, and gives the bracket that will close it.
    #[inline(always)]
    pub fn open(&mut self) -> Result<Option<u8>, Error> {
        let Token::Open { closer } = self.peek()? else { return Ok(None) };
        self.take();
        Ok(Some(closer))
    }

    /// Passes over a comma if one is next.
    #[inline(always)]
    pub fn comma(&mut self) -> Result<bool, Error> {
        Ok((self.peek()? == Token::Comma).then(|| self.take()).is_some())
    }

    /// Passes over `closer` if it is next.
    #[inline(always)]
    pub fn close(&mut self, closer: u8) -> Result<bool, Error> {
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
    pub fn unexpected(&self, expected: impl Display) -> Error {
        let found = match self.spelling() {
            [] => "the end of the input, which may be cut off".to_owned(),
            b"\"" | b"'" => "a quote that is not closed".to_owned(),
            b":" => "a key of an object; give the list by itself".to_owned(),
            bytes if chars(bytes).any(is_garbage) => format!("{}; {HOW_TO_SAVE}", quoted(bytes)),
            spelling => quoted(spelling),
        };
        Error::Syntax(format!("expected {expected}, found {found}").into())
    }

    /// The byte `at` places ahead, once it has arrived.
    #[inline]
    pub fn byte(&mut self, at: usize) -> Result<Option<u8>, Error> {
        while self.ahead().len() <= at && self.lines.read_more()? {}
        Ok(self.ahead().get(at).copied())
    }

    /// How far ahead the first byte from `from` on is that `stops`, or else the end of the input.
    #[inline]
    pub fn find(&mut self, mut from: usize, stops: impl Fn(u8) -> bool) -> Result<usize, Error> {
        loop {
            if let Some(found) = self.ahead()[from..].iter().position(|&byte| stops(byte)) {
                return Ok(from + found);
            }
            from = self.ahead().len();
            if !self.lines.read_more()? {
                return Ok(from);
            }
        }
    }

    fn end_line(&mut self) -> Result<(), Error> {
        if let [b'\n', ..] = self.ahead() {
            self.skip(1, 1);
            return Ok(());
        }
        self.lines.advance()?;
        self.lines.leave_line()
    }

    fn pass_block_comment(&mut self) -> Result<(), Error> {
        self.skip(2, 0);
        loop {
            let stop = self.find(0, |byte| b"*\n\r".contains(&byte))?;
            self.skip(stop, 0);
            match self.byte(0)? {
                None => return Err(self.unexpected("the end of the comment")),
                Some(b'*') if self.byte(1)? == Some(b'/') => break,
                Some(b'*') => self.skip(1, 0),
                Some(_) => self.end_line()?,
            }
        }
        self.skip(2, 0);
        Ok(())
    }

    /// A quote that its line does not close is [`Token::Other`].
    fn measure_string(&mut self, quote: u8) -> Result<Token, Error> {
        let mut at = 1;
        loop {
            at = self.find(at, |byte| byte == quote || matches!(byte, b'\\' | b'\n' | b'\r'))?;
            match self.byte(at)? {
                Some(b'\\') if !matches!(self.byte(at + 1)?, None | Some(b'\n' | b'\r')) => at += 2,
                Some(byte) if byte == quote => break,
                _ => return Ok(Token::Other),
            }
        }
        self.len = at + 1;
        Ok(Token::Quoted)
    }

    /// Whether the word starts something that says no more than the brackets and quotes do. If so,
    /// the token is made to cover it.
    fn is_java_noise(&mut self) -> Result<bool, Error> {
        let (len, next) = (self.len, self.byte(self.len)?);
        match (self.spelling(), next) {
            (b"List.of" | b"Arrays.asList", Some(b'(')) => return Ok(true),
            (b".toCharArray", Some(b'(')) => {
                self.len += 2 * usize::from(self.byte(len + 1)? == Some(b')'));
            }
            (b"new", Some(b' ')) => {
                let end =
                    self.find(len, |it| !it.is_ascii_alphabetic() && !b" []".contains(&it))?;
                if self.ahead()[..end].trim_ascii_end().ends_with(b"[]") {
                    self.len = end;
                }
            }
            _ => {}
        }
        Ok(self.len > len)
    }
}

#[inline(always)]
fn punctuation(byte: u8) -> Option<Token> {
    match byte {
        b',' => Some(Token::Comma),
        b'[' => Some(Token::Open { closer: b']' }),
        b'{' => Some(Token::Open { closer: b'}' }),
        b'(' => Some(Token::Open { closer: b')' }),
        b']' | b'}' | b')' => Some(Token::Close(byte)),
        _ => None,
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-' | b'+')
}

/// Spells the escapes that only Python and C have as JSON does, and reads that.
fn unescape(text: &[u8]) -> Option<String> {
    let (mut json, mut rest) = (String::from('"'), chars(text));
    while let Some(character) = rest.next() {
        match character {
            '\\' => match rest.next()? {
                '\'' => json.push('\''),
                'x' => json += r"\u00",
                'U' => {
                    let code = u32::from_str_radix(&String::from_iter(rest.by_ref().take(8)), 16);
                    json.push(char::from_u32(code.ok()?).filter(|it| !it.is_ascii())?);
                }
                escaped => json.extend(['\\', escaped]),
            },
            '"' | '\t' => json.extend(character.escape_default()),
            _ => json.push(character),
        }
    }
    serde_json::from_str(&(json + "\"")).ok()
}
