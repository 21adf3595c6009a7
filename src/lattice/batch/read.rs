//! Queries from text, a line each.

use std::io::Read;

use super::line::{self, Splitter};
use super::{GROUP_QUERIES, Query, QueryError};
use crate::Modulus;
use crate::text::{self, Lines, quoted, several};

/// A longer field is no 64-bit number, and would be slow to parse.
const MAX_FIELD_BYTES: usize = 100;

/// What the lines of a file mean. A first line with one number is the number of queries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum QueryLayout {
    /// Each is `X Y`, for [`Query::Routes`].
    Routes,
    /// Each is `N K`, for [`Query::Choose`].
    Choose,
    /// The same, under a first line `T M`: the number of queries, and the modulus.
    LibraryChecker,
}

/// Queries that arrived together. There is at least one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct QueryBlock {
    /// In the order of the file.
    pub queries: Vec<Query>,
    /// The line of each, counted from 1.
    pub lines: Vec<u64>,
    /// The modulus, if the file gives one.
    pub modulus: Option<Modulus>,
}

/// Reads queries in blocks. A block ends where more input would have to be waited for, and an error
/// comes after all the queries before it.
///
/// ```
/// use gridcount::lattice::{Query, QueryLayout, QueryReader};
///
/// let mut reader = QueryReader::new("20 20\n\n5,10\n".as_bytes(), QueryLayout::Routes);
/// assert_eq!(reader.next().unwrap()?.queries, [Query::Routes(20, 20), Query::Routes(5, 10)]);
/// # Ok::<(), gridcount::lattice::QueryError>(())
/// ```
pub struct QueryReader<R> {
    lines: Lines<R>,
    layout: QueryLayout,
    number: fn(&str) -> Result<u128, String>,
    /// Made for the first line that is not plain.
    splitter: Option<Splitter>,
    /// What a first line has given.
    promised: Option<u64>,
    modulus: Option<Modulus>,
    /// Those that a heading names after the first two are ignored.
    headed_columns: usize,
    queries_read: u64,
    /// How the input ended, once it has.
    end: Option<Result<(), QueryError>>,
}

impl<R: Read> QueryReader<R> {
    /// A reader of numbers in decimal digits.
    pub fn new(source: R, layout: QueryLayout) -> Self {
        let number = |text: &str| text.parse().map_err(|_| "expected a whole number".to_owned());
        Self {
            lines: Lines::new(source),
            layout,
            number,
            splitter: None,
            promised: None,
            modulus: None,
            headed_columns: 0,
            queries_read: 0,
            end: None,
        }
    }

    /// Lets numbers be spelled in other ways too, such as `1e18`. Given a field that is not plain
    /// digits, `number` returns its value, or says why it has none.
    #[must_use]
    pub fn with_numbers(self, number: fn(&str) -> Result<u128, String>) -> Self {
        Self { number, ..self }
    }

    /// Adds the next line to `block` if it is a query. Says whether there was a line.
    fn read_line(&mut self, block: &mut QueryBlock) -> Result<bool, QueryError> {
        match self.lines.advance() {
            Ok(true) => {}
            Ok(false) => return self.check_nothing_is_missing().map(|()| false),
            Err(text::Error::Io(error)) => return Err(QueryError::Io(error)),
            Err(error) => return Err(self.bad_next_line(error.to_string())),
        }
        let pair = match line::plain_pair(self.lines.rest()) {
            Some(pair) => Some(pair.map(u128::from)),
            None => {
                let mut splitter = self.splitter.take().unwrap_or_else(Splitter::new);
                self.any_pair(&mut splitter).inspect(|_| self.splitter = Some(splitter))?
            }
        };
        let Some([first, second]) = pair else { return Ok(true) };
        let first = self.narrow(first)?;
        if self.awaits_header() {
            let modulus = Modulus::new(second).map_err(|error| self.bad_line(error.to_string()))?;
            (self.promised, self.modulus) = (Some(first), Some(modulus));
            return Ok(true);
        }
        if self.promised == Some(self.queries_read) {
            let promised = several(self.queries_read, "query");
            return Err(self.bad_line(format!("{promised} promised, and this is one more")));
        }
        block.queries.push(match self.layout {
            QueryLayout::Routes => Query::Routes(first, self.narrow(second)?),
            _ => Query::Choose(first, self.narrow(second)?),
        });
        block.lines.push(self.lines.number());
        self.queries_read += 1;
        Ok(true)
    }

