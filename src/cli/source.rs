//! Opening what a command reads: a file, or standard input for `-`.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal, Read};
use std::path::Path;

use super::Failure;
use super::console::Console;

pub const STDIN: &str = "-";
const END_OF_INPUT: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };

/// Opens `path`, and says so if that means waiting for someone to type `what`, such as "mazes".
pub fn open(path: &Path, what: &str, console: &Console) -> Result<Box<dyn Read + Send>, Failure> {
    let (is_terminal, source): (_, Box<dyn Read + Send>) = if path == Path::new(STDIN) {
        (io::stdin().is_terminal(), Box::new(io::stdin()))
    } else {
        let file = File::open(path).map_err(|error| {
            io_failure(error.kind(), format!("{}: cannot open: {error}", name(path)))
        })?;
        (file.is_terminal(), Box::new(file))
    };
    if is_terminal {
        console.remark(format_args!(
            "waiting for {what} from the terminal; end with {END_OF_INPUT}, or name a file"
        ));
    }
    Ok(source)
}

/// The bytes of a file. A stream has no size.
pub fn size(path: &Path) -> Option<u64> {
    let path = if path == Path::new(STDIN) { Path::new("/dev/stdin") } else { path };
    path.metadata().ok().filter(|found| found.is_file()).map(|found| found.len())
}

/// What messages call `path`.
pub fn name(path: &Path) -> Cow<'_, str> {
    match path == Path::new(STDIN) {
        true => "standard input".into(),
        false => one_line(path.to_string_lossy()),
    }
}

/// A name with nothing in it that could pass for the end of a line or a column.
pub fn one_line(name: Cow<'_, str>) -> Cow<'_, str> {
    match name.contains(char::is_control) {
        true => name.replace(char::is_control, "\u{fffd}").into(),
        false => name,
    }
}

/// A name that is not a file's is a bad argument; anything else is the system's failure.
pub fn io_failure(kind: ErrorKind, message: String) -> Failure {
    match kind {
        ErrorKind::NotFound | ErrorKind::IsADirectory | ErrorKind::NotADirectory => {
            Failure::invalid(message)
        }
        _ => Failure::failed(message),
    }
}
