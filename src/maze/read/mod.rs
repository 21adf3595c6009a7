//! Reading mazes from text as people save it.

mod advice;
mod bare;
mod detect;
mod digits;
mod doubt;
mod draft;
mod error;
mod headed;
mod letter_case;
mod lines;
mod list;
mod markup;
mod rules;
mod run;
mod scan;
#[cfg(test)]
mod tests;
mod token;
mod utf16;
mod walls;
mod words;

use std::fmt;
use std::io::Read;

pub use error::{ReadError, ReadErrorKind, Setting};
pub use rules::{Cells, Layout, LetterCase};

use super::Maze;
use bare::Bare;
use headed::Headed;
use lines::Lines;
use list::List;
use rules::Rules;
use walls::Walls;

/// An iterator over the mazes in a stream of UTF-8 or UTF-16 text, which it buffers itself.
///
/// Each maze comes as soon as it is known to be complete. The iterator ends after an error, and
/// input with no maze is an error. White space, `,`, `;`, `|` and `"` separate cells. Settings are
/// given before the first maze is read.
///
/// ```
/// use gridcount::{Job, maze::{self, Reader}};
///
/// let mut reader = Reader::new("grid = [[0, 0, 0], [0, 1, 0]]".as_bytes()).with_walls("1");
/// let maze = reader.next().unwrap()?;
/// assert_eq!(maze::count(&maze, &Job::new())?, 1.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Reader<R> {
    lines: Lines<R>,
    rules: Rules,
    walls: Option<Walls>,
    title_lines: Vec<u64>,
    state: State,
}

enum State {
    Fresh,
    Headed(Headed),
    Bare(Bare),
    List(List),
    Finished,
}

impl<R: Read> Reader<R> {
    /// A reader that finds the layout itself, and refuses input that has two readings. Outside a
    /// list, cells are ASCII letters. Lines that start with `#`, and a title above a numeric header
    /// or a list, are skipped.
    pub fn new(source: R) -> Self {
        let (lines, rules) = (Lines::new(source), Rules::default());
        Self { lines, rules, walls: None, title_lines: Vec::new(), state: State::Fresh }
    }

    /// Gives the layout. Then any printable character that is not a separator is a cell, and there
    /// are no titles or comments.
    #[must_use]
    pub fn with_layout(mut self, layout: Layout) -> Self {
        (self.rules.layout, self.rules.layout_is_given) = (Some(layout), true);
        self
    }

    /// Accepts mazes that have one letter in both cases.
    #[must_use]
    pub fn with_letter_case(mut self, letter_case: LetterCase) -> Self {
        self.rules.letter_case = Some(letter_case);
        self
    }

    /// Says what one cell is. A maze may hold 128 different words of several characters.
    #[must_use]
    pub fn with_cells(mut self, cells: Cells) -> Self {
        self.rules.cells = Some(cells);
        self
    }

    /// Makes a wall of each of these characters, or with [`Cells::Words`] of each of these words.
    /// Commas may stand between them. Then any printable character is a cell, and there are no
    /// comments.
    #[must_use]
    pub fn with_walls(mut self, walls: &str) -> Self {
        (self.walls, self.rules.has_walls) = (Some(Walls::new(walls)), true);
        self
    }

    /// The layout that was given, or that has been found.
    pub fn layout(&self) -> Option<Layout> {
        self.rules.layout
    }

    /// The lines that have been skipped as a title, counted from 1.
    pub fn title_lines(&self) -> &[u64] {
        &self.title_lines
    }

    fn read(&mut self) -> Result<Option<Maze>, ReadError> {
        let maze = match &mut self.state {
            State::Headed(mazes) => mazes.next(&mut self.lines),
            State::Bare(mazes) => mazes.next(&mut self.lines),
            State::List(mazes) => mazes.next(&mut self.lines),
            State::Finished => Ok(None),
            State::Fresh => {
                self.state = self.start()?;
                return self.read();
            }
        };
        match (maze, &self.walls) {
            (Ok(Some(maze)), Some(walls)) => walls.mark(maze, self.rules).map(Some),
            (maze, _) => maze,
        }
    }

    fn start(&mut self) -> Result<State, ReadError> {
        let lines = &mut self.lines;
        lines.follow(self.rules);
        let detected = match self.rules.layout {
            Some(layout) => detect::check_given(lines, layout, self.rules)?,
            None => detect::detect(lines, self.rules, &mut self.title_lines)?,
        };
        self.rules.layout = Some(detected.layout);
        Ok(match detected.layout {
            Layout::Bare => State::Bare(Bare::new(self.rules)),
            Layout::List => State::List(List::new(self.rules)),
            _ => State::Headed(Headed::start(lines, self.rules, detected.crowded_header)?),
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
        let has_skipped = !self.title_lines.is_empty() || self.lines.has_skipped_comments();
        item.map(|item| item.map_err(|error| error.after_skipping(has_skipped)))
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("layout", &self.rules.layout).finish_non_exhaustive()
    }
}
