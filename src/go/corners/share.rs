//! A share of the pieces on its way: those that are finished, and their sums. Ranks deal out the
//! rest among themselves, afresh for each step.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::counter::Counter;
use super::{Pieces, Sums};
use crate::Job;
use crate::go::Error;
use crate::go::cluster::Cluster;
use crate::go::record::{Decoder, Encoder, Flaw};
use crate::go::stepper::{Pause, Payload, Saved, Standing, Stepper, Value};
use crate::go::threads::Threads;

/// Ranks that may be stopped meet this often, because a signal may reach only one of them.
const MEETING_INTERVAL: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub struct Share {
    pub pieces: Arc<Pieces>,
    /// The costliest first.
    pub list: Vec<u32>,
    /// The memory that their counter may take.
    pub budget: u64,
}

pub struct Gathering<'a> {
    share: &'a Share,
    cluster: &'a dyn Cluster,
    threads: (Threads, usize),
    /// A share may have no piece, and then needs no tables.
    counter: Option<Counter<'a>>,
    finished: Vec<u32>,
    sums: Sums,
    has_given: bool,
}

impl<'a> Gathering<'a> {
    pub fn new(share: &'a Share, threads: usize, cluster: &'a dyn Cluster) -> Result<Self, Error> {
        let threads = (cluster.agree(Threads::new(threads))?, threads);
        let (counter, finished, sums, has_given) = Default::default();
        Ok(Self { share, cluster, threads, counter, finished, sums, has_given })
    }

    /// Counts some of this rank's hand, and says which.
    fn count(&mut self, job: &Job, pause: &Pause) -> Result<(Sums, Vec<u32>), Error> {
        let (Share { pieces, list, budget }, (pool, threads)) = (self.share, &self.threads);
        let finished: FxHashSet<_> = self.finished.iter().collect();
        let left = list.iter().copied().filter(|it| !finished.contains(it));
        let mut hand = pieces.deal(left, self.cluster.ranks()).swap_remove(self.cluster.rank());
        if hand.is_empty() {
            return Ok(Default::default());
        }
        let counter = match &mut self.counter {
            Some(counter) => counter,
            none => none.insert(pool.run(|| Counter::new(pieces, *threads, *budget, job))?),
        };
        let (must_meet, started) =
            (self.cluster.ranks() > 1 && pause.stop.is_some(), Instant::now());
        let is_over = || pause.is_due() || must_meet && started.elapsed() > MEETING_INTERVAL;
        let (sums, len) = pool.run(|| counter.count(&hand, &is_over, job))?;
        hand.truncate(len);
        Ok((sums, hand))
    }

    /// Takes in what [`encode`] made, if its sums are those of its pieces.
    fn add(&mut self, bytes: &[u8]) -> Option<()> {
        let mut bytes = Decoder(bytes);
        let sums = Sums::from_value(&Decoder(bytes.bytes()?).counts()?)?;
        let pieces: Vec<u32> =
            bytes.0.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        let is_own = |piece: &u32| self.share.list.binary_search(piece).is_ok();
        (pieces.iter().all(is_own) && sums.is_of(pieces.iter().copied())).then(|| {
            self.sums += &sums;
            self.finished.extend(pieces);
        })
    }
}

fn encode(sums: &Sums, pieces: &[u32]) -> Vec<u8> {
    let mut out = Encoder::default();
    out.bytes(&Encoder::counts(&sums.to_value()));
    out.0.into_iter().chain(pieces.iter().flat_map(|it| it.to_le_bytes())).collect()
}

impl Stepper for Gathering<'_> {
    fn advance(&mut self, job: &Job, pause: &Pause) -> Result<Option<Value>, Flaw> {
        let (sums, pieces) = self.cluster.agree(self.count(job, pause))?;
        for bytes in self.cluster.gather(&encode(&sums, &pieces)) {
            self.add(&bytes)
                .ok_or(Error::CheckFailed("some sums are not those of their pieces"))?;
        }
        self.has_given = self.finished.len() >= self.share.list.len();
        Ok(self.has_given.then(|| self.sums.to_value()))
    }

    fn standing(&self) -> Standing {
        Standing { steps: self.finished.len() as u64, boards: self.has_given.into() }
    }

    fn work_done(&self) -> f64 {
        self.share.pieces.cost_of(&self.finished) as f64 / self.cluster.ranks() as f64
    }

    fn restart(&mut self) -> Result<(), Error> {
        (self.finished, self.sums) = Default::default();
        Ok(())
    }

    fn save(&mut self) -> Payload<'_> {
        vec![encode(&self.sums, &self.finished).into()]
    }

    fn load(&mut self, Saved { mut file, .. }: Saved) -> Result<u64, Flaw> {
        self.restart()?;
        let added = self.add(&file.rest()?);
        added.map(|()| 0).ok_or_else(|| file.damaged("does not hold pieces of its part"))
    }
}
