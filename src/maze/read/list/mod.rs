//! Mazes written as lists.
//!
//! | depth | for example | is |
//! | --- | --- | --- |
//! | 1 | `["AB", "BA"]` | rows as strings; numbers make one row |
//! | 2 | `[["A", "B"], [1, 10]]` | rows of cells |
//! | 2 | `[["AB", "BA"], ["BB", "AB"]]` | mazes of strings, or rows of words |
//! | 3 | `[[["A"]], [["B"]]]` | mazes of rows of cells |

mod table;

use std::io::Read;

use super::lines::Lines;
use super::{Cells, ReadError, Rules};
use crate::maze::Maze;
use crate::text::{self, Statement, Token, Tokens};
use table::Table;

const MAX_DEPTH: usize = 3;
/// A list that still reads both ways after this much is not held any longer.
const MAX_UNDECIDED_BYTES: usize = 1 << 26;

/// Whether a list comes next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    No,
    /// Unless it is a title, such as `[2031, finals]`.
    Maybe,
    Yes,
}

/// Looks at what follows the current line.
pub(super) fn sniff(lines: &mut Lines<impl Read>) -> Result<Verdict, ReadError> {
    let is_hash = |lines: &mut Lines<_>| {
        let mut tokens = Tokens::new(&mut lines.text)?;
        let first = tokens.find(0, |byte| !byte.is_ascii_whitespace())?;
        tokens.byte(first).map(|byte| byte == Some(b'#'))
    };
    let verdict = lines.peek(|lines| match !lines.rules.allows_comments() && is_hash(lines)? {
        true => Ok(Verdict::No),
        false => look(&mut Tokens::new(&mut lines.text)?, lines.rules),
    });
    match verdict {
        Err(text::Error::Io(error)) => Err(ReadError::io(error)),
        verdict => Ok(verdict.unwrap_or(Verdict::No)),
    }
}

fn look(tokens: &mut Tokens<impl Read>, rules: Rules) -> Result<Verdict, text::Error> {
    Statement::enter(tokens)?;
    let (line, mut depth) = (tokens.line(), 0);
    while tokens.open()?.is_some() {
        depth += 1;
        if depth > 2 * MAX_DEPTH && !rules.layout_is_given {
            return Ok(Verdict::Yes);
        }
    }
    let first = tokens.peek()?;
    let (is_nested, is_string, is_below) =
        (depth > 1, first == Token::Quoted, tokens.line() > line);
    let is_number = matches!(tokens.spelling(), [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..]);
    let is_name = tokens.spelling().first().is_some_and(u8::is_ascii_alphabetic);
    let otherwise = if is_nested && rules.letters_only() { Verdict::Maybe } else { Verdict::No };
    if depth == 0 || !(is_string || is_number || is_name) {
        return Ok(otherwise);
    }
    tokens.take();
    let second = tokens.peek()?;
    let has_more = second == Token::Comma || (second == first && !is_name);
    Ok(match () {
        () if is_nested && !is_name => Verdict::Yes,
        () if (is_below && second == Token::Comma) || (is_string && has_more) => Verdict::Yes,
        () if is_string || has_more => Verdict::Maybe,
        () => otherwise,
    })
}

/// The statement, and the bracket that will close its list of mazes.
pub(super) type Place = (Statement, Option<u8>);

#[derive(Default)]
pub(super) struct List {
    statement: Statement,
    /// The bracket that will close the list of mazes that is being read.
    outer: Option<u8>,
    table: Table,
    /// How many groups at the end of the table are mazes that have not yet been given out.
    waiting: usize,
}

impl List {
    /// `None` while mazes that have been read are waiting.
    pub fn place(&self) -> Option<Place> {
        (self.waiting == 0).then_some((self.statement, self.outer))
    }

    pub fn next(
        &mut self,
        lines: &mut Lines<impl Read>,
        found: u64,
    ) -> Result<Option<Maze>, ReadError> {
        let tokens = &mut Tokens::new(&mut lines.text)?;
        match self.read(tokens, lines.rules, found) {
            Ok(None) if found == 0 => Err(ReadError::empty()),
            maze => maze.map_err(|error| error.on_line(tokens.line())),
        }
    }

