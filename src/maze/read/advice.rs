//! Errors for text that may not be cells. A layout makes a cell of anything, brackets and labels
//! too, so one is advised only for a line that would then be read as a row.

use super::{Cells, Layout, ReadError, Rules, Setting, token};
use crate::text::chars;

pub(super) const BARE: Setting = Setting::Layout(Layout::Bare);
pub(super) const WORDS: Setting = Setting::Cells(Cells::Words);

/// What code, prose and labels are made of, rather than mazes.
const SYNTAX: &str = "[]{}()<>'`=:&‘’“”";

/// `row` holds `cell`, where only letters were expected. A header may have promised `cols`.
#[cold]
pub(super) fn not_a_letter(cell: char, row: &[u8], rules: Rules, cols: Option<usize>) -> ReadError {
    let cause = format_args!("{cell:?} is not an ASCII letter, so it may not be a cell");
    let error = ReadError::ambiguous(0, cause);
    let layout = Setting::Layout(rules.layout.unwrap_or(Layout::Bare));
    let cells: Vec<char> = token::words(row).flat_map(chars).collect();
    let words = token::words(row).count();
    let is_spaced_as_row = words == 1 || words == cells.len();
    if cells.iter().any(|&cell| SYNTAX.contains(cell)) || is_delimited(&cells) {
        error
    } else if is_spaced_as_row && cols.is_none_or(|cols| cols == cells.len()) {
        let is_symbol = char::is_ascii_punctuation;
        let error = match cells.iter().any(is_symbol) {
            true => error.or_walls(),
            false => error,
        };
        match cells.iter().all(is_symbol) {
            true => error,
            false => error.advising("every character is a cell to be matched", [layout]),
        }
    } else if cols.is_none_or(|cols| cols == words) && token::words(row).all(is_plain_word) {
        error.advising("each word is one cell", [layout, WORDS])
    } else {
        error
    }
}

/// Whether this is `A-B-C`, or the rule under the head of a table.
fn is_delimited(cells: &[char]) -> bool {
    let &[_, delimiter @ ('-' | '/' | '\\' | '_'), _, ..] = cells else { return false };
    cells.len() % 2 == 1 && cells[1..].iter().step_by(2).all(|&cell| cell == delimiter)
        || cells.iter().all(|&cell| cell == '-')
}

fn is_plain_word(word: &[u8]) -> bool {
    let is_number = str::from_utf8(word).is_ok_and(|word| word.parse::<f64>().is_ok());
    (is_number && !word.ends_with(b".")) || chars(word).all(char::is_alphanumeric)
}

/// A row with no header has several words, and not all are one character. `next` is the next row.
#[cold]
pub(super) fn several_words(line: u64, row: &[u8], next: &[u8]) -> ReadError {
    let words = token::words(row).count();
    let cause =
        format_args!("these {words} words may be one row, a title, or rows that need a line each");
    let mut error = ReadError::ambiguous(line, cause);
    let is_alike = |cells| next.is_empty() || token::width(row, cells) == token::width(next, cells);
    let has_numbers = token::words(row).any(|word| token::number(word).is_some());
    if is_alike(Cells::Characters) && !has_numbers {
        error = error.advising("each line is one row of characters", [BARE]);
    }
    if is_alike(Cells::Words) && (has_numbers || !next.is_empty()) {
        error = error.advising("each word is one cell", [BARE, WORDS]);
    }
    error
}
