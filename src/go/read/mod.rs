//! Diagrams and graphs from text.

mod diagram;
mod error;
mod graph;
#[cfg(test)]
mod tests;
mod words;

use std::io::Read;

use self::diagram::diagram;
pub use self::error::{Fault, ReadError};
use self::graph::graph;
use super::Positions;
use crate::text::{self, Lines};

const MAX_BYTES: u64 = 32 << 20;
const MAX_EDGES: usize = 1_000_000;

impl Positions {
    /// On a graph that is given as text: two names a line for an edge, or one for a lone point.
    ///
    /// `#` starts a comment, commas separate like spaces, and a trailing `{…}` is ignored.
    pub fn read_graph(source: impl Read) -> Result<Self, ReadError> {
        graph(source).map(Self::of_graph)
    }

    /// The ways to fill in a diagram, a row a line: `?` is open, `.` empty, `X` black, `O` white
    /// and `#` no point at all.
    pub fn read_diagram(source: impl Read) -> Result<Self, ReadError> {
        diagram(source).map(Self::of_graph)
    }
}

/// Gives `each` every line, with its number.
fn each_line(
    source: impl Read,
    mut each: impl FnMut(u64, &[u8]) -> Result<(), Fault>,
) -> Result<(), ReadError> {
    let mut source = source.take(MAX_BYTES + 1);
    let mut lines = Lines::new(&mut source);
    let outcome = loop {
        let line = lines.number() + 1;
        let fault = match lines.advance() {
            Ok(false) => break Ok(()),
            Err(text::Error::Io(error)) => break Err(ReadError::Io(error)),
            Err(text::Error::TooLong) => break Err(ReadError::TooLong),
            Ok(true) if lines.rest().contains(&0) => Some(Fault::NotText),
            Ok(true) if is_wrapping(lines.rest()) => None,
            Ok(true) => each(line, lines.rest()).err(),
        };
        if let Some(fault) = fault {
            break Err(ReadError::Invalid { line, fault });
        }
    };
    // The limit cuts a line short, so whatever was made of that line does not count.
    if source.limit() == 0 { Err(ReadError::TooLong) } else { outcome }
}

/// A Markdown fence, or the line in which a spreadsheet names its separator.
fn is_wrapping(line: &[u8]) -> bool {
    line.starts_with(b"```") || matches!(line, b"sep=," | b"sep=;" | b"sep=\t")
}

/// Spaces, and what editors and web pages leave that cannot be seen.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

/// A spreadsheet writes one or the other, by its language.
fn is_comma(character: char) -> bool {
    matches!(character, ',' | ';')
}