    /// The numbers of the current line, unless it is one to skip.
    fn any_pair(&mut self, splitter: &mut Splitter) -> Result<Option<[u128; 2]>, QueryError> {
        let line = String::from_utf8_lossy(self.lines.rest());
        let is_first = self.queries_read == 0;
        let mut fields = splitter.split(&line);
        if fields.len() <= self.headed_columns {
            fields.truncate(2);
        }
        match fields[..] {
            [] => Ok(None),
            _ if line.contains(text::is_garbage) => {
                Err(self.bad_line(format!("this is not text; {}", text::HOW_TO_SAVE)))
            }
            [first, second, ..] if is_first && self.is_heading(first, second)? => {
                self.headed_columns = fields.len();
                Ok(None)
            }
            [first, second] => Ok(Some([self.value(first)?, self.value(second)?])),
            [count]
                if is_first
                    && self.promised.is_none()
                    && !self.awaits_header()
                    && let Ok(count) = self.value(count) =>
            {
                self.promised = Some(self.narrow(count)?);
                Ok(None)
            }
            _ => {
                let (columns, found) = (self.columns(), quoted(&*line));
                Err(self.bad_line(format!("expected two numbers, {columns}, but found {found}")))
            }
        }
    }

    fn is_heading(&self, first: &str, second: &str) -> Result<bool, QueryError> {
        let (found, expected) = (format!("{first} {second}").to_uppercase(), self.columns().into());
        if found != expected && ["X Y", "N K"].contains(&found.as_str()) {
            return Err(QueryError::WrongHeading { line: self.lines.number(), found, expected });
        }
        // The routes to (y, x) are as many.
        Ok(found == expected || found == "Y X" && expected == "X Y")
    }

    fn value(&self, field: &str) -> Result<u128, QueryError> {
        let value = match field.len() {
            0..=MAX_FIELD_BYTES if let Ok(plain) = field.parse() => Ok(plain),
            0..=MAX_FIELD_BYTES => line::intact(field).and_then(self.number),
            _ => Err(format!("it is over {MAX_FIELD_BYTES} characters long")),
        };
        value.map_err(|cause| self.bad_line(format!("{}: {cause}", quoted(field))))
    }

    fn narrow(&self, number: u128) -> Result<u64, QueryError> {
        u64::try_from(number)
            .map_err(|_| self.bad_line(format!("{number} is too large: it must be below 2^64")))
    }

    fn check_nothing_is_missing(&self) -> Result<(), QueryError> {
        let cause = match (self.promised, self.queries_read) {
            (None, _) if self.awaits_header() => "the input ends before its first line, T M".into(),
            (Some(promised), found) if found < promised => {
                let promised = several(promised, "query");
                format!("{promised} promised, {found} found; the input may be cut off")
            }
            _ => return Ok(()),
        };
        Err(self.bad_next_line(cause))
    }

    fn awaits_header(&self) -> bool {
        self.layout == QueryLayout::LibraryChecker && self.modulus.is_none()
    }

    fn columns(&self) -> &'static str {
        match self.layout {
            QueryLayout::Routes => "X Y",
            _ if self.awaits_header() => "T M",
            _ => "N K",
        }
    }

    fn next_line_has_arrived(&self) -> bool {
        memchr::memchr2(b'\n', b'\r', self.lines.ahead().trim_ascii_start()).is_some()
    }

    fn bad_line(&self, cause: String) -> QueryError {
        QueryError::BadLine { line: self.lines.number(), cause }
    }

    fn bad_next_line(&self, cause: String) -> QueryError {
        QueryError::BadLine { line: self.lines.number() + 1, cause }
    }
}

impl<R: Read> Iterator for QueryReader<R> {
    type Item = Result<QueryBlock, QueryError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut block = QueryBlock::default();
        while self.end.is_none()
            && block.queries.len() < GROUP_QUERIES
            && (block.queries.is_empty() || self.next_line_has_arrived())
        {
            match self.read_line(&mut block) {
                Ok(true) => {}
                outcome => self.end = Some(outcome.map(|_| ())),
            }
        }
        if block.queries.is_empty() {
            return self.end.replace(Ok(()))?.err().map(Err);
        }
        Some(Ok(QueryBlock { modulus: self.modulus, ..block }))
    }
}
