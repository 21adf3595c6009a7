//! A file that is checked before the work starts, and replaced only once it is complete. It may
//! replace an earlier output of its own kind or an empty file, and nothing else.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use serde_json::Value;
use tempfile::NamedTempFile;

use super::Failure;
use super::output::Output;

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

/// What is written, and so what may be replaced.
#[derive(Clone, Copy)]
pub enum Kind {
    /// `--report`: one JSON document, with the `command` that made it and its `results`.
    Report,
    /// An SVG document, of which every one that `option` writes has the text `mark`.
    Svg { option: &'static str, mark: &'static str },
}

impl Kind {
    pub fn option(self) -> &'static str {
        match self {
            Self::Report => "--report",
            Self::Svg { option, .. } => option,
        }
    }

    fn opening(self) -> &'static str {
        match self {
            Self::Report => "{",
            Self::Svg { .. } => "<svg ",
        }
    }

    /// Whether `text` is one such output and no more. A log that starts with one is not.
    fn is(self, text: &[u8]) -> bool {
        match self {
            Self::Report => serde_json::from_slice::<Value>(text)
                .is_ok_and(|it| it["command"][0] == "gridcount" && it["results"].is_array()),
            Self::Svg { mark, .. } => str::from_utf8(text).is_ok_and(|text| {
                text.contains(mark) && text.find("</svg>") == text.trim_end().len().checked_sub(6)
            }),
        }
    }
}

/// Where an output goes.
#[derive(Clone, PartialEq)]
pub enum Place {
    /// `-`: standard output, which then carries nothing else.
    Alone,
    /// Whatever standard output is open on, as `/dev/stdout` is. The results come first.
    Stdout,
    Stderr,
    /// A pipe or a device, which must not be renamed over.
    Stream(PathBuf),
    File(PathBuf),
}

impl Place {
    pub fn of(path: &Path) -> Self {
        if path == Path::new("-") {
            return Self::Alone;
        }
        match fs::metadata(path) {
            Ok(found) if !found.is_file() && !found.is_dir() => Self::Stream(path.to_owned()),
            _ if is_open_as(path, Handle::stdout()) => Self::Stdout,
            _ if is_open_as(path, Handle::stderr()) => Self::Stderr,
            _ => Self::File(resolve(path)),
        }
    }

    /// Whether what is written to one would be mixed with the other, or lost under it.
    pub fn meets(&self, other: &Self) -> bool {
        let is_stdout = |place: &Self| match place {
            Self::Stream(path) => resolve(path) == resolve(Path::new("/dev/stdout")),
            _ => matches!(place, Self::Alone | Self::Stdout),
        };
        self == other || is_stdout(self) && is_stdout(other)
    }
}

pub struct OutputFile {
    place: Place,
    kind: Kind,
    /// As the user wrote it.
    name: String,
}

impl OutputFile {
    /// Checks that `path` may be written, and leaves it as it is. It must not be one of `inputs`,
    /// nor standard input, nor another output of this run.
    pub fn check(
        path: &Path,
        kind: Kind,
        inputs: &[&Path],
        output: &mut Output,
    ) -> Result<Self, Failure> {
        let file = Self { place: Place::of(path), kind, name: path.display().to_string() };
        let is_input =
            |input: &&Path| input.is_file() && is_open_as(path, Handle::from_path(input));
        if file.place != Place::Alone
            && (is_open_as(path, Handle::stdin()) || inputs.iter().any(is_input))
        {
            return Err(file.refusal("the input"));
        }
        output.reserve(&file.place, kind.option())?;
        if let Place::File(target) = &file.place {
            let probe = || {
                if path.exists() || file.name.ends_with(std::path::is_separator) {
                    OpenOptions::new().append(true).open(path)?;
                }
                draft(target).map(drop)
            };
            file.require_replaceable(target)?;
            probe().map_err(|error| file.failure(&error))?;
        }
        Ok(file)
    }

    pub fn write(self, contents: &[u8], output: &mut Output) -> Result<(), Failure> {
        output.flush()?;
        match &self.place {
            Place::Alone | Place::Stdout => {
                let mut stdout = io::stdout().lock();
                let written = stdout.write_all(contents).and_then(|()| stdout.flush());
                return written.map_err(Failure::from_stdout);
            }
            Place::Stderr => io::stderr().write_all(contents),
            Place::Stream(path) => fs::write(path, contents),
            Place::File(target) => {
                // Something else may have been saved there during the work.
                self.require_replaceable(target)?;
                replace(target, contents)
            }
        }
        .map_err(|error| self.failure(&error))
    }

    fn require_replaceable(&self, target: &Path) -> Result<(), Failure> {
        let is_replaceable = || {
            let (mut file, mut text) = (File::open(target)?, Vec::new());
            let opening = self.kind.opening().as_bytes();
            (&mut file).take(opening.len() as u64).read_to_end(&mut text)?;
            if text == opening {
                file.read_to_end(&mut text)?;
            }
            Ok(text.is_empty() || self.kind.is(&text))
        };
        if !target.is_file() || is_replaceable().map_err(|error| self.failure(&error))? {
            return Ok(());
        }
        Err(self.refusal("a file that it did not write,"))
    }

    fn refusal(&self, what: &str) -> Failure {
        let Self { kind, name, .. } = self;
        Failure::invalid(format!(
            "{} would replace {what} {name}; name another file",
            kind.option()
        ))
    }

    fn failure(&self, error: &io::Error) -> Failure {
        Failure::failed(format!("cannot write {}: {error}", self.name))
    }
}

/// Only a regular file is opened to find out, since opening a pipe waits for its other end.
fn is_open_as(path: &Path, handle: io::Result<Handle>) -> bool {
    path.is_file() && Handle::from_path(path).is_ok_and(|it| handle.is_ok_and(|open| open == it))
}

/// The one name of a file that may not exist yet. A link is written through, not replaced.
fn resolve(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(folder(link).join(fs::read_link(link).ok()?));
    let links = std::iter::successors(Some(path.to_owned()), follow);
    let path = links.take(MOST_LINKS).last().expect("it starts with the path");
    match (fs::canonicalize(folder(&path)), path.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => path,
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn draft(target: &Path) -> io::Result<NamedTempFile> {
    let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
    tempfile::Builder::new().make_in(folder(target), create)
}

fn replace(target: &Path, contents: &[u8]) -> io::Result<()> {
    let mut draft = draft(target)?;
    if let Ok(earlier) = fs::metadata(target) {
        draft.as_file().set_permissions(earlier.permissions())?;
    }
    draft.write_all(contents)?;
    draft.as_file().sync_all()?;
    draft.persist(target).map(drop).map_err(|failed| failed.error)
}
