//! Edge lists. Any two words make an edge, so unless the format was given, whatever could be
//! something else is refused.

use super::names::{self, Name};
use super::{Draft, data_lines, doubts, table};
use crate::go::question::Graph;
use crate::go::read::{Fault, ReadError};

/// What the columns with the two ends of an edge are usually called.
const ENDS: [&str; 12] =
    ["source", "target", "from", "to", "src", "dst", "node1", "node2", "u", "v", "v1", "v2"];

pub fn read(text: &str, is_given: bool) -> Result<Graph, ReadError> {
    table::refuse_matrix(text, is_given)?;
    table::check_cells(text)?;
    let mut draft = Draft::default();
    // The first two lines with an edge, and the first line for each kind of doubt.
    let mut openers: Vec<(u64, Vec<Name>)> = Vec::new();
    let (mut crowded, mut lone_tuple, mut colon) = (None, None, None);
    let (mut joins_tuples, mut has_later_colon, mut is_below_number) = (false, false, false);
    for (line, text) in data_lines(text) {
        let names = names::split(text).map_err(|fault| fault.on(line))?;
        add_edge(&mut draft, &names, is_given).map_err(|fault| fault.on(line))?;
        let has_colon = |name: &Name| !name.is_quoted && name.text.contains(':');
        match &names[..] {
            [] => continue,
            [only] if text.ends_with('}') && !text.contains('#') && !only.text.ends_with('}') => {
                let cause =
                    "data follows one name, as in a multiline adjacency list; write an edge list";
                return Err(Fault::Malformed(cause.to_owned()).on(line));
            }
            [only] => {
                lone_tuple = lone_tuple.or(only.is_tuple.then_some(line));
                is_below_number |= openers.is_empty() && only.is_number();
                continue;
            }
            [a, b, further @ ..] => {
                joins_tuples |= a.is_tuple || b.is_tuple;
                colon = colon.or(has_colon(a).then_some(line));
                has_later_colon |= has_colon(b) && !a.text.ends_with(':');
                crowded = crowded.or((!further.is_empty()).then_some((line, names.len())));
            }
        }
        openers.extend((openers.len() < 2).then_some((line, names)));
    }
    if let Some(line) = lone_tuple.filter(|_| !joins_tuples) {
        return Err(Fault::EdgeOrPoint.on(line));
    }
    let Some((line, first)) = openers.first() else { return without_edges(draft, text) };
    let is_apart = doubts::is_apart(&draft, 1);
    if is_apart && first[2..].iter().any(names_an_end) {
        let cause = "the two ends of an edge must be the first two columns";
        return Err(Fault::Malformed(cause.to_owned()).on(*line));
    } else if is_given {
        if is_apart && heads_weights(first, openers.get(1).and_then(|(_, names)| names.get(2))) {
            let heading = draft.edges[0];
            draft.edges.retain(|&edge| edge != heading);
            draft.numbers.retain(|name, _| first[..2].iter().all(|it| it.text != *name));
        }
        return Ok(draft.finish_named());
    }
    doubts::refuse_lists(text, &draft)?;
    doubts::refuse_column_of_edges(text, &draft)?;
    if let Some(line) = colon.filter(|_| !has_later_colon) {
        return Err(Fault::ColonOrName.on(line));
    } else if doubts::may_be_size(&draft, first, is_below_number) {
        return Err(Fault::SizeOrEdge.on(*line));
    } else if is_apart && first.len() == 2 && !doubts::is_like_the_rest(&draft, first) {
        return Err(Fault::HeaderOrEdge.on(*line));
    } else if let Some((line, found)) = crowded {
        return Err(Fault::TooManyNames { found }.on(line));
    }
    doubts::refuse_odd_numbers(text, &draft)?;
    Ok(draft.finish_named())
}

fn add_edge(draft: &mut Draft, names: &[Name], is_given: bool) -> Result<(), Fault> {
    if names.len() > 2 || names.len() == 2 && !is_given {
        names::refuse_spaced(names, 2)?;
        names[..2].iter().try_for_each(Name::refuse_if_odd)?;
    }
    match names {
        [] => Ok(()),
        [only] => draft.point(&only.text).map(drop),
        [a, b, ..] => draft.join_names(&a.text, &b.text),
    }
}

/// Lone names are most likely edges that were written in some other way, such as `a-b`.
pub fn without_edges(draft: Draft, text: &str) -> Result<Graph, ReadError> {
    match data_lines(text).next() {
        Some((line, _))
            if draft.numbers.len() > 1
                || !draft.numbers.keys().all(|name| names::is_plain(name)) =>
        {
            Err(Fault::NoEdges.on(line))
        }
        _ => Ok(draft.finish_named()),
    }
}

/// Whether this is a line such as `source,target,weight`, given the third field below it.
fn heads_weights(first: &[Name], below: Option<&Name>) -> bool {
    let [a, b, third, ..] = first else { return false };
    !third.is_number() && (names_an_end(a) && names_an_end(b) || below.is_some_and(Name::is_number))
}

fn names_an_end(heading: &Name) -> bool {
    ENDS.iter().any(|end| heading.text.eq_ignore_ascii_case(end))
}
