//! The files to read, each as a sequence of events.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::{fs, iter};

use gridcount::maze::{Layout, Maze, ReadError, ReadErrorKind};

use super::settings::{self, Settings};
use super::strict;
use crate::cli::Failure;
use crate::cli::console::Console;
use crate::cli::source::{self, STDIN};

pub struct Input {
    pub paths: Vec<PathBuf>,
    /// Each answer says which file it is of.
    pub names_files: bool,
    pub settings: Settings,
    pub console: Console,
}

/// A `Case` is a maze, and later its answer.
pub enum Event<Case> {
    /// It comes before a file's first case.
    Start(Box<Start>),
    Case(Case),
    /// The rest of a file is lost.
    Broken(Box<Failure>),
}

pub struct Start {
    pub layout: Option<Layout>,
    pub title_lines: Vec<u64>,
}

impl<Case> Event<Case> {
    pub fn case(&self) -> Option<&Case> {
        if let Self::Case(case) = self { Some(case) } else { None }
    }

    pub fn map<T>(self, answer: impl FnOnce(Case) -> T) -> Event<T> {
        match self {
            Self::Start(start) => Event::Start(start),
            Self::Case(case) => Event::Case(answer(case)),
            Self::Broken(failure) => Event::Broken(failure),
        }
    }
}

impl Input {
    /// A folder stands for its files, and no path at all for standard input.
    pub fn new(given: Vec<PathBuf>, settings: Settings, console: Console) -> Result<Self, Failure> {
        let (mut paths, mut names_files) = (Vec::new(), given.len() > 1);
        for path in given {
            if path != Path::new(STDIN) && path.is_dir() {
                names_files = true;
                paths.extend(files_in(&path, &console)?);
            } else {
                paths.push(path);
            }
        }
        paths.extend(paths.is_empty().then(|| STDIN.into()));
        Ok(Self { paths, names_files, settings, console })
    }

    /// The name of a file, for messages.
    pub fn name(&self, file: usize) -> Cow<'_, str> {
        source::name(&self.paths[file])
    }

    /// The events of one file. `wrap` may put something between the file and its reader.
    pub fn events<'a>(
        &self,
        file: usize,
        wrap: impl FnOnce(Box<dyn Read>) -> Box<dyn Read + 'a>,
    ) -> impl Iterator<Item = Event<Maze>> {
        let (mut reader, mut waiting) = match self.open(file) {
            Ok(source) => (Some(self.settings.reader(wrap(source))), None),
            Err(failure) => (None, Some(Event::Broken(failure.into()))),
        };
        let mut has_started = false;
        iter::from_fn(move || {
            waiting.take().or_else(|| {
                let reader = reader.as_mut()?;
                Some(match reader.next()? {
                    Err(error) => Event::Broken(self.read_failure(file, &error).into()),
                    Ok(maze) if has_started => Event::Case(maze),
                    Ok(maze) => {
                        (has_started, waiting) = (true, Some(Event::Case(maze)));
                        let (layout, title_lines) = (reader.layout(), reader.title_lines().into());
                        Event::Start(Start { layout, title_lines }.into())
                    }
                })
            })
        })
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

    fn read_failure(&self, file: usize, error: &ReadError) -> Failure {
        let message = format!("{}: {}", self.name(file), settings::with_advice(error));
        match error.kind() {
            ReadErrorKind::Io(kind) => source::io_failure(kind, message),
            _ => Failure::invalid(message),
        }
    }
}

/// In the order of their names.
fn files_in(folder: &Path, console: &Console) -> Result<Vec<PathBuf>, Failure> {
    let name = source::name(folder);
    let list = || fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>();
    let mut paths: Vec<PathBuf> = list().map_err(|error| {
        source::io_failure(error.kind(), format!("{name}: cannot open: {error}"))
    })?;
    paths.sort_unstable();
    // A broken link is kept, so that it is reported.
    let entries = paths.len();
    paths.retain(|path| path.metadata().map_or(true, |found| found.is_file()));
    if paths.len() < entries {
        console.remark(format_args!("{name}: skipped what is not a file, such as a folder"));
    }
    if paths.is_empty() {
        return Err(Failure::invalid(format!("{name}: no maze found: the folder has no files")));
    }
    Ok(paths)
}
