//! Two flaws that a maze in UTF-16 may have: no byte order mark, and the one-byte end mark that
//! `copy` appends on Windows. With those mended, it is text like any other.

use std::io::{self, BufRead, BufReader, Cursor, Read};

const END_MARK: u8 = 0x1a;

pub(super) struct Mended<R> {
    /// The first two bytes once they are read, after any mark that they lacked.
    start: Option<Cursor<Vec<u8>>>,
    rest: BufReader<R>,
    is_utf16: bool,
    in_mid_unit: bool,
}

impl<R: Read> Mended<R> {
    pub fn new(source: R) -> Self {
        let rest = BufReader::with_capacity(1, source);
        Self { start: None, rest, is_utf16: false, in_mid_unit: false }
    }

    fn read_start(&mut self) -> io::Result<Cursor<Vec<u8>>> {
        let mut start = Vec::new();
        self.rest.by_ref().take(2).read_to_end(&mut start)?;
        match start[..] {
            [low @ 1..=0x7f, 0] => start = vec![0xff, 0xfe, low, 0],
            [0, low @ 1..=0x7f] => start = vec![0xfe, 0xff, 0, low],
            _ => {}
        }
        self.is_utf16 = matches!(start[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
        Ok(Cursor::new(start))
    }
}

impl<R: Read> Read for Mended<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let start = match self.start.take() {
            Some(start) => start,
            None => self.read_start()?,
        };
        let len = self.start.insert(start).chain(&mut self.rest).read(out)?;
        self.in_mid_unit ^= self.is_utf16 && len % 2 == 1;
        let may_be_end_mark = self.in_mid_unit && out[..len].ends_with(&[END_MARK]);
        Ok(len - usize::from(may_be_end_mark && self.rest.fill_buf()?.is_empty()))
    }
}
