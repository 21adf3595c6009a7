//! The files of one task, while one run has charge of them.

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use super::names::Kind;
use super::{Shelf, migrate};
use crate::Count;
use crate::go::cluster::Cluster;
use crate::go::record::{self, Encoder, Flaw, Lock};
use crate::go::stepper::{Pause, Saved, Stepper};
use crate::go::sweep::Scratch;
use crate::go::{Checkpoint, Error, Event};

/// How a task is kept while it is on its way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Keeping {
    /// In snapshots, of which this many ranks each write a share.
    Snapshots { ranks: usize },
    /// As a vector in this folder, which saves itself as it goes.
    OnDisk(PathBuf),
}

pub struct Claim<'a> {
    shelf: Shelf<'a>,
    settings: &'a Checkpoint,
    cluster: &'a dyn Cluster,
    stem: &'a str,
    keeping: &'a Keeping,
    /// Held by rank 0, for all.
    _lock: Option<Lock>,
    /// The snapshots that the next one will replace.
    snapshots: Vec<Kind>,
    saved_at: Instant,
    saved_steps: u64,
    /// Those that the task has given so far, and how many of them are in the folder.
    counts: Vec<Count>,
    saved_counts: usize,
}

impl<'a> Claim<'a> {
    /// There is none without a checkpoint. Damaged files are cleared away.
    pub fn new(
        shelf: &Shelf<'a>,
        stem: &'a str,
        keeping: &'a Keeping,
    ) -> Result<Option<Self>, Error> {
        let (cluster, Some(settings)) = (shelf.folder.cluster, &shelf.folder.options.checkpoint)
        else {
            return Ok(None);
        };
        let lock = || Lock::take(shelf.path(stem, Kind::Lock));
        let _lock = cluster.agree(cluster.is_first().then(lock).transpose())?;
        let shelf = shelf.look_again(stem)?;
        cluster.on_first(|| {
            shelf.of(stem).filter(|it| it.1.content.is_err()).try_for_each(|(kind, found)| {
                let path = shelf.path_at(found.place, stem, kind);
                shelf
                    .salvage(migrate::open(&path, shelf.owner).and_then(|mut it| it.rest()))
                    .map(drop)
            })
        })?;
        let kinds = shelf.of(stem).map(|it| it.0);
        let snapshots = kinds.filter(|it| matches!(it, Kind::Snapshot { .. })).collect();
        let (saved_at, (saved_steps, counts, saved_counts)) = (Instant::now(), Default::default());
        Ok(Some(Self {
            shelf,
            settings,
            cluster,
            stem,
            keeping,
            _lock,
            snapshots,
            saved_at,
            saved_steps,
            counts,
            saved_counts,
        }))
    }

    /// The result, if another run has just saved it.
    pub fn result(&self, boards: u64) -> Option<Vec<Count>> {
        self.shelf.result(self.stem, boards)
    }

    pub fn scratch(&self) -> Option<Scratch> {
        let Keeping::OnDisk(folder) = self.keeping else { return None };
        let [vector, map] =
            [Kind::Vector, Kind::Map].map(|it| self.shelf.path_in(folder, self.stem, it));
        Some(Scratch { vector, map, owner: self.shelf.owner })
    }

    /// Takes the task as far as the folder can, and returns the counts that it gave on the way.
    pub fn resume(&mut self, stepper: &mut dyn Stepper) -> Result<&[Count], Error> {
        self.counts = self.shelf.counts(self.stem);
        match self.load(stepper)? {
            Some(path) => self.tell(Event::Resumed { path }),
            None => self.cluster.agree(stepper.restart())?,
        }
        if let Keeping::OnDisk(folder) = self.keeping {
            self.note_scratch(folder)?;
        }
        let standing = stepper.standing();
        self.counts.truncate(standing.boards as usize);
        (self.saved_counts, self.saved_steps) = (self.counts.len(), standing.steps);
        self.saved_at = Instant::now();
        Ok(&self.counts)
    }

    /// Starts a sweep again whose vector turned out to be damaged.
    pub fn recover(&mut self, stepper: &mut dyn Stepper, flaw: Flaw) -> Result<(), Error> {
        self.shelf.salvage::<()>(Err(flaw))?;
        (self.counts, self.saved_counts) = (Vec::new(), 0);
        stepper.restart()
    }

    /// Notes the value of the task's next board.
    pub fn record(&mut self, value: &[Count]) {
        self.counts.extend_from_slice(value);
    }

    /// When the step in hand should end.
    pub fn pause(&self) -> Pause {
        let due = self.saved_at.checked_add(self.settings.interval);
        Pause { stop: Some(self.settings.stop.clone()), due }
    }

