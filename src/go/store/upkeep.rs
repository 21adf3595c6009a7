//! What a run does to a shelf besides its tasks.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use super::folder::Place;
use super::names::Kind;
use super::{Manifest, Shelf, migrate};
use crate::go::record::{self, Lock, io_error};
use crate::go::{Error, Event};

impl Shelf<'_> {
    /// Creates the folders if need be, and records how each goal is to be counted.
    pub fn adopt(&self, manifests: impl Iterator<Item = (String, Manifest)>) -> Result<(), Error> {
        self.folder.cluster.on_first(|| {
            for folder in
                [Place::Checkpoint, Place::Scratch].into_iter().filter_map(|it| self.folder.at(it))
            {
                fs::create_dir_all(folder).map_err(io_error("create", folder))?;
            }
            for (goal, manifest) in manifests.filter(|(goal, it)| self.manifest(goal) != Some(*it))
            {
                let (path, Some(payload)) = (self.path(&goal, Kind::Manifest), manifest.encode())
                else {
                    continue;
                };
                self.salvage(migrate::open(&path, self.owner).and_then(|mut it| it.rest()))?;
                // Another part that got here first may have cleared the draft away.
                record::write(&path, self.owner, &[payload])
                    .or_else(|error| if record::is_ours(&path) { Ok(()) } else { Err(error) })?;
            }
            Ok(())
        })
    }

    /// Deletes what killed runs have left that is of no use, among the stems that `is_own` picks.
    pub fn clear_litter(&self, is_own: impl Fn(&str) -> bool) -> Result<(), Error> {
        let mut litter: BTreeMap<&str, Vec<PathBuf>> = BTreeMap::new();
        for (name, found) in &self.files {
            let Some((stem, kind)) = Kind::split(name) else { continue };
            let has = |kind| self.payload(stem, kind).is_some();
            let (stem, is_litter) = match kind {
                Kind::Manifest | Kind::Result => (stem, false),
                Kind::Draft { is_manifest: true } => ("", true),
                Kind::Draft { .. } => (stem, true),
                Kind::Lock => (stem.strip_suffix("vector.").unwrap_or(stem), true),
                Kind::Vector => (stem, has(Kind::Result) || !has(Kind::Map)),
                _ => (stem, has(Kind::Result)),
            };
            if is_litter && (stem.is_empty() || is_own(stem)) {
                litter.entry(stem).or_default().push(self.path_at(found.place, name, ""));
            }
        }
        let clear = |(stem, paths): (&str, Vec<PathBuf>)| {
            // A lock goes when it is let go of. If another run holds one, these files are in use.
            let locks = paths.iter().filter(|it| it.extension() == Some("lock".as_ref())).cloned();
            let own = (!stem.is_empty()).then(|| self.path(stem, Kind::Lock));
            let locks: BTreeSet<_> = locks.chain(own).collect();
            let Ok(_locks) = locks.into_iter().map(Lock::take).collect::<Result<Vec<_>, _>>()
            else {
                return Ok(());
            };
            paths.iter().filter(|it| record::is_ours(it)).try_for_each(|it| record::discard(it))
        };
        self.folder.cluster.on_first(|| litter.into_iter().try_for_each(clear))
    }

    /// Moves aside results that failed a check together, so that no later run believes them.
    pub fn distrust<'s>(&self, stems: impl Iterator<Item = &'s str>) -> Result<(), Error> {
        let paths = stems.map(|stem| self.path(stem, Kind::Result));
        self.folder.cluster.on_first(|| {
            paths.filter(|path| path.exists()).try_for_each(|path| {
                let path = record::move_aside(&path, "suspect")?;
                self.folder.options.tell(&Event::Suspect { path });
                Ok(())
            })
        })
    }
}
