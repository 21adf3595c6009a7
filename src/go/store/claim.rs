//! The files of one sweep, while one run has sole charge of them.

use std::fs::File;
use std::path::PathBuf;
use std::time::Instant;

use super::folder::Folder;
use super::names::{Snapshot, stem};
use super::results;
use crate::Count;
use crate::go::record::{self, DRAFT_SUFFIX, Fault, Reader};
use crate::go::sweep::{Route, Scratch, Sweep};
use crate::go::{Error, Event};

pub struct Claim<'a> {
    folder: &'a Folder<'a>,
    route: Route,
    stem: String,
    /// Held by rank 0, for all.
    _lock: Option<File>,
    last_saved: Instant,
    /// Those of the route's boards so far, and how many of them are in the folder.
    counts: Vec<Count>,
    counts_saved: usize,
    has_result: bool,
}

impl<'a> Claim<'a> {
    pub fn new(folder: &'a Folder<'a>, route: Route) -> Result<Self, Error> {
        let stem = stem(route);
        let lock = || record::lock(&folder.path(&format!("{stem}lock")), false);
        let _lock = folder.cluster.agree(folder.cluster.is_first().then(lock).transpose())?;
        let (last_saved, counts) = (Instant::now(), Vec::new());
        Ok(Self {
            folder,
            route,
            stem,
            _lock,
            last_saved,
            counts,
            counts_saved: 0,
            has_result: false,
        })
    }

    /// The result, if another run has just saved it. A damaged one is cleared away.
    pub fn result(&self) -> Result<Option<Vec<Count>>, Error> {
        let counts = self.read_counts("result", self.route.boards())?;
        Ok(Some(counts).filter(|it| !it.is_empty()))
    }

    pub fn scratch(&self) -> Option<Scratch> {
        let folder = self.folder.options.scratch.as_ref()?;
        let path = |name| self.folder.path_in(folder, &format!("{}{name}", self.stem));
        Some(Scratch { vector: path("vector"), map: path("map"), board: self.folder.board })
    }

    /// Takes the sweep as far as the folder can, and returns the counts that it gave on the way.
    pub fn resume(&mut self, sweep: &mut Sweep) -> Result<&[Count], Error> {
        // A killed run may have left a draft as large as a snapshot.
        self.discard_snapshots(|_, draft| draft)?;
        self.counts = self.read_counts("counts", 0)?;
        let known = self.counts.len() as u64;
        let resumed = match self.scratch().filter(|_| sweep.is_on_disk()) {
            Some(scratch) => self.folder.salvage(sweep.resume(known))?.map(|()| scratch.map),
            None => self.load_snapshot(sweep, known)?,
        };
        match resumed {
            Some(path) if self.folder.cluster.is_first() => {
                self.folder.options.tell(&Event::Resumed { path })
            }
            Some(_) => {}
            None => sweep.restart()?,
        }
        self.counts.truncate(sweep.counted() as usize);
        (self.counts_saved, self.last_saved) = (self.counts.len(), Instant::now());
        Ok(&self.counts)
    }

    /// Starts a sweep again whose vector turned out to be damaged.
    pub fn recover(&mut self, sweep: &mut Sweep, fault: Fault) -> Result<(), Error> {
        self.folder.salvage::<()>(Err(fault))?;
        (self.counts, self.counts_saved) = (Vec::new(), 0);
        sweep.restart()
    }

    /// Notes the count of the route's next board. After the last, it saves the result.
    pub fn record(&mut self, count: &Count) -> Result<(), Error> {
        self.counts.push(count.clone());
        if self.counts.len() as u64 == self.route.boards() {
            self.write_counts("result")?;
            self.has_result = true;
        }
        Ok(())
    }

    pub fn has_result(&self) -> bool {
        self.has_result
    }

