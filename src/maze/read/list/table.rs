//! The innermost lists, held until it is known whether each is a row or a maze.

use std::io::Read;
use std::ops::Range;

use super::item::{self, Unquoted};
use super::lex::Token;
use super::scanner::Scanner;
use super::simple::{Item, SimpleItems};
use super::{MAX_DEPTH, numbers};
use crate::maze::read::{ReadError, token};
use crate::maze::{Maze, MazeError};

/// It ends each item, since no item can hold it.
const END: u8 = b'\n';

#[derive(Default)]
pub(super) struct Table {
    text: Vec<u8>,
    /// Where in the text each line of the input starts.
    lines: Vec<(usize, u64)>,
    pub groups: Vec<Group>,
}

/// One innermost list.
#[derive(Default)]
pub(super) struct Group {
    place: Range<usize>,
    pub items: usize,
    pub has_number: bool,
    /// The fewest and the most characters in a string.
    widths: Option<(usize, usize)>,
}

impl Group {
    pub fn has_long_string(&self) -> bool {
        self.widths.is_some_and(|(_, most)| most > 1)
    }

    /// Whether its items could be the rows of a maze.
    pub fn is_rectangle(&self) -> bool {
        !self.has_number && self.widths.is_some_and(|(fewest, most)| fewest == most)
    }

    fn add_string(&mut self, width: usize) {
        let (fewest, most) = self.widths.unwrap_or((width, width));
        self.widths = Some((fewest.min(width), most.max(width)));
    }
}

