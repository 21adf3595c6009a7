//! Words, and what separates them.

use super::Cells;
use super::letter_case::LOWER;
use super::scan::all_within;

/// What spreadsheets and tables put between cells.
pub(super) const DELIMITERS: &[u8] = b",;|\t";

/// The first character and its length. A byte that is not UTF-8 is U+FFFD, except for the
/// no-break space of the Windows code pages.
#[inline]
pub(super) fn first_char(text: &[u8]) -> Option<(char, usize)> {
    let &first = text.first()?;
    if first.is_ascii() || first == 0xa0 {
        return Some((first.into(), 1));
    }
    let valid = text[..text.len().min(4)].utf8_chunks().next()?.valid();
    Some(valid.chars().next().map_or((char::REPLACEMENT_CHARACTER, 1), |c| (c, c.len_utf8())))
}

pub(super) fn chars(mut text: &[u8]) -> impl Iterator<Item = char> {
    std::iter::from_fn(move || {
        let (c, len) = first_char(text)?;
        text = &text[len..];
        Some(c)
    })
}

/// Spaces, delimiters, quotes, the DOS end mark, and the invisible characters of web pages.
#[inline]
pub(super) fn separates(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, ',' | ';' | '|' | '"' | '\u{1a}')
        || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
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
        let word = word(text);
        text = &text[word.len()..];
        (!word.is_empty()).then_some(word)
    })
}

/// The value of a word of digits. One too large for a `u64` is past every limit anyway.
pub(super) fn number(word: &[u8]) -> Option<u64> {
    let append = |value: u64, &digit: &u8| {
        digit
            .is_ascii_digit()
            .then(|| value.saturating_mul(10).saturating_add((digit - b'0').into()))
    };
    word.iter().try_fold(0, append).filter(|_| !word.is_empty())
}

/// Whether `text` is nothing but ASCII letters.
#[inline]
pub(super) fn all_letters(text: &[u8]) -> bool {
    all_within(text, LOWER, b'a'..=b'z')
}

#[inline]
pub(super) fn all_printable(text: &[u8]) -> bool {
    all_within(text, 0, b' '..=b'~')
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

pub(super) fn count_chars(text: &[u8]) -> usize {
    if text.is_ascii() { text.len() } else { chars(text).count() }
}

/// The number of cells in a line.
pub(super) fn width(line: &[u8], cells: Cells) -> usize {
    match cells {
        Cells::Characters => words(line).map(count_chars).sum(),
        Cells::Words => words(line).count(),
    }
}

/// The start of a word, fit to show in a message.
pub(super) fn quoted(word: &[u8]) -> String {
    const SHOWN: usize = 20;
    let cut = if chars(word).nth(SHOWN).is_some() { "..." } else { "" };
    format!("{:?}", chars(word).take(SHOWN).chain(cut.chars()).collect::<String>())
}