    /// Saves the sweep if that is due, and stops if that was asked for.
    pub fn offer(&mut self, sweep: &mut Sweep) -> Result<(), Error> {
        let cluster = self.folder.cluster;
        let stop = !cluster.all(!self.stop_wanted());
        let due = stop || !cluster.all(self.last_saved.elapsed() < self.folder.settings.interval);
        if (due || sweep.is_on_disk()) && self.counts_saved < self.counts.len() {
            self.write_counts("counts")?;
            self.counts_saved = self.counts.len();
        }
        if due && !sweep.is_on_disk() {
            let passes = sweep.passes();
            cluster.agree(sweep.save(&self.path(&self.own(passes).name()), self.folder.board))?;
            // Only now that every rank has the new one can the old ones go.
            self.discard_snapshots(|old, _| old.ranks == cluster.ranks() && old.passes != passes)?;
            self.last_saved = Instant::now();
        }
        cluster.agree(if stop { Err(Error::Stopped) } else { Ok(()) })
    }

    pub fn stop_wanted(&self) -> bool {
        self.folder.settings.stop_wanted()
    }

    pub fn stop_if_wanted(&self) -> Result<(), Error> {
        let stop = !self.folder.cluster.all(!self.stop_wanted());
        self.folder.cluster.agree(if stop { Err(Error::Stopped) } else { Ok(()) })
    }

    /// Deletes everything but the result.
    pub fn tidy(&self) -> Result<(), Error> {
        self.discard_snapshots(|_, _| true)?;
        let folders =
            [&self.folder.settings.folder].into_iter().chain(&self.folder.options.scratch);
        let names = ["counts", "map", "map.draft", "vector"].map(|it| format!("{}{it}", self.stem));
        let paths =
            folders.flat_map(|folder| names.iter().map(|it| self.folder.path_in(folder, it)));
        self.folder.cluster.on_first(|| {
            paths.filter(|it| record::is_ours(it)).try_for_each(|it| record::discard(&it))
        })
    }

    /// Loads the latest snapshot that is sound on every rank, if there is one.
    fn load_snapshot(&self, sweep: &mut Sweep, known: u64) -> Result<Option<PathBuf>, Error> {
        let cluster = self.folder.cluster;
        let names = cluster.agree(self.folder.list(&self.stem))?;
        let found = names.iter().filter_map(|name| Snapshot::parse(name));
        let passes: Vec<u64> =
            found.filter(|&it| it == self.own(it.passes)).map(|it| it.passes).collect();
        let mut limit = self.route.passes();
        loop {
            let latest = passes.iter().copied().filter(|&passes| passes <= limit).max();
            let candidate = cluster.least(latest.unwrap_or(0));
            if candidate == 0 {
                return Ok(None);
            }
            let path = self.path(&self.own(candidate).name());
            let read = Reader::open(&path, self.folder.board)
                .and_then(|it| sweep.load(it, candidate, known));
            let preamble = cluster.agree(self.folder.salvage(read))?.flatten();
            let preambles = cluster.gather(preamble.as_ref().map_or(&[], |it| it));
            if preambles.iter().all(|it| !it.is_empty() && it == &preambles[0]) {
                return Ok(Some(path));
            }
            limit = candidate - 1;
        }
    }

    fn read_counts(&self, name: &str, least: u64) -> Result<Vec<Count>, Error> {
        let read = || results::read(&self.path(name), self.folder.board, self.route, least);
        let payload =
            self.folder.cluster.share(|| Ok(self.folder.salvage(read())?.unwrap_or_default()))?;
        Ok(results::decode(&payload, self.route).unwrap_or_default())
    }

    fn write_counts(&self, name: &str) -> Result<(), Error> {
        let write = || {
            record::write(&self.path(name), self.folder.board, &[&results::encode(&self.counts)])
        };
        self.folder.cluster.on_first(write)
    }

    /// Clears away the snapshots that `unwanted` picks. It is also told whether each is a draft.
    fn discard_snapshots(&self, unwanted: impl Fn(Snapshot, bool) -> bool) -> Result<(), Error> {
        let is_unwanted = |name: &&String| {
            let whole = name.strip_suffix(DRAFT_SUFFIX);
            Snapshot::parse(whole.unwrap_or(name)).is_some_and(|it| unwanted(it, whole.is_some()))
        };
        self.folder.cluster.on_first(|| {
            let names = self.folder.list(&self.stem)?;
            names.iter().filter(is_unwanted).try_for_each(|name| record::discard(&self.path(name)))
        })
    }

    fn own(&self, passes: u64) -> Snapshot {
        Snapshot { passes, rank: self.folder.cluster.rank(), ranks: self.folder.cluster.ranks() }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path(&format!("{}{name}", self.stem))
    }
}
