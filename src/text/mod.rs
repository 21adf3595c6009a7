//! What every reader starts from: bytes as lines, lines as fields, and the tokens of a list.

mod fields;
mod item;
mod lines;
mod scan;
mod statement;
#[cfg(test)]
pub mod tests;
mod tokens;

use std::fmt::Display;
use std::io;

pub use fields::Fields;
pub use item::{Item, take_alike};
pub use lines::Lines;
pub use scan::{LOWER, all_letters, all_printable, all_within};
pub use statement::Statement;
pub use tokens::{Token, Tokens};

/// The mend for bytes that are not text.
pub const HOW_TO_SAVE: &str =
    "save the file as plain text, in UTF-8 or in UTF-16 with a byte order mark";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read: {0}")]
    Io(#[from] io::Error),
    #[error("over 64 MiB of input without a line break")]
    TooLong,
    #[error("{0}")]
    Syntax(Box<str>),
}

/// Spaces, the DOS end mark, and the invisible characters of web pages.
#[inline]
pub fn is_blank(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '\u{1a}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// What is left of bytes that are not text, or of UTF-16 with no byte order mark.
pub fn is_garbage(character: char) -> bool {
    character == char::REPLACEMENT_CHARACTER || character.is_control() && !is_blank(character)
}

/// The first character and its length. A byte that is not UTF-8 is U+FFFD.
#[inline]
pub fn first_char(text: &[u8]) -> Option<(char, usize)> {
    let &first = text.first()?;
    if first.is_ascii() {
        return Some((first.into(), 1));
    }
    let valid = text[..text.len().min(4)].utf8_chunks().next()?.valid();
    Some(valid.chars().next().map_or((char::REPLACEMENT_CHARACTER, 1), |c| (c, c.len_utf8())))
}

pub fn chars(mut text: &[u8]) -> impl Iterator<Item = char> {
    std::iter::from_fn(move || first_char(text).map(|(c, len)| (text = &text[len..], c).1))
}

pub fn count_chars(text: &[u8]) -> usize {
    if text.is_ascii() { text.len() } else { chars(text).count() }
}

/// Whether a line is a Markdown fence of `mark`s, perhaps with the name of a language.
pub fn is_fence(line: &[u8], mark: u8) -> bool {
    let marks = line.iter().take_while(|&&byte| byte == mark).count();
    let name = || chars(&line[marks..]).filter(|&it| !is_blank(it) && !matches!(it, ',' | ';'));
    marks >= 3 && name().all(|it| it.is_ascii_alphanumeric()) && name().count() < 20
}

/// The delimiter, if this is the line in which a spreadsheet names it. It may have been padded.
pub fn named_delimiter(line: &[u8]) -> Option<char> {
    let line = line.strip_prefix(b"\"").unwrap_or(line);
    let (key, value) = line.split_at_checked(4)?;
    let mut value = chars(value);
    let delimiter = value.next().unwrap_or('\t');
    let is_padded = value.all(|it| is_blank(it) || matches!(it, ',' | ';' | '"'));
    (key.eq_ignore_ascii_case(b"sep=") && !delimiter.is_alphanumeric() && is_padded)
        .then_some(delimiter)
}

/// Whether a line only wraps the data.
pub fn is_wrapping(line: &str) -> bool {
    let line = line.trim_matches(is_blank).as_bytes();
    is_fence(line, b'`') || is_fence(line, b'~') || named_delimiter(line).is_some()
}

/// The start of some text, fit to show in a message.
pub fn quoted(text: impl AsRef<[u8]>) -> String {
    const SHOWN: usize = 40;
    let cut = if chars(text.as_ref()).nth(SHOWN).is_some() { "..." } else { "" };
    format!("{:?}", chars(text.as_ref()).take(SHOWN).chain(cut.chars()).collect::<String>())
}

/// "1 row" or "4 rows".
pub fn several(count: impl Display, noun: &str) -> String {
    match count.to_string() {
        one if one == "1" => format!("1 {noun}"),
        count if let Some(stem) = noun.strip_suffix('y') => format!("{count} {stem}ies"),
        count => format!("{count} {noun}s"),
    }
}
