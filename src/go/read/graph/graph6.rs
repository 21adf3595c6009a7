//! Brendan McKay's graph6: the number of points, then the upper triangle of the adjacency matrix by
//! columns, six bits a character.

use super::{Draft, check_points, data_lines, names};
use crate::go::question::Graph;
use crate::go::read::foreign::is_packed;
use crate::go::read::{Fault, MAX_GRAPHS, ReadError};

const HEADER: &str = ">>graph6<<";

/// A graph may look like the name of a lone point, so no later line may be an edge.
pub fn is_proved(text: &str) -> bool {
    data_lines(text).next().is_some_and(|(_, line)| line.starts_with(HEADER))
        || codes(text).next().is_some_and(|(_, code)| unpack(code).is_some())
            && codes(text).all(|(_, code)| !code.contains(names::is_separator))
}

pub fn read(text: &str) -> Result<Vec<Graph>, ReadError> {
    if let Some((line, _)) = codes(text).nth(MAX_GRAPHS) {
        return Err(Fault::TooManyGraphs.on(line));
    }
    let graphs = codes(text).map(|(line, code)| graph(code).map_err(|fault| fault.on(line)));
    match graphs.collect::<Result<Vec<_>, _>>()? {
        graphs if graphs.is_empty() => Err(Fault::Malformed("no graph was found".to_owned()).on(1)),
        graphs => Ok(graphs),
    }
}

fn codes<'a>(text: &'a str) -> impl Iterator<Item = (u64, &'a str)> {
    let code = |line: &'a str| {
        line.trim_start_matches(HEADER).trim_matches(|it| names::is_separator(it) || it == '"')
    };
    data_lines(text)
        .map(move |(line, text)| (line, code(text)))
        .filter(|(_, code)| !code.is_empty())
}

fn graph(code: &str) -> Result<Graph, Fault> {
    let broken = || Fault::Malformed("this is not graph6, or it is cut off".to_owned());
    let (points, matrix) = unpack(code).ok_or_else(broken)?;
    let (points, mut draft) = (check_points(points)?, Draft::default());
    let pairs = (1..points).flat_map(|b| (0..b).map(move |a| (a, b)));
    for ((a, b), _) in pairs.zip(bits(matrix)).filter(|&(_, bit)| bit) {
        draft.join(a, b)?;
    }
    Ok(draft.finish(points, |point| point))
}

/// The number of points and the matrix, if that is just as long as it must be and padded with zeros.
fn unpack(code: &str) -> Option<(u64, &[u8])> {
    let (size, matrix) = match is_packed(code).then_some(code.as_bytes())? {
        [b'~', b'~', rest @ ..] => rest.split_at_checked(6)?,
        [b'~', rest @ ..] => rest.split_at_checked(3)?,
        bytes => bytes.split_at(1),
    };
    let points = bits(size).fold(0, |points, bit| 2 * points + u64::from(bit));
    let pairs = usize::try_from(points.checked_mul(points.saturating_sub(1))? / 2).ok()?;
    (matrix.len() == pairs.div_ceil(6) && bits(matrix).skip(pairs).all(|bit| !bit))
        .then_some((points, matrix))
}

fn bits(bytes: &[u8]) -> impl Iterator<Item = bool> {
    bytes.iter().flat_map(|byte| (0..6).rev().map(move |place| (byte - b'?') >> place & 1 == 1))
}
