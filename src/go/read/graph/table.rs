//! The ways in which a table from a spreadsheet or a data frame passes for another list of edges.

use std::collections::HashSet;

use super::names::{self, Name};
use super::{Draft, data_lines};
use crate::go::read::{Fault, ReadError, numbered_lines};
use crate::text::is_blank;

/// A spreadsheet's broken cells, which would start a comment.
const BROKEN: [&str; 6] = ["#N/A", "#DIV/0!", "#REF!", "#VALUE!", "#NAME?", "#NUM!"];
const MISSING: [&str; 6] = ["nan", "inf", "na", "n/a", "null", "none"];

/// Refuses a square of numbers with zeros on its diagonal. Weighted edges may look so by chance, so
/// if the format was given, the numbers must all be 0 or 1.
pub fn refuse_matrix(text: &str, is_given: bool) -> Result<(), ReadError> {
    let side = data_lines(text).count();
    let is_row = |(row, (_, text)): (usize, (u64, &str))| {
        let names = names::split(text).unwrap_or_default();
        let is_entry = |(col, name): (usize, &Name)| match name.text.parse::<f64>() {
            Ok(entry) => entry == 0.0 || col != row && (entry == 1.0 || !is_given),
            Err(_) => false,
        };
        names.len() == side && names.iter().enumerate().all(is_entry)
    };
    match data_lines(text).next() {
        Some((line, _)) if side > 2 && data_lines(text).enumerate().all(is_row) => {
            Err(Fault::Matrix.on(line))
        }
        _ => Ok(()),
    }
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

/// Among whole numbers, `2.0` is most likely `2`, and `NaN` no point.
pub fn check_numbers(text: &str, draft: &Draft) -> Result<(), ReadError> {
    let all = || draft.numbers.keys().map(String::as_str);
    let whole: HashSet<u64> = all().filter_map(|name| name.parse().ok()).collect();
    let narrow = |it| {
        if ('０'..='９').contains(&it) {
            char::from(b'0' + (it as u32 - '０' as u32) as u8)
        } else {
            it
        }
    };
    let value = |name: &str| String::from_iter(name.chars().map(narrow)).parse::<f64>().ok();
    let is_missing = |name: &str| MISSING.iter().any(|it| name.eq_ignore_ascii_case(it));
    let others = || all().filter(|name| name.parse::<u64>().is_err());
    let is_numeric =
        !whole.is_empty() && others().all(|name| is_missing(name) || value(name).is_some());
    let is_respelt =
        |value: f64| value >= 0.0 && value.fract() == 0.0 && whole.contains(&(value as u64));
    let is_odd =
        |name: &&str| is_numeric && (is_missing(name) || value(name).is_some_and(is_respelt));
    let Some(word) = others().filter(is_odd).min_by_key(|&name| draft.numbers[name]) else {
        return Ok(());
    };
    let has_it =
        |text: &str| names::split(text).is_ok_and(|names| names.iter().any(|it| it.text == word));
    let (line, _) = data_lines(text).find(|(_, text)| has_it(text)).unwrap_or_default();
    Err(Fault::OddNumber { word: word.to_owned() }.on(line))
}
