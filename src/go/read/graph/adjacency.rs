//! Adjacency lists: a point and then its neighbours.

use std::collections::HashSet;

use super::edges::without_edges;
use super::names::{self, Name};
use super::{Draft, data_lines, doubts, table};
use crate::go::question::Graph;
use crate::go::read::{Fault, ReadError};
use crate::text::is_blank;

/// What the column of points, or that of their neighbours, is usually called.
const HEADINGS: [&str; 10] =
    ["node", "vertex", "point", "id", "name", "source", "from", "neighbors", "neighbours", "edges"];

/// Whether the first line that is more than a name has a colon after its first.
pub fn is_proved(text: &str) -> bool {
    let is_telling =
        |line: &str| line.contains(':') || names::split(line).is_ok_and(|it| it.len() > 1);
    let first = data_lines(text).find(|(_, line)| is_telling(line));
    first.is_some_and(|(_, line)| split_at_colon(line, false).is_some())
}

pub fn read(text: &str, is_given: bool) -> Result<Graph, ReadError> {
    table::refuse_matrix(text, true)?;
    let (mut draft, mut opener, mut listed) = (Draft::default(), None, HashSet::new());
    for (line, text) in data_lines(text) {
        let names = add_neighbours(&mut draft, text, is_given).map_err(|fault| fault.on(line))?;
        listed.extend(names.first().map(|point| point.text.clone()));
        opener = opener.or((names.len() > 1).then_some((line, names)));
    }
    let Some((line, first)) = opener else { return without_edges(draft, text) };
    doubts::refuse_lists(text, &draft)?;
    let is_apart = doubts::is_apart(&draft, first.len() - 1) && !listed.contains(&first[1].text);
    if is_apart && first[..2].iter().any(|it| HEADINGS.contains(&&*it.text.to_lowercase())) {
        return Err(Fault::Malformed("this is a heading; start it with #".to_owned()).on(line));
    } else if !is_given {
        doubts::refuse_column_of_edges(text, &draft)?;
        if is_apart && !doubts::is_like_the_rest(&draft, &first) {
            return Err(Fault::HeaderOrPoint.on(line));
        }
    }
    Ok(draft.finish_named())
}

/// Returns the point and its neighbours.
fn add_neighbours<'a>(
    draft: &mut Draft,
    line: &'a str,
    is_given: bool,
) -> Result<Vec<Name<'a>>, Fault> {
    let split = split_at_colon(line, is_given).or_else(|| is_given.then(|| split_at_list(line))?);
    let (point, mut names) = match split {
        Some((point, rest)) => (point, names::split(inside_list(rest).unwrap_or(rest))?),
        None => match names::split(line)? {
            names if names.is_empty() => return Ok(names),
            names if !is_given && (names.len() > 1 || names[0].text.matches(':').count() == 1) => {
                return Err(Fault::ColonOrName);
            }
            mut names => {
                names::refuse_spaced(&names, usize::MAX).map(|()| (names.remove(0), names))?
            }
        },
    };
    names::refuse_spaced(&names, usize::MAX)?;
    // Python prints the names in a list with quotes.
    let mut number = |name: &Name| {
        draft.point(
            name.text.strip_prefix('\'').and_then(|it| it.strip_suffix('\'')).unwrap_or(&name.text),
        )
    };
    let (from, mut ends) = (number(&point)?, Vec::new());
    for name in &names {
        name.refuse_if_odd()?;
        // It may hold a weight, as `b(3)` does.
        if !name.is_quoted
            && ['(', '[', ':', '=']
                .iter()
                .any(|&it| name.text.contains(it) && !point.text.contains(it))
        {
            return Err(Fault::OddName { word: name.text.to_string() });
        }
        ends.push(number(name)?);
    }
    ends.into_iter().try_for_each(|to| draft.join(from, to))?;
    names.insert(0, point);
    Ok(names)
}

/// The point before a colon, and the rest of the line. A colon with no space after it may also be
/// part of a name, as in `12:30`.
fn split_at_colon(line: &str, may_be_tight: bool) -> Option<(Name<'_>, &str)> {
    let is_tight = may_be_tight && line.matches(':').count() == 1;
    let ends_point = |rest: &str| {
        is_tight || rest.is_empty() || rest.starts_with(|it| is_blank(it) || "[{,;".contains(it))
    };
    let (colon, _) = line.match_indices(':').find(|&(at, _)| ends_point(&line[at + 1..]))?;
    let [point] = names::split(&line[..colon]).ok()?.try_into().ok()?;
    (!line[..colon].contains(" #")).then_some((point, &line[colon + 1..]))
}

/// The point before a list in brackets, and that list.
fn split_at_list(line: &str) -> Option<(Name<'_>, &str)> {
    let (point, rest) = names::first_name(line).ok()?;
    let is_list = inside_list(rest).is_some() && !rest.contains('{') && !line.starts_with('[');
    is_list.then_some((point, rest))
}

/// What is between the brackets of a list, which a CSV file has in quotes.
fn inside_list(text: &str) -> Option<&str> {
    let list = text.trim_matches(|it| names::is_separator(it) || it == '"');
    let inside = |[open, close]: [char; 2]| {
        list.strip_prefix(open)?.strip_suffix(close).filter(|it| !it.contains(open))
    };
    inside(['[', ']']).or(inside(['{', '}']))
}
