//! What is asked of each maze, and what comes of it.

use gridcount::maze::{self, Error, Maze, Path};
use gridcount::{Count, Job, Modulus};

use super::Method;

#[derive(Clone, Copy)]
pub enum Question {
    Paths(Paths),
    Distinct,
    Words { limit: usize },
}

#[derive(Clone, Copy, Default)]
pub struct Paths {
    pub method: Method,
    pub modulus: Option<Modulus>,
    /// The user did not choose the modulus.
    pub modulus_is_assumed: bool,
    /// One of them is wanted too.
    pub shows_one: bool,
}

/// A batch holds many of these, so what is large or rare is boxed.
pub struct Solved {
    pub rows: u32,
    pub cols: u32,
    pub answer: Answer,
}

pub enum Answer {
    Number(Count),
    WithPath(Box<(Count, Option<Path>)>),
    /// A list may have no end in sight, so it is made while it is printed.
    Words(Box<Maze>),
    Failed(Box<Error>),
}

impl Question {
    pub fn answer(self, maze: Maze, job: &Job) -> Solved {
        let (rows, cols) = (maze.rows() as u32, maze.cols() as u32);
        let answer = match self {
            Self::Paths(paths) if paths.shows_one => maze::path(&maze, job).and_then(|path| {
                let count =
                    if path.is_some() { paths.count(&maze, job)? } else { Count::default() };
                Ok(Answer::WithPath((count, path).into()))
            }),
            Self::Paths(paths) => paths.count(&maze, job).map(Answer::Number),
            Self::Distinct => maze::distinct(&maze, job).map(Answer::Number),
            Self::Words { .. } => Ok(Answer::Words(maze.into())),
        };
        Solved { rows, cols, answer: answer.unwrap_or_else(|error| Answer::Failed(error.into())) }
    }

    pub fn modulus(self) -> Option<Modulus> {
        if let Self::Paths(paths) = self { paths.modulus } else { None }
    }
}

impl Paths {
    pub fn count(self, maze: &Maze, job: &Job) -> Result<Count, Error> {
        Ok(match (self.method, self.modulus) {
            (Method::Layers, None) => maze::count(maze, job)?,
            (Method::Layers, Some(modulus)) => maze::residue(maze, modulus, job)?.into(),
            (Method::Enumerate, None) => maze::enumerate(maze, job)?,
            (Method::Enumerate, Some(it)) => it.residue(&maze::enumerate(maze, job)?).into(),
        })
    }
}
