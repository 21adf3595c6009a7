//! Reading mazes from text as people save it.

mod bare;
mod detect;
mod draft;
mod error;
mod headed;
mod lines;
#[cfg(test)]
mod tests;
mod token;
mod utf16;

use std::fmt;
use std::io::Read;

pub use error::{ReadError, ReadErrorKind};

use super::Maze;
use bare::Bare;
use draft::Rules;
use headed::Headed;
use lines::Lines;

/// How mazes are laid out in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// The number of mazes, then each maze under `N` or `ROWS COLS`.
    Cases,
    /// `N`, then the rows of one maze.
    Square,
    /// `ROWS COLS`, then the rows of one maze.
    Rectangle,
    /// Rows only, with blank lines between mazes.
    Bare,
}

/// What it means when a maze has one letter in both cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LetterCase {
    /// They are one letter. Every cell is read as upper case.
    Fold,
    /// They are different letters.
    Keep,
}

/// An iterator over the mazes in a stream of UTF-8 or UTF-16 text, which it buffers itself.
///
/// Each maze comes as soon as it is known to be complete. The iterator ends after an error, and
/// input with no maze is an error. White space, `,`, `;`, `|` and `"` separate cells.
pub struct Reader<R> {
    lines: Lines<R>,
    layout: Option<Layout>,
    letter_case: Option<LetterCase>,
    title_lines: Vec<u64>,
    state: State,
}

enum State {
    Fresh,
    Headed(Headed),
    Bare(Bare),
    Finished,
}

impl<R: Read> Reader<R> {
    /// A reader that finds the layout itself, and refuses input that has two readings. Cells are
    /// ASCII letters; lines that start with `#`, and a title above a numeric header, are skipped.
    pub fn new(source: R) -> Self {
        let (lines, state) = (Lines::new(source), State::Fresh);
        Self { lines, layout: None, letter_case: None, title_lines: Vec::new(), state }
    }

    /// Gives the layout, before the first maze is read. Then any printable character that is not a
    /// separator is a cell, and there are no titles or comments.
    #[must_use]
    pub fn with_layout(self, layout: Layout) -> Self {
        Self { layout: Some(layout), ..self }
    }

    /// Accepts mazes that have one letter in both cases. Call it before the first maze is read.
    #[must_use]
    pub fn with_letter_case(self, letter_case: LetterCase) -> Self {
        Self { letter_case: Some(letter_case), ..self }
    }

    /// The layout that was given, or that has been found.
    pub fn layout(&self) -> Option<Layout> {
        self.layout
    }

    /// The lines that have been skipped as a title, counted from 1.
    pub fn title_lines(&self) -> &[u64] {
        &self.title_lines
    }

    fn read(&mut self) -> Result<Option<Maze>, ReadError> {
        match &mut self.state {
            State::Headed(mazes) => mazes.next(&mut self.lines),
            State::Bare(mazes) => mazes.next(&mut self.lines),
            State::Finished => Ok(None),
            State::Fresh => {
                self.state = self.start()?;
                self.read()
            }
        }
    }

    fn start(&mut self) -> Result<State, ReadError> {
        let rules = Rules { auto: self.layout.is_none(), letter_case: self.letter_case };
        if !self.lines.peek(|lines| detect::seek(lines, rules.auto))? {
            return Err(ReadError::malformed(0, "no maze found: the input is empty"));
        }
        let (layout, crowded_header) = match self.layout {
            Some(layout) => (layout, None),
            None => {
                let detected = detect::detect(&mut self.lines)?;
                self.title_lines = detected.title_lines;
                (detected.layout, detected.crowded_header)
            }
        };
        self.layout = Some(layout);
        Ok(match layout {
            Layout::Bare => State::Bare(Bare::new(rules)),
            _ => State::Headed(Headed::start(&mut self.lines, layout, rules, crowded_header)?),
        })
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Maze, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = self.read().transpose();
        if !matches!(item, Some(Ok(_))) {
            self.state = State::Finished;
        }
        item
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("layout", &self.layout).finish_non_exhaustive()
    }
}
