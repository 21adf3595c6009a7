//! Lines of text as people save them: in UTF-8, or in UTF-16 with a byte order mark, and ended by
//! LF, CR LF, CR CR LF or CR.

use std::io::{self, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::Error;

/// The longest line, and the furthest look ahead.
const MAX_BUFFER_BYTES: usize = 1 << 26;
const FIRST_BUFFER_BYTES: usize = 1 << 16;

/// A cursor over lines, which can look ahead and come back. It waits for no more input than the
/// line that it moves to. Bytes that are not UTF-8 are passed on as they are.
pub struct Lines<R> {
    source: DecodeReaderBytes<R, Vec<u8>>,
    buffer: Vec<u8>,
    filled: usize,
    /// The bytes of text that came before the buffer.
    dropped: u64,
    exhausted: bool,
    cursor: Cursor,
    /// Someone will come back, so nothing may be dropped from the buffer.
    pinned: bool,
}

#[derive(Clone, Copy, Default)]
struct Cursor {
    number: u64,
    start: usize,
    /// The unread part of the line is `at..end`.
    at: usize,
    end: usize,
    next_line: usize,
    /// More of the line's end may follow. Waiting to see it could block.
    after_return: bool,
    /// A CR has ended a line by itself, so two of them make a blank line.
    returns_stand_alone: bool,
}

/// A place to come back to.
pub struct Mark {
    cursor: Cursor,
    pinned: bool,
}

impl<R: Read> Lines<R> {
    /// A cursor before the first line.
    pub fn new(source: R) -> Self {
        Self::of(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source))
    }

    /// The same for a stretch of a file in UTF-8, so that offsets in the text are those in the file.
    pub fn undecoded(source: R) -> Self {
        Self::of(DecodeReaderBytesBuilder::new().bom_sniffing(false).build(source))
    }

    fn of(source: DecodeReaderBytes<R, Vec<u8>>) -> Self {
        Self {
            source,
            dropped: 0,
            buffer: Vec::new(),
            filled: 0,
            exhausted: false,
            cursor: Cursor::default(),
            pinned: false,
        }
    }

    /// The current line, counted from 1.
    pub fn number(&self) -> u64 {
        self.cursor.number
    }

    /// Where the current line starts, unless what ends a line has come to depend on earlier ones.
    pub fn offset(&self) -> Option<u64> {
        (!self.cursor.returns_stand_alone).then(|| self.dropped + self.cursor.start as u64)
    }

    /// Where what is [`ahead`](Self::ahead) starts.
    pub fn position(&self) -> u64 {
        self.dropped + self.cursor.next_line as u64
    }

    /// The text from an earlier position to this one, with a byte more at each end, if all that is at
    /// hand and there is an [`offset`](Self::offset).
    pub fn around(&self, start: u64) -> Option<&[u8]> {
        let before = start.checked_sub(self.dropped + 1).filter(|_| self.offset().is_some())?;
        self.buffer[..self.filled].get(before as usize..=self.cursor.next_line)
    }

    /// The unread part of the current line, without its end.
    pub fn rest(&self) -> &[u8] {
        &self.buffer[self.cursor.at..self.cursor.end]
    }

    /// Passes over `len` bytes of the current line.
    pub fn consume(&mut self, len: usize) {
        self.cursor.at += len;
    }

    /// Keeps all that is read from here on, until [`rewind`](Self::rewind).
    pub fn mark(&mut self) -> Mark {
        Mark { cursor: self.cursor, pinned: std::mem::replace(&mut self.pinned, true) }
    }

    pub fn rewind(&mut self, mark: Mark) {
        (self.cursor, self.pinned) = (mark.cursor, mark.pinned);
    }

    /// What has arrived beyond the current line. Unless it holds a line that is not blank, moving
    /// to such a line may wait for input.
    pub fn ahead(&self) -> &[u8] {
        &self.buffer[self.cursor.next_line..self.filled]
    }

    /// Moves to the next line, and says whether there is one.
    #[inline]
    pub fn advance(&mut self) -> Result<bool, Error> {
        self.leave_line()?;
        let mut searched = 0;
        let len = loop {
            if let Some(found) = memchr::memchr2(b'\n', b'\r', &self.ahead()[searched..]) {
                break searched + found;
            }
            searched = self.ahead().len();
            match self.read_more()? {
                true => {}
                false if searched == 0 => return Ok(false),
                false => break searched,
            }
        };
        let start = self.cursor.next_line;
        self.cursor = Cursor {
            number: self.cursor.number + 1,
            start,
            at: start,
            end: start + len,
            next_line: self.filled.min(start + len + 1),
            after_return: self.ahead().get(len) == Some(&b'\r'),
            ..self.cursor
        };
        Ok(true)
    }

    /// Passes over the rest of the line and its end, so that the next line is [`ahead`](Self::ahead).
    #[inline]
    pub fn leave_line(&mut self) -> Result<(), Error> {
        self.cursor.at = self.cursor.end;
        if self.cursor.after_return { self.finish_line_end() } else { Ok(()) }
    }

    /// Passes over `len` bytes of what is ahead, in which `lines` lines end. This is for text whose
    /// lines are too long to hold, once the current line has been left.
    pub fn skip(&mut self, len: usize, lines: u64) {
        self.cursor.next_line += len;
        self.cursor.number += lines;
    }

    /// Passes over the LF that follows a CR, and any more CRs between them.
    fn finish_line_end(&mut self) -> Result<(), Error> {
        let mut returns = 0;
        loop {
            match self.ahead().get(returns).copied() {
                Some(b'\r') if !self.cursor.returns_stand_alone => returns += 1,
                None if self.read_more()? => {}
                Some(b'\n') => break self.cursor.next_line += returns + 1,
                _ => break self.cursor.returns_stand_alone = true,
            }
        }
        self.cursor.after_return = false;
        Ok(())
    }

    /// Adds to what is [`ahead`](Self::ahead), unless the input has ended. The rest of the current
    /// line may be lost.
    pub fn read_more(&mut self) -> Result<bool, Error> {
        if self.exhausted {
            return Ok(false);
        }
        if !self.pinned && self.cursor.next_line > 0 {
            self.buffer.copy_within(self.cursor.next_line..self.filled, 0);
            self.filled -= self.cursor.next_line;
            self.dropped += self.cursor.next_line as u64;
            self.cursor = Cursor { start: 0, at: 0, end: 0, next_line: 0, ..self.cursor };
        }
        if self.filled > MAX_BUFFER_BYTES {
            return Err(Error::TooLong);
        }
        let size = self.buffer.len();
        if size - self.filled <= size / 4 {
            let more = size.max(FIRST_BUFFER_BYTES);
            self.buffer.try_reserve_exact(more).map_err(io::Error::from)?;
            self.buffer.resize(size + more, 0);
        }
        let len = loop {
            match self.source.read(&mut self.buffer[self.filled..]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                outcome => break outcome?,
            }
        };
        self.filled += len;
        self.exhausted = len == 0;
        Ok(len > 0)
    }
}
