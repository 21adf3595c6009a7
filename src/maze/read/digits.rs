//! Telling a header from a row where cells may be digits. Only the shapes of the lines can.

use std::io::Read;

use super::lines::Lines;
use super::{Cells, Layout, ReadError, Rules, Setting, token};

/// Where cells must be letters: refuses input that opens with more numbers than any header has, if
/// some layout would make cells of them.
pub(super) fn refuse_as_cells(lines: &mut Lines<impl Read>) -> Result<(), ReadError> {
    lines.seek()?;
    let line = lines.number();
    let Some(cells) = lines.peek(row_of_numbers)? else { return Ok(()) };
    let layouts = fitting_layouts(lines, cells)?;
    match layouts.is_empty() {
        true => Ok(()),
        false => Err(refusal(line, &layouts, (cells == Cells::Words).then_some(cells))),
    }
}

/// Where anything may be a cell: the one layout that fits, if there is one.
pub(super) fn layout(
    lines: &mut Lines<impl Read>,
    rules: Rules,
) -> Result<Option<Layout>, ReadError> {
    lines.seek()?;
    let line = lines.number();
    match fitting_layouts(lines, rules.cell())?[..] {
        [] => Ok(None),
        [layout] => Ok(Some(layout)),
        ref layouts => Err(refusal(line, layouts, None)),
    }
}

fn refusal(line: u64, layouts: &[Layout], cells: Option<Cells>) -> ReadError {
    let error = ReadError::ambiguous(line, "these digits may be a header or cells");
    layouts.iter().fold(error, |error, &layout| {
        let condition = match layout {
            Layout::Bare => "they are all cells",
            _ => "a header stands above cells",
        };
        error.advising(
            condition,
            [Setting::Layout(layout)].into_iter().chain(cells.map(Setting::Cells)),
        )
    })
}

/// What a cell would be, if the first lines are numbers and cannot all be a header.
fn row_of_numbers(lines: &mut Lines<impl Read>) -> Result<Option<Cells>, ReadError> {
    let mut next = || -> Result<_, ReadError> {
        let is_number = |word: &[u8]| token::number(word).is_some();
        match lines.seek()?
            && lines.rest()[0].is_ascii_digit()
            && token::words(lines.rest()).all(is_number)
        {
            true => Shape::next(lines, Cells::Words),
            false => Ok(None),
        }
    };
    let Some(first) = next()? else { return Ok(None) };
    let row = match next()? {
        Some(second) if first.words == 1 && second.words <= 2 => next()?,
        second => second,
    };
    Ok(row.map(|row| if row.words > 1 { Cells::Words } else { Cells::Characters }))
}

fn fitting_layouts(lines: &mut Lines<impl Read>, cells: Cells) -> Result<Vec<Layout>, ReadError> {
    let mut next = || Shape::next(lines, cells);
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
    fn next(lines: &mut Lines<impl Read>, cells: Cells) -> Result<Option<Self>, ReadError> {
        if !lines.seek()? {
            return Ok(None);
        }
        let line = lines.rest();
        let words = token::words(line).count();
        let side = |word: &[u8]| token::number(word).filter(|_| word[0] != b'0');
        let size = match token::words(line).take(3).map(side).collect::<Vec<_>>()[..] {
            [side] => side.zip(side),
            [rows, cols] => rows.zip(cols),
            _ => None,
        };
        let shape = Self {
            words,
            cells: token::width(line, cells) as u64,
            has_digit: line.iter().any(u8::is_ascii_digit),
            size,
        };
        lines.consume_line();
        Ok(Some(shape))
    }
}
