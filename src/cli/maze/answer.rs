//! What is asked of each maze, and how the answer is printed.

use std::borrow::Cow;
use std::fmt::Display;

use gridcount::maze::{self, Error, Maze};
use gridcount::{Count, Job, Modulus};

use super::Method;
use super::input::{Case, Input};
use super::note::{self, Note};
use crate::cli::output::{Field, Format};
use crate::cli::source::one_line;
use crate::cli::{Context, Failure};

#[derive(Clone, Copy)]
pub enum Question {
    Paths { method: Method, modulus: Option<Modulus> },
    Distinct,
    Words { limit: usize },
}

pub enum Answer {
    Count(Count),
    Residue(u64, Modulus),
    /// A list may have no end in sight, so it is made while it is printed.
    Words {
        limit: usize,
    },
}

impl Question {
    pub fn answer(self, maze: &Maze, job: &Job) -> Result<Answer, Error> {
        Ok(match self {
            Self::Paths { method, modulus: None } => Answer::Count(match method {
                Method::Layers => maze::count(maze, job)?,
                Method::Enumerate => maze::enumerate(maze, job)?,
            }),
            Self::Paths { method, modulus: Some(modulus) } => {
                let residue = match method {
                    Method::Layers => maze::residue(maze, modulus, job)?,
                    Method::Enumerate => modulus.residue(&maze::enumerate(maze, job)?),
                };
                Answer::Residue(residue, modulus)
            }
            Self::Distinct => Answer::Count(maze::distinct(maze, job)?),
            Self::Words { limit } => Answer::Words { limit },
        })
    }
}

pub fn failure(name: &str, case: &Case, error: &Error) -> Failure {
    let message = format!("{name}: case {}: {error}", case.number);
    match error {
        Error::TooLarge { .. } => Failure::invalid(message),
        _ => Failure::failed(message),
    }
}

pub struct Printer<'a> {
    input: &'a Input,
    context: &'a mut Context,
    /// Each path as it was typed.
    names: Vec<Cow<'a, str>>,
    has_listed_words: bool,
    given: note::Given,
    /// The first failure that has been reported. It sets the exit status.
    failure: Option<Failure>,
}

impl<'a> Printer<'a> {
    pub fn new(input: &'a Input, context: &'a mut Context) -> Self {
        let names = input.paths.iter().map(|path| path.to_string_lossy()).collect();
        Self {
            input,
            context,
            names,
            has_listed_words: false,
            given: note::Given::default(),
            failure: None,
        }
    }

    pub fn answer(&mut self, case: &Case, answer: Result<Answer, Error>) -> Result<(), Failure> {
        match answer {
            Ok(Answer::Count(count)) => self.record(case, &count, &[("count", Field::Big(&count))]),
            Ok(Answer::Residue(residue, modulus)) => self.record(
                case,
                &residue,
                &[("residue", Field::Big(&residue)), ("modulus", Field::Big(&modulus))],
            ),
            Ok(Answer::Words { limit }) => self.list_words(case, limit),
            Err(error) => self.report(failure(&self.input.name(case.file), case, &error)),
        }
    }

    pub fn note(&mut self, file: usize, note: Note) -> Result<(), Failure> {
        if self.given.admits(note, file) {
            self.flush()?;
            self.context.console.remark(note.about(&self.input.name(file)));
        }
        Ok(())
    }

    /// Reports a failure that the run outlives.
    pub fn report(&mut self, failure: Failure) -> Result<(), Failure> {
        self.flush()?;
        let reported = self.context.console.above_bar(|| failure.reported());
        self.failure.get_or_insert(reported);
        Ok(())
    }

    pub fn flush(&mut self) -> Result<(), Failure> {
        self.context.output.flush()
    }

    pub fn finish(self) -> Result<(), Failure> {
        self.failure.map_or(Ok(()), Err)
    }

    fn list_words(&mut self, case: &Case, limit: usize) -> Result<(), Failure> {
        let mut words = match maze::words(&case.maze, &self.context.job) {
            Ok(words) => words,
            Err(error) => return self.answer(case, Err(error)),
        };
        if std::mem::replace(&mut self.has_listed_words, true)
            && self.context.output.format() == Format::Text
        {
            self.context.output.record("", &[])?;
        }
        self.context.output.begin_list(&["file", "case", "rows", "cols", "word", "count"])?;
        for (word, count) in words.by_ref().take(limit) {
            let fields = [("word", Field::Text(&word)), ("count", Field::Big(&count))];
            self.record(case, &format_args!("{word} {count}"), &fields)?;
        }
        if words.next().is_some() {
            self.note(case.file, Note::CutList { case: case.number, limit })?;
        }
        Ok(())
    }

    fn record(
        &mut self,
        case: &Case,
        text: &dyn Display,
        answer: &[(&str, Field)],
    ) -> Result<(), Failure> {
        let (name, output) = (&*self.names[case.file], &mut self.context.output);
        if output.format() != Format::Text {
            let (rows, cols) = (case.maze.rows(), case.maze.cols());
            let place = [
                ("file", Field::Text(name)),
                ("case", Field::Bare(&case.number)),
                ("rows", Field::Bare(&rows)),
                ("cols", Field::Bare(&cols)),
            ];
            output.record("", &[&place, answer].concat())
        } else if self.names.len() > 1 {
            output.record(format_args!("{}\t{}\t{text}", one_line(name.into()), case.number), &[])
        } else {
            output.record(text, &[])
        }
    }
}
