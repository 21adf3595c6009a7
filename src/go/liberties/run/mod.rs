//! Placing the points of an order, stage by stage.

mod index;
mod placer;
mod stage;
mod state;
mod step;
mod store;

use std::sync::{Mutex, PoisonError};

use bytemuck::pod_collect_to_vec;
use rayon::prelude::*;

use self::placer::Placer;
use self::stage::{Bucketing, Stage, Stages};
use self::state::State;
use self::store::{BUCKET_BYTES, Bucket, Pool, lock};
use super::budget::Budget;
use super::order::Order;
use super::tally::{Counts, Shape, Tally};
use crate::Job;
use crate::go::Error;
use crate::go::record::{Flaw, Reader};
use crate::go::stepper::Payload;
use crate::simd::dispatch;

/// The memory that one order leaves to the next.
pub struct Workspace {
    pool: Pool,
    idle: Mutex<Vec<Placer>>,
}

impl Workspace {
    pub fn new(budget: Budget) -> Self {
        Self { pool: Pool::new(budget), idle: Mutex::default() }
    }

    /// Frees all its memory. No states may be left.
    pub fn clear(&mut self) {
        *self = Self::new(self.budget().afresh());
    }

    fn budget(&self) -> &Budget {
        &self.pool.budget
    }

    /// A placer whose task fails may be in any state, so it is not used again.
    fn with_placer<T>(
        &self,
        task: impl FnOnce(&mut Placer) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut placer = lock(&self.idle).pop().unwrap_or_default();
        let result = task(&mut placer)?;
        lock(&self.idle).push(placer);
        Ok(result)
    }
}

/// All the states at the start of a stage.
struct Layer {
    buckets: Vec<Mutex<Bucket>>,
    shape: Shape,
}

impl Layer {
    fn new(bucketing: Bucketing, shape: Shape, budget: &Budget) -> Result<Self, Error> {
        budget.take(bucketing.buckets as u64 * BUCKET_BYTES)?;
        Ok(Self { buckets: (0..bucketing.buckets).map(|_| Mutex::default()).collect(), shape })
    }

    fn states(&self) -> usize {
        self.buckets.iter().map(|bucket| lock(bucket).len()).sum()
    }

    /// Gives each bucket that has states to `task`, in a placer and in the given shape.
    fn consume<T: Send>(
        self,
        shape: Shape,
        space: &Workspace,
        task: impl Fn(&mut Placer) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let buckets = self.buckets.par_iter().with_max_len(2);
        let results = buckets
            .map(|bucket| std::mem::take(&mut *lock(bucket)))
            .filter(|it| it.len() > 0)
            .map(|bucket| {
                space.with_placer(|placer| {
                    placer.load(bucket, self.shape, shape, &space.pool)?;
                    task(placer)
                })
            });
        let results = results.collect();
        space.budget().give_back(self.buckets.len() as u64 * BUCKET_BYTES);
        results
    }
}

/// One component on its way: the states so far, dealt for the stage that is to come.
pub struct Placing<'a> {
    order: &'a Order,
    placed: usize,
    layer: Layer,
    upcoming: Option<Stage>,
    /// Those after the upcoming one.
    stages: Stages<'a>,
}

impl<'a> Placing<'a> {
    pub fn start(order: &'a Order, space: &Workspace) -> Result<Self, Error> {
        let placing = Self::empty(order, 0, 1.0, space)?;
        space.with_placer(|placer| {
            lock(&placing.layer.buckets[0]).append(&[0], &[1], &mut placer.hand, &space.pool)
        })?;
        Ok(placing)
    }

    /// Ready for `scale` times as many states as forecast.
    fn empty(
        order: &'a Order,
        placed: usize,
        scale: f64,
        space: &Workspace,
    ) -> Result<Self, Error> {
        let mut stages = Stages::after(order, placed);
        let upcoming = stages.next(scale);
        let shape = placed.checked_sub(1).map_or(Shape::WORD, |last| order.forecasts[last].shape);
        let layer = Layer::new(Bucketing::of(upcoming.as_ref()), shape, space.budget())?;
        Ok(Self { order, placed, layer, upcoming, stages })
    }

