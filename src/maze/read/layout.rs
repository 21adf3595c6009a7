//! The one decision about what the input is, from its first lines.

use std::io::Read;

use super::lines::Lines;
use super::list::{self, List, Verdict};
use super::{Cells, Layout, ReadError, ReadErrorKind, Rules, Setting, token};
use crate::text;

const MAX_TITLE_LINES: usize = 20;

/// Finds the layout or checks the given one, and passes over any title.
pub(super) fn decide(
    lines: &mut Lines<impl Read>,
    title: &mut Vec<u64>,
) -> Result<Layout, ReadError> {
    if let Some(layout) = lines.rules.layout {
        return lines.peek(|lines| check_given(lines, layout)).map(|()| layout);
    }
    let below_title = lines.peek(|lines| find_title(lines, title))?;
    for _ in 0..title.len() {
        lines.seek()?;
        lines.consume_line();
    }
    match below_title.map_or_else(|| lines.peek(under_numbers), Ok)? {
        Layout::Bare if let Some(&line) = title.first() => {
            Err(ReadError::ambiguous(line, "this may be a title; remove it"))
        }
        layout => Ok(layout),
    }
}

/// Refuses input that is empty, or a list whose brackets would become cells.
fn check_given(lines: &mut Lines<impl Read>, layout: Layout) -> Result<(), ReadError> {
    if layout == Layout::Bare && list::sniff(lines)? != Verdict::No {
        let is_list = match lines.peek(|lines| List::default().next(lines, 0)) {
            Ok(maze) => maze.is_none_or(|maze| maze.codes.len() > 1),
            Err(error) if matches!(error.kind(), ReadErrorKind::Io(_)) => return Err(error),
            Err(error) => error.kind() != ReadErrorKind::Malformed,
        };
        if is_list {
            let error = ReadError::ambiguous(0, "this is a list, whose brackets are no cells");
            return Err(error.advising("it is meant as one", [Setting::Layout(Layout::List)]));
        }
    }
    if layout == Layout::List || lines.seek()? { Ok(()) } else { Err(ReadError::empty()) }
}

/// Finds the lines above a list or above numbers. Gives the layout, unless there are numbers.
fn find_title(
    lines: &mut Lines<impl Read>,
    title: &mut Vec<u64>,
) -> Result<Option<Layout>, ReadError> {
    let (mut shape_above, mut starts_with_number, mut lines_above_list) = (None, false, None);
    while title.len() <= MAX_TITLE_LINES {
        let verdict = list::sniff(lines)?;
        if verdict != Verdict::No {
            lines_above_list.get_or_insert(title.len());
        }
        if verdict == Verdict::Yes || !lines.seek()? {
            if title.is_empty() && lines_above_list.is_none() {
                return Err(ReadError::empty());
            }
            break;
        }
        // Two lines that could be rows of one maze are no title, and neither is binary junk.
        let (line, shape) = (lines.rest(), row_shape(lines.rest(), lines.rules));
        if shape.is_some() && shape == shape_above {
            break;
        } else if let Some(size) = token::number(token::word(line)) {
            if is_header(line, size, lines.rules) {
                return Ok(None);
            }
            starts_with_number |= title.is_empty();
        }
        if token::words(line).flatten().any(u8::is_ascii_control) {
            break;
        }
        shape_above = shape;
        title.push(lines.number());
        lines.consume_line();
    }
    title.truncate(lines_above_list.unwrap_or(0));
    Ok(lines_above_list.map(|_| Layout::List).or((!starts_with_number).then_some(Layout::Bare)))
}

/// What a line would share with the other rows, if it could be a row of a bare maze.
fn row_shape(line: &[u8], rules: Rules) -> Option<(usize, bool)> {
    if rules.letters_only() && !token::words(line).all(text::all_letters) {
        return None;
    }
    let (cells, words) = (token::width(line, rules.cell()), token::words(line).count());
    (words == 1 || words == cells).then_some((cells, words > 1 && !rules.letters_only()))
}

/// Whether a line that starts with the number `size` is a header, unlike "2024 finals".
fn is_header(line: &[u8], size: u64, rules: Rules) -> bool {
    token::words(line).nth(1).is_none_or(|word| {
        let fits = [1, size, size.saturating_mul(size)].contains(&(word.len() as u64));
        token::number(word).is_some() || (fits && (text::all_letters(word) || rules.has_walls))
    })
}

/// The layout of input that starts with numbers. Where they may be cells, the shapes of the lines
/// decide. Where cells must be letters, the same shapes only give advice.
fn under_numbers(lines: &mut Lines<impl Read>) -> Result<Layout, ReadError> {
    lines.seek()?;
    let (line, rules) = (lines.number(), lines.rules);
    let cells =
        if rules.letters_only() { lines.peek(numbers_as_cells)? } else { Some(rules.cell()) };
    let fitting =
        cells.map_or(Ok(Vec::new()), |it| lines.peek(|lines| fitting_layouts(lines, it)))?;
    match fitting[..] {
        [] => return of_header(lines),
        [layout] if !rules.letters_only() => return Ok(layout),
        _ => {}
    }
    let words = cells.filter(|&cells| cells != rules.cell()).map(Setting::Cells);
    let error = ReadError::ambiguous(line, "these digits may be a header or cells");
    Err(fitting.into_iter().fold(error, |error, layout| {
        let is_bare = layout == Layout::Bare;
        let condition = if is_bare { "they are all cells" } else { "a header stands above cells" };
        error.advising(condition, [Setting::Layout(layout)].into_iter().chain(words))
    }))
}

