//! One subject's share of a folder, as it was when the subject was planned.

use std::cmp::Reverse;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::folder::{Files, Folder, Found, Place};
use super::manifest::Manifest;
use super::migrate;
use super::names::{self, Kind, part_of};
use crate::go::question::Subject;
use crate::go::record::{self, Decoder, Flaw, Owner};
use crate::go::residues::Primes;
use crate::go::{Error, Event};
use crate::{Count, sort};

pub struct Shelf<'a> {
    pub(super) folder: &'a Folder<'a>,
    pub(super) owner: Owner,
    prefix: String,
    pub(super) files: Files,
}

/// A task that was left on its way: a snapshot that every rank wrote, or a vector on disk.
pub struct Unfinished<'a> {
    pub path: PathBuf,
    /// The start of its payload. A snapshot's has not been checked yet.
    pub head: &'a [u8],
    pub steps: u64,
    pub ranks: usize,
    /// The folder of a vector on disk.
    pub scratch: Option<&'a PathBuf>,
}

impl<'a> Shelf<'a> {
    /// A part opens no file of the others, of which there may be 100,000.
    pub fn new(folder: &'a Folder<'a>, subject: &Subject) -> Result<Self, Error> {
        let (owner, prefix) = (subject.owner(), names::prefix(subject));
        let is_wanted =
            |name: &str| subject.part.zip(part_of(name)).is_none_or(|(own, it)| own == it);
        Ok(Self { files: folder.look([&prefix, ""], owner, is_wanted)?, folder, owner, prefix })
    }

    /// One task's files, as they are now.
    pub(super) fn look_again(&self, stem: &str) -> Result<Self, Error> {
        let Self { folder, owner, prefix, .. } = self;
        let files = folder.look([prefix, stem], *owner, |_| true)?;
        Ok(Self { folder, owner: *owner, prefix: prefix.clone(), files })
    }

    pub fn manifest(&self, goal: &str) -> Option<Manifest> {
        Manifest::decode(self.payload(goal, Kind::Manifest)?)
    }

    /// Those of the residues that were begun here, if they are not the usual ones.
    pub fn primes(&self, goal: &str) -> Option<Primes> {
        let recorded = self.manifest(goal).map(|it| it.primes);
        recorded.or_else(|| migrate::primes(self))
    }

    /// The counts of a finished task with this many boards. A single board may have several.
    pub fn result(&self, stem: &str, boards: u64) -> Option<Vec<Count>> {
        let counts = Decoder(self.payload(stem, Kind::Result)?).counts();
        counts.filter(|it| it.len() as u64 == boards || boards == 1 && it.len() > 1)
    }

    /// The counts that an unfinished task has given.
    pub fn counts(&self, stem: &str) -> Vec<Count> {
        self.payload(stem, Kind::Counts).and_then(|it| Decoder(it).counts()).unwrap_or_default()
    }

    /// Snapshots from the latest back, and then the vector on disk.
    pub fn unfinished(&self, stem: &str) -> Vec<Unfinished<'_>> {
        let found = |(kind, found): (Kind, &'_ Found)| {
            let (steps, ranks, scratch) = match kind {
                Kind::Snapshot { steps, rank: 0, ranks } => {
                    let has =
                        |rank| self.payload(stem, Kind::Snapshot { steps, rank, ranks }).is_some();
                    (0..ranks.max(1)).all(has).then_some((steps, ranks, None))?
                }
                Kind::Map => (0, 1, self.folder.at(found.place)),
                _ => return None,
            };
            let (path, head) = (self.path_at(found.place, stem, kind), self.payload(stem, kind)?);
            Some(Unfinished { path, head, steps, ranks, scratch })
        };
        let mut all: Vec<_> = self.of(stem).filter_map(found).collect();
        sort::by_key(&mut all, |it| Reverse(it.steps));
        all
    }

    /// The file that says where a vector is, and that folder, if the vector is not in sight.
    pub fn elsewhere(&self, stem: &str) -> Option<[PathBuf; 2]> {
        let folder =
            self.payload(stem, Kind::Elsewhere).filter(|_| self.unfinished(stem).is_empty())?;
        Some([self.path(stem, Kind::Elsewhere), String::from_utf8_lossy(folder).as_ref().into()])
    }

    pub fn has_work(&self, stem: &str) -> bool {
        [Kind::Result, Kind::Elsewhere].into_iter().any(|it| self.payload(stem, it).is_some())
            || !self.unfinished(stem).is_empty()
    }

    /// Whether any file's stem starts so.
    pub fn has_any(&self, start: &str) -> bool {
        self.starting(start).next().is_some()
    }

    /// The disk that a task's vector or snapshots have taken already.
    pub fn taken_bytes(&self, stem: &str) -> u64 {
        self.of(stem).map(|(_, found)| found.bytes).sum()
    }

    /// The checkpoint folder.
    pub fn location(&self) -> PathBuf {
        self.folder.at(Place::Checkpoint).cloned().unwrap_or_default()
    }

    /// Turns a damaged file into a missing one, with a warning.
    pub(super) fn salvage<T>(&self, read: Result<T, Flaw>) -> Result<Option<T>, Error> {
        match read {
            Ok(value) => Ok(Some(value)),
            Err(Flaw::Missing) => Ok(None),
            Err(Flaw::Fatal(error)) => Err(error),
            Err(Flaw::Damaged { path, cause }) => {
                self.folder.options.tell(&Event::Damaged { path: path.clone(), cause });
                // A vector's file is in use, and will be written over.
                if path.extension().is_none_or(|it| it != "vector") {
                    record::discard(&path)?;
                }
                Ok(None)
            }
        }
    }

    /// The files of one task.
    pub(super) fn of(&self, stem: &str) -> impl Iterator<Item = (Kind, &Found)> {
        let own = move |name| Kind::split(name).filter(|it| it.0 == stem);
        self.starting(stem).filter_map(move |(name, found)| Some((own(name)?.1, found)))
    }

    pub(super) fn path(&self, stem: &str, kind: impl Display) -> PathBuf {
        self.path_at(Place::Checkpoint, stem, kind)
    }

    pub(super) fn path_at(&self, place: Place, stem: &str, kind: impl Display) -> PathBuf {
        self.path_in(self.folder.at(place).unwrap_or(&PathBuf::new()), stem, kind)
    }

    pub(super) fn path_in(&self, folder: &Path, stem: &str, kind: impl Display) -> PathBuf {
        folder.join(format!("{}{stem}{kind}", self.prefix))
    }

    pub(super) fn starting(&self, start: &str) -> impl Iterator<Item = (&String, &Found)> {
        self.files.range(start.to_owned()..).take_while(move |it| it.0.starts_with(start))
    }

    pub(super) fn payload(&self, stem: &str, kind: Kind) -> Option<&[u8]> {
        if self.files.is_empty() {
            return None;
        }
        self.files.get(&format!("{stem}{kind}"))?.content.as_deref().ok()
    }
}
