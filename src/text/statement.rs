//! The code around a list: a declaration before it, and the end of the statement.

use std::io::Read;

use super::{Error, Token, Tokens};

const MAX_DECLARATION_BYTES: usize = 1 << 10;
/// What NumPy and NetworkX print around a list.
const WRAPPERS: [&[u8]; 4] = [b"array", b"np.array", b"numpy.array", b"EdgeView"];

/// What stood before a list.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Statement {
    pub is_declared: bool,
    /// The declaration has `[..][..]`.
    pub is_grid: bool,
    is_wrapped: bool,
}

impl Statement {
    /// Moves to where the list should open.
    #[inline]
    pub fn enter(tokens: &mut Tokens<impl Read>) -> Result<Self, Error> {
        if let Token::Open { .. } = tokens.peek()? {
            return Ok(Self::default());
        }
        if take_wrapper(tokens)? {
            return Ok(Self { is_wrapped: true, ..Self::default() });
        }
        let len = declaration(tokens)?;
        let is_grid = tokens.ahead()[..len].windows(2).any(|pair| pair == b"][");
        tokens.skip(len, 0);
        Ok(Self { is_declared: len > 0, is_grid, is_wrapped: take_wrapper(tokens)? })
    }

    /// Reads to the end of the statement, since `* 3` or `.T` after a list would change its meaning.
    pub fn leave(self, tokens: &mut Tokens<impl Read>) -> Result<(), Error> {
        if self.is_wrapped {
            if tokens.comma()? {
                while !matches!(tokens.peek()?, Token::Close(_) | Token::End) {
                    tokens.take();
                }
            }
            if !tokens.close(b')')? {
                return Err(tokens.unexpected("')'"));
            }
        }
        loop {
            match (tokens.peek_in_line()?, tokens.spelling()) {
                (Token::Comma, _) | (Token::Word, b"as" | b"const") => tokens.take(),
                (Token::Other, b";") => break,
                (Token::LineEnd | Token::Open { .. } | Token::End, _) => return Ok(()),
                _ => return Err(tokens.unexpected("nothing after the list")),
            }
        }
        tokens.take();
        Ok(())
    }
}

fn take_wrapper(tokens: &mut Tokens<impl Read>) -> Result<bool, Error> {
    let is_named = tokens.peek()? == Token::Word && WRAPPERS.contains(&tokens.spelling());
    let len = tokens.spelling().len();
    Ok((is_named && tokens.byte(len)? == Some(b'(')).then(|| tokens.skip(len + 1, 0)).is_some())
}

/// The length of the line up to its `=`, or failing that its `:`, unless a quote comes first.
fn declaration(tokens: &mut Tokens<impl Read>) -> Result<usize, Error> {
    let mut colon = None;
    for at in 0..MAX_DECLARATION_BYTES {
        match tokens.byte(at)? {
            Some(b'=') => return Ok(at + 1),
            Some(b':') => colon = colon.or(Some(at + 1)),
            None | Some(b'"' | b'\'' | b'\n' | b'\r') => break,
            Some(_) => {}
        }
    }
    Ok(colon.unwrap_or(0))
}
