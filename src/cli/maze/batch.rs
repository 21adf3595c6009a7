//! Solving mazes as they arrive. The pool takes whatever has been read, solves it side by side, and
//! prints it in order. It takes more before it runs dry, so that no thread waits for the last maze.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use gridcount::Simd;
use rayon::{ScopeFifo, Yield};

use super::answer::{Printer, Question};
use super::input::{Event, Input};
use super::progress::Progress;
use super::read_ahead::{ReadAhead, Wait};
use super::task::{Solved, Task};
use crate::cli::{Context, Failure};

/// The pool takes more once it holds less than this for each thread. So large mazes go one at a time.
const LOW_BYTES: usize = 1 << 19;

pub fn stream(input: Input, question: Question, context: &mut Context) -> Result<(), Failure> {
    let input = Arc::new(input);
    let mut groups = ReadAhead::start(&input)?;
    answer_groups(&input, |wait| groups.take(wait), question, context)?;
    groups.finish()
}

pub fn answer_groups(
    input: &Input,
    mut take: impl FnMut(Wait) -> Option<Vec<Event>>,
    question: Question,
    context: &mut Context,
) -> Result<(), Failure> {
    let (console, simd) = (context.console.clone(), context.job.simd());
    let progress = &Progress::default();
    let printer = Printer::new(input, context);
    let mut batch = Batch { question, simd, progress, printer, tasks: VecDeque::new(), bytes: 0 };
    // The clock starts with the first maze, so that no bar is drawn over someone typing it.
    if let Some(first) = take(Wait::Yes) {
        let share = || progress.share(input.bytes());
        console.watch("maze", share, || {
            batch.answer(first, &mut take)?;
            while let Some(events) = take(Wait::Yes) {
                batch.answer(events, &mut take)?;
            }
            Ok::<_, Failure>(())
        })?;
    }
    batch.printer.finish()
}

struct Batch<'a> {
    question: Question,
    simd: Simd,
    progress: &'a Progress,
    printer: Printer<'a>,
    /// Those that are not printed yet, in order, and their weight.
    tasks: VecDeque<Receiver<Solved>>,
    bytes: usize,
}

impl Batch<'_> {
    /// Answers `events`, and any more that arrive in time.
    fn answer(
        &mut self,
        events: Vec<Event>,
        mut take: impl FnMut(Wait) -> Option<Vec<Event>>,
    ) -> Result<(), Failure> {
        rayon::in_place_scope_fifo(|scope| {
            self.submit(scope, events);
            while rayon::yield_local() == Some(Yield::Executed) {
                self.print_solved()?;
                if self.bytes < LOW_BYTES * rayon::current_num_threads()
                    && let Some(events) = take(Wait::No)
                {
                    self.printer.flush()?;
                    self.submit(scope, events);
                }
            }
            Ok::<_, Failure>(())
        })?;
        self.print_solved()?;
        self.printer.flush()
    }

    fn submit(&mut self, scope: &ScopeFifo, events: Vec<Event>) {
        let mut tasks = Task::split(events, self.simd).peekable();
        while let Some(task) = tasks.next() {
            let is_alone = self.tasks.is_empty() && tasks.peek().is_none();
            let (question, (sender, solved)) = (self.question, mpsc::sync_channel(1));
            self.progress.start(&task);
            self.bytes += task.weight;
            self.tasks.push_back(solved);
            let solve = move || drop(sender.send(task.solve(question)));
            match question {
                // Each may take hundreds of megabytes.
                Question::Distinct => solve(),
                // A thread woken for nothing would take a core from the reader.
                _ if is_alone => solve(),
                _ => scope.spawn_fifo(|_| solve()),
            }
        }
    }

    /// Prints up to the first task that is not solved yet.
    fn print_solved(&mut self) -> Result<(), Failure> {
        while let Some(Solved { task, answers }) =
            self.tasks.front().and_then(|it| it.try_recv().ok())
        {
            self.tasks.pop_front();
            self.bytes -= task.weight;
            self.progress.finish_oldest();
            let mut answers = answers.into_iter();
            for event in task.events {
                match event {
                    Event::Case(case) => {
                        self.printer.answer(&case, answers.next().expect("each case has one"))
                    }
                    Event::Note { file, note } => self.printer.note(file, note),
                    Event::Broken(failure) => self.printer.report(failure),
                }?;
            }
        }
        Ok(())
    }
}
