//! The text that a string or a number stands for.

use super::lex::span;
use crate::maze::read::token;

/// Adds what stands between a string's quotes to `out`. A line end at its end, which reading a file
/// into a list leaves there, is dropped.
pub(super) fn unescape(mut text: &[u8], out: &mut Vec<u8>) -> Result<(), String> {
    while let Some(at) = memchr::memchr(b'\\', text) {
        out.extend_from_slice(&text[..at]);
        text = &text[at..];
        if matches!(text, br"\n" | br"\r\n") {
            return Ok(());
        }
        let (cell, len) = escape(text)
            .filter(|&(cell, _)| !cell.is_control() || cell == '\t')
            .ok_or_else(|| format!("the escape at {} is no cell", token::quoted(text)))?;
        out.extend_from_slice(cell.encode_utf8(&mut [0; 4]).as_bytes());
        text = &text[len..];
    }
    out.extend_from_slice(text);
    Ok(())
}

/// The character that the escape at the start of `text` stands for, and the escape's length.
fn escape(text: &[u8]) -> Option<(char, usize)> {
    let hex = |at: usize, digits: usize| {
        let append = |value: u32, &digit| Some(value << 4 | char::from(digit).to_digit(16)?);
        text.get(at..at + digits)?.iter().try_fold(0, append)
    };
    let (code, len) = match *text.get(1)? {
        plain @ (b'\\' | b'"' | b'\'' | b'/') => (plain.into(), 2),
        b't' => (b'\t'.into(), 2),
        b'x' => (hex(2, 2)?, 4),
        b'U' => (hex(2, 8)?, 10),
        b'u' => match hex(2, 4)? {
            high @ 0xd800..0xdc00 if text[6..].starts_with(br"\u") => {
                let pair = [high as u16, hex(8, 4)? as u16];
                (char::decode_utf16(pair).next()?.ok()?.into(), 12)
            }
            code => (code, 6),
        },
        _ => return None,
    };
    Some((char::from_u32(code)?, len))
}

/// The one spelling that a decimal number shares with its equals, so that `1.0` matches `1`.
fn number(word: &[u8]) -> Option<&[u8]> {
    let digits = |text| span(text, |byte| byte.is_ascii_digit());
    let unsigned = word.strip_prefix(b"-").unwrap_or(word);
    let (whole, fraction) = unsigned.split_at(digits(unsigned));
    let dropped = match (whole, fraction) {
        // C and Java read a leading zero as octal.
        ([] | [b'0', _, ..], _) => return None,
        (_, []) => 0,
        (_, [b'.', places @ ..]) if digits(places) == places.len() => {
            let zeros = places.iter().rev().take_while(|&&digit| digit == b'0').count();
            zeros + usize::from(zeros == places.len())
        }
        _ => return None,
    };
    let number = &word[..word.len() - dropped];
    Some(if number == b"-0" { b"0" } else { number })
}

/// An item without quotes.
pub(super) enum Unquoted<'a> {
    /// A number or a truth value.
    Cell(&'a [u8]),
    /// A string, as Java prints it.
    Letters,
}

impl<'a> Unquoted<'a> {
    pub fn of(word: &'a [u8], is_code: bool) -> Option<Self> {
        match word {
            b"true" | b"false" | b"True" | b"False" => Some(Self::Cell(word)),
            b"null" | b"None" | b"undefined" | b"NaN" | b"nan" => None,
            _ if token::all_letters(word) => (word.len() == 1 || !is_code).then_some(Self::Letters),
            _ => number(word).map(Self::Cell),
        }
    }
}
