//! Answers, notes and failures, in the order of the input.

use std::fmt::Display;

use gridcount::Count;
use gridcount::maze::{self, Error, Layout, Maze, Path};

use super::answer::{Answer, Paths, Question, Solved};
use super::input::{Event, Input, Start};
use super::note::{self, MOST_SHAPES, Note};
use crate::cli::output::{Field, Format};
use crate::cli::source::one_line;
use crate::cli::{Context, Failure};

pub struct Printer<'a> {
    input: &'a Input,
    question: Question,
    context: &'a mut Context,
    file: Current,
    has_listed_words: bool,
    given: note::Given,
    /// The first failure that has been reported. It sets the exit status.
    failure: Option<Failure>,
}

/// The file whose answers are being printed, as far as its latest case.
#[derive(Default)]
struct Current {
    index: usize,
    /// As it was typed.
    name: String,
    layout: Option<Layout>,
    case: u64,
    shape: (u32, u32),
    noted_shapes: Vec<(u32, u32)>,
}

pub fn failure(name: &str, case: u64, error: &Error) -> Failure {
    let message = format!("{name}: case {case}: {error}");
    match error {
        Error::TooLarge { .. } => Failure::invalid(message),
        _ => Failure::failed(message),
    }
}

impl<'a> Printer<'a> {
    pub fn new(input: &'a Input, question: Question, context: &'a mut Context) -> Self {
        let (file, given) = Default::default();
        Self { input, question, context, file, has_listed_words: false, given, failure: None }
    }

    pub fn events(&mut self, file: usize, events: Vec<Event<Solved>>) -> Result<(), Failure> {
        events.into_iter().try_for_each(|event| match event {
            Event::Start(start) => self.start(file, &start),
            Event::Case(solved) => self.case(solved),
            Event::Broken(failure) => self.report(*failure),
        })
    }

    /// Of the current file: its start, and its cases.
    pub fn events_printed(&self) -> usize {
        1 + self.file.case as usize
    }

    pub fn flush(&mut self) -> Result<(), Failure> {
        self.context.output.flush()
    }

    pub fn finish(self) -> Result<(), Failure> {
        self.failure.map_or(Ok(()), Err)
    }

    fn start(
        &mut self,
        index: usize,
        Start { layout, title_lines }: &Start,
    ) -> Result<(), Failure> {
        let name = self.input.paths[index].to_string_lossy().into_owned();
        self.file = Current { index, name, layout: *layout, ..Current::default() };
        match title_lines.first().zip(title_lines.last()) {
            Some((&first, &last)) => self.note(Note::Title { first, last }),
            None => Ok(()),
        }
    }

    fn case(&mut self, Solved { rows, cols, answer }: Solved) -> Result<(), Failure> {
        (self.file.case, self.file.shape) = (self.file.case + 1, (rows, cols));
        self.note_what_was_assumed()?;
        match answer {
            Answer::Number(number) => self.number(&number, None),
            Answer::WithPath(answer) => self.number(&answer.0, Some(answer.1.as_ref())),
            Answer::Words(maze) => self.list_words(&maze),
            Answer::Failed(error) => self.report_error(&error),
        }
    }

    fn note_what_was_assumed(&mut self) -> Result<(), Failure> {
        let Current { layout, case, shape: (rows, cols), .. } = self.file;
        if case == 2 && layout == Some(Layout::Bare) {
            self.note(Note::BlankLines)?;
        }
        let shapes = &mut self.file.noted_shapes;
        let has_no_header = matches!(layout, Some(Layout::Bare | Layout::List));
        if has_no_header && shapes.len() < MOST_SHAPES && !shapes.contains(&(rows, cols)) {
            shapes.push((rows, cols));
            self.note(Note::Shape { case, rows, cols })?;
        }
        let is_assumed =
            matches!(self.question, Question::Paths(Paths { modulus_is_assumed: true, .. }));
        if case == 1 && is_assumed && layout != Some(Layout::Cases) {
            self.note(Note::AssumedModulus)?;
        }
        Ok(())
    }

    fn note(&mut self, note: Note) -> Result<(), Failure> {
        if self.given.admits(note, self.file.index) {
            self.flush()?;
            self.context.console.remark(note.about(&self.input.name(self.file.index)));
        }
        Ok(())
    }

    /// Reports a failure that the run outlives.
    fn report(&mut self, failure: Failure) -> Result<(), Failure> {
        self.flush()?;
        let reported = self.context.console.above_bar(|| failure.reported());
        self.failure.get_or_insert(reported);
        Ok(())
    }

    fn report_error(&mut self, error: &Error) -> Result<(), Failure> {
        self.report(failure(&self.input.name(self.file.index), self.file.case, error))
    }

    /// `path` is `None` unless one was asked for.
    fn number(&mut self, number: &Count, path: Option<Option<&Path>>) -> Result<(), Failure> {
        let (modulus, mut digits) = (self.question.modulus(), itoa::Buffer::new());
        let short =
            number.to_u128().and_then(|it| u64::try_from(it).ok()).map(|it| digits.format(it));
        let number: &dyn Display = if let Some(short) = &short { short } else { number };
        let fields: &[_] = match &modulus {
            Some(modulus) => &[("residue", Field::Big(number)), ("modulus", Field::Big(modulus))],
            None => &[("count", Field::Big(number))],
        };
        let Some(moves) = path.map(|path| path.map(Path::to_string)) else {
            return self.record(number, fields);
        };
        let field = ("path", moves.as_deref().map_or(Field::Missing, Field::Text));
        let line = format_args!("{} {number}", moves.as_deref().unwrap_or("-"));
        self.record(&line, &[&[field], fields].concat())
    }

    fn list_words(&mut self, maze: &Maze) -> Result<(), Failure> {
        let Question::Words { limit } = self.question else {
            unreachable!("it was asked for words")
        };
        let mut words = match maze::words(maze, &self.context.job) {
            Ok(words) => words,
            Err(error) => return self.report_error(&error),
        };
        if std::mem::replace(&mut self.has_listed_words, true)
            && self.context.output.format() == Format::Text
        {
            self.context.output.record("", &[])?;
        }
        self.context.output.begin_list(&["file", "case", "rows", "cols", "word", "count"])?;
        for (word, count) in words.by_ref().take(limit) {
            let fields = [("word", Field::Text(&word)), ("count", Field::Big(&count))];
            self.record(&format_args!("{word} {count}"), &fields)?;
        }
        words.next().map_or(Ok(()), |_| self.note(Note::CutList { case: self.file.case, limit }))
    }

    fn record(&mut self, text: &dyn Display, answer: &[(&str, Field)]) -> Result<(), Failure> {
        let (Current { name, case, shape: (rows, cols), .. }, output) =
            (&self.file, &mut self.context.output);
        if output.format() != Format::Text {
            let place = [
                ("file", Field::Text(name)),
                ("case", Field::Bare(case)),
                ("rows", Field::Bare(rows)),
                ("cols", Field::Bare(cols)),
            ];
            output.record("", &[&place, answer].concat())
        } else if self.input.names_files {
            output.record(format_args!("{}\t{case}\t{text}", one_line(name.into())), &[])
        } else {
            output.record(text, &[])
        }
    }
}
