//! How long a run will take, from short trials on this machine.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use crate::go::cluster::Alone;
use crate::go::plan::{Kernel, Plan, nearest_existing, plan};
use crate::go::sweep::{Entry, seconds_per_byte};
use crate::go::{Board, Error, Method, Options};
use crate::{Job, Modulus};

/// A trial is made again until this much time has gone, and the fastest counts.
const TRIAL_TIME: Duration = Duration::from_millis(150);
/// Two threads show what they cost each other, and a trial has too little work for many more.
const TRIAL_THREADS: usize = 2;
/// Work that is planned to take less than this share of the whole gets no trial of its own.
const LEAST_SHARE: f64 = 0.02;

impl Plan {
    /// The time that the work that is left would take on this machine, scaled from timing a small
    /// board and the scratch folder's disk for about a second. It leaves out the network.
    pub fn estimate_time(&self, job: &Job) -> Result<Duration, Error> {
        let on_disk = self.options.scratch.as_ref().filter(|_| self.scratch_bytes() > 0);
        let per_byte = on_disk.map_or(Ok(0.0), |it| seconds_per_byte(nearest_existing(it)))?;
        let trial = |kernel: Option<Kernel>| kernel.map(Trial::of);
        let seconds = |kind: Option<Trial>, slowness: f64| -> f64 {
            let tasks = self.left().filter(|it| trial(it.cost.kernel) == kind);
            tasks.map(|it| it.cost.seconds_at(slowness, per_byte) * it.share_left()).sum()
        };
        let mut kinds = Vec::new();
        for kind in self.left().map(|it| trial(it.cost.kernel)) {
            kinds.extend((!kinds.contains(&kind)).then_some(kind));
        }
        let planned: f64 = kinds.iter().map(|&it| seconds(it, 1.0)).sum();
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = self.threads().min(cores).min(TRIAL_THREADS);
        let mut total = 0.0;
        for kind in kinds {
            let worth_it = kind.filter(|_| seconds(kind, 1.0) >= LEAST_SHARE * planned);
            total += seconds(kind, worth_it.map_or(Ok(1.0), |it| it.slowness(threads, job))?);
        }
        Ok(Duration::try_from_secs_f64(total).unwrap_or(Duration::MAX))
    }
}

/// A small count that runs the same kernel as a large one.
#[derive(Clone, Copy, PartialEq)]
struct Trial {
    method: Method,
    sides: [u32; 2],
    /// Zero for none.
    modulus: u128,
}

impl Trial {
    fn of(kernel: Kernel) -> Self {
        let (method, sides, modulus) = match kernel {
            Kernel::Sweep(_, None) => (Method::Sweep, [10, 15], 0),
            Kernel::Sweep(Entry::Bits16, _) => (Method::Sweep, [11, 19], 32_003),
            Kernel::Sweep(Entry::Bits32, _) => (Method::Sweep, [11, 13], (1 << 31) - 1),
            Kernel::Sweep(Entry::Bits64, _) => (Method::Sweep, [10, 25], (1 << 61) - 1),
            Kernel::Power(None) => (Method::Recurrence, [3, 30_000], 0),
            Kernel::Power(Some(_)) => (Method::Recurrence, [6, 1_000_000], (1 << 61) - 1),
            Kernel::Corners => (Method::Corners, [11, 12], 0),
            Kernel::Liberties => (Method::Liberties, [8, 12], 0),
        };
        Self { method, sides, modulus }
    }

    /// The time that it takes, over the time that was planned.
    fn slowness(self, threads: usize, job: &Job) -> Result<f64, Error> {
        let board = Board::new(self.sides[0], self.sides[1])?;
        let options = Options::new().threads(threads).method(self.method);
        let options = Modulus::new(self.modulus).into_iter().fold(options, Options::modulus);
        // Without the memory for a trial, the planned time must do.
        let Some(plan) = plan(board, &options, 1).ok().filter(Plan::fits) else { return Ok(1.0) };
        let planned: f64 = plan.left().map(|it| it.cost.seconds()).sum();
        let (mut fastest, begun) = (Duration::MAX, Instant::now());
        while fastest == Duration::MAX || begun.elapsed() < TRIAL_TIME {
            let started = Instant::now();
            super::run(&Alone, &board.into(), &options, job, &mut |_| ControlFlow::Continue(()))?;
            fastest = fastest.min(started.elapsed());
        }
        Ok(fastest.as_secs_f64() / planned)
    }
}
