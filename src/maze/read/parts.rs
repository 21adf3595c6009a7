//! Reading a file of many mazes in parts, side by side.
//!
//! A part holds the mazes whose first lines start in its range of bytes. Where the first of them
//! starts is a guess, which is proved once the part before has ended just there.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

use super::headed::Headed;
use super::lines::Fence;
use super::{Layout, Maze, Parser, Reader, Rules, Walls, token};
use crate::text;

/// Larger mazes are better read in turn, and each shared among the threads.
const MAX_MAZE_BYTES: u64 = 1 << 21;
/// More than usually stands between two mazes.
const MARGIN_BYTES: u64 = 64;
/// The place of the maze after the last.
const END: u64 = u64::MAX;

/// The mazes of a file that are still to be accepted.
#[doc(hidden)]
#[derive(Clone)]
pub struct Parts {
    pub layout: Layout,
    pub title_lines: Vec<u64>,
    /// Where the first of them starts.
    pub offset: u64,
    /// The size of the file's first maze, as text.
    pub maze_bytes: u64,
    promised: Option<u64>,
    rules: Rules,
    walls: Option<Walls>,
}

/// Where some mazes were found, and how many.
#[doc(hidden)]
pub struct Part {
    /// From the first of them to the next one, or the range searched if there was none.
    bytes: Range<u64>,
    mazes: u64,
}

/// The whole reader is compiled again for each type of source.
type Source<'a> = Box<dyn Read + 'a>;

impl<R: Read> Reader<R> {
    /// Looks through `file` at the input that this reader has not yet touched, to see whether it is
    /// many mazes that each start a line.
    #[doc(hidden)]
    pub fn parts(&self, file: impl Read) -> Option<Parts> {
        let text = text::Lines::undecoded(Box::new(file.take(MAX_MAZE_BYTES)) as Source);
        let mut head = Reader::of(text, self.lines.rules, self.walls.clone());
        head.decide().ok()?;
        let promised = match head.parser {
            Parser::Headed(Headed { promised: many @ 2.. }) => Some(many),
            Parser::Bare => None,
            _ => return None,
        };
        let offset = head.next_start()?;
        head.next()?.ok()?;
        let maze_bytes = head.next_start().filter(|&second| second != END)? - offset;
        let Reader { lines, walls, title_lines, .. } = head;
        let rules = lines.rules;
        Some(Parts {
            layout: rules.layout?,
            title_lines,
            offset,
            maze_bytes,
            promised,
            rules,
            walls,
        })
    }

    /// Where the next maze starts, if a reader that started there would find the same.
    fn next_start(&mut self) -> Option<u64> {
        let lines = &mut self.lines;
        let more = lines.rest().is_empty().then(|| lines.seek().ok())??;
        let is_bare = matches!(self.parser, Parser::Bare);
        let is_size = || token::number(token::word(lines.rest())).is_some();
        let is_plain = lines.fence == Fence::Unfenced
            && if is_bare { !lines.has_skipped_comments } else { !more || is_size() };
        lines.text.offset().filter(|_| is_plain).map(|offset| if more { offset } else { END })
    }
}

impl Parts {
    /// Gives `each` the mazes of a range. The last range ends at `u64::MAX`. There is no part if
    /// anything is amiss, and then the file must be read in turn to find out what.
    pub fn read(
        &self,
        mut file: impl Read + Seek,
        range: Range<u64>,
        mut each: impl FnMut(Maze),
    ) -> Option<Part> {
        let Some(start) = self.guess_start(&mut file, &range) else {
            return Some(Part { bytes: range, mazes: 0 });
        };
        let mut reader = self.reader_at(file, start)?;
        loop {
            each(reader.next()?.ok()?);
            let text = &reader.lines.text;
            if text.ahead().len() as u64 > MARGIN_BYTES
                && start + text.position() + MARGIN_BYTES < range.end
            {
                continue;
            }
            let end = reader.next_start()?.saturating_add(start);
            if end >= range.end {
                return Some(Part { bytes: start..end, mazes: reader.found });
            }
        }
    }

    /// Takes the parts in order, and says whether the mazes of this one are truly the next.
    pub fn accept(&mut self, Part { bytes, mazes }: Part) -> bool {
        if mazes == 0 {
            return self.offset >= bytes.end;
        }
        let adds_up = |left: u64| if bytes.end == END { left == mazes } else { left > mazes };
        let is_next = bytes.start == self.offset && self.promised.is_none_or(adds_up);
        if is_next {
            (self.offset, self.promised) = (bytes.end, self.promised.map(|left| left - mazes));
        }
        is_next
    }

    fn guess_start(&self, mut file: impl Read + Seek, range: &Range<u64>) -> Option<u64> {
        if range.start <= self.offset {
            return range.contains(&self.offset).then_some(self.offset);
        }
        let from = file.seek(SeekFrom::Start(range.start.saturating_sub(MARGIN_BYTES))).ok()?;
        let mut lines = text::Lines::undecoded(file.take(range.end - from));
        let mut is_below_blank = false;
        while lines.advance().ok()? {
            let (offset, text) =
                (from + lines.offset()?, &lines.rest()[token::gap(lines.rest())..]);
            let starts_maze = |first: &u8| match self.layout {
                Layout::Bare => is_below_blank,
                _ => first.is_ascii_digit(),
            };
            if offset >= range.start && text.first().is_some_and(starts_maze) {
                return Some(offset);
            }
            is_below_blank = text.is_empty() && lines.number() > 1;
        }
        None
    }

    fn reader_at<'a>(
        &self,
        mut file: impl Read + Seek + 'a,
        offset: u64,
    ) -> Option<Reader<Source<'a>>> {
        file.seek(SeekFrom::Start(offset)).ok()?;
        let mut reader = Reader::of(
            text::Lines::undecoded(Box::new(file) as Source),
            self.rules,
            self.walls.clone(),
        );
        reader.lines.fence = Fence::Unfenced;
        reader.parser =
            self.promised.map_or(Parser::Bare, |_| Parser::Headed(Headed { promised: END }));
        Some(reader)
    }
}
