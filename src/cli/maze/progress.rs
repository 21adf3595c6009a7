//! How much of a batch is solved, measured in the bytes that its mazes take as plain text.

use std::sync::{Mutex, PoisonError};

use gridcount::Job;

use super::task::Task;

#[derive(Default)]
pub struct Progress(Mutex<State>);

#[derive(Default)]
struct State {
    finished: usize,
    running: Vec<(usize, Job)>,
}

impl Progress {
    /// Counts the earlier tasks as finished, and follows these.
    pub fn start(&self, tasks: &[Task]) {
        let State { finished, running } =
            &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        *finished += running.drain(..).map(|(bytes, _)| bytes).sum::<usize>();
        for task in tasks {
            let mazes = task.cases().map(|case| &case.maze);
            let bytes = mazes.map(|maze| maze.rows() * (maze.cols() + 1) + 2).sum();
            if bytes > 0 {
                running.push((bytes, task.job.clone()));
            }
        }
    }

    pub fn share(&self, total_bytes: Option<u64>) -> Option<f64> {
        let State { finished, running } = &*self.0.lock().unwrap_or_else(PoisonError::into_inner);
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
}
