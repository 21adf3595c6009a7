//! Diagrams and graphs from text.

mod diagram;
mod error;
mod foreign;
mod graph;
#[cfg(test)]
mod tests;

use std::io::Read;

pub use self::error::{Fault, ReadError};
pub use self::graph::GraphFormat;
use super::Positions;
use super::question::Graph;
use crate::text::{self, Lines};

const MAX_BYTES: u64 = 32 << 20;
const MAX_EDGES: usize = 1_000_000;
const MAX_GRAPHS: usize = 1_000_000;

/// One of the graphs that [`read_graphs`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReadGraph {
    /// The positions on it.
    pub positions: Positions,
    /// How many edges it has, without repeats and loops.
    pub edges: usize,
}

/// The graphs in a text. Only [`GraphFormat::Graph6`] holds more than one.
///
/// With no `format`, the text is read in the one that its first line proves, and refused if it has
/// two readings: see [`Fault::advice`]. Matrix Market is always known by its banner.
///
/// ```
/// use gridcount::go::{self, GraphFormat};
///
/// let graphs = go::read_graphs("3 2\n1 2\n2 3\n".as_bytes(), Some(GraphFormat::Sized))?;
/// assert_eq!((graphs[0].positions.points(), graphs[0].edges), (3, 2));
/// # Ok::<(), go::ReadError>(())
/// ```
pub fn read_graphs(
    source: impl Read,
    format: Option<GraphFormat>,
) -> Result<Vec<ReadGraph>, ReadError> {
    let graphs = graph::read(&whole_text(source)?, format)?;
    let read = |it: Graph| ReadGraph { edges: it.edges.len(), positions: Positions::of_graph(it) };
    Ok(graphs.into_iter().map(read).collect())
}

impl Positions {
    /// On the one graph of a text, in any format that [`read_graphs`] can tell by itself.
    pub fn read_graph(source: impl Read) -> Result<Self, ReadError> {
        match <[_; 1]>::try_from(read_graphs(source, None)?) {
            Ok([graph]) => Ok(graph.positions),
            Err(_) => Err(ReadError::SeveralGraphs),
        }
    }

    /// The ways to fill in a diagram, a row a line: `?` is open, `.` empty, `X` black, `O` white
    /// and `_` no point at all. It may be pasted as Go programs and forums print it.
    pub fn read_diagram(source: impl Read) -> Result<Self, ReadError> {
        diagram::read(&whole_text(source)?).map(Self::of_graph)
    }
}

/// The text with LF for each line end, and with the lines that only wrap it left blank.
fn whole_text(source: impl Read) -> Result<String, ReadError> {
    let mut source = source.take(MAX_BYTES + 1);
    let (mut lines, mut whole) = (Lines::new(&mut source), String::new());
    let unread = |error| match error {
        text::Error::Io(error) => ReadError::Io(error),
        _ => ReadError::TooLong,
    };
    while lines.advance().map_err(unread)? {
        let line = String::from_utf8_lossy(lines.rest());
        if line.contains('\0') {
            return Err(Fault::NotText.on(lines.number()));
        }
        whole += if text::is_wrapping(&line) { "" } else { &line };
        whole.push('\n');
    }
    if source.limit() == 0 { Err(ReadError::TooLong) } else { Ok(whole) }
}

/// The lines that are not blank, trimmed, each with its number.
fn numbered_lines(text: &str) -> impl Iterator<Item = (u64, &str)> + Clone {
    let lines = text.lines().map(|line| line.trim_matches(text::is_blank));
    (1..).zip(lines).filter(|(_, line)| !line.is_empty())
}
