//! One series' share of a checkpoint folder: whose it is, and which work it holds.

use std::fs;
use std::path::{Path, PathBuf};

use super::listing::{self, Listing};
use super::names::{self, Snapshot, stem};
use super::results;
use crate::Count;
use crate::go::cluster::Cluster;
use crate::go::record::{self, Fault, io_error};
use crate::go::residues::Primes;
use crate::go::sweep::{Label, Layout, Preamble, Route};
use crate::go::{Board, Checkpoint, Error, Event, Options, Table};

pub struct Folder<'a> {
    pub(super) options: &'a Options,
    pub(super) settings: &'a Checkpoint,
    pub(super) cluster: &'a dyn Cluster,
    pub(super) board: Board,
    prefix: String,
    saved: Listing,
    in_scratch: Listing,
}

/// A sweep that was left on its way.
pub struct Unfinished {
    pub path: PathBuf,
    pub layout: Layout,
    /// False for a vector in the checkpoint folder, where that is not the scratch.
    pub within_reach: bool,
}

impl<'a> Folder<'a> {
    /// One for each series of the table, if there is a checkpoint. This changes nothing.
    pub fn inspect(
        table: &Table,
        options: &'a Options,
        cluster: &'a dyn Cluster,
    ) -> Result<Vec<Self>, Error> {
        let Some(settings) = &options.checkpoint else { return Ok(Vec::new()) };
        let list = |folder: &Path| {
            cluster.agree(if cluster.is_first() { listing::list(folder) } else { Ok(Vec::new()) })
        };
        let names = list(&settings.folder)?;
        let scratch =
            options.scratch.as_ref().map(|it| Ok::<_, Error>((it, list(it)?))).transpose()?;
        let folders = table.series().map(|series| {
            let (prefix, board) = (names::prefix(series, !table.is_one_board()), series.last);
            let inspect = |folder, names| listing::inspect(folder, names, &prefix, board, cluster);
            let saved = inspect(&settings.folder, &names)?;
            let in_scratch =
                scratch.as_ref().map(|it| inspect(it.0, &it.1)).transpose()?.unwrap_or_default();
            Ok(Self { options, settings, cluster, board, prefix, saved, in_scratch })
        });
        folders.collect()
    }

    /// As recorded, or as they will be.
    pub fn primes(&self) -> Primes {
        let recorded =
            self.saved.get("board").and_then(|it| results::decode_primes(it, self.board));
        // If the record is lost, the names of results that are just under 2^31 still tell.
        let is_large = || self.saved.keys().any(|it| it.starts_with("mod-2147483"));
        recorded.unwrap_or_else(|| {
            if is_large() { Primes::Large } else { Primes::for_board(self.board) }
        })
    }

    /// Whether there is any result or unfinished sweep.
    pub fn has_work(&self) -> bool {
        self.saved.keys().chain(self.in_scratch.keys()).any(|name| name != "board")
    }

    pub fn result(&self, route: Route) -> Option<Vec<Count>> {
        let counts = results::decode(self.saved.get(&(stem(route) + "result"))?, route);
        counts.filter(|it| it.len() as u64 == route.boards())
    }

