//! The files to read, as one sequence of mazes, notes and failures.

use std::borrow::Cow;
use std::fs;
use std::io::{Cursor, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use gridcount::maze::{Layout, Maze, ReadError, ReadErrorKind};

use super::note::{MOST_SHAPES, Note};
use super::settings::{self, Settings};
use super::strict;
use crate::cli::Failure;
use crate::cli::console::Console;
use crate::cli::source::{self, STDIN};

/// What an event takes besides its cells.
const EVENT_BYTES: usize = 256;

pub struct Input {
    pub paths: Vec<PathBuf>,
    pub settings: Settings,
    /// The answers are modulo a number that the user did not choose.
    pub modulus_is_assumed: bool,
    pub console: Console,
}

pub struct Case {
    /// An index into the paths.
    pub file: usize,
    pub number: u64,
    pub maze: Maze,
}

pub enum Event {
    Case(Case),
    Note {
        file: usize,
        note: Note,
    },
    /// The rest of a file is lost.
    Broken(Failure),
}

impl Event {
    pub fn case(&self) -> Option<&Case> {
        match self {
            Self::Case(case) => Some(case),
            _ => None,
        }
    }

    /// About how many bytes it holds.
    pub fn weight(&self) -> usize {
        EVENT_BYTES + self.case().map_or(0, |case| case.maze.rows() * case.maze.cols())
    }
}

impl Input {
    /// The name of a file, for messages.
    pub fn name(&self, file: usize) -> Cow<'_, str> {
        source::name(&self.paths[file])
    }

    /// The size of all the input, unless some of it is a stream.
    pub fn bytes(&self) -> Option<u64> {
        let size = |path: &PathBuf| {
            let path = if path == Path::new(STDIN) { Path::new("/dev/stdin") } else { path };
            fs::metadata(path).ok().filter(|found| found.is_file()).map(|found| found.len())
        };
        self.paths.iter().map(size).sum()
    }

    /// Whether some of it may have to be read in its turn. A stream can be named twice.
    pub fn has_streams(&self) -> bool {
        self.paths.iter().any(|path| path == Path::new(STDIN) || !path.is_file())
    }

    /// Reads one file. It stops, and returns false, as soon as `accept` does.
    pub fn read(&self, file: usize, mut accept: impl FnMut(Event) -> bool) -> bool {
        let mut send = |event| match accept(event) {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        };
        let flow = match self.open(file) {
            Ok(source) => self.read_cases(file, source, &mut send),
            Err(failure) => send(Event::Broken(failure)),
        };
        flow.is_continue()
    }

    /// Under `--strict`, all of a file is checked before any of it is answered.
    fn open(&self, file: usize) -> Result<Box<dyn Read>, Failure> {
        let source = source::open(&self.paths[file], "mazes", &self.console)?;
        let Some(judge) = self.settings.judge.filter(|_| self.settings.strict) else {
            return Ok(source);
        };
        let (name, mut text) = (self.name(file), Vec::new());
        source.take(strict::MAX_BYTES as u64 + 1).read_to_end(&mut text).map_err(|error| {
            source::io_failure(error.kind(), format!("{name}: cannot read: {error}"))
        })?;
        strict::check(judge, &text).map_err(|rule| Failure::invalid(format!("{name}: {rule}")))?;
        Ok(Box::new(Cursor::new(text)))
    }

    fn read_cases(
        &self,
        file: usize,
        source: Box<dyn Read>,
        send: &mut impl FnMut(Event) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut reader = self.settings.reader(source);
        let mut shapes = Vec::new();
        for number in 1.. {
            let maze = match reader.next() {
                Some(Ok(maze)) => maze,
                Some(Err(error)) => return send(Event::Broken(self.read_failure(file, &error))),
                None => break,
            };
            let mut note = |note| send(Event::Note { file, note });
            let (layout, title) = (reader.layout(), reader.title_lines());
            if let (1, Some(&first), Some(&last)) = (number, title.first(), title.last()) {
                note(Note::Title { first, last })?;
            }
            if number == 2 && layout == Some(Layout::Bare) {
                note(Note::BlankLines)?;
            }
            let (rows, cols) = (maze.rows(), maze.cols());
            let has_no_header = matches!(layout, Some(Layout::Bare | Layout::List));
            if has_no_header && shapes.len() < MOST_SHAPES && !shapes.contains(&(rows, cols)) {
                shapes.push((rows, cols));
                note(Note::Shape { case: number, rows, cols })?;
            }
            if number == 1 && self.modulus_is_assumed && layout != Some(Layout::Cases) {
                note(Note::AssumedModulus)?;
            }
            send(Event::Case(Case { file, number, maze }))?;
        }
        ControlFlow::Continue(())
    }

    fn read_failure(&self, file: usize, error: &ReadError) -> Failure {
        let message = format!("{}: {}", self.name(file), settings::with_advice(error));
        match error.kind() {
            ReadErrorKind::Io(kind) => source::io_failure(kind, message),
            _ => Failure::invalid(message),
        }
    }
}
