//! Adjacency lists: a point and then its neighbours.

use super::edges::without_edges;
use super::names::{self, Name};
use super::{Draft, data_lines, table};
use crate::go::question::Graph;
use crate::go::read::{Fault, ReadError};
use crate::text::is_blank;

/// Whether the first line that is more than a name has a colon after its first.
pub fn is_proved(text: &str) -> bool {
    let is_telling =
        |line: &str| line.contains(':') || names::split(line).is_ok_and(|it| it.len() > 1);
    let first = data_lines(text).find(|(_, line)| is_telling(line));
    first.is_some_and(|(_, line)| split_at_colon(line, false).is_some())
}

pub fn read(text: &str, is_given: bool) -> Result<Graph, ReadError> {
    table::refuse_matrix(text, true)?;
    let mut draft = Draft::default();
    for (line, text) in data_lines(text) {
        add_neighbours(&mut draft, text, is_given).map_err(|fault| fault.on(line))?;
    }
    if draft.edges.is_empty() { without_edges(draft, text) } else { Ok(draft.finish_named()) }
}

fn add_neighbours(draft: &mut Draft, line: &str, is_given: bool) -> Result<(), Fault> {
    let (point, neighbours) = match split_at_colon(line, is_given) {
        Some((point, rest)) => (point, names::split(without_brackets(rest))?),
        None => match names::split(line)? {
            names if names.is_empty() => return Ok(()),
            names if !is_given && (names.len() > 1 || names[0].text.matches(':').count() == 1) => {
                return Err(Fault::ColonOrName);
            }
            mut names => {
                names::refuse_spaced(&names, usize::MAX).map(|()| (names.remove(0), names))?
            }
        },
    };
    names::refuse_spaced(&neighbours, usize::MAX)?;
    // Python prints the names in a list with quotes.
    let mut number = |name: &Name| {
        draft.point(
            name.text.strip_prefix('\'').and_then(|it| it.strip_suffix('\'')).unwrap_or(&name.text),
        )
    };
    let (from, mut ends) = (number(&point)?, Vec::new());
    for name in &neighbours {
        name.refuse_if_symbols()?;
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
    ends.into_iter().try_for_each(|to| draft.join(from, to))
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

fn without_brackets(neighbours: &str) -> &str {
    let list = neighbours.trim_matches(names::is_separator);
    let inside = |[open, close]: [char; 2]| {
        list.strip_prefix(open)?.strip_suffix(close).filter(|it| !it.contains(open))
    };
    inside(['[', ']']).or(inside(['{', '}'])).unwrap_or(neighbours)
}
