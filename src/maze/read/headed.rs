//! Mazes under a numeric header.

use std::io::Read;

use super::draft::Draft;
use super::lines::Lines;
use super::{Layout, ReadError, Setting, token};
use crate::maze::Maze;
use crate::text::{quoted, several};

pub(super) struct Headed {
    pub promised: u64,
}

impl Headed {
    /// Reads the number of cases, if the layout has one.
    pub fn start(lines: &mut Lines<impl Read>) -> Result<Self, ReadError> {
        if lines.rules.layout != Some(Layout::Cases) {
            return Ok(Self { promised: 1 });
        }
        match number(lines, "the number of cases")? {
            0 => Err(malformed(lines, "no maze found: the number of cases is 0".into())),
            promised => Ok(Self { promised }),
        }
    }

    pub fn next(
        &self,
        lines: &mut Lines<impl Read>,
        found: u64,
    ) -> Result<Option<Maze>, ReadError> {
        let maze = match (lines.seek()?, found == self.promised) {
            (false, true) => return Ok(None),
            (true, true) => return Err(beyond_the_last(lines)),
            (false, false) => Err(cut_off(lines, several(self.promised, "case"), found)),
            (true, false) => read_maze(lines, found + 1 == self.promised),
        };
        maze.map(Some).map_err(|error| error.in_case(found + 1))
    }
}

fn read_maze(lines: &mut Lines<impl Read>, is_last: bool) -> Result<Maze, ReadError> {
    let (rows, cols) = read_size(lines)?;
    let full = rows * cols;
    lines.seek()?;
    let mut draft = Draft::new(lines.rules, lines.number(), Some((rows, cols)));
    while draft.cells() < full {
        let found = draft.cells();
        if !lines.seek()? {
            return Err(cut_off(lines, several(rows, "row"), (found / cols) as u64));
        }
        let run = draft.take_line(lines)?;
        if run.cells == cols {
            continue;
        }
        let promise = |cells| format!("{} promised, {} found", several(rows, "row"), cells / cols);
        // Any other way to fill a line is more likely a wrong header than a way to save space.
        let is_whole_maze = run.cells == full && (run.words == 1 || run.has_only_words_of(1));
        let is_several_rows = cols > 1 && run.has_only_words_of(cols);
        if run.cells == 0 {
            let cause = format_args!("{} before digits, which may be cells", promise(found));
            // Among cases, they are most likely the next size.
            let layout = lines.rules.layout.filter(|_| is_last && may_be_row(lines, cols));
            let error = ReadError::ambiguous(lines.number(), cause);
            return Err(layout
                .iter()
                .fold(error, |it, &to| it.advising("they are", [Setting::Layout(to)])));
        } else if !is_whole_maze && !is_several_rows {
            let cells = several(run.cells, "cell");
            let cause = format!("the row has {cells}, not {cols}; mend the row or the header");
            return Err(malformed(lines, cause));
        } else if draft.cells() > full {
            return Err(malformed(lines, promise(draft.cells())));
        }
    }
    // One row too many puts the last maze itself in doubt, so it must not be answered first.
    if is_last && lines.seek()? && may_be_row(lines, cols) {
        return Err(beyond_the_last(lines));
    }
    draft.finish(cols)
}

fn may_be_row(lines: &Lines<impl Read>, cols: usize) -> bool {
    token::width(lines.rest(), lines.rules.cell()) == cols
        || (lines.rules.has_walls && token::words(lines.rest()).count() == cols)
}

fn read_size(lines: &mut Lines<impl Read>) -> Result<(usize, usize), ReadError> {
    let rows = number(lines, "the size of a maze")?;
    let cols = match lines.rules.layout {
        Some(Layout::Square) => rows,
        Some(Layout::Cases) => lines.take_number().unwrap_or(rows),
        _ => number(lines, "the number of columns")?,
    };
    let [rows, cols] = [rows, cols].map(|side| usize::try_from(side).unwrap_or(usize::MAX));
    Maze::check_size(rows, cols).map_err(|error| malformed(lines, error.to_string()))?;
    Ok((rows, cols))
}

fn number(lines: &mut Lines<impl Read>, meaning: &str) -> Result<u64, ReadError> {
    lines.seek()?;
    lines.take_number().ok_or_else(|| match token::word(lines.rest()) {
        [] => malformed(lines, format!("expected {meaning}, found the end of the input")),
        word => malformed(lines, format!("expected {meaning}, found {}", quoted(word))),
    })
}

fn cut_off(lines: &Lines<impl Read>, promised: String, found: u64) -> ReadError {
    malformed(lines, format!("{promised} promised, {found} found; the input may be cut off"))
}

fn beyond_the_last(lines: &Lines<impl Read>) -> ReadError {
    let text = quoted(lines.rest());
    malformed(lines, format!("{text} is beyond the last maze; remove it or mend the header"))
}

/// Bytes that are not text are the likelier cause, if the cursor is at some.
fn malformed(lines: &Lines<impl Read>, cause: String) -> ReadError {
    match crate::text::chars(token::word(lines.rest())).find(|&it| crate::text::is_garbage(it)) {
        Some(garbage) => ReadError::not_text(garbage).on_line(lines.number()),
        None => ReadError::malformed(lines.number(), cause),
    }
}
