//! Sharing out what has been read among the threads.

use gridcount::{Job, Simd};

use super::input::{Case, Event};

/// A task is worth handing to another thread once it has this many bytes of mazes.
const TASK_BYTES: usize = 1 << 15;

/// Events that one thread answers in turn.
pub struct Task<'a> {
    events: &'a [Event],
    /// It shows how far the latest maze is.
    pub job: Job,
}

impl<'a> Task<'a> {
    pub fn split(mut events: &'a [Event], simd: Simd) -> Vec<Self> {
        let mut tasks = Vec::new();
        while !events.is_empty() {
            let mut bytes = 0;
            let last = events.iter().position(|event| {
                bytes += event.weight();
                bytes >= TASK_BYTES
            });
            let (taken, rest) = events.split_at(last.map_or(events.len(), |last| last + 1));
            tasks.push(Self { events: taken, job: Job::with_simd(simd) });
            events = rest;
        }
        tasks
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.events.iter().filter_map(Event::case)
    }
}
