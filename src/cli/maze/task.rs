//! Sharing out what has been read among the threads.

use gridcount::maze::Error;
use gridcount::{Job, Simd};

use super::answer::{Answer, Question};
use super::input::{Case, Event};

/// A task is worth handing to another thread once it has this many bytes of mazes.
const TASK_BYTES: usize = 1 << 15;

/// Events that one thread answers in turn.
pub struct Task {
    pub events: Vec<Event>,
    pub weight: usize,
    /// It shows how far the latest maze is.
    pub job: Job,
}

pub struct Solved {
    pub task: Task,
    /// One for each case.
    pub answers: Vec<Result<Answer, Error>>,
}

impl Task {
    pub fn split(events: Vec<Event>, simd: Simd) -> impl Iterator<Item = Self> {
        let mut rest = events.into_iter();
        std::iter::from_fn(move || {
            let mut weight = 0;
            let last = rest.as_slice().iter().position(|event| {
                weight += event.weight();
                weight >= TASK_BYTES
            });
            let events: Vec<_> = rest.by_ref().take(last.map_or(usize::MAX, |it| it + 1)).collect();
            (!events.is_empty()).then(|| Self { events, weight, job: Job::with_simd(simd) })
        })
    }

    pub fn solve(self, question: Question) -> Solved {
        let answers = self.cases().map(|case| question.answer(&case.maze, &self.job)).collect();
        Solved { task: self, answers }
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.events.iter().filter_map(Event::case)
    }
}
