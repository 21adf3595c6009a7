//! Reading mazes from text as people save it. `layout` decides once what the text is; `headed`,
//! `bare` or `list` then accepts only that; and `draft` builds every maze.

mod advice;
mod bare;
mod draft;
mod error;
mod headed;
mod layout;
mod lines;
mod list;
mod parts;
mod rules;
mod stencil;
#[cfg(test)]
mod tests;
mod token;

use std::fmt;
use std::io::Read;

pub use error::{ReadError, ReadErrorKind, Setting};
pub use parts::{Part, Parts};
pub use rules::{Cells, Layout, LetterCase};

use super::Maze;
use crate::text;
use draft::Walls;
use headed::Headed;
use lines::Lines;
use list::List;
use rules::Rules;
use stencil::Stencil;

/// An iterator over the mazes in a stream of text, which it buffers itself. The text is UTF-8, or
/// UTF-16 with a byte order mark.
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
    walls: Option<Walls>,
    title_lines: Vec<u64>,
    parser: Parser,
    found: u64,
    stencil: Option<Stencil>,
    /// The bytes that the last maze took.
    last_bytes: u64,
}

enum Parser {
    Undecided,
    Headed(Headed),
    Bare,
    List(List),
    Finished,
}

impl<R: Read> Reader<R> {
    /// A reader that finds the layout itself, and refuses input that has two readings. Outside a
    /// list, cells are ASCII letters. Lines that start with `#`, and a title above a numeric header
    /// or a list, are skipped.
    pub fn new(source: R) -> Self {
        Self::of(text::Lines::new(source), Rules::default(), None)
    }

    fn of(text: text::Lines<R>, rules: Rules, walls: Option<Walls>) -> Self {
        let lines = Lines::new(text, rules);
        Self {
            lines,
            walls,
            title_lines: Vec::new(),
            parser: Parser::Undecided,
            found: 0,
            stencil: None,
            last_bytes: 0,
        }
    }

    /// Gives the layout. Then any printable character that is not a separator is a cell, and there
    /// are no titles or comments.
    #[must_use]
    pub fn with_layout(mut self, layout: Layout) -> Self {
        (self.lines.rules.layout, self.lines.rules.layout_is_given) = (Some(layout), true);
        self
    }

    /// Accepts mazes that have one letter in both cases.
    #[must_use]
    pub fn with_letter_case(mut self, letter_case: LetterCase) -> Self {
        self.lines.rules.letter_case = Some(letter_case);
        self
    }

    /// Says what one cell is. A maze may hold 128 different words of several characters.
    #[must_use]
    pub fn with_cells(mut self, cells: Cells) -> Self {
        self.lines.rules.cells = Some(cells);
        self
    }

    /// Makes a wall of each of these characters, or with [`Cells::Words`] of each of these words.
    /// Commas may stand between them. Then any printable character is a cell, and there are no
    /// comments.
    #[must_use]
    pub fn with_walls(mut self, walls: &str) -> Self {
        (self.walls, self.lines.rules.has_walls) = (Some(Walls::new(walls)), true);
        self
    }

    /// The layout that was given, or that has been found.
    pub fn layout(&self) -> Option<Layout> {
        self.lines.rules.layout
    }

    /// The lines that have been skipped as a title, counted from 1.
    pub fn title_lines(&self) -> &[u64] {
        &self.title_lines
    }

    fn decide(&mut self) -> Result<(), ReadError> {
        let layout = layout::decide(&mut self.lines, &mut self.title_lines)?;
        self.lines.rules.layout = Some(layout);
        self.parser = match layout {
            Layout::Bare => Parser::Bare,
            Layout::List => Parser::List(List::default()),
            _ => Parser::Headed(Headed::start(&mut self.lines)?),
        };
        Ok(())
    }

    #[inline]
    fn read(&mut self) -> Result<Option<Maze>, ReadError> {
        let maze = match &self.stencil {
            Some(stencil)
                if self.between_mazes().is_some()
                    && let Some(maze) = stencil.read(self.lines.text.ahead()) =>
            {
                self.lines.text.skip(stencil.bytes, stencil.lines);
                maze
            }
            _ => match self.parse()? {
                Some(maze) => maze,
                None => return Ok(None),
            },
        };
        self.found += 1;
        match &self.walls {
            Some(walls) => walls.mark(maze, self.lines.rules).map(Some),
            None => Ok(Some(maze)),
        }
    }

    /// All that the parser knows, if it would take the next maze as it did the one before.
    #[inline]
    fn between_mazes(&self) -> Option<list::Place> {
        match &self.parser {
            Parser::Headed(headed) if self.found + 1 < headed.promised => {
                self.lines.rest().is_empty().then(Default::default)
            }
            Parser::List(list) => list.place(),
            _ => None,
        }
    }

    #[inline(never)]
    fn parse(&mut self) -> Result<Option<Maze>, ReadError> {
        if let Parser::Undecided = self.parser {
            self.decide()?;
        }
        let (state, start, line) =
            (self.between_mazes(), self.lines.text.position(), self.lines.number());
        let (lines, found) = (&mut self.lines, self.found);
        let maze = match &mut self.parser {
            Parser::Headed(headed) => headed.next(lines, found),
            Parser::Bare => bare::next(lines).map_err(|error| error.in_case(found + 1)),
            Parser::List(list) => list.next(lines, found).map_err(|it| it.in_case(found + 1)),
            Parser::Undecided | Parser::Finished => Ok(None),
        }?;
        // A stencil costs more than parsing, so it is made only once two mazes are equally long.
        let bytes = self.lines.text.position() - start;
        let is_steady = std::mem::replace(&mut self.last_bytes, bytes) == bytes
            && state.is_some()
            && state == self.between_mazes();
        let (is_list, lines) = (self.layout() == Some(Layout::List), self.lines.number() - line);
        let stencil = |maze| Stencil::of(self.lines.text.around(start)?, lines, maze, is_list);
        self.stencil = maze.as_ref().filter(|_| is_steady).and_then(stencil);
        Ok(maze)
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Maze, ReadError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let item = self.read().transpose();
        if !matches!(item, Some(Ok(_))) {
            self.parser = Parser::Finished;
        }
        let has_skipped = !self.title_lines.is_empty() || self.lines.has_skipped_comments;
        item.map(|item| item.map_err(|error| error.after_skipping(has_skipped)))
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("layout", &self.lines.rules.layout).finish_non_exhaustive()
    }
}