    /// A route's vectors on disk, then its snapshots from the latest back.
    pub fn unfinished(&self, route: Route) -> Vec<Unfinished> {
        let stem = stem(route);
        let found = |path, bytes: &[u8], passes, ranks, within_reach| {
            let layout =
                Preamble::decode(bytes, Label { modulus: route.modulus, passes, ranks })?.layout;
            Some((passes, Unfinished { path, layout, within_reach }))
        };
        let map = stem.clone() + "map";
        let on_disk = match (self.in_scratch.get(&map), &self.options.scratch) {
            (Some(bytes), Some(scratch)) => {
                found(self.path_in(scratch, &map), bytes, u64::MAX, 1, true)
            }
            _ => self.saved.get(&map).and_then(|it| found(self.path(&map), it, u64::MAX, 1, false)),
        };
        let own =
            self.saved.range(stem.clone()..).map_while(|it| Some((it, it.0.strip_prefix(&stem)?)));
        let snapshots = own.filter_map(|((name, bytes), rest)| {
            let Snapshot { passes, ranks, .. } = Snapshot::parse(rest)?;
            let snapshot = found(self.path(name), bytes, passes, ranks, true);
            snapshot.filter(|(_, it)| !it.layout.on_disk && it.layout.owners == ranks)
        });
        let mut all: Vec<_> =
            on_disk.filter(|it| it.1.layout.on_disk).into_iter().chain(snapshots).collect();
        all.sort_by_key(|&(passes, _)| std::cmp::Reverse(passes));
        all.into_iter().map(|(_, unfinished)| unfinished).collect()
    }

    pub fn has_leftovers(&self, route: Route) -> bool {
        !self.unfinished(route).is_empty() || self.reserved_bytes(route) > 0
    }

    /// The disk that a route's vector has already taken.
    pub fn reserved_bytes(&self, route: Route) -> u64 {
        let vector =
            self.options.scratch.as_ref().map(|it| self.path_in(it, &(stem(route) + "vector")));
        vector.and_then(|path| fs::metadata(path).ok()).map_or(0, |found| found.len())
    }

    /// Creates the folders if need be, and records the board and its primes.
    pub fn adopt(&self) -> Result<(), Error> {
        self.cluster.on_first(|| {
            for folder in [&self.settings.folder].into_iter().chain(&self.options.scratch) {
                fs::create_dir_all(folder).map_err(io_error("create", folder))?;
            }
            let path = self.path("board");
            if results::read_primes(&path, self.board).is_ok() {
                return Ok(());
            }
            let _lock = record::lock(&self.path("board.lock"), true)?;
            // Another run may have got here first.
            if self.salvage(results::read_primes(&path, self.board))?.is_none() {
                record::write(
                    &path,
                    self.board,
                    &[&results::encode_primes(self.primes(), self.board)],
                )?;
            }
            Ok(())
        })
    }

    /// Moves aside results that failed a check together, so that no later run believes them.
    pub fn distrust(&self, routes: impl Iterator<Item = Route>) -> Result<(), Error> {
        let paths = routes.map(|route| self.path(&(stem(route) + "result")));
        self.cluster.on_first(|| {
            paths.filter(|path| path.exists()).try_for_each(|path| {
                let path = record::move_aside(&path, "suspect")?;
                self.options.tell(&Event::Suspect { path });
                Ok(())
            })
        })
    }

    /// Turns a damaged file into a missing one, with a warning. The caller holds its lock.
    pub(super) fn salvage<T>(&self, read: Result<T, Fault>) -> Result<Option<T>, Error> {
        match read {
            Ok(value) => Ok(Some(value)),
            Err(Fault::Missing) => Ok(None),
            Err(Fault::Fatal(error)) => Err(error),
            Err(Fault::Damaged { path, cause }) => {
                self.options.tell(&Event::Damaged { path: path.clone(), cause });
                // A vector's file is locked and in use, and will be written over.
                if path.extension().is_none_or(|it| it != "vector") {
                    record::discard(&path)?;
                }
                Ok(None)
            }
        }
    }

    /// The names that are there now, without the prefix and `stem`.
    pub(super) fn list(&self, stem: &str) -> Result<Vec<String>, Error> {
        let rest =
            |name: String| Some(name.strip_prefix(&self.prefix)?.strip_prefix(stem)?.to_owned());
        Ok(listing::list(&self.settings.folder)?.into_iter().filter_map(rest).collect())
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.path_in(&self.settings.folder, name)
    }

    pub(super) fn path_in(&self, folder: &Path, name: &str) -> PathBuf {
        folder.join(format!("{}{name}", self.prefix))
    }
}