    fn read(
        &mut self,
        tokens: &mut Tokens<impl Read>,
        rules: Rules,
        found: u64,
    ) -> Result<Option<Maze>, ReadError> {
        if self.waiting > 0 {
            self.waiting -= 1;
            return self
                .table
                .of_strings(self.table.groups.len() - 1 - self.waiting, rules)
                .map(Some);
        }
        self.table.clear();
        if let Some(outer) = self.outer {
            if let Some(closer) = next_list(tokens, outer)? {
                return self.read_member(tokens, closer, rules).map(Some);
            }
            self.outer = None;
            self.statement.leave(tokens)?;
        }
        if tokens.peek()? == Token::End {
            return Ok(None);
        }
        self.statement = Statement::enter(tokens)?;
        self.table.is_code = self.statement.is_declared;
        let outer = tokens.open()?.ok_or_else(|| tokens.unexpected("a list"))?;
        let maze = match tokens.open()? {
            None => self.read_flat(tokens, outer, rules, found)?,
            Some(middle) if matches!(tokens.peek()?, Token::Open { .. }) => {
                self.outer = Some(outer);
                self.read_member(tokens, middle, rules)?
            }
            Some(middle) => self.read_two_deep(tokens, [outer, middle], rules)?,
        };
        Ok(Some(maze))
    }

    /// Reads groups until they can only be mazes, or else to the end, where they are rows.
    fn read_two_deep(
        &mut self,
        tokens: &mut Tokens<impl Read>,
        [outer, first]: [u8; 2],
        rules: Rules,
    ) -> Result<Maze, ReadError> {
        let (mut may_be_rows, mut may_be_mazes, mut has_long_string) = (true, true, false);
        let mut next = Some(first);
        while let Some(closer) = next {
            let group = self.table.read_group(tokens, closer)?;
            may_be_rows &= group.items == self.table.groups[0].items;
            may_be_mazes &= !group.has_number && group.uneven_line.is_none();
            has_long_string |= group.has_long_string;
            let are_mazes = match rules.cells {
                Some(cells) => cells == Cells::Characters,
                None => may_be_mazes && !may_be_rows,
            };
            if has_long_string && are_mazes {
                (self.outer, self.waiting) = (Some(outer), self.table.groups.len() - 1);
                return self.table.of_strings(0, rules);
            }
            next = next_list(tokens, outer)?;
            let is_undecided = has_long_string && may_be_mazes && rules.cells.is_none();
            if is_undecided && (next.is_none() || self.table.bytes() > MAX_UNDECIDED_BYTES) {
                let cause = "this may be a list of mazes, or one maze of words";
                let meanings = ["each string is a row", "each string is one cell"];
                return Err(
                    ReadError::needs_cells(cause, meanings).on_line(self.table.groups[0].line)
                );
            }
        }
        self.statement.leave(tokens)?;
        self.table.of_cells(rules)
    }

    /// A list with no lists in it.
    fn read_flat(
        &mut self,
        tokens: &mut Tokens<impl Read>,
        closer: u8,
        rules: Rules,
        found: u64,
    ) -> Result<Maze, ReadError> {
        let group = self.table.read_group(tokens, closer)?;
        self.statement.leave(tokens)?;
        if group.has_number || !group.has_long_string {
            let refuse = |cause| Err(ReadError::malformed(group.line, cause));
            if self.statement.is_grid && group.items > 1 {
                return refuse("the grid is declared with rows; put each row in brackets");
            } else if found > 0 || tokens.peek()? != Token::End {
                return refuse("this may be one row of several; put brackets around all the rows");
            }
        }
        match group.has_number && !group.has_long_string {
            true => self.table.of_cells(rules),
            false => self.table.of_strings(0, rules),
        }
    }

    /// A maze in a list of mazes, after its opening bracket.
    fn read_member(
        &mut self,
        tokens: &mut Tokens<impl Read>,
        closer: u8,
        rules: Rules,
    ) -> Result<Maze, ReadError> {
        let mut next = tokens.open()?;
        if next.is_none() {
            self.table.read_group(tokens, closer)?;
            return self.table.of_strings(0, rules);
        }
        while let Some(inner) = next {
            self.table.read_group(tokens, inner)?;
            next = next_list(tokens, closer)?;
        }
        self.table.of_cells(rules)
    }
}

/// After a member of a list of lists: opens the next one and gives its closer, unless `outer` comes.
#[inline(always)]
fn next_list(tokens: &mut Tokens<impl Read>, outer: u8) -> Result<Option<u8>, text::Error> {
    tokens.comma()?;
    if tokens.close(outer)? {
        return Ok(None);
    }
    tokens.open()?.ok_or_else(|| tokens.unexpected("a list")).map(Some)
}
