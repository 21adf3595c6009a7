//! Mazes from the items of a table.

use super::table::{Group, Table};
use crate::maze::Maze;
use crate::maze::read::draft::Draft;
use crate::maze::read::error::several;
use crate::maze::read::{Cells, ReadError, ReadErrorKind, Rules, Setting, token};

/// The maze in which each group is a row, and each item a cell.
pub(super) fn of_cells(table: &Table, rules: Rules) -> Result<Maze, ReadError> {
    let first = &table.groups[0];
    let mut draft =
        Draft::new(rules, table.line_of(first), Some((table.groups.len(), first.items)));
    for (rows, group) in (1..).zip(&table.groups) {
        check_row(rows, group.items, first.items)
            .map_err(|error| error.on_line(table.line_of(group)))?;
        if group.has_long_string() && rules.cells == Some(Cells::Characters) {
            let cause = "a string of several characters stands where a cell should";
            return Err(ReadError::malformed(table.line_of(group), cause));
        }
        if let Some(cells) = table.ascii_cells(group) {
            draft.extend_ascii(cells)?;
            continue;
        }
        for (place, item) in table.items(group) {
            draft.push_cell(item).map_err(|error| error.on_line(table.line_at(place)))?;
        }
    }
    draft.finish(first.items)
}

/// The maze in which each item of `group` is a row.
pub(super) fn of_strings(table: &Table, group: &Group, rules: Rules) -> Result<Maze, ReadError> {
    if group.has_number {
        return Err(ReadError::malformed(
            table.line_of(group),
            "a number stands where a row should",
        ));
    }
    let mut draft = Draft::new(rules, table.line_of(group), None);
    let mut cols = 0;
    for (rows, (place, row)) in (1..).zip(table.items(group)) {
        if rows == 1 {
            draft.promised = Some((group.items, row.len()));
        }
        let before = draft.cells();
        let pushed = push_row(&mut draft, row).and_then(|()| {
            if rows == 1 {
                cols = draft.cells();
            }
            check_row(rows, draft.cells() - before, cols)
        });
        pushed.map_err(|error| error.on_line(table.line_at(place)))?;
    }
    draft.finish(cols)
}

fn push_row(draft: &mut Draft, row: &[u8]) -> Result<(), ReadError> {
    match draft.rules.cells {
        Some(Cells::Words) => token::words(row).try_for_each(|word| draft.push_cell(word)),
        None if token::is_ascii_word(row) => draft.push_ascii(row),
        None if let Some(mark) = token::chars(row).find(|&cell| token::separates(cell)) => {
            let cause = format_args!("{mark:?} may be a cell, or stand between cells");
            Err(needs_cells(0, cause, "it is a cell", "it stands between cells"))
        }
        _ => draft.push_characters(row),
    }
}

#[inline]
fn check_row(number: usize, cells: usize, cols: usize) -> Result<(), ReadError> {
    if cells != cols {
        let cause =
            format_args!("the row has {}, not {cols} (row {number})", several(cells, "cell"));
        return Err(ReadError::malformed(0, cause));
    }
    Maze::check_size(number, cols).map_err(|error| ReadError::malformed(0, error))
}

/// The error for a list that means one thing with each kind of cell.
pub(super) fn needs_cells(
    line: u64,
    cause: impl std::fmt::Display,
    as_characters: &str,
    as_words: &str,
) -> ReadError {
    ReadError::new(ReadErrorKind::NeedsCells, line, cause)
        .advising(as_characters, [Setting::Cells(Cells::Characters)])
        .advising(as_words, [Setting::Cells(Cells::Words)])
}