    pub fn placed(&self) -> usize {
        self.placed
    }

    pub fn work_done(&self) -> f64 {
        self.order.work(0..self.placed)
    }

    pub fn advance(mut self, tally: Tally, space: &Workspace, job: &Job) -> Result<Self, Error> {
        let Some(stage) = self.upcoming else { return Ok(self) };
        self.upcoming = self.stages.next(self.layer.states() as f64 / stage.forecast);
        let bucketing = Bucketing::of(self.upcoming.as_ref());
        self.layer = advance(self.layer, &stage, bucketing, tally, space, job)?;
        self.placed += stage.steps.len();
        Ok(self)
    }

    /// Once every point is placed.
    pub fn total(self, tally: Tally, space: &Workspace) -> Result<Counts, Error> {
        let shape = self.layer.shape;
        let total = |placer: &mut Placer| Ok(tally.total(shape, placer.counts(shape)));
        Ok(self.layer.consume(shape, space, total)?.pop().unwrap_or_default())
    }

    /// The order's fingerprint and the number of states, and then each bucket's number of states, its
    /// states, and their counts.
    pub fn save(&mut self) -> Payload<'_> {
        let number = |it: u64| it.to_le_bytes().to_vec().into();
        let mut payload =
            vec![number(self.order.fingerprint()), number(self.layer.states() as u64)];
        for bucket in &mut self.layer.buckets {
            let bucket = bucket.get_mut().unwrap_or_else(PoisonError::into_inner);
            payload.push(number(bucket.len() as u64));
            payload.extend(bucket.bytes().map(Into::into));
        }
        payload
    }

    /// Deals the states afresh, so the sizes of stages and buckets are no part of the format.
    pub fn load(
        order: &'a Order,
        placed: usize,
        file: &mut Reader,
        space: &Workspace,
    ) -> Result<Self, Flaw> {
        let (forecast, [fingerprint, states]) =
            (order.forecasts[placed - 1], [file.number()?, file.number()?]);
        if fingerprint != order.fingerprint() || states > file.left() {
            return Err(file.damaged("has the points in another order"));
        }
        let placing = Self::empty(order, placed, states as f64 / forecast.states, space)?;
        let (bucketing, shape) = (Bucketing::of(placing.upcoming.as_ref()), forecast.shape);
        while file.left() > 0 {
            let len = file.number()?;
            let states = file.take(len.saturating_mul(size_of::<State>() as u64))?;
            let counts = file.take(len * (shape.words() * size_of::<u64>()) as u64)?;
            let (states, counts) = (pod_collect_to_vec(&states), pod_collect_to_vec(&counts));
            space.with_placer(|placer| {
                let mut bucket = Bucket::default();
                bucket.append(&states, &counts, &mut placer.hand, &space.pool)?;
                placer.load(bucket, shape, shape, &space.pool)?;
                placer.deal(bucketing, shape, &placing.layer.buckets, &space.pool)
            })?;
        }
        Ok(placing)
    }
}

fn advance(
    layer: Layer,
    stage: &Stage,
    bucketing: Bucketing,
    tally: Tally,
    space: &Workspace,
    job: &Job,
) -> Result<Layer, Error> {
    let next = Layer::new(bucketing, stage.shape, space.budget())?;
    let work_per_state = stage.work / layer.states() as f64;
    layer.consume(stage.shape, space, |placer| {
        job.advance((work_per_state * placer.len() as f64) as u64);
        for step in &stage.steps {
            job.check()?;
            dispatch!(job.simd(), simd => placer.advance(simd, step, tally, stage.shape, space.budget()))?;
        }
        placer.deal(bucketing, stage.shape, &next.buckets, &space.pool)
    })?;
    Ok(next)
}
