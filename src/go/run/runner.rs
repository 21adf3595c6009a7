//! The one loop: every sweep of every count, table, part and check goes through it.

use crate::go::Error;
use crate::go::cluster::Cluster;
use crate::go::plan::Task;
use crate::go::record::Fault;
use crate::go::store::{Claim, Folder};
use crate::go::sweep::{Engine, Route, Sweep};
use crate::{Count, Job};

/// Takes the count of each length in turn, and says whether more are wanted.
pub type Sink<'s> = &'s mut dyn FnMut(u64, Count) -> Result<bool, Error>;

pub struct Runner<'a> {
    cluster: &'a dyn Cluster,
    job: &'a Job,
    /// The last task's, which the next may share.
    engine: Option<(&'a Task, Engine<'a>)>,
    /// The progress that finished tasks have made.
    done: f64,
}

impl<'a> Runner<'a> {
    pub fn new(
        tasks: impl Iterator<Item = &'a Task>,
        cluster: &'a dyn Cluster,
        job: &'a Job,
    ) -> Self {
        job.begin(tasks.map(Task::work).sum::<f64>() as u64);
        Self { cluster, job, engine: None, done: 0.0 }
    }

    /// Gives a task's counts to `sink`, from the folder as far as it has them. Returns whether more
    /// are wanted.
    pub fn run(
        &mut self,
        task: &'a Task,
        folder: Option<&Folder>,
        sink: Sink,
    ) -> Result<bool, Error> {
        let wanted = self.counts(task, folder, sink)?;
        self.done += task.work();
        self.job.reach(self.done.ceil() as u64);
        Ok(wanted)
    }

    fn counts(
        &mut self,
        task: &'a Task,
        folder: Option<&Folder>,
        sink: Sink,
    ) -> Result<bool, Error> {
        let route = task.route;
        if let Some((folder, counts)) = folder.and_then(|it| Some((it, it.result(route)?))) {
            // A kill may have come between saving the result and deleting the rest.
            if let Some(Ok(claim)) = folder.has_leftovers(route).then(|| Claim::new(folder, route))
            {
                claim.tidy()?;
            }
            return replay(route, &counts, sink);
        }
        let mut claim = folder.map(|folder| Claim::new(folder, route)).transpose()?;
        if let Some(claim) = &claim {
            claim.stop_if_wanted()?;
            if let Some(counts) = claim.result()? {
                return replay(route, &counts, sink);
            }
        }
        let outcome = match task.powering {
            None => self.sweep(task, claim.as_mut(), sink),
            Some(_) => self.power(task, claim.as_mut(), sink),
        };
        // Work that has led to a failed check is not to be resumed either.
        let is_over = claim.as_ref().is_some_and(Claim::has_result)
            || matches!(outcome, Err(Error::CheckFailed(_)));
        if let Some(claim) = claim.filter(|_| is_over) {
            claim.tidy()?;
        }
        outcome
    }

    fn sweep(
        &mut self,
        task: &'a Task,
        mut claim: Option<&mut Claim>,
        sink: Sink,
    ) -> Result<bool, Error> {
        let (route, job, done) = (task.swept(), self.job, self.done);
        let scratch = claim.as_ref().and_then(|it| it.scratch());
        let mut sweep = Sweep::start(self.engine(task)?, route, scratch)?;
        if let Some(claim) = &mut claim {
            if !replay(route, claim.resume(&mut sweep)?, sink)? {
                return Ok(false);
            }
            job.reach((done + sweep.work_done()) as u64);
        }
        let (mut given, mut has_restarted) = (sweep.counted(), false);
        while !sweep.is_done() {
            let outcome = sweep.advance(job, &|| claim.as_ref().is_some_and(|it| it.stop_wanted()));
            let count = match (outcome, &mut claim) {
                // A damaged vector has no older copy. Twice is a failing disk.
                (Err(fault @ Fault::Damaged { .. }), Some(claim)) if !has_restarted => {
                    has_restarted = true;
                    claim.recover(&mut sweep, fault)?;
                    job.reach(done as u64);
                    continue;
                }
                (outcome, _) => outcome?,
            };
            if let Some(count) = count {
                claim.as_mut().map(|it| it.record(&count)).transpose()?;
                if sweep.counted() > given && !sink(route.shortest + given, count)? {
                    return Ok(false);
                }
                given = given.max(sweep.counted());
            }
            if let Some(claim) = claim.as_mut().filter(|_| !sweep.is_done()) {
                claim.offer(&mut sweep)?;
            }
        }
        Ok(true)
    }

    /// Only the result is saved: the sweep is short.
    fn power(
        &mut self,
        task: &'a Task,
        claim: Option<&mut Claim>,
        sink: Sink,
    ) -> Result<bool, Error> {
        let mut terms = Vec::new();
        self.sweep(task, None, &mut |_, count| {
            terms.push(count);
            claim.as_ref().map(|it| it.stop_if_wanted()).transpose().map(|_| true)
        })?;
        let (job, powering) = (self.job, task.powering.expect("the task is to power"));
        let count =
            self.engine(task)?.on_its_threads(|| powering.count(terms, job, task.powering_work()));
        let count = self.cluster.agree(count)?;
        claim.map(|it| it.record(&count)).transpose()?;
        sink(task.route.longest, count)
    }

    fn engine(&mut self, task: &'a Task) -> Result<&mut Engine<'a>, Error> {
        // The old one goes first, to make room.
        let kept = self.engine.take().filter(|(last, _)| last.shares_engine(task));
        let engine = match kept {
            Some((_, engine)) => engine,
            None => Engine::new(&task.blueprint, self.cluster, self.job)?,
        };
        Ok(&mut self.engine.insert((task, engine)).1)
    }
}

fn replay(route: Route, counts: &[Count], sink: Sink) -> Result<bool, Error> {
    for (count, length) in counts.iter().zip(route.shortest..) {
        if !sink(length, count.clone())? {
            return Ok(false);
        }
    }
    Ok(true)
}
