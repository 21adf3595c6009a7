//! The ways in which a table from a spreadsheet or a data frame passes for another list of edges.

use super::data_lines;
use super::names::{self, Name};
use crate::go::read::{Fault, ReadError, numbered_lines};
use crate::text::is_blank;

/// A spreadsheet's broken cells, which would start a comment.
const BROKEN: [&str; 6] = ["#N/A", "#DIV/0!", "#REF!", "#VALUE!", "#NAME?", "#NUM!"];

/// Refuses a square of numbers with zeros on its diagonal, with or without labels and a line above
/// it. Weighted edges may look so by chance, so if the format was given, all must be 0 or 1.
pub fn refuse_matrix(text: &str, is_given: bool) -> Result<(), ReadError> {
    let lines = data_lines(text).count();
    let first_row = |above: usize| {
        let (side, rows) = (lines.checked_sub(above)?, data_lines(text).skip(above));
        let is_row = |(row, (_, text)): (usize, (u64, &str))| {
            let text = text.replace([':', '[', ']', '|'], " ");
            let names = names::split(&text).unwrap_or_default();
            let is_entry = |(col, name): (usize, &Name)| match name.text.parse::<f64>() {
                Ok(entry) => entry == 0.0 || col != row && (entry == 1.0 || !is_given),
                Err(_) => false,
            };
            let labels = names.len().checked_sub(side);
            labels.is_some_and(|labels| names[labels..].iter().enumerate().all(is_entry))
        };
        rows.clone().next().filter(|_| side > 2 && rows.enumerate().all(is_row))
    };
    (0..=1).find_map(first_row).map_or(Ok(()), |(line, _)| Err(Fault::Matrix.on(line)))
}

/// Among lines that commas part, an empty cell shifts the names, and `Total cost,,` is one cell.
pub fn check_cells(text: &str) -> Result<(), ReadError> {
    let cells = |line| {
        str::split(line, [',', ';']).map(|it| it.trim_matches(|it| is_blank(it) || it == '"'))
    };
    for (line, text) in numbered_lines(text) {
        if let Some(word) = cells(text).take(2).find(|cell| BROKEN.contains(cell)) {
            return Err(Fault::OddName { word: word.to_owned() }.on(line));
        }
    }
    // The columns of each line's first two names, or none if a space parts those.
    let columns = |text| {
        let filled = || (0..).zip(cells(text)).filter(|(_, cell)| !cell.is_empty()).map(|it| it.0);
        match &names::split(text).ok()?[..] {
            names if names.iter().any(|name| name.text.contains([',', ';'])) => None,
            [a, b] if filled().count() == 1 && !(a.is_number() && b.is_number()) => {
                Some(Vec::new())
            }
            [_, b, ..] if b.follows_space => None,
            names => {
                Some(Vec::from_iter(filled().take(names.len().min(2)))).filter(|it| !it.is_empty())
            }
        }
    };
    let rows = data_lines(text).filter(|(_, text)| text.contains([',', ';']));
    let mut rows = rows.filter_map(|(line, text)| Some((line, columns(text)?)));
    let Some(usual): Option<Vec<u32>> =
        rows.clone().map(|it| it.1).filter(|it| it.len() == 2).min()
    else {
        return Ok(());
    };
    match rows.find(|(_, columns)| columns.is_empty() || !usual.starts_with(columns)) {
        Some((line, columns)) if columns.is_empty() => Err(Fault::SpacedName.on(line)),
        Some((line, _)) => Err(Fault::ShiftedNames.on(line)),
        None => Ok(()),
    }
}