impl Table {
    pub fn clear(&mut self) {
        self.text.clear();
        self.lines.clear();
        self.groups.clear();
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    /// The items of a group, each with its place in the table.
    pub fn items(&self, group: &Group) -> impl Iterator<Item = (usize, &[u8])> {
        let (mut at, end) = (group.place.start, group.place.end);
        std::iter::from_fn(move || {
            let rest = &self.text[at..end];
            let len = match *rest {
                [_, END, ..] => 1,
                [_, _, END, ..] => 2,
                _ => memchr::memchr(END, rest)?,
            };
            at += len + 1;
            Some((at - len - 1, &rest[..len]))
        })
    }

    /// The items of a group, if each is one printable ASCII character.
    pub fn ascii_cells(&self, group: &Group) -> Option<impl ExactSizeIterator<Item = u8>> {
        let cells = self.text[group.place.clone()].as_chunks().0.iter().map(|&[cell, _]| cell);
        let is_printable = || {
            cells.clone().fold(0, |worst, cell| cell.wrapping_sub(b' ').max(worst)) <= b'~' - b' '
        };
        (group.place.len() == 2 * group.items && is_printable()).then_some(cells)
    }

    /// The line of the input on which the item at `place` stood.
    pub fn line_at(&self, place: usize) -> u64 {
        self.lines[self.lines.partition_point(|&(start, _)| start <= place) - 1].1
    }

    pub fn line_of(&self, group: &Group) -> u64 {
        self.line_at(group.place.start)
    }

    /// Reads items up to `closer`. In code, a name is a variable and not a row.
    pub fn read_group(
        &mut self,
        scanner: &mut Scanner<impl Read>,
        closer: u8,
        is_code: bool,
    ) -> Result<(), ReadError> {
        let (mut group, start) = (Group::default(), self.text.len());
        // NumPy prints no commas. One that is missing among others joins two strings.
        let mut has_commas = None;
        loop {
            self.text.try_reserve(scanner.ahead().len() + 1).map_err(ReadError::io)?;
            // No cell needs more than four bytes and an end, unless it is a long word.
            if group.items.max(self.groups.len()) > Maze::MAX_SIDE
                || self.text.len() / 5 > Maze::MAX_CELLS
            {
                return Err(ReadError::malformed(scanner.line(), MazeError::TooLarge));
            }
            if has_commas != Some(false) {
                let before = group.items;
                if self.push_simple_items(scanner, closer, &mut group) {
                    break;
                } else if group.items > before {
                    has_commas = Some(true);
                    if scanner.close(closer)? {
                        break;
                    }
                }
            }
            self.push_item(scanner, &mut group, is_code)?;
            let has_comma = scanner.comma()?;
            if scanner.close(closer)? {
                break;
            }
            let is_item = matches!(scanner.peek()?, Token::Quoted | Token::Word);
            if *has_commas.get_or_insert(has_comma) != has_comma && is_item {
                return Err(ReadError::malformed(scanner.line(), "a comma is missing"));
            }
        }
        self.groups.push(Group { place: start..self.text.len(), ..group });
        Ok(())
    }

    fn push_item(
        &mut self,
        scanner: &mut Scanner<impl Read>,
        group: &mut Group,
        is_code: bool,
    ) -> Result<(), ReadError> {
        let token = scanner.peek()?;
        self.note_line(scanner.line());
        let refuse = |cause: &str| Err(ReadError::malformed(scanner.line(), cause));
        let start = self.text.len();
        match (token, scanner.spelling()) {
            (Token::Quoted, [_, inside @ .., _]) => {
                item::unescape(inside, &mut self.text).or_else(|cause| refuse(&cause))?;
                match token::count_chars(&self.text[start..]) {
                    0 => return refuse("a string is empty"),
                    width => group.add_string(width),
                }
            }
            (Token::Word, word) => match Unquoted::of(word, is_code) {
                Some(Unquoted::Cell(cell)) => {
                    self.text.extend_from_slice(cell);
                    group.has_number = true;
                }
                Some(Unquoted::Letters) => {
                    self.text.extend_from_slice(word);
                    group.add_string(word.len());
                }
                None => return Err(scanner.unexpected("a string, or a number in plain decimals")),
            },
            (Token::Open { .. }, _) if group.items > 0 => {
                return refuse("cells and lists are mixed");
            }
            (Token::Open { .. }, _) => {
                return refuse(&format!(
                    "lists may be nested at most {MAX_DEPTH} deep, and all alike"
                ));
            }
            (Token::Close(_), _) => return refuse("a list is empty"),
            _ => return Err(scanner.unexpected("a string or a number")),
        }
        self.text.push(END);
        group.items += 1;
        scanner.take();
        Ok(())
    }

    /// Says whether the list has been closed. Only rows and groups are told their line exactly.
    fn push_simple_items(
        &mut self,
        scanner: &mut Scanner<impl Read>,
        closer: u8,
        group: &mut Group,
    ) -> bool {
        let (line, mut items) = (scanner.line(), SimpleItems::new(scanner.ahead(), closer));
        self.note_line(line);
        let mut count = 0;
        // A search that fails may cover the whole row, so it is not made for every item.
        if group.items == 0
            && let Some(run) = numbers::run(items.rest, closer)
        {
            count = numbers::copy(run, END, &mut self.text);
            items.rest = &items.rest[run.len()..];
        }
        let (mut has_character, mut has_number) = (false, count > 0);
        for (item, lines) in items.by_ref() {
            match item {
                Item::Character(cell) => {
                    if group.has_long_string() {
                        self.note_line(line + lines);
                    }
                    self.text.extend_from_slice(&[cell, END]);
                    has_character = true;
                }
                Item::Digit(cell) => {
                    self.text.extend_from_slice(&[cell, END]);
                    has_number = true;
                }
                Item::Number(digits) => {
                    digits.iter().for_each(|&digit| self.text.push(digit));
                    self.text.push(END);
                    has_number = true;
                }
                Item::String(string) => {
                    self.note_line(line + lines);
                    self.text.extend_from_slice(string);
                    self.text.push(END);
                    group.add_string(string.len());
                }
            }
            count += 1;
        }
        if has_character {
            group.add_string(1);
        }
        (group.items, group.has_number) = (group.items + count, group.has_number | has_number);
        let SimpleItems { rest, lines, is_closed, .. } = items;
        scanner.skip_lines(scanner.ahead().len() - rest.len(), lines);
        is_closed
    }

    fn note_line(&mut self, line: u64) {
        if self.lines.last().is_none_or(|&(_, known)| known != line) {
            self.lines.push((self.text.len(), line));
        }
    }
}
