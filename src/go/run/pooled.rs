//! A method that knows nothing of ranks or of pools. Every rank does all of its work.

use crate::Job;
use crate::go::Error;
use crate::go::cluster::Cluster;
use crate::go::record::Flaw;
use crate::go::stepper::{Pause, Payload, Saved, Standing, Stepper, Value};
use crate::go::threads::Threads;

pub struct Pooled<'a> {
    pub stepper: Box<dyn Stepper + Send + 'a>,
    pub threads: Threads,
    pub cluster: &'a dyn Cluster,
}

impl Stepper for Pooled<'_> {
    fn advance(&mut self, job: &Job, pause: &Pause) -> Result<Option<Value>, Flaw> {
        // Ranks must stay in step, so none may give a step up.
        let pause = if self.cluster.ranks() == 1 { pause } else { &Pause::default() };
        let outcome = self.threads.run(|| self.stepper.advance(job, pause));
        Ok(self.cluster.agree(outcome.map_err(Error::from))?)
    }

    fn standing(&self) -> Standing {
        self.stepper.standing()
    }

    fn work_done(&self) -> f64 {
        self.stepper.work_done()
    }

    fn restart(&mut self) -> Result<(), Error> {
        self.stepper.restart()
    }

    fn save(&mut self) -> Payload<'_> {
        self.stepper.save()
    }

    fn load(&mut self, saved: Saved) -> Result<u64, Flaw> {
        self.threads.run(|| self.stepper.load(saved))
    }
}
