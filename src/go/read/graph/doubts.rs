//! Any word can be a name, so a file of another kind often reads as some graph. These are the signs
//! of that, which show only once all of it is read.

use std::collections::HashSet;

use super::names::{self, Name};
use super::{Draft, data_lines};
use crate::go::read::{Fault, ReadError};

/// Whether the first `opening` edges, however often they are repeated, share no point with the
/// others, and there are or may be others. So it is with a heading.
pub fn is_apart(draft: &Draft, opening: usize) -> bool {
    let (first, rest) = draft.edges.split_at(opening);
    let (first, points) = (HashSet::<_>::from_iter(first), ends(first));
    let mut rest = rest.iter().filter(|edge| !first.contains(edge)).peekable();
    let is_odd = |(name, point): (&String, _)| !points.contains(point) && !names::is_plain(name);
    points.len() > 1
        && (rest.peek().is_some() || draft.numbers.iter().any(is_odd))
        && rest.all(|(a, b)| !points.contains(a) && !points.contains(b))
}

/// Whether the names are numbered just as others are, such as `7` and `8`, or `p7` and `p8`.
pub fn is_like_the_rest(draft: &Draft, first: &[Name]) -> bool {
    let stem = |name: &str| name.replace(|it: char| it.is_ascii_digit(), "");
    let first: HashSet<&str> = first.iter().map(|name| &*name.text).collect();
    let others = draft.numbers.keys().filter(|name| !first.contains(name.as_str()));
    let stems: HashSet<String> = others.map(|name| stem(name)).collect();
    first.iter().all(|&name| stem(name) != name && stems.contains(&stem(name)))
}

/// Whether the first edge may be `POINTS EDGES`, and the count would then differ.
pub fn may_be_size(draft: &Draft, first: &[Name], is_below_number: bool) -> bool {
    let [points, edges] = first else { return false };
    let (Ok(points), Ok(edges)) = (points.text.parse::<usize>(), edges.text.parse::<usize>())
    else {
        return false;
    };
    let ((a, b), rest) = (draft.edges[0], &draft.edges[1..]);
    // Contests give several graphs under their number, or above a line `0 0`.
    let is_ended = draft.numbers.get("0").is_some_and(|&zero| rest.last() == Some(&(zero, zero)));
    let has_more = (is_below_number || is_ended) && (1..rest.len()).contains(&edges);
    let fits = rest.get(..edges).is_some_and(|it| ends(it).len() <= points);
    let is_within = |(name, point): (&String, &u32)| {
        *point == b || name.parse().is_ok_and(|it: usize| it <= points)
    };
    let may_be_miscounted = !rest.is_empty()
        && (points.saturating_add(1)..=points.saturating_mul(points.saturating_sub(1)) / 2)
            .contains(&edges)
        && !ends(rest).contains(&b)
        && draft.numbers.iter().all(is_within);
    let changes_the_graph = a != b && !rest.contains(&(a, b)) && !rest.contains(&(b, a));
    fits && has_more || changes_the_graph && (may_be_miscounted || fits && rest.len() == edges)
}

/// Refuses a neighbour that may be several, as in `1 [2, 3]` or `a,"b,c"`.
pub fn refuse_lists(text: &str, draft: &Draft) -> Result<(), ReadError> {
    let is_point = |part: &str| draft.numbers.contains_key(part);
    let is_list = |name: &str| {
        name.starts_with('[')
            || parts(name).nth(1).is_some()
                && (parts(name).all(|part| is_point(part) || part.parse::<u64>().is_ok())
                    || name.contains([',', ';']) && parts(name).any(is_point))
    };
    // Beside another name of its kind, it is no list.
    let is_simple = |name: &str| !name.starts_with('[') && parts(name).nth(1).is_none();
    let all = draft.names();
    let (simple, lists): (Vec<_>, Vec<_>) =
        all.iter().map(|it| (is_simple(it), is_list(it))).unzip();
    let found = draft.edges.iter().find(|&&(a, b)| simple[a as usize] && lists[b as usize]);
    refuse(text, found.map(|&(_, b)| all[b as usize]), |word| Fault::ListOrName { word })
}

/// Refuses a column of names such as `a-b` or `(0, 1)`, unless one recurs, as a point would.
pub fn refuse_column_of_edges(text: &str, draft: &Draft) -> Result<(), ReadError> {
    let all = draft.names();
    let halves = Vec::from_iter(all.iter().map(|name| halves(name)));
    let mut seen = HashSet::new();
    let is_point =
        |&end: &u32| halves[end as usize].is_some_and(|[a, b]| a == b || !seen.insert(end));
    if draft.edges.iter().flat_map(|&(a, b)| [a, b]).find(is_point).is_some() {
        return Ok(());
    }
    let (from, to): (Vec<u32>, Vec<u32>) = draft.edges.iter().copied().unzip();
    let column = [from, to].into_iter().find(|it| it.iter().all(|end| seen.contains(end)));
    let word = column.and_then(|column| Some(all[*column.first()? as usize]));
    refuse(text, word, |word| Fault::EdgeOrName { word })
}

/// Among whole numbers, `2.0` is most likely `2`, and `inf` no point.
pub fn refuse_odd_numbers(text: &str, draft: &Draft) -> Result<(), ReadError> {
    let all = draft.names();
    let whole: HashSet<u64> = all.iter().filter_map(|name| name.parse().ok()).collect();
    let narrow = |it| match it {
        '０'..='９' => char::from(b'0' + (it as u32 - '０' as u32) as u8),
        _ => it,
    };
    let value = |name: &str| match names::MISSING.iter().any(|it| name.eq_ignore_ascii_case(it)) {
        true => Some(f64::NAN),
        false => String::from_iter(name.chars().map(narrow)).parse::<f64>().ok(),
    };
    let mut others = all.iter().copied().filter(|name| name.parse::<u64>().is_err());
    let is_numeric = !whole.is_empty() && others.clone().all(|name| value(name).is_some());
    let is_odd = |value: f64| {
        !value.is_finite()
            || value >= 0.0 && value.fract() == 0.0 && whole.contains(&(value as u64))
    };
    let word = others.find(|name| is_numeric && value(name).is_some_and(is_odd));
    refuse(text, word, |word| Fault::OddNumber { word })
}

/// Fails on the first line that has `word`, if there is a word.
fn refuse(text: &str, word: Option<&str>, fault: fn(String) -> Fault) -> Result<(), ReadError> {
    let Some(word) = word else { return Ok(()) };
    let has_it =
        |text: &str| names::split(text).is_ok_and(|names| names.iter().any(|it| it.text == word));
    let line = data_lines(text).find(|(_, text)| has_it(text)).or(data_lines(text).next());
    Err(fault(word.to_owned()).on(line.unwrap_or_default().0))
}

fn ends(edges: &[(u32, u32)]) -> HashSet<u32> {
    edges.iter().flat_map(|&(a, b)| [a, b]).collect()
}

fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.split(|it| names::is_separator(it) || "()[]'".contains(it)).filter(|it| !it.is_empty())
}

/// The two ends, if `name` may be an edge. They are alike, so `node-1` is none.
fn halves(name: &str) -> Option<[&str; 2]> {
    let halves = match name.starts_with(['(', '[']) {
        true => Vec::from_iter(parts(name)),
        false => name.split(['-', '–', '—']).filter(|it| !it.is_empty()).collect(),
    };
    let is_number = |half: &str| half.starts_with(char::is_numeric);
    halves.try_into().ok().filter(|&[a, b]: &[&str; 2]| is_number(a) == is_number(b))
}
