//! The files to read, as one sequence of mazes, notes and failures.

use std::borrow::Cow;
use std::fs;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use gridcount::maze::{Layout, LetterCase, Maze, ReadError, ReadErrorKind, Reader};

use crate::cli::Failure;
use crate::cli::console::Console;
use crate::cli::source::{self, STDIN};

/// What an event takes besides its cells.
const EVENT_BYTES: usize = 256;

pub struct Input {
    pub paths: Vec<PathBuf>,
    pub layout: Option<Layout>,
    pub letter_case: Option<LetterCase>,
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
    Note(String),
    /// A file that is not in HDU's layout is answered with HDU's modulus.
    AssumedModulus,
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
        let flow = match source::open(&self.paths[file], "mazes", &self.console) {
            Ok(source) => self.read_cases(file, source, &mut send),
            Err(failure) => send(Event::Broken(failure)),
        };
        flow.is_continue()
    }

    fn read_cases(
        &self,
        file: usize,
        source: Box<dyn Read>,
        send: &mut impl FnMut(Event) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let name = self.name(file);
        let mut reader = Reader::new(source);
        if let Some(layout) = self.layout {
            reader = reader.with_layout(layout);
        }
        if let Some(letter_case) = self.letter_case {
            reader = reader.with_letter_case(letter_case);
        }
        let mut last_shape = None;
        for number in 1.. {
            let Some(outcome) = reader.next() else { break };
            if number == 1 {
                for line in reader.title_lines() {
                    send(Event::Note(format!("{name}: skipped line {line} as a title")))?;
                }
            }
            let maze = match outcome {
                Ok(maze) => maze,
                Err(error) => return send(Event::Broken(read_failure(&name, &error))),
            };
            let (rows, cols) = (maze.rows(), maze.cols());
            let shape_was_found = self.layout.is_none() && reader.layout() == Some(Layout::Bare);
            if shape_was_found && number == 2 {
                send(Event::Note(format!(
                    "{name}: each blank line or empty row starts another maze"
                )))?;
            }
            if shape_was_found && last_shape.replace((rows, cols)) != Some((rows, cols)) {
                send(Event::Note(format!(
                    "{name}: no header; read case {number} as {rows}x{cols}"
                )))?;
            }
            if number == 1 && self.modulus_is_assumed && reader.layout() != Some(Layout::Cases) {
                send(Event::AssumedModulus)?;
            }
            send(Event::Case(Case { file, number, maze }))?;
        }
        ControlFlow::Continue(())
    }
}

fn read_failure(name: &str, error: &ReadError) -> Failure {
    let mend = match error.kind() {
        ReadErrorKind::Io(kind) => return source::io_failure(kind, format!("{name}: {error}")),
        ReadErrorKind::NeedsLayout => {
            "; mend it, or give --layout cases, square, rectangle or bare"
        }
        ReadErrorKind::NeedsLetterCase => "; give --letter-case fold or keep",
        _ => "",
    };
    Failure::invalid(format!("{name}: {error}{mend}"))
}
