//! Mazes with no header, which blank lines separate.
//!
//! Nothing confirms their shape, so unless the layout was given, whatever could be a title, a list
//! of rows or double spacing is refused.

use std::io::Read;

use super::advice::{self, BARE};
use super::doubt::Doubt;
use super::draft::Draft;
use super::error::several;
use super::lines::Lines;
use super::run::Run;
use super::{ReadError, Rules, token};
use crate::maze::Maze;

pub(super) struct Bare {
    rules: Rules,
    found: u64,
}

impl Bare {
    pub fn new(rules: Rules) -> Self {
        Self { rules, found: 0 }
    }

    pub fn next(&mut self, lines: &mut Lines<impl Read>) -> Result<Option<Maze>, ReadError> {
        self.found += 1;
        self.read_maze(lines).map_err(|error| error.in_case(self.found))
    }

    fn read_maze(&self, lines: &mut Lines<impl Read>) -> Result<Option<Maze>, ReadError> {
        let is_wary = !self.rules.layout_is_given;
        let mut draft = Draft::new(self.rules, 0, None);
        let mut first = Run::default();
        let mut rows = 0;
        let mut separated_rows = 0;
        let mut comments = Vec::new();
        while lines.advance()? {
            let line = lines.number();
            if lines.rest().is_empty() {
                match rows {
                    0 => comments.clear(),
                    _ => break,
                }
            } else if lines.at_comment() {
                if let Some(width) = self
                    .width_as_row(lines.rest())
                    .filter(|&width| comments.iter().all(|&(_, known)| known != width))
                {
                    comments.push((line, width));
                }
            } else {
                let run = self.read_row(&mut draft, lines)?;
                if rows == 0 {
                    (first, draft.first_line) = (run, line);
                }
                rows += 1;
                separated_rows += usize::from(run.words > 1);
                if run.cells != first.cells {
                    let cause =
                        format!("the row has {}, not {}", several(run.cells, "cell"), first.cells);
                    return Err(match rows {
                        2 if is_wary => ReadError::ambiguous(
                            line,
                            format_args!(
                                "{cause}, so line {} may be a title; if so, remove it",
                                draft.first_line
                            ),
                        ),
                        _ => ReadError::malformed(line, cause),
                    });
                }
                Maze::check_size(rows, first.cells)
                    .map_err(|error| ReadError::malformed(line, error))?;
            }
        }
        if rows == 0 {
            return Ok(None);
        }
        if let Some(&(line, _)) = comments.iter().find(|&&(_, width)| width == first.cells) {
            let cause = "this may be a comment to remove, or a row that starts with '#'";
            let error = ReadError::ambiguous(line, cause).or_walls();
            return Err(error.advising("'#' is a cell to be matched", [BARE]));
        }
        if is_wary {
            let initials = draft.initials();
            let (top, below) = initials.split_at(first.cells);
            let doubt = match rows {
                1 => lines.peek(|lines| Doubt::about_lone_row(lines, top, self.rules))?,
                _ => Doubt::about_first_row(
                    (top, below),
                    first.words > 1,
                    separated_rows == rows - 1,
                    self.rules,
                ),
            };
            if let Some(doubt) = doubt {
                return Err(doubt.on_line(draft.first_line));
            }
        }
        draft.finish(first.cells).map(Some)
    }

    fn read_row(&self, draft: &mut Draft, lines: &mut Lines<impl Read>) -> Result<Run, ReadError> {
        if self.rules.layout_is_given || token::is_ascii_word(lines.rest()) {
            return Run::take(draft, lines, usize::MAX);
        }
        let (line, has_hole) = (lines.number(), has_empty_cell(lines.rest()));
        let run = lines.peek(|lines| Run::take(draft, lines, usize::MAX))?;
        if has_hole {
            return Err(ReadError::ambiguous(line, "the row has an empty cell; fill it"));
        }
        if run.words > 1 && run.longest_word > 1 {
            let row = lines.rest().to_vec();
            lines.consume_line();
            lines.seek()?;
            return Err(advice::several_words(line, &row, lines.rest()));
        }
        Ok(run)
    }

    /// The cells in a comment, if it is spaced as a row could be.
    fn width_as_row(&self, text: &[u8]) -> Option<usize> {
        let (words, cells) = (token::words(text).count(), token::width(text, self.rules.cell()));
        (text.starts_with(b"#") && (words == 1 || words == cells)).then_some(cells)
    }
}

/// Whether two delimiters come between one cell and the next.
fn has_empty_cell(mut text: &[u8]) -> bool {
    loop {
        let (gap, rest) = text.split_at(token::gap(text));
        if rest.is_empty() {
            return false;
        }
        let repeats = |delimiter| gap.iter().filter(|&byte| byte == delimiter).count() > 1;
        if token::DELIMITERS.iter().any(repeats) {
            return true;
        }
        text = &rest[token::word(rest).len()..];
    }
}
