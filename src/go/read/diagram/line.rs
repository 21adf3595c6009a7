//! What one line of a diagram is.

use crate::go::read::Fault;
use crate::text::{is_blank, is_garbage};

const MARKS: &str = "?.+XxOo#_";
const BARS: [char; 3] = ['|', '│', '║'];

pub enum Line<'a> {
    Blank,
    Caption,
    /// The top or bottom of a frame.
    Rule,
    /// Coordinates for so many columns.
    Columns {
        count: usize,
        start_at_the_edge: bool,
    },
    Row(Row<'a>),
}

pub struct Row<'a> {
    pub number: Option<u64>,
    /// Whether a frame closes it on the left, and on the right.
    pub bars: [bool; 2],
    pub marks: &'a str,
}

pub fn is_mark(character: char) -> bool {
    MARKS.contains(character)
}

/// What may stand between two marks.
pub fn is_gap(character: char) -> bool {
    is_blank(character) || matches!(character, ',' | ';' | '"')
}

/// The line without `[go]` tags, `$$`, or the `=` of a reply in the Go Text Protocol.
pub fn unwrapped(line: &str) -> (&str, bool) {
    let strip = |line, starts: &[&str]| starts.iter().find_map(|it| str::strip_prefix(line, it));
    let inner = line.trim_matches(is_blank);
    let inner = ["[/go]", "[/GO]"].iter().find_map(|it| inner.strip_suffix(it)).unwrap_or(inner);
    let inner = strip(inner, &["[go]", "[GO]"]).unwrap_or(inner).trim_start_matches(is_blank);
    match (strip(inner, &["$$"]), strip(inner, &["="])) {
        (Some(rest), _) => (rest, true),
        (_, Some(rest)) if !rest.starts_with('=') => {
            (rest.trim_start_matches(char::is_numeric), false)
        }
        // Tabs at the start may stand for blank cells.
        _ => (if inner == line.trim_matches(is_blank) { line } else { inner }, false),
    }
}

impl<'a> Line<'a> {
    pub fn of(text: &'a str) -> Result<Self, Fault> {
        let shown = || text.chars().filter(|&it| !is_gap(it));
        let is_dash = |it| matches!(it, '-' | '=' | '─' | '═');
        let is_in_frame = |it| is_dash(it) || matches!(it, '+' | '|' | '\u{2500}'..='\u{257f}');
        Ok(if shown().next().is_none() {
            Self::Blank
        } else if shown().all(is_in_frame) && shown().any(is_dash) {
            Self::Rule
        } else if let Some(columns) = columns(text) {
            columns
        } else if is_prose(text) {
            Self::Caption
        } else {
            Self::Row(row(text)?)
        })
    }
}

/// A run of letters, perhaps without I, or of numbers.
fn columns(text: &str) -> Option<Line<'static>> {
    let words = || text.split(is_gap).filter(|word| !word.is_empty());
    let (places, edge): (Vec<u32>, _) = match words().map(|word| word.parse().ok()).collect() {
        Some(numbers) => (numbers, 1),
        None => {
            let letters = || words().flat_map(str::chars).map(|it| it.to_ascii_uppercase());
            let is_run = letters().all(|it| it.is_ascii_uppercase()) && !letters().all(is_mark);
            (is_run.then(|| letters().map(u32::from).collect())?, 'A'.into())
        }
    };
    let follows =
        |&[a, b]: &[u32; 2]| b.checked_sub(a) == Some(1) || [a, b] == ['H', 'J'].map(u32::from);
    let (count, start_at_the_edge) = (places.len(), places[0] <= edge);
    // One by itself is more likely a wrong mark than a coordinate.
    let is_run = places.array_windows().all(follows) && (count > 1 || places[0] == u32::from('A'));
    is_run.then_some(Line::Columns { count, start_at_the_edge })
}

/// Whether this is words for people. A row with a wrong mark in it must not pass for that.
fn is_prose(text: &str) -> bool {
    let text = text.trim_start_matches(is_blank);
    let text = text.strip_prefix("# ").unwrap_or(text);
    let words = || text.split(is_gap).filter(|word| !word.is_empty());
    let is_marks =
        |word: &str| word != "x" && word.chars().all(|it| is_mark(it) || BARS.contains(&it));
    let is_plain = |word: &str| {
        let letters = || word.chars().filter(|&it| it.is_alphabetic() && !is_mark(it));
        letters().count() >= 2 && letters().any(char::is_lowercase)
    };
    let is_caption_start =
        |word: &str| !word.starts_with(['?', '.']) && !word.chars().take(2).all(is_mark);
    words().next().is_some_and(is_caption_start) && words().any(is_plain) && !words().any(is_marks)
}

/// `[NUMBER] [|] MARKS [|] [NUMBER] [CAPTION]`.
fn row(text: &str) -> Result<Row<'_>, Fault> {
    let (left, rest) = leading_number(text);
    let inside = rest.trim_start_matches(is_blank).strip_prefix(BARS);
    let rest = inside.unwrap_or(rest);
    let starts_tail = |&(at, it): &(usize, char)| {
        let is_word = rest[..at].ends_with(is_gap) && !is_mark(it) && !is_gap(it) && it != '(';
        BARS.contains(&it) || is_word
    };
    let (marks, tail) =
        rest.split_at(rest.char_indices().find(starts_tail).map_or(rest.len(), |it| it.0));
    let (outside, first_of_tail) =
        (tail.strip_prefix(BARS), tail.chars().next().unwrap_or_default());
    let (right, caption) = leading_number(outside.unwrap_or(tail));
    let (number, bars) = (left.or(right), [inside.is_some(), outside.is_some()]);
    match caption.chars().find(|&it| !is_gap(it)) {
        Some(mark) if !((left.is_some() || bars[1]) && is_prose(caption)) => {
            let letter = marks.chars().find(|&it| it.is_alphabetic() && !is_mark(it));
            Err(unknown(letter.unwrap_or(if is_mark(mark) { first_of_tail } else { mark })))
        }
        _ if right.is_some() && (right != number || marks.chars().all(is_gap)) => {
            Err(unknown(first_of_tail))
        }
        _ => Ok(Row { number, bars, marks }),
    }
}

/// A number at the start, and what follows it and its delimiter.
fn leading_number(text: &str) -> (Option<u64>, &str) {
    let start = text.trim_start_matches(|it| is_blank(it) || it == '"');
    let rest = start.trim_start_matches(|it: char| it.is_ascii_digit());
    match start[..start.len() - rest.len()].parse() {
        Ok(number) => {
            let rest = rest.trim_start_matches('"');
            (Some(number), rest.strip_prefix([',', ';', '\t']).unwrap_or(rest))
        }
        Err(_) => (None, text),
    }
}

pub fn unknown(mark: char) -> Fault {
    if is_garbage(mark) { Fault::NotText } else { Fault::UnknownMark { mark } }
}
