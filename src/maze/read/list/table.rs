//! The innermost lists, held until it is known whether each is a row or a maze.

use std::io::Read;

use super::MAX_DEPTH;
use crate::maze::read::draft::Draft;
use crate::maze::read::{Cells, ReadError, Rules, token};
use crate::maze::{Maze, MazeError};
use crate::text::{self, Item, Token, Tokens, chars, several};

/// After so many cells of a row, it pays to look for more that are spelt alike.
const LONG_ROW: usize = 8;

#[derive(Default)]
pub(super) struct Table {
    /// The items, end to end.
    text: Vec<u8>,
    /// Their lengths, as far as the last that is not one byte.
    lens: Vec<u32>,
    pub groups: Vec<Group>,
    pub is_code: bool,
}

/// One innermost list.
#[derive(Clone, Copy, Default)]
pub(super) struct Group {
    pub line: u64,
    /// The bytes and the items of the table that come before it.
    bytes_before: usize,
    items_before: usize,
    pub items: usize,
    pub has_number: bool,
    pub has_long_string: bool,
    /// The characters in its first string, and the line of the first with another number of them.
    width: usize,
    pub uneven_line: Option<u64>,
}

impl Table {
    pub fn clear(&mut self) {
        self.text.clear();
        self.lens.clear();
        self.groups.clear();
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    /// Reads items up to `closer`.
    #[inline]
    pub fn read_group(
        &mut self,
        tokens: &mut Tokens<impl Read>,
        closer: u8,
    ) -> Result<Group, ReadError> {
        if tokens.ahead().first().is_none_or(u8::is_ascii_whitespace) {
            tokens.peek()?;
        }
        let items_before = self.groups.last().map_or(0, |last| last.items_before + last.items);
        let (line, bytes_before) = (tokens.line(), self.text.len());
        let mut group = Group { line, bytes_before, items_before, ..Group::default() };
        // NumPy prints no commas. One that is missing among others joins two strings.
        let mut has_commas = None;
        loop {
            self.make_room(tokens.ahead().len(), &group)?;
            let before = group.items;
            if has_commas != Some(false) && self.push_plain_items(tokens, closer, &mut group) {
                break;
            } else if group.items > before {
                has_commas = Some(true);
            } else {
                self.push_token(tokens, &mut group)?;
                tokens.take();
                let has_comma = tokens.comma()?;
                let is_item = matches!(tokens.peek()?, Token::Quoted | Token::Word);
                if *has_commas.get_or_insert(has_comma) != has_comma && is_item {
                    return Err(ReadError::malformed(0, "a comma is missing"));
                }
            }
            if tokens.close(closer)? {
                break;
            }
        }
        self.groups.push(group);
        Ok(group)
    }

    #[inline]
    fn make_room(&mut self, bytes: usize, group: &Group) -> Result<(), ReadError> {
        let cells = group.items_before + group.items;
        // No cell needs more than four bytes, unless it is a long word.
        if group.items.max(self.groups.len()) > Maze::MAX_SIDE
            || cells.max(self.text.len() / 4) > Maze::MAX_CELLS
        {
            return Err(ReadError::malformed(0, MazeError::TooLarge));
        }
        self.lens.try_reserve(bytes.min(self.lens.len())).map_err(ReadError::io)?;
        self.text.try_reserve(bytes).map_err(ReadError::io)
    }

    /// Takes plain items for as long as a comma follows each. Says whether the list was closed.
    #[inline(always)]
    fn push_plain_items(
        &mut self,
        tokens: &mut Tokens<impl Read>,
        closer: u8,
        group: &mut Group,
    ) -> bool {
        let (mut rest, mut lines, mut is_closed) = (tokens.ahead(), 0, false);
        while !is_closed
            && let Some((item, [end, after @ ..])) = Item::plain(rest)
            && (*end == b',' || *end == closer)
        {
            let (start, before) = (rest, self.text.len());
            self.push(item, tokens.line() + lines, group);
            (rest, is_closed) = (after, *end == closer);
            while !is_closed && let [blank @ (b' ' | b'\n'), after @ ..] = rest {
                (rest, lines) = (after, lines + u64::from(*blank == b'\n'));
            }
            // Numbers of two digits are the commonest words, and come in runs.
            while let (
                Item::Number([_, _]),
                [tens @ b'1'..=b'9', units @ b'0'..=b'9', b',', after @ ..],
                false,
            ) = (item, rest, is_closed)
            {
                self.text.extend_from_slice(&[*tens, *units]);
                self.lens.push(2);
                group.items += 1;
                rest = after.strip_prefix(b" ").unwrap_or(after);
            }
            if group.items == LONG_ROW && !is_closed && self.text.len() == before + 1 {
                let alike =
                    text::take_alike(&start[..start.len() - rest.len()], rest, &mut self.text);
                group.items += self.text.len() - before - 1;
                rest = &rest[alike..];
            }
        }
        tokens.skip(tokens.ahead().len() - rest.len(), lines);
        is_closed
    }

    fn push_token(
        &mut self,
        tokens: &mut Tokens<impl Read>,
        group: &mut Group,
    ) -> Result<(), ReadError> {
        let refuse = |cause: &str| Err(ReadError::malformed(0, cause));
        let string;
        let item = match tokens.peek()? {
            Token::Quoted => Item::of_string({
                string = tokens.string()?;
                &string
            }),
            Token::Word => Item::of_word(tokens.spelling(), self.is_code)
                .ok_or_else(|| tokens.unexpected("a string, or a number in plain decimals"))?,
            Token::Open { .. } if group.items > 0 => return refuse("cells and lists are mixed"),
            Token::Open { .. } => {
                return refuse(&format!("lists may nest at most {MAX_DEPTH} deep, and all alike"));
            }
            Token::Close(_) => return refuse("a list is empty"),
            _ => return Err(tokens.unexpected("a string or a number").into()),
        };
        if let Item::String([], _) = item {
            return refuse("a string is empty");
        }
        group.line = if group.items == 0 { tokens.line() } else { group.line };
        self.push(item, tokens.line(), group);
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, item: Item, line: u64, group: &mut Group) {
        let (Item::String(text, _) | Item::Number(text)) = item;
        match item {
            Item::Number(_) => group.has_number = true,
            Item::String(_, width) if width == group.width => {}
            Item::String(_, width) => {
                group.has_long_string |= width > 1;
                match group.width {
                    0 => group.width = width,
                    _ => _ = group.uneven_line.get_or_insert(line),
                }
            }
        }
        match *text {
            [byte] => self.text.push(byte),
            _ => self.text.extend_from_slice(text),
        }
        if text.len() > 1 {
            if self.lens.len() < group.items_before + group.items {
                self.lens.resize(group.items_before + group.items, 1);
            }
            self.lens.push(text.len() as u32);
        }
        group.items += 1;
    }

    fn items(&self, group: &Group) -> impl Iterator<Item = &[u8]> {
        let mut rest = &self.text[group.bytes_before..];
        let len = |index: usize| self.lens.get(index).map_or(1, |&len| len as usize);
        (group.items_before..).take(group.items).filter_map(move |it| rest.split_off(..len(it)))
    }

    /// The maze in which each group is a row, and each item a cell.
    pub fn of_cells(&self, rules: Rules) -> Result<Maze, ReadError> {
        let (rows, cols) = (self.groups.len(), self.groups[0].items);
        let mut draft = Draft::new(rules, self.groups[0].line, Some((rows, cols)));
        let is_plain = self.lens.is_empty() && text::all_printable(&self.text);
        for (row, group) in (1..).zip(&self.groups) {
            check_row(row, group.items, cols).map_err(|error| error.on_line(group.line))?;
            if group.has_long_string && rules.cells == Some(Cells::Characters) {
                let cause = "a string of several characters stands where a cell should";
                return Err(ReadError::malformed(group.line, cause));
            } else if !is_plain {
                let pushed = self.items(group).try_for_each(|item| draft.push_cell(item));
                pushed.map_err(|error| error.on_line(group.line))?;
            }
        }
        if is_plain {
            draft.push_ascii(&self.text)?;
        }
        draft.finish(cols)
    }

    /// The maze in which each item of a group is a row.
    pub fn of_strings(&self, index: usize, rules: Rules) -> Result<Maze, ReadError> {
        let group = &self.groups[index];
        if group.has_number {
            return Err(ReadError::malformed(group.line, "a number stands where a row should"));
        }
        let mut draft = Draft::new(rules, group.line, Some((group.items, group.width)));
        let mut cols = None;
        for (row, text) in (1..).zip(self.items(group)) {
            let before = draft.cells();
            push_row(&mut draft, text).map_err(|error| error.on_line(group.line))?;
            let cells = draft.cells() - before;
            check_row(row, cells, *cols.get_or_insert(cells))
                .map_err(|error| error.on_line(group.uneven_line.unwrap_or(group.line)))?;
        }
        draft.finish(cols.expect("no list is empty"))
    }
}

#[inline]
fn push_row(draft: &mut Draft, row: &[u8]) -> Result<(), ReadError> {
    match draft.rules.cells {
        Some(Cells::Words) => token::words(row).try_for_each(|word| draft.push_cell(word)),
        None if token::is_ascii_word(row) => draft.push_ascii(row),
        None if let Some(mark) = chars(row).find(|&cell| token::separates(cell)) => {
            let cause = format_args!("{mark:?} may be a cell, or stand between cells");
            Err(ReadError::needs_cells(cause, ["it is a cell", "it stands between cells"]))
        }
        _ => draft.push_characters(row),
    }
}

#[inline]
fn check_row(row: usize, cells: usize, cols: usize) -> Result<(), ReadError> {
    if cells != cols {
        let cause = format!("the row has {}, not {cols} (row {row})", several(cells, "cell"));
        return Err(ReadError::malformed(0, cause));
    }
    Maze::check_size(row, cols).map_err(|error| ReadError::malformed(0, error))
}
