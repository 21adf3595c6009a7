use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io::{self, Read};

use gridcount::maze::{
    self, Error, Layout, LetterCase, Maze, MazeError, ReadError, ReadErrorKind, Reader, Words,
};
use gridcount::{Count, Job, Modulus};

use super::{Auto, is};

traits! {
    Error: Auto, Clone, Eq, std::error::Error;
    Layout: Auto, Copy, Debug, Eq, Hash;
    LetterCase: Auto, Copy, Debug, Eq, Hash;
    Maze: Auto, Clone, Debug, Display, Eq;
    MazeError: Auto, Clone, Eq, std::error::Error;
    ReadError: Auto, std::error::Error;
    ReadErrorKind: Auto, Copy, Debug, Eq;
    Reader<&[u8]>: Auto;
    Words: Auto, Debug, Iterator<Item = (String, Count)>;
}

signatures! {
    maze::DEFAULT_MODULUS => Modulus;
    maze::count => fn(&Maze, &Job) -> Result<Count, Error>;
    maze::distinct => fn(&Maze, &Job) -> Result<Count, Error>;
    maze::enumerate => fn(&Maze, &Job) -> Result<Count, Error>;
    maze::residue => fn(&Maze, Modulus, &Job) -> Result<u64, Error>;
    maze::shares => fn(&Maze, &Job) -> Result<Vec<f64>, Error>;
    maze::words => for<'a> fn(&'a Maze, &Job) -> Result<Words<'a>, Error>;

    Maze::MAX_SIDE => usize;
    Maze::MAX_CELLS => usize;
    Maze::check_size => fn(usize, usize) -> Result<(), MazeError>;
    Maze::rows => fn(&Maze) -> usize;
    Maze::cols => fn(&Maze) -> usize;
    Maze::get => fn(&Maze, usize, usize) -> Option<char>;

    ReadError::kind => fn(&ReadError) -> ReadErrorKind;
    ReadError::case => fn(&ReadError) -> Option<u64>;
    ReadError::line => fn(&ReadError) -> Option<u64>;

    [Layout::Cases, Layout::Square, Layout::Rectangle, Layout::Bare] => [Layout; 4];
    [LetterCase::Fold, LetterCase::Keep] => [LetterCase; 2];

    [MazeError::Empty, MazeError::Ragged, MazeError::TooLarge] => [MazeError; 3];
    MazeError::TooManyCharacters => MazeError;
    MazeError::NotACell => fn(char) -> MazeError;

    [ReadErrorKind::NeedsLayout, ReadErrorKind::NeedsLetterCase] => [ReadErrorKind; 2];
    ReadErrorKind::Malformed => ReadErrorKind;
    ReadErrorKind::Io => fn(io::ErrorKind) -> ReadErrorKind;
}

const _: () = assert!(maze::DEFAULT_MODULUS.get() == 5_201_314);
const _: () = assert!(Maze::MAX_SIDE >= 10_000_000 && Maze::MAX_CELLS >= 1 << 30);

/// These callers are as generic as the released functions, so no bound can be added.
fn generic_functions<Rows: IntoIterator<Item: AsRef<str>>, R: Read>() {
    is::<fn(Rows) -> Result<Maze, MazeError>>(Maze::from_rows);
    is::<fn(R) -> Reader<R>>(Reader::new);
    is::<fn(Reader<R>, Layout) -> Reader<R>>(Reader::with_layout);
    is::<fn(Reader<R>, LetterCase) -> Reader<R>>(Reader::with_letter_case);
    is::<fn(&Reader<R>) -> Option<Layout>>(Reader::layout);
    is::<fn(&Reader<R>) -> &[u64]>(Reader::title_lines);
    is::<fn(&mut Reader<R>) -> Option<Result<Maze, ReadError>>>(Iterator::next);
}

fn any_reader_is_debug<R>(reader: Reader<R>) -> impl Debug {
    reader
}

fn error_variants(error: Error) {
    match error {
        Error::OutOfMemory { bytes, .. } => is::<usize>(bytes),
        Error::TooLarge { limit, .. } => is::<&'static str>(limit),
        _ => is::<Error>(Error::Cancelled),
    }
}
