//! Mazes with no header, which blank lines separate.
//!
//! Nothing confirms their shape, so unless the layout was given, whatever could be a title, a list
//! of rows or double spacing is refused.

use std::io::Read;

use super::advice::{self, BARE};
use super::draft::{Draft, Run, all_upper_case};
use super::lines::Lines;
use super::{ReadError, token};
use crate::maze::Maze;
use crate::text::{self, several};

/// A cause, and the condition on which the layout would settle it.
type Doubt = (&'static str, &'static str);

const TITLE: Doubt = ("this may be a title to remove, or the first row", "it is a row");
const NAMES: Doubt = ("these may be column names to remove, or the first row", "they are a row");
const SPACING: Doubt =
    ("this may start a run of one-row mazes, or one double-spaced maze", "each row is a maze");

pub(super) fn next(lines: &mut Lines<impl Read>) -> Result<Option<Maze>, ReadError> {
    let rules = lines.rules;
    let mut draft = Draft::new(rules, 0, None);
    let (mut first, mut rows, mut separated_rows) = (Run::default(), 0, 0);
    let mut comments = Vec::new();
    while !lines.rest().is_empty() || lines.advance()? {
        let (line, text) = (lines.number(), lines.rest());
        if text.is_empty() && rows > 0 {
            break;
        } else if text.is_empty() {
            comments.clear();
        } else if lines.at_comment() {
            let text = lines.rest();
            let (words, cells) = (token::words(text).count(), token::width(text, rules.cell()));
            let is_spaced_as_row = text[0] == b'#' && (words == 1 || words == cells);
            if is_spaced_as_row && comments.iter().all(|&(_, known)| known != cells) {
                comments.push((line, cells));
            }
            lines.consume_line();
        } else {
            let run = read_row(&mut draft, lines)?;
            if rows == 0 {
                (first, draft.first_line) = (run, line);
            }
            (rows, separated_rows) = (rows + 1, separated_rows + usize::from(run.words > 1));
            if run.cells != first.cells {
                let (cells, top) = (several(run.cells, "cell"), draft.first_line);
                let cause = format!("the row has {cells}, not {}", first.cells);
                return Err(match rows == 2 && !rules.layout_is_given {
                    true => ReadError::ambiguous(
                        line,
                        format_args!("{cause}, so line {top} may be a title; if so, remove it"),
                    ),
                    false => ReadError::malformed(line, cause),
                });
            }
            Maze::check_size(rows, run.cells).map_err(|it| ReadError::malformed(line, it))?;
        }
    }
    if rows == 0 {
        return Ok(None);
    }
    if let Some(&(line, _)) = comments.iter().find(|&&(_, width)| width == first.cells) {
        let cause = "this may be a comment to remove, or a row that starts with '#'";
        let error = ReadError::ambiguous(line, cause).or_walls();
        return Err(error.advising("'#' is a cell to be matched", [BARE]));
    }
    let initials = draft.initials();
    let (top, below) = initials.split_at(first.cells);
    let doubt = match rows {
        _ if rules.layout_is_given => None,
        1 => lines.peek(|lines| doubt_lone_row(lines, top))?,
        _ if first.words > 1 && names_columns(top, below) => Some(NAMES),
        _ if first.words == 1 && separated_rows == rows - 1 => Some(TITLE),
        _ => stands_out(top, below, rules.letters_only()).then_some(TITLE),
    };
    if let Some((cause, condition)) = doubt {
        return Err(ReadError::ambiguous(draft.first_line, cause).advising(condition, [BARE]));
    }
    draft.finish(first.cells).map(Some)
}

fn read_row(draft: &mut Draft, lines: &mut Lines<impl Read>) -> Result<Run, ReadError> {
    if lines.rules.layout_is_given || token::is_ascii_word(lines.rest()) {
        return draft.take_line(lines);
    }
    let (line, row) = (lines.number(), lines.rest().to_vec());
    let run = draft.take_line(lines)?;
    if has_empty_cell(&row) {
        return Err(ReadError::ambiguous(line, "the row has an empty cell; fill it"));
    }
    if run.words > 1 && run.longest_word > 1 {
        lines.seek()?;
        return Err(advice::several_words(line, &row, lines.rest()));
    }
    Ok(run)
}

/// Whether a delimiter comes twice between one cell and the next.
fn has_empty_cell(mut text: &[u8]) -> bool {
    while let (gap, rest @ [_, ..]) = text.split_at(token::gap(text)) {
        if b",;|\t".iter().any(|mark| gap.iter().filter(|&byte| byte == mark).count() > 1) {
            return true;
        }
        text = &rest[token::word(rest).len()..];
    }
    false
}

/// `A B C` is as good a row as any, unless the rest is a square without it. Here and below, each
/// cell is given by its first byte.
fn names_columns(top: &[u8], below: &[u8]) -> bool {
    let counts_from =
        |first| top.iter().map(u8::to_ascii_uppercase).eq((first..=b'Z').take(top.len()));
    match top[0] {
        b'A' | b'a' => counts_from(b'A') && below.len() == top.len() * top.len(),
        b'0' | b'1' if !below.iter().any(u8::is_ascii_digit) => counts_from(top[0]),
        _ => counts_from(b'0') && top.len() > 2,
    }
}

/// Whether `top` is letters, and what is `below` is in the other case or has none.
fn stands_out(top: &[u8], below: &[u8], letters_only: bool) -> bool {
    if letters_only {
        return all_upper_case(below).is_some_and(|upper| all_upper_case(top) != Some(upper));
    }
    text::all_letters(top)
        && match &below.iter().copied().filter(u8::is_ascii_alphabetic).collect::<Vec<_>>()[..] {
            [] => top.iter().any(|&letter| letter != top[0]),
            letters => stands_out(top, letters, true),
        }
}

/// Looks at the maze that follows a maze of one row.
fn doubt_lone_row(lines: &mut Lines<impl Read>, row: &[u8]) -> Result<Option<Doubt>, ReadError> {
    if !lines.seek()? {
        return Ok(None);
    }
    let letters_only = lines.rules.letters_only();
    let is_cell = |byte: &u8| byte.is_ascii_alphabetic() || !letters_only;
    if stands_out(row, &Vec::from_iter(lines.rest().iter().copied().filter(is_cell)), letters_only)
    {
        return Ok(Some(TITLE));
    }
    while lines.advance()? && lines.at_comment() {}
    Ok(lines.rest().is_empty().then_some(SPACING))
}
