//! The tokens that lists have in common across languages.

use crate::maze::read::token;

/// Enough CRs to see whether an LF ends them.
const MAX_RETURNS: usize = 8;
const MAX_WORD_BYTES: usize = 1 << 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Token {
    /// Spaces, and whatever else means nothing within a line.
    Space,
    LineEnd,
    /// `/*`.
    BlockComment,
    /// What makes a comment of the rest of the line. A Markdown fence is one.
    LineComment,
    Open {
        closer: u8,
    },
    Close(u8),
    Comma,
    /// With its quotes.
    Quoted,
    /// A number or a name.
    Word,
    /// NumPy's `array(`.
    Wrapper,
    Other,
    End,
}

/// The first token and its length, or `None` if that depends on text that is still to come.
#[inline]
pub(super) fn lex(text: &[u8], is_all: bool) -> Option<(Token, usize)> {
    let cut_off = |token, len| is_all.then_some((token, len));
    let token = match *text {
        [] => return cut_off(Token::End, 0),
        [b' ' | b'\t', ..] => {
            return Some((Token::Space, span(text, |byte| b" \t".contains(&byte))));
        }
        [first, ..] if let Some(token) = punctuation(first) => token,
        [b'\n', ..] => Token::LineEnd,
        [quote @ (b'"' | b'\''), ..] => return quoted(text, quote).or(cut_off(Token::Other, 1)),
        [b'\r', ..] => {
            let returns = span(&text[..text.len().min(MAX_RETURNS)], |byte| byte == b'\r');
            match text.get(returns) {
                Some(b'\n') => return Some((Token::LineEnd, returns + 1)),
                Some(_) => Token::LineEnd,
                None => return cut_off(Token::LineEnd, 1),
            }
        }
        [b'#', ..] | [b'/', b'/', ..] | [b'`', b'`', ..] | [b'~', b'~', ..] => Token::LineComment,
        [b'/', b'*', ..] => return Some((Token::BlockComment, 2)),
        [b'/' | b'`' | b'~'] => return cut_off(Token::Other, 1),
        [first, ..] if is_in_word(first) => return word(text, is_all),
        _ => return other(text, is_all),
    };
    Some((token, 1))
}

#[inline(always)]
pub(super) fn punctuation(byte: u8) -> Option<Token> {
    match byte {
        b',' => Some(Token::Comma),
        b'[' => Some(Token::Open { closer: b']' }),
        b'{' => Some(Token::Open { closer: b'}' }),
        b'(' => Some(Token::Open { closer: b')' }),
        b']' | b'}' | b')' => Some(Token::Close(byte)),
        _ => None,
    }
}

#[inline]
pub(super) fn span(text: &[u8], test: impl Fn(u8) -> bool) -> usize {
    text.iter().position(|&byte| !test(byte)).unwrap_or(text.len())
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-' | b'+')
}

/// A quote that its line does not close is [`Token::Other`].
fn quoted(text: &[u8], quote: u8) -> Option<(Token, usize)> {
    let mut len = 1;
    loop {
        len += memchr::memchr3(quote, b'\n', b'\r', &text[len..])? + 1;
        let backslashes = text[..len - 1].iter().rev().take_while(|&&byte| byte == b'\\').count();
        if text[len - 1] != quote {
            return Some((Token::Other, 1));
        } else if backslashes % 2 == 0 {
            return Some((Token::Quoted, len));
        }
    }
}

fn word(text: &[u8], is_all: bool) -> Option<(Token, usize)> {
    let is_all = is_all || text.len() >= MAX_WORD_BYTES;
    let text = &text[..text.len().min(MAX_WORD_BYTES)];
    let len = span(text, is_in_word);
    let (word, rest) = text.split_at(len);
    match (word, rest) {
        _ if len == MAX_WORD_BYTES => Some((Token::Other, len)),
        (_, []) | (b".toCharArray", b"(") if !is_all => None,
        (b"List.of" | b"Arrays.asList", [b'(', ..]) => {
            Some((Token::Open { closer: b')' }, len + 1))
        }
        (b"array" | b"np.array" | b"numpy.array", [b'(', ..]) => Some((Token::Wrapper, len + 1)),
        (b".toCharArray", [b'(', b')', ..]) => Some((Token::Space, len + 2)),
        // Java's `new char[][]` says nothing that the braces after it do not.
        (b"new", [b' ', ..]) => {
            let name = span(rest, |byte| byte.is_ascii_alphabetic() || b" []".contains(&byte));
            let is_array = rest[..name].trim_ascii_end().ends_with(b"[]");
            let token = if is_array { (Token::Space, len + name) } else { (Token::Word, len) };
            (name < rest.len() || is_all).then_some(token)
        }
        _ => Some((Token::Word, len)),
    }
}

/// A character that is a space to the eye, or that has no meaning in a list.
fn other(text: &[u8], is_all: bool) -> Option<(Token, usize)> {
    let announced = if text[0] >= 0xc0 { text[0].leading_ones() as usize } else { 1 };
    if text.len() < announced && !is_all {
        return None;
    }
    let (character, len) = token::first_char(text)?;
    let token = match character {
        ';' | '|' => Token::Other,
        _ if token::separates(character) => Token::Space,
        _ => Token::Other,
    };
    Some((token, len))
}
