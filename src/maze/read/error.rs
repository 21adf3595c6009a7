//! Why input was not read.

use std::fmt::{self, Display};
use std::io;

use super::{Cells, Layout};
use crate::text;

/// Why input was not read. It displays as the place and the cause.
#[derive(Debug, thiserror::Error)]
pub struct ReadError(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ReadErrorKind,
    case: Option<u64>,
    line: Option<u64>,
    cause: String,
    advice: Vec<(String, Vec<Setting>)>,
}

/// What it would take to mend a [`ReadError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReadErrorKind {
    /// The input is broken, or past a limit.
    Malformed,
    /// The input can be read in more than one way. [`ReadError::advice`] names each [`Layout`] that
    /// might be meant.
    NeedsLayout,
    /// A maze has one letter in both cases, and no [`LetterCase`](super::LetterCase) was given.
    NeedsLetterCase,
    /// Reading failed, or memory ran out.
    Io(io::ErrorKind),
    /// The input means one thing for each kind of [`Cells`], and none was given.
    NeedsCells,
}

/// Something to tell a [`Reader`](super::Reader).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// The layout.
    Layout(Layout),
    /// What one cell is.
    Cells(Cells),
    /// The walls, which only the author can name.
    Walls,
}

impl ReadError {
    /// What it would take to mend it.
    pub fn kind(&self) -> ReadErrorKind {
        self.0.kind
    }

    /// The maze that was being read, counted from 1.
    pub fn case(&self) -> Option<u64> {
        self.0.case
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// What the input may mean, each as a condition and the settings that would read it so. There
    /// are none if only a change to the input can help.
    pub fn advice(&self) -> impl Iterator<Item = (&str, &[Setting])> {
        self.0.advice.iter().map(|(condition, settings)| (&**condition, &**settings))
    }

    /// Line 0 is none.
    #[cold]
    pub(super) fn new(kind: ReadErrorKind, line: u64, cause: impl Display) -> Self {
        let (line, cause) = ((line > 0).then_some(line), cause.to_string());
        Self(Box::new(Details { kind, case: None, line, cause, advice: Vec::new() }))
    }

    pub(super) fn malformed(line: u64, cause: impl Display) -> Self {
        Self::new(ReadErrorKind::Malformed, line, cause)
    }

    pub(super) fn ambiguous(line: u64, cause: impl Display) -> Self {
        Self::new(ReadErrorKind::NeedsLayout, line, cause)
    }

    pub(super) fn io(error: impl Into<io::Error>) -> Self {
        let error = error.into();
        Self::new(ReadErrorKind::Io(error.kind()), 0, format_args!("cannot read: {error}"))
    }

    pub(super) fn empty() -> Self {
        Self::malformed(0, "no maze found: the input is empty")
    }

    pub(super) fn not_text(character: char) -> Self {
        Self::malformed(0, format_args!("{character:?} cannot be a cell; {}", text::HOW_TO_SAVE))
    }

    /// For a list that means one thing if cells are characters, and another if they are words.
    pub(super) fn needs_cells(cause: impl Display, [characters, words]: [&str; 2]) -> Self {
        Self::new(ReadErrorKind::NeedsCells, 0, cause)
            .advising(characters, [Setting::Cells(Cells::Characters)])
            .advising(words, [Setting::Cells(Cells::Words)])
    }

    pub(super) fn advising(
        mut self,
        condition: &str,
        settings: impl IntoIterator<Item = Setting>,
    ) -> Self {
        self.0.advice.push((condition.to_owned(), settings.into_iter().collect()));
        self
    }

    pub(super) fn or_walls(self) -> Self {
        self.advising("some cells are walls", [Setting::Walls])
    }

    /// Under most settings, a title or a comment that has been skipped would be read as cells.
    pub(super) fn after_skipping(mut self, has_skipped: bool) -> Self {
        if has_skipped && self.0.kind == ReadErrorKind::NeedsLayout {
            for (condition, _) in &mut self.0.advice {
                condition.push_str(", and there is no title or comment");
            }
        }
        self
    }

    /// Gives it a line, if it has none yet.
    pub(super) fn on_line(mut self, line: u64) -> Self {
        self.0.line.get_or_insert(line);
        self
    }

    pub(super) fn in_case(mut self, case: u64) -> Self {
        self.0.case = Some(case);
        self
    }
}

impl Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { case, line, cause, .. } = &*self.0;
        match (case, line) {
            (Some(case), Some(line)) => write!(f, "case {case}, line {line}: {cause}"),
            (Some(case), None) => write!(f, "case {case}: {cause}"),
            (None, Some(line)) => write!(f, "line {line}: {cause}"),
            (None, None) => f.write_str(cause),
        }
    }
}

impl From<text::Error> for ReadError {
    fn from(error: text::Error) -> Self {
        match error {
            text::Error::Io(error) => Self::io(error),
            _ => Self::malformed(0, error),
        }
    }
}
