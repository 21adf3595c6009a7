//! Placing the points of a route, pass by pass.

mod index;
mod pass;
mod state;
mod step;
mod store;
mod worker;

use std::sync::Mutex;

use rayon::prelude::*;

use self::pass::{Dealing, Pass, Passes};
use self::store::{BUCKET_BYTES, Bucket, Pool, lock};
use self::worker::Worker;
use super::budget::Budget;
use super::order::Route;
use super::tally::{Counts, Shape, Tally};
use crate::Job;
use crate::go::Error;
use crate::simd::dispatch;

/// The memory that one route leaves to the next.
pub struct Workspace {
    pool: Pool,
    idle: Mutex<Vec<Worker>>,
}

impl Workspace {
    pub fn new(budget: Budget) -> Self {
        Self { pool: Pool::new(budget), idle: Mutex::default() }
    }

    pub fn budget(&self) -> &Budget {
        &self.pool.budget
    }

    /// A worker whose task fails may be in any state, so it is not used again.
    fn with_worker<T>(
        &self,
        task: impl FnOnce(&mut Worker) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut worker = lock(&self.idle).pop().unwrap_or_default();
        let result = task(&mut worker)?;
        lock(&self.idle).push(worker);
        Ok(result)
    }
}

/// All the states at the start of a pass.
struct Layer {
    buckets: Vec<Mutex<Bucket>>,
    shape: Shape,
}

impl Layer {
    fn new(dealing: Dealing, shape: Shape, budget: &Budget) -> Result<Self, Error> {
        budget.take(dealing.buckets as u64 * BUCKET_BYTES)?;
        Ok(Self { buckets: (0..dealing.buckets).map(|_| Mutex::default()).collect(), shape })
    }

    fn states(&self) -> usize {
        self.buckets.iter().map(|bucket| lock(bucket).len()).sum()
    }

    /// Gives each bucket that has states to `task`, in a worker and in the given shape.
    fn consume<T: Send>(
        self,
        shape: Shape,
        space: &Workspace,
        task: impl Fn(&mut Worker) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let buckets = self.buckets.par_iter().with_max_len(8);
        let results = buckets
            .map(|bucket| std::mem::take(&mut *lock(bucket)))
            .filter(|it| it.len() > 0)
            .map(|bucket| {
                space.with_worker(|worker| {
                    worker.load(bucket, self.shape, shape, &space.pool)?;
                    task(worker)
                })
            });
        let results = results.collect();
        space.budget().give_back(self.buckets.len() as u64 * BUCKET_BYTES);
        results
    }
}

pub fn count(route: &Route, tally: Tally, space: &Workspace, job: &Job) -> Result<Counts, Error> {
    let mut layer = Layer::new(Dealing::TOGETHER, Shape::WORD, space.budget())?;
    lock(&layer.buckets[0]).append(&[0], &[1], &space.pool)?;
    let mut passes = Passes::new(route);
    let mut upcoming = passes.next(1.0);
    while let Some(pass) = upcoming {
        upcoming = passes.next(layer.states() as f64 / pass.forecast);
        let dealing = upcoming.as_ref().map_or(Dealing::TOGETHER, |next| next.dealing);
        layer = advance(layer, &pass, dealing, tally, space, job)?;
    }
    let shape = layer.shape;
    let mut totals =
        layer.consume(shape, space, |worker| Ok(tally.total(shape, worker.counts(shape))))?;
    Ok(totals.pop().unwrap_or_default())
}

fn advance(
    layer: Layer,
    pass: &Pass,
    dealing: Dealing,
    tally: Tally,
    space: &Workspace,
    job: &Job,
) -> Result<Layer, Error> {
    let next = Layer::new(dealing, pass.shape, space.budget())?;
    let work_per_state = pass.work / layer.states() as f64;
    layer.consume(pass.shape, space, |worker| {
        job.advance((work_per_state * worker.len() as f64) as u64);
        for step in &pass.steps {
            job.check()?;
            dispatch!(job.simd(), simd => worker.advance(simd, step, tally, pass.shape, space.budget()))?;
        }
        worker.deal(dealing, pass.shape, &next.buckets, &space.pool)
    })?;
    Ok(next)
}
