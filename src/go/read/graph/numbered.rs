//! Formats that give the numbers of points and edges first, and then number the points.

use super::{Draft, check_points, data_lines, names};
use crate::go::question::Graph;
use crate::go::read::{Fault, ReadError, numbered_lines};
use crate::text::{is_garbage, quoted};

const BANNER: &str = "%%matrixmarket";

pub fn sized(text: &str) -> Result<Graph, ReadError> {
    let mut lines = data_lines(text);
    let header = lines.next().unwrap_or((1, ""));
    let [points, edges] = numbers(header, "POINTS EDGES", true)?;
    body(header.0, points, edges, lines)
}

pub fn is_dimacs(text: &str) -> bool {
    let first = dimacs_lines(text).next().map(|(_, line)| Vec::from_iter(words(line).take(5)));
    matches!(first.as_deref(), Some(["p", kind, _, _]) if ["edge", "edges", "col"].contains(kind))
}

pub fn dimacs(text: &str) -> Result<Graph, ReadError> {
    let mut lines = dimacs_lines(text);
    let (line, header) = lines.next().unwrap_or((1, ""));
    if !is_dimacs(text) {
        return Err(expected("p edge POINTS EDGES", header).on(line));
    }
    let sizes = header.trim_start_matches(|it: char| !it.is_ascii_digit());
    let [points, edges] = numbers((line, sizes), "POINTS EDGES after `p edge`", true)?;
    if let Some((line, text)) = lines.clone().find(|(_, text)| words(text).next() != Some("e")) {
        return Err(expected("an edge after `e`", text).on(line));
    }
    body(
        line,
        points,
        edges,
        lines.map(|(line, text)| (line, text.split_once('e').map_or(text, |it| it.1))),
    )
}

/// Without comments and the weights of points.
fn dimacs_lines(text: &str) -> impl Iterator<Item = (u64, &str)> + Clone {
    data_lines(text).filter(|(_, line)| !line.starts_with('c') && words(line).next() != Some("n"))
}

pub fn is_matrix_market(text: &str) -> bool {
    banner(text).is_some()
}

fn banner(text: &str) -> Option<(u64, String)> {
    let (line, first) = numbered_lines(text).find(|(_, line)| !line.starts_with('#'))?;
    first.get(..BANNER.len())?.eq_ignore_ascii_case(BANNER).then(|| (line, first.to_lowercase()))
}

pub fn matrix_market(text: &str) -> Result<Graph, ReadError> {
    let refuse = |cause: &str, line| Err(Fault::Malformed(cause.to_owned()).on(line));
    if let Some((line, _)) = banner(text).filter(|(_, it)| words(it).nth(2) != Some("coordinate")) {
        return refuse("of Matrix Market, only `coordinate` is read; save a sparse matrix", line);
    }
    let mut lines = data_lines(text);
    let header = lines.next().unwrap_or((1, ""));
    let [rows, cols, entries] = numbers(header, "ROWS COLS ENTRIES", true)?;
    if rows != cols {
        return refuse("the matrix is not square, so it is not that of a graph", header.0);
    }
    let is_zero = |text: &str| {
        let mut values = words(text).skip(2).peekable();
        let is_loop = words(text).next() == words(text).nth(1);
        !is_loop && values.peek().is_some() && values.all(|value| value.parse() == Ok(0.0))
    };
    match lines.clone().find(|(_, text)| is_zero(text)) {
        Some((line, _)) => {
            refuse("an entry of 0 may be an edge or none; remove it, or make it 1", line)
        }
        None => body(header.0, rows, entries, lines),
    }
}

/// The edges under the header on `header_line`. What follows their two ends is ignored.
fn body<'a>(
    header_line: u64,
    points: u64,
    promised: u64,
    lines: impl Iterator<Item = (u64, &'a str)>,
) -> Result<Graph, ReadError> {
    let points = check_points(points).map_err(|fault| fault.on(header_line))?;
    let (mut draft, mut has_zero, mut has_last) = (Draft::default(), false, false);
    for (line, text) in lines {
        let ends: [u64; 2] = numbers((line, text), "the numbers of two points", false)?;
        (has_zero, has_last) =
            (has_zero || ends.contains(&0), has_last || ends.contains(&points.into()));
        if ends[0].max(ends[1]) > points.into() || has_zero && has_last {
            let cause = format!("the numbers do not fit {points} points, counted from 0 or from 1");
            return Err(Fault::Malformed(cause).on(line));
        }
        draft.join(ends[0] as u32, ends[1] as u32).map_err(|fault| fault.on(line))?;
    }
    let found = draft.edges.len() as u64;
    let graph = draft.finish(points, |point| point - u32::from(!has_zero));
    // Some files give each edge in both directions, and count it once.
    match found == promised
        || found.checked_sub(promised) == Some(promised) && graph.edges.len() as u64 == promised
    {
        true => Ok(graph),
        false => Err(Fault::EdgeCount { promised, found }.on(header_line)),
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    let words =
        line.split(|it| names::is_separator(it) || it == '"').filter(|word| !word.is_empty());
    words.take_while(|word| !word.starts_with('#'))
}

/// The numbers that a line starts with, which must be `all` of it or need not be.
fn numbers<const N: usize>(
    (line, text): (u64, &str),
    what: &str,
    all: bool,
) -> Result<[u64; N], ReadError> {
    let found: Option<Vec<u64>> =
        words(text).take(N + usize::from(all)).map(|it| it.parse().ok()).collect();
    found.and_then(|found| found.try_into().ok()).ok_or_else(|| expected(what, text).on(line))
}

fn expected(what: &str, found: &str) -> Fault {
    match found.contains(is_garbage) {
        true => Fault::NotText,
        false => Fault::Malformed(format!("expected {what}, found {}", quoted(found))),
    }
}
