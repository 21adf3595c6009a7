//! How much of a batch is solved, measured in the bytes that its mazes take as plain text.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use gridcount::Job;

use super::task::Task;

#[derive(Default)]
pub struct Progress(Mutex<State>);

#[derive(Default)]
struct State {
    finished: usize,
    running: VecDeque<(usize, Job)>,
}

impl Progress {
    pub fn start(&self, task: &Task) {
        let mazes = task.cases().map(|case| &case.maze);
        let bytes = mazes.map(|maze| maze.rows() * (maze.cols() + 1) + 2).sum();
        self.state().running.push_back((bytes, task.job.clone()));
    }

    pub fn finish_oldest(&self) {
        let State { finished, running } = &mut *self.state();
        *finished += running.pop_front().map_or(0, |(bytes, _)| bytes);
    }

    pub fn share(&self, total_bytes: Option<u64>) -> Option<f64> {
        let State { finished, running } = &*self.state();
        let running: Vec<_> = running.iter().filter(|(bytes, _)| *bytes > 0).collect();
        match (total_bytes, &running[..]) {
            (Some(total), _) => {
                let started: f64 =
                    running.iter().map(|(bytes, job)| *bytes as f64 * job.progress()).sum();
                Some(((*finished as f64 + started) / total as f64).min(1.0))
            }
            // A stream has no known end, but a first maze that takes long is usually all of it.
            (None, [(_, job)]) if *finished == 0 => Some(job.progress()),
            (None, _) => None,
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