    /// Saves the task if that is due or the run is leaving it, and stops if that was asked for.
    pub fn offer(&mut self, stepper: &mut dyn Stepper, is_leaving: bool) -> Result<(), Error> {
        let (cluster, pause, steps) = (self.cluster, self.pause(), stepper.standing().steps);
        let is_stop = !cluster.all(!pause.is_stop());
        let is_due = is_leaving || !cluster.all(!pause.is_due());
        let is_on_disk = matches!(self.keeping, Keeping::OnDisk(_));
        if (is_due || is_on_disk) && self.saved_counts < self.counts.len() {
            self.write(Kind::Counts, Encoder::counts(&self.counts))?;
            self.saved_counts = self.counts.len();
        }
        if let &Keeping::Snapshots { ranks } = self.keeping
            && is_due
            && steps > self.saved_steps
        {
            let share = |rank| Kind::Snapshot { steps, rank, ranks };
            let path = self.shelf.path(self.stem, share(cluster.rank()));
            let write = || record::write(&path, self.shelf.owner, &stepper.save());
            cluster.agree((cluster.rank() < ranks).then(write).transpose())?;
            // Only now that every rank has the new one can the old ones go.
            let old = std::mem::replace(&mut self.snapshots, (0..ranks).map(share).collect());
            self.discard(old.into_iter().filter(|it| !self.snapshots.contains(it)))?;
            (self.saved_at, self.saved_steps) = (Instant::now(), steps);
        }
        cluster.agree(if is_stop { Err(Error::Stopped) } else { Ok(()) })
    }

    pub fn stop_if_wanted(&self) -> Result<(), Error> {
        let is_stop = !self.cluster.all(!self.pause().is_stop());
        self.cluster.agree(if is_stop { Err(Error::Stopped) } else { Ok(()) })
    }

    /// Saves all that was recorded as the result.
    pub fn finish(&self) -> Result<(), Error> {
        self.write(Kind::Result, Encoder::counts(&self.counts))
    }

    /// Deletes everything but the result.
    pub fn tidy(&self) -> Result<(), Error> {
        let others = [Kind::Counts, Kind::Elsewhere, Kind::Map, Kind::Vector];
        self.discard(self.snapshots.iter().copied().chain(others))
    }

    /// Loads the latest work that is sound on every rank, if there is any.
    fn load(&self, stepper: &mut dyn Stepper) -> Result<Option<PathBuf>, Error> {
        for found in self.shelf.unfinished(self.stem) {
            let (steps, boards) = (found.steps, self.counts.len() as u64);
            let path = match (self.keeping, found.scratch) {
                (Keeping::OnDisk(folder), Some(scratch)) if folder == scratch => found.path,
                (&Keeping::Snapshots { ranks }, None) if ranks == found.ranks => {
                    let rank = self.cluster.rank() % ranks;
                    self.shelf.path(self.stem, Kind::Snapshot { steps, rank, ranks })
                }
                _ => continue,
            };
            let file = migrate::open(&path, self.shelf.owner);
            let loaded = file.and_then(|file| stepper.load(Saved { file, steps, boards }));
            let tag = self.cluster.agree(self.shelf.salvage(loaded))?;
            if self.cluster.all(Some(self.cluster.least(tag.unwrap_or(0))) == tag) {
                return Ok(Some(path));
            }
        }
        Ok(None)
    }

    /// Leaves word of a scratch folder, so that a run without it does not start again unawares.
    fn note_scratch(&self, folder: &PathBuf) -> Result<(), Error> {
        if let Some((_, Scratch { map, .. })) = self.shelf.elsewhere(self.stem).zip(self.scratch())
        {
            self.tell(Event::Damaged { path: map, cause: "is missing" });
        }
        let [scratch, own] = [folder, &self.settings.folder].map(|it| fs::canonicalize(it).ok());
        match scratch.filter(|it| Some(it) != own.as_ref()) {
            Some(path) => self.write(Kind::Elsewhere, path.to_string_lossy().as_bytes().to_vec()),
            None => Ok(()),
        }
    }

    fn write(&self, kind: Kind, payload: Vec<u8>) -> Result<(), Error> {
        let path = self.shelf.path(self.stem, kind);
        self.cluster.on_first(|| record::write(&path, self.shelf.owner, &[payload]))
    }

    fn discard(&self, kinds: impl Iterator<Item = Kind>) -> Result<(), Error> {
        let path = |kind| match (kind, self.keeping) {
            (Kind::Map | Kind::Vector, Keeping::OnDisk(folder)) => {
                self.shelf.path_in(folder, self.stem, kind)
            }
            _ => self.shelf.path(self.stem, kind),
        };
        let mut ours = kinds.map(path).filter(|it| record::is_ours(it));
        self.cluster.on_first(|| ours.try_for_each(|it| record::discard(&it)))
    }

    fn tell(&self, event: Event) {
        if self.cluster.is_first() {
            self.shelf.folder.options.tell(&event);
        }
    }
}
