//! Mazes written as lists.
//!
//! | depth | for example | is |
//! | --- | --- | --- |
//! | 1 | `["AB", "BA"]` | rows as strings; numbers make one row |
//! | 2 | `[["A", "B"], [1, 10]]` | rows of cells |
//! | 2 | `[["AB", "BA"], ["BB", "AB"]]` | mazes of strings, or rows of words |
//! | 3 | `[[["A"]], [["B"]]]` | mazes of rows of cells |

mod build;
mod frame;
mod item;
mod lex;
mod numbers;
mod scanner;
mod simple;
mod table;

use std::io::Read;

pub(super) use frame::Verdict;

use super::lines::Lines;
use super::{Cells, ReadError, Rules};
use crate::maze::Maze;
use frame::Frame;
use lex::Token;
use scanner::Scanner;
use table::{Group, Table};

const MAX_DEPTH: usize = 3;
/// A list that still reads both ways after this much is not held any longer.
const MAX_UNDECIDED_BYTES: usize = 1 << 26;

/// Whether a list follows the current line.
pub(super) fn sniff(lines: &mut Lines<impl Read>, rules: Rules) -> Result<Verdict, ReadError> {
    lines.peek(|lines| frame::sniff(&mut Scanner::new(&mut lines.text)?, rules))
}

pub(super) struct List {
    rules: Rules,
    found: u64,
    frame: Frame,
    /// The bracket that will close the list of mazes that is being read.
    outer: Option<u8>,
    table: Table,
    /// How many groups at the end of the table are mazes that have not yet been given out.
    waiting: usize,
}

impl List {
    pub fn new(rules: Rules) -> Self {
        let (frame, table) = Default::default();
        Self { rules, found: 0, frame, outer: None, table, waiting: 0 }
    }

    pub fn next(&mut self, lines: &mut Lines<impl Read>) -> Result<Option<Maze>, ReadError> {
        self.found += 1;
        self.read(&mut Scanner::new(&mut lines.text)?).map_err(|error| error.in_case(self.found))
    }

    fn read(&mut self, scanner: &mut Scanner<impl Read>) -> Result<Option<Maze>, ReadError> {
        if self.waiting > 0 {
            return self.next_waiting().map(Some);
        }
        self.table.clear();
        if let Some(outer) = self.outer {
            if let Some(closer) = next_list(scanner, outer)? {
                return self.read_member(scanner, closer).map(Some);
            }
            self.outer = None;
            self.frame.leave(scanner)?;
        }
        match scanner.peek()? {
            Token::End if self.found == 1 => Err(ReadError::empty()),
            Token::End => Ok(None),
            _ => self.read_statement(scanner).map(Some),
        }
    }

    /// The first maze of a list that stands by itself.
    fn read_statement(&mut self, scanner: &mut Scanner<impl Read>) -> Result<Maze, ReadError> {
        self.frame = Frame::enter(scanner)?;
        let outer = scanner.open()?.ok_or_else(|| scanner.unexpected("a list"))?;
        let Some(middle) = scanner.open()? else { return self.read_flat(scanner, outer) };
        if matches!(scanner.peek()?, Token::Open { .. }) {
            self.outer = Some(outer);
            return self.read_member(scanner, middle);
        }
        let (mut next, mut readings) = (Some(middle), Readings::new(self.rules));
        while let Some(closer) = next {
            self.table.read_group(scanner, closer, self.frame.is_declared)?;
            readings.narrow(&self.table.groups);
            if readings.only_mazes() {
                (self.outer, self.waiting) = (Some(outer), self.table.groups.len());
                return self.next_waiting();
            }
            next = next_list(scanner, outer)?;
            if readings.both() && (next.is_none() || self.table.bytes() > MAX_UNDECIDED_BYTES) {
                return Err(build::needs_cells(
                    self.table.line_of(&self.table.groups[0]),
                    "this may be a list of mazes, or one maze of words",
                    "each string is a row",
                    "each string is one cell",
                ));
            }
        }
        self.frame.leave(scanner)?;
        build::of_cells(&self.table, self.rules)
    }

    fn next_waiting(&mut self) -> Result<Maze, ReadError> {
        let group = &self.table.groups[self.table.groups.len() - self.waiting];
        self.waiting -= 1;
        build::of_strings(&self.table, group, self.rules)
    }

    /// A list with no lists in it.
    fn read_flat(
        &mut self,
        scanner: &mut Scanner<impl Read>,
        closer: u8,
    ) -> Result<Maze, ReadError> {
        self.table.read_group(scanner, closer, self.frame.is_declared)?;
        self.frame.leave(scanner)?;
        let group = &self.table.groups[0];
        let line = self.table.line_of(group);
        if group.has_number || !group.has_long_string() {
            if self.frame.is_grid && group.items > 1 {
                let cause = "the grid is declared with rows; put each row in brackets";
                return Err(ReadError::malformed(line, cause));
            }
            if self.found > 1 || scanner.peek()? != Token::End {
                let cause = "this may be one row of several; put brackets around all the rows";
                return Err(ReadError::malformed(line, cause));
            }
        }
        match group.has_number && !group.has_long_string() {
            true => build::of_cells(&self.table, self.rules),
            false => build::of_strings(&self.table, group, self.rules),
        }
    }

    /// A maze in a list of mazes, after its opening bracket.
    fn read_member(
        &mut self,
        scanner: &mut Scanner<impl Read>,
        closer: u8,
    ) -> Result<Maze, ReadError> {
        let mut next = scanner.open()?;
        if next.is_none() {
            self.table.read_group(scanner, closer, self.frame.is_declared)?;
            return build::of_strings(&self.table, &self.table.groups[0], self.rules);
        }
        while let Some(inner) = next {
            self.table.read_group(scanner, inner, self.frame.is_declared)?;
            next = next_list(scanner, closer)?;
        }
        build::of_cells(&self.table, self.rules)
    }
}

/// After a member of a list of lists: opens the next one and gives its closer, unless `outer` comes.
#[inline]
fn next_list(scanner: &mut Scanner<impl Read>, outer: u8) -> Result<Option<u8>, ReadError> {
    scanner.comma()?;
    if scanner.close(outer)? {
        return Ok(None);
    }
    scanner.open()?.ok_or_else(|| scanner.unexpected("a list")).map(Some)
}

/// What the groups of a list of depth 2 can still be.
struct Readings {
    rows: bool,
    mazes: bool,
    /// Until there is one, every item is a cell.
    has_long_string: bool,
    cells: Option<Cells>,
}

impl Readings {
    fn new(rules: Rules) -> Self {
        Self { rows: true, mazes: true, has_long_string: false, cells: rules.cells }
    }

    fn narrow(&mut self, groups: &[Group]) {
        let (first, last) = (&groups[0], &groups[groups.len() - 1]);
        self.rows &= last.items == first.items;
        self.mazes &= last.is_rectangle();
        self.has_long_string |= last.has_long_string();
    }

    fn only_mazes(&self) -> bool {
        self.has_long_string
            && self.cells.map_or(self.mazes && !self.rows, |cells| cells == Cells::Characters)
    }

    fn both(&self) -> bool {
        self.has_long_string && self.cells.is_none() && self.mazes && self.rows
    }
}
