//! Solving mazes as they arrive. The pool takes whatever has been read, solves it side by side, and
//! prints it in order.

use std::sync::Arc;

use rayon::prelude::*;

use super::answer::{Answer, Printer, Question};
use super::input::{Event, Input};
use super::progress::Progress;
use super::read_ahead::ReadAhead;
use super::task::Task;
use crate::cli::{Context, Failure};

pub fn stream(input: Input, question: Question, context: &mut Context) -> Result<(), Failure> {
    let input = Arc::new(input);
    let mut groups = ReadAhead::start(&input)?;
    answer_groups(&input, &mut groups, question, context)?;
    groups.finish()
}

pub fn answer_groups(
    input: &Input,
    mut groups: impl Iterator<Item = Vec<Event>>,
    question: Question,
    context: &mut Context,
) -> Result<(), Failure> {
    let (console, simd) = (context.console.clone(), context.job.simd());
    let progress = Progress::default();
    let mut printer = Printer::new(input, context);
    let mut answer_group = |events: Vec<Event>| {
        let tasks = Task::split(&events, simd);
        progress.start(&tasks);
        let solve = |task: &Task| -> Vec<_> {
            task.cases().map(|case| question.answer(&case.maze, &task.job)).collect()
        };
        let answers: Vec<Vec<Result<Answer, _>>> = match question {
            // Each may take hundreds of megabytes.
            Question::Distinct => tasks.iter().map(solve).collect(),
            _ => tasks.par_iter().with_max_len(1).map(solve).collect(),
        };
        let mut answers = answers.into_iter().flatten();
        for event in events {
            match event {
                Event::Case(case) => {
                    printer.answer(&case, answers.next().expect("each case has one"))
                }
                Event::Note { file, note } => printer.note(file, note),
                Event::Broken(failure) => printer.report(failure),
            }?;
        }
        printer.flush()
    };
    // The clock starts with the first maze, so that no bar is drawn over someone typing it.
    if let Some(first) = groups.next() {
        let share = || progress.share(input.bytes());
        console.watch("maze", share, || {
            std::iter::once(first).chain(groups).try_for_each(&mut answer_group)
        })?;
    }
    printer.finish()
}