/// What a cell would be, if the first lines are numbers and cannot all be a header.
fn numbers_as_cells(lines: &mut Lines<impl Read>) -> Result<Option<Cells>, ReadError> {
    let mut words = Vec::new();
    while lines.seek()? && token::words(lines.rest()).all(|word| token::number(word).is_some()) {
        words.push(token::words(lines.rest()).count());
        lines.consume_line();
        if let [_, .., row] = words[..]
            && !matches!(words[..], [1, ..=2])
        {
            return Ok(Some(if row > 1 { Cells::Words } else { Cells::Characters }));
        }
    }
    Ok(None)
}

/// A line of numbers is a header if the row below it is as wide as it says.
fn fitting_layouts(lines: &mut Lines<impl Read>, cells: Cells) -> Result<Vec<Layout>, ReadError> {
    let mut next = || Ok::<_, ReadError>(lines.seek()?.then(|| Shape::take(lines, cells)));
    let (Some(first), Some(second)) = (next()?, next()?) else { return Ok(Vec::new()) };
    let mut headed = first
        .size
        .filter(|&(_, cols)| cols == second.cells)
        .map(|_| if first.words == 1 { Layout::Square } else { Layout::Rectangle });
    if let (1, Some((count, _)), Some((_, cols))) = (first.words, first.size, second.size)
        && next()?.is_some_and(|third| third.cells == cols)
    {
        // As a square, the input would end after `count` rows.
        let mut rows = 2;
        while headed.is_some() && rows <= count && next()?.is_some() {
            rows += 1;
        }
        if headed.is_none() || rows > count {
            headed = Some(Layout::Cases);
        }
    }
    let is_alike = first.words == second.words && (first.words > 1 || first.cells == second.cells);
    // What could be a size is one, unless there are digits among the cells too.
    let is_row = first.size.is_none() || (second.has_digit && headed != Some(Layout::Cases));
    Ok(headed.into_iter().chain((is_alike && is_row).then_some(Layout::Bare)).collect())
}

struct Shape {
    words: usize,
    cells: u64,
    has_digit: bool,
    /// The rows and columns, if the line could be `N` or `ROWS COLS`.
    size: Option<(u64, u64)>,
}

impl Shape {
    fn take(lines: &mut Lines<impl Read>, cells: Cells) -> Self {
        let line = lines.rest();
        let side = |word: &[u8]| token::number(word).filter(|_| word[0] != b'0');
        let size = match token::words(line).take(3).map(side).collect::<Vec<_>>()[..] {
            [side] => side.zip(side),
            [rows, cols] => rows.zip(cols),
            _ => None,
        };
        let (words, cells) = (token::words(line).count(), token::width(line, cells) as u64);
        let has_digit = line.iter().any(u8::is_ascii_digit);
        lines.consume_line();
        Self { words, cells, has_digit, size }
    }
}

/// The layout, if every number at the start is part of a header.
fn of_header(lines: &mut Lines<impl Read>) -> Result<Layout, ReadError> {
    let line = lines.number();
    let numbers: Vec<u64> = std::iter::from_fn(|| lines.take_number()).take(4).collect();
    let is_crowded = !lines.rest().is_empty();
    let (layout, rows, cols) = match numbers[..] {
        [_] if lines.seek()? && lines.take_number().is_some() => return Ok(Layout::Cases),
        [_] => return Ok(Layout::Square),
        [first, second] if is_crowded => {
            let (cells, more_follows) = cells_before_number(lines)?;
            if second.checked_mul(second) == Some(cells) && (more_follows || first == 1) {
                return Ok(Layout::Cases);
            } else if first.checked_mul(second) != Some(cells) || more_follows {
                let cause = format_args!(
                    "the {cells} cells that follow fit neither one \
                     {first}x{second} maze nor {first} of {second}x{second}"
                );
                return Err(ReadError::ambiguous(line, cause));
            }
            (Layout::Rectangle, first, second)
        }
        [_, _] => return Ok(Layout::Rectangle),
        [1, rows, cols] if is_crowded => (Layout::Cases, rows, cols),
        [_, _, _] => return Ok(Layout::Cases),
        _ => {
            let cause = "too many numbers for a header; if they name columns, remove them";
            return Err(ReadError::ambiguous(line, cause));
        }
    };
    if (rows == 1) == (cols == 1) {
        return Ok(layout);
    }
    let cause = format!("this is one {rows}x{cols} maze, or the start of input that was cut off");
    Err(ReadError::ambiguous(line, cause).advising("it is whole", [Setting::Layout(layout)]))
}

/// The cells up to the next number, and whether there is such a number.
fn cells_before_number(lines: &mut Lines<impl Read>) -> Result<(u64, bool), ReadError> {
    let mut cells = 0;
    while lines.seek()? {
        if lines.take_number().is_some() {
            return Ok((cells, true));
        }
        let word = token::word(lines.rest());
        cells += token::width(word, lines.rules.cell()) as u64;
        lines.consume(word.len());
    }
    Ok((cells, false))
}
