//! Words, and what separates them.

use super::Cells;
use crate::text::{self, all_letters, count_chars, first_char};

#[inline]
pub(super) fn separates(character: char) -> bool {
    matches!(character, ',' | ';' | '|' | '"') || text::is_blank(character)
}

/// The length of the longest start of `text` whose characters all pass `test`.
#[inline]
fn span(text: &[u8], test: impl Fn(char) -> bool) -> usize {
    let mut end = 0;
    while let Some((_, len)) = first_char(&text[end..]).filter(|&(c, _)| test(c)) {
        end += len;
    }
    end
}

/// The length of the separators that `text` starts with.
#[inline]
pub(super) fn gap(text: &[u8]) -> usize {
    if text.first().is_none_or(u8::is_ascii_alphanumeric) { 0 } else { span(text, separates) }
}

/// What comes before the first separator.
#[inline]
pub(super) fn word(text: &[u8]) -> &[u8] {
    let plain = text.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    match text[plain..] {
        [] | [b' ' | b',', ..] => &text[..plain],
        _ => &text[..plain + span(&text[plain..], |c| !separates(c))],
    }
}

pub(super) fn words(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        text = &text[gap(text)..];
        text.split_off(..word(text).len()).filter(|word| !word.is_empty())
    })
}

/// The value of a word of digits. One too large for a `u64` is past every limit anyway.
pub(super) fn number(word: &[u8]) -> Option<u64> {
    let append = |value: u64, &digit: &u8| {
        Some(value.saturating_mul(10).saturating_add(char::from(digit).to_digit(10)?.into()))
    };
    word.iter().try_fold(0, append).filter(|_| !word.is_empty())
}

/// The number of cells in a line.
pub(super) fn width(line: &[u8], cells: Cells) -> usize {
    match cells {
        Cells::Characters => words(line).map(count_chars).sum(),
        Cells::Words => words(line).count(),
    }
}

/// Whether `text` is printable ASCII with no separator in it.
#[inline]
pub(super) fn is_ascii_word(text: &[u8]) -> bool {
    let is_odd = |byte: u8| {
        let separates = (byte == b',') | (byte == b';') | (byte == b'|') | (byte == b'"');
        u8::from(separates | (byte.wrapping_sub(b'!') > b'~' - b'!'))
    };
    all_letters(text) || text.iter().fold(0, |found, &byte| found | is_odd(byte)) == 0
}
