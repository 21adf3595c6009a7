//! Telling the layout from the first lines, or refusing to.

use std::io::Read;

use super::lines::Lines;
use super::list::{self, List, Verdict};
use super::{Layout, ReadError, ReadErrorKind, Rules, Setting, digits, token};

const MAX_TITLE_LINES: usize = 20;

/// What the start of the input shows.
pub(super) struct Detected {
    pub layout: Layout,
    /// The line, if it has both numbers and cells.
    pub crowded_header: Option<u64>,
}

impl From<Layout> for Detected {
    fn from(layout: Layout) -> Self {
        Self { layout, crowded_header: None }
    }
}

/// Refuses input that is empty, or a list whose brackets would become cells.
pub(super) fn check_given(
    lines: &mut Lines<impl Read>,
    layout: Layout,
    rules: Rules,
) -> Result<Detected, ReadError> {
    if layout == Layout::Bare && list::sniff(lines, rules)? != Verdict::No {
        let first = lines.peek(|lines| List::new(rules).next(lines));
        match first.map_err(|error| (error.kind(), error)) {
            Err((ReadErrorKind::Io(_), error)) => return Err(error),
            Err((ReadErrorKind::Malformed, _)) => {}
            Ok(Some(maze)) if maze.rows() == 1 && maze.cols() == 1 => {}
            _ => {
                let error = ReadError::ambiguous(0, "this is a list, whose brackets are no cells");
                return Err(error.advising("it is meant as one", [Setting::Layout(Layout::List)]));
            }
        }
    }
    if layout != Layout::List && !lines.peek(Lines::seek)? {
        return Err(ReadError::empty());
    }
    Ok(layout.into())
}

/// Finds the layout, and passes over any title.
pub(super) fn detect(
    lines: &mut Lines<impl Read>,
    rules: Rules,
    title: &mut Vec<u64>,
) -> Result<Detected, ReadError> {
    let below_title = lines.peek(|lines| find_title(lines, rules, title))?;
    for _ in 0..title.len() {
        lines.seek()?;
        lines.consume_line();
    }
    if let Some(layout) = below_title {
        return Ok(layout.into());
    }
    if rules.letters_only() {
        lines.peek(digits::refuse_as_cells)?;
    } else if let Some(layout) = lines.peek(|lines| digits::layout(lines, rules))? {
        return match title.first() {
            Some(&line) if layout == Layout::Bare => {
                Err(ReadError::ambiguous(line, "this may be a title; remove it"))
            }
            _ => Ok(layout.into()),
        };
    }
    lines.seek()?;
    let crowded = token::words(lines.rest()).any(|word| token::number(word).is_none());
    let crowded_header = crowded.then_some(lines.number());
    Ok(Detected { layout: lines.peek(|lines| read_header(lines, crowded, rules))?, crowded_header })
}

/// Finds the lines above a numeric header or a list. Gives the layout, unless there is a header.
fn find_title(
    lines: &mut Lines<impl Read>,
    rules: Rules,
    title: &mut Vec<u64>,
) -> Result<Option<Layout>, ReadError> {
    let (mut shape_above, mut starts_with_number, mut lines_above_list) = (None, false, None);
    while title.len() <= MAX_TITLE_LINES {
        let verdict = list::sniff(lines, rules)?;
        if verdict != Verdict::No {
            lines_above_list.get_or_insert(title.len());
        }
        if verdict == Verdict::Yes {
            break;
        } else if !lines.seek()? {
            if title.is_empty() && lines_above_list.is_none() {
                return Err(ReadError::empty());
            }
            break;
        }
        // Two lines that could be rows of one maze are no title, and neither is binary junk.
        let (line, shape) = (lines.rest(), row_shape(lines.rest(), rules));
        let is_row = shape.is_some() && shape == shape_above;
        if let Some(size) = token::number(token::word(line)).filter(|_| !is_row) {
            if is_header(line, size, rules) {
                return Ok(None);
            }
            starts_with_number |= title.is_empty();
        }
        if is_row || token::words(line).flatten().any(u8::is_ascii_control) {
            break;
        }
        shape_above = shape;
        title.push(lines.number());
        lines.consume_line();
    }
    title.truncate(lines_above_list.unwrap_or(0));
    Ok(lines_above_list.map(|_| Layout::List).or((!starts_with_number).then_some(Layout::Bare)))
}

/// Whether a line that starts with the number `size` is a header, unlike "2024 finals".
fn is_header(line: &[u8], size: u64, rules: Rules) -> bool {
    token::words(line).nth(1).is_none_or(|word| {
        let fits = [1, size, size.saturating_mul(size)].contains(&(word.len() as u64));
        token::number(word).is_some() || (fits && (token::all_letters(word) || rules.has_walls))
    })
}

/// What a line would share with the other rows, if it could be a row of a bare maze.
fn row_shape(line: &[u8], rules: Rules) -> Option<(usize, bool)> {
    let cells = token::width(line, rules.cell());
    let words = token::words(line).count();
    if rules.letters_only() {
        let is_row = token::words(line).all(token::all_letters) && (words == 1 || words == cells);
        return is_row.then_some((cells, false));
    }
    (words == 1 || words == cells).then_some((cells, words > 1))
}

fn read_header(
    lines: &mut Lines<impl Read>,
    crowded: bool,
    rules: Rules,
) -> Result<Layout, ReadError> {
    let line = lines.number();
    let mut numbers = Vec::new();
    while let Some(number) = token::number(token::word(lines.rest())).filter(|_| numbers.len() < 4)
    {
        numbers.push(number);
        lines.consume(token::word(lines.rest()).len());
    }
    match numbers[..] {
        [_] => {
            let sized = lines.seek()? && token::number(token::word(lines.rest())).is_some();
            Ok(if sized { Layout::Cases } else { Layout::Square })
        }
        [first, second] if crowded => {
            let (cells, more_follows) = cells_before_number(lines, rules)?;
            let is_square = second.checked_mul(second) == Some(cells);
            if is_square && (more_follows || first == 1) {
                Ok(Layout::Cases)
            } else if first.checked_mul(second) == Some(cells) && !more_follows {
                Ok(Layout::Rectangle)
            } else {
                let cause = format_args!(
                    "the {cells} cells that follow fit neither one \
                     {first}x{second} maze nor {first} of {second}x{second}"
                );
                Err(ReadError::ambiguous(line, cause))
            }
        }
        [_, _] => Ok(Layout::Rectangle),
        [_, _, _] => Ok(Layout::Cases),
        _ => Err(ReadError::ambiguous(
            line,
            "too many numbers for a header; if they name columns, remove them",
        )),
    }
}

/// The cells up to the next number, and whether there is such a number.
fn cells_before_number(
    lines: &mut Lines<impl Read>,
    rules: Rules,
) -> Result<(u64, bool), ReadError> {
    let mut cells = 0;
    while lines.seek()? {
        let word = token::word(lines.rest());
        if token::number(word).is_some() {
            return Ok((cells, true));
        }
        cells += token::width(word, rules.cell()) as u64;
        lines.consume(word.len());
    }
    Ok((cells, false))
}
