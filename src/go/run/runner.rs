//! The one loop: every task of every count, table, part and check goes through it.

use std::sync::Arc;

use super::pooled::Pooled;
use crate::go::Error;
use crate::go::cluster::Cluster;
use crate::go::corners::Gathering;
use crate::go::liberties::Counter;
use crate::go::plan::{Plan, Task, Work};
use crate::go::record::Flaw;
use crate::go::stepper::{Stepper, Value};
use crate::go::store::{Claim, Shelf};
use crate::go::sweep::{Blueprint, Engine, Sweep};
use crate::go::threads::Threads;
use crate::{Count, Job};

/// The units of progress that a whole plan is worth.
const WHOLE: f64 = (1u64 << 60) as f64;

/// Takes the value of each length in turn, and says whether more are wanted.
pub type Sink<'s> = &'s mut dyn FnMut(u64, Value) -> Result<bool, Error>;

pub struct Runner<'a> {
    cluster: &'a dyn Cluster,
    job: &'a Job,
    budget: u64,
    /// The last sweep's, which the next may share.
    engine: Option<(&'a Arc<Blueprint>, Engine<'a>)>,
    /// The planned seconds of the tasks that are behind it, and of all.
    done: f64,
    total: f64,
}

impl<'a> Runner<'a> {
    pub fn new(plan: &Plan, cluster: &'a dyn Cluster, job: &'a Job) -> Self {
        job.begin(WHOLE as u64);
        let total = plan.tasks().map(seconds).sum();
        Self { cluster, job, budget: plan.budget(), engine: None, done: 0.0, total }
    }

    /// Gives a task's values to `sink`, from the folder as far as it has them. Returns whether more
    /// are wanted.
    pub fn run(
        &mut self,
        task: &'a Task,
        shelf: &Shelf,
        terms: Vec<Count>,
        sink: Sink,
    ) -> Result<bool, Error> {
        let wanted = match (&task.work, shelf.result(&task.stem, task.boards())) {
            (Work::Known(value), _) => replay(task, value, sink)?,
            (_, Some(counts)) => replay(task, &counts, sink)?,
            (_, None) => self.claim_and_count(task, shelf, terms, sink)?,
        };
        self.done += seconds(task);
        self.job.reach((self.done / self.total * WHOLE) as u64);
        Ok(wanted)
    }

    fn claim_and_count(
        &mut self,
        task: &'a Task,
        shelf: &Shelf,
        terms: Vec<Count>,
        sink: Sink,
    ) -> Result<bool, Error> {
        let mut claim = Claim::new(shelf, &task.stem, &task.keeping)?;
        if let Some(claim) = &claim {
            if let Some(counts) = claim.result(task.boards()) {
                return replay(task, &counts, sink);
            }
            claim.stop_if_wanted()?;
        }
        let scale = seconds(task) / self.total * WHOLE / task.cost.units.max(1.0);
        let (job, start) = (self.job.scaled(scale), (self.done / self.total * WHOLE) as u64);
        let mut stepper = self.stepper(task, claim.as_ref(), terms)?;
        let outcome = count(task, &mut *stepper, claim.as_mut(), (&job, start), sink);
        // Work that has led to a failed check is not to be resumed.
        if let (Err(Error::CheckFailed(_)), Some(claim)) = (&outcome, &claim) {
            claim.tidy()?;
        }
        outcome
    }

    fn stepper(
        &mut self,
        task: &'a Task,
        claim: Option<&Claim>,
        terms: Vec<Count>,
    ) -> Result<Box<dyn Stepper + '_>, Error> {
        // An engine that cannot be shared goes first, to make room.
        let (cluster, last) = (self.cluster, self.engine.take());
        let stepper: Box<dyn Stepper + Send> = match &task.work {
            Work::Sweep(route, blueprint) | Work::Terms(route, blueprint) => {
                let engine = match last.filter(|(it, _)| Arc::ptr_eq(it, blueprint)) {
                    Some((_, engine)) => engine,
                    None => Engine::new(blueprint, cluster, self.job)?,
                };
                let (_, engine) = self.engine.insert((blueprint, engine));
                return Ok(Box::new(Sweep::start(engine, *route, claim.and_then(Claim::scratch))?));
            }
            Work::Corners(share, _) => {
                return Ok(Box::new(Gathering::new(share, task.cost.threads, cluster)?));
            }
            Work::Power(powering) => powering.start(terms, self.job.simd()),
            Work::Liberties(itinerary, taken) => {
                Box::new(Counter::new(itinerary, self.budget, *taken))
            }
            Work::Known(_) => unreachable!("it is never counted"),
        };
        let threads = cluster.agree(Threads::new(task.cost.threads))?;
        Ok(Box::new(Pooled { stepper, threads, cluster }))
    }
}

/// The job stands at `start` before the task.
fn count(
    task: &Task,
    stepper: &mut dyn Stepper,
    mut claim: Option<&mut Claim>,
    (job, start): (&Job, u64),
    sink: Sink,
) -> Result<bool, Error> {
    let known = match &mut claim {
        Some(claim) => claim.resume(stepper)?,
        None => stepper.restart().map(|()| &[][..])?,
    };
    if !known.is_empty() && !replay(task, known, sink)? {
        return Ok(false);
    }
    job.advance(stepper.work_done() as u64);
    let (mut given, mut has_restarted) = (stepper.standing().boards, false);
    while given < task.boards() {
        let pause = claim.as_ref().map(|it| it.pause()).unwrap_or_default();
        let value = match (stepper.advance(job, &pause), &mut claim) {
            // A damaged vector has no older copy. Twice is a failing disk.
            (Err(flaw @ Flaw::Damaged { .. }), Some(claim)) if !has_restarted => {
                has_restarted = true;
                claim.recover(stepper, flaw)?;
                job.reach(start);
                continue;
            }
            (outcome, _) => outcome?,
        };
        let boards = stepper.standing().boards;
        if let Some(claim) = &mut claim {
            value.iter().for_each(|value| claim.record(value));
            if boards == task.boards() {
                claim.finish().and_then(|()| claim.tidy())?;
            }
        }
        let wanted = match value.filter(|_| boards > given) {
            Some(value) => sink(task.lengths.start() + given, value)?,
            None => true,
        };
        given = given.max(boards);
        if let Some(claim) = claim.as_mut().filter(|_| given < task.boards()) {
            claim.offer(stepper, !wanted)?;
        }
        if !wanted {
            return Ok(false);
        }
    }
    Ok(true)
}

fn replay(task: &Task, counts: &[Count], sink: Sink) -> Result<bool, Error> {
    let values = counts.chunks(if task.boards() == 1 { counts.len() } else { 1 });
    for (value, length) in values.zip(task.lengths.clone()) {
        if !sink(length, value.to_vec())? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Never quite nothing, so that every plan has a total.
fn seconds(task: &Task) -> f64 {
    task.cost.seconds().max(1e-9)
}
