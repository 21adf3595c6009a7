//! Which files a checkpoint folder and its scratch folder hold. Looking changes nothing.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Instant;

use bitcode::{Decode, Encode};

use super::migrate;
use super::names::{self, Kind, PROGRAM};
use crate::go::cluster::Cluster;
use crate::go::question::Subject;
use crate::go::record::{Flaw, Owner, io_error};
use crate::go::{Error, Options};

/// A list of names serves for this many times as long as it took to make. So a run sees what others
/// have just saved, and yet a table of many boards spends little of its time on listing.
const LIFE_OF_A_LISTING: u32 = 20;
/// The start of a snapshot says how it is stored.
const HEAD_BYTES: u64 = 8;

/// Without a checkpoint in its options, it is always empty.
pub struct Folder<'a> {
    pub(super) options: &'a Options,
    pub(super) cluster: &'a dyn Cluster,
    /// The names at each place, and when they are to be listed again.
    listing: RefCell<([BTreeSet<String>; 2], Instant)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Encode, Decode)]
pub(super) enum Place {
    Checkpoint,
    Scratch,
}

/// By name, without the prefix.
pub(super) type Files = BTreeMap<String, Found>;

#[derive(Encode, Decode)]
pub(super) struct Found {
    pub place: Place,
    /// The disk that it takes.
    pub bytes: u64,
    /// The payload, or just the start of a snapshot's, or else what is wrong with the file.
    pub content: Result<Vec<u8>, String>,
}

impl<'a> Folder<'a> {
    pub fn new(options: &'a Options, cluster: &'a dyn Cluster) -> Self {
        Self { options, cluster, listing: RefCell::new((Default::default(), Instant::now())) }
    }

    pub(super) fn at(&self, place: Place) -> Option<&'a PathBuf> {
        match place {
            Place::Checkpoint => self.options.checkpoint.as_ref().map(|it| &it.folder),
            Place::Scratch => self.options.scratch.as_ref(),
        }
    }

    /// The files whose names start with `prefix` and `stem`, as rank 0 sees them. It fails if any
    /// that `is_wanted` has another owner or an unknown format. The others are not opened.
    pub(super) fn look(
        &self,
        [prefix, stem]: [&str; 2],
        owner: Owner,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Files, Error> {
        if self.options.checkpoint.is_none() {
            return Ok(Files::new());
        }
        self.cluster.share(|| {
            self.refresh()?;
            let (mut files, listing, start) =
                (Files::new(), self.listing.borrow(), [prefix, stem].concat());
            // Whether a task is done must never be out of date.
            let result = (!stem.is_empty()).then(|| format!("{start}{}", Kind::Result));
            for (place, names) in [Place::Checkpoint, Place::Scratch].into_iter().zip(&listing.0) {
                let Some(folder) = self.at(place) else { continue };
                let listed = names.range(start.clone()..).take_while(|it| it.starts_with(&start));
                for name in listed.chain(result.iter().filter(|it| !names.contains(*it))) {
                    let rest = &name[prefix.len()..];
                    let kind = Kind::split(rest).map(|it| it.1);
                    let belongs = place == Place::Checkpoint
                        || matches!(
                            kind,
                            Some(Kind::Map | Kind::Vector | Kind::Lock | Kind::Draft { .. })
                        );
                    if rest.starts_with(|it: char| it.is_ascii_digit()) {
                        continue;
                    }
                    let found = match is_wanted(rest) {
                        true => look_into(&folder.join(name), kind, owner, place)?,
                        false => Some(Found { place, bytes: 0, content: Ok(Vec::new()) }),
                    };
                    files.extend(found.filter(|_| belongs).map(|it| (rest.to_owned(), it)));
                }
            }
            Ok(files)
        })
    }

    /// A file of unfinished work that belongs to none of these subjects, if there is one.
    pub fn unused(&self, subjects: impl Iterator<Item = Subject>) -> Option<PathBuf> {
        self.refresh().ok()?;
        let listing = self.listing.borrow();
        let mut unfinished = BTreeMap::new();
        for (place, names) in [Place::Checkpoint, Place::Scratch].into_iter().zip(&listing.0) {
            let is_unfinished = |name: &&String| {
                matches!(Kind::split(name), Some((_, Kind::Snapshot { .. } | Kind::Map)))
            };
            let files = names.iter().filter(is_unfinished);
            unfinished.extend(files.map(|name| (names::prefix_of(name), (place, name))));
        }
        for subject in subjects {
            unfinished.first_key_value()?;
            unfinished.remove(names::prefix(&subject).as_str());
        }
        let (place, name) = unfinished.into_values().next()?;
        Some(self.at(place)?.join(name))
    }

    fn refresh(&self) -> Result<(), Error> {
        let started = Instant::now();
        if started >= self.listing.borrow().1 {
            let list = |place| self.at(place).map_or(Ok(BTreeSet::new()), |it| list(it));
            let names = [list(Place::Checkpoint)?, list(Place::Scratch)?];
            self.listing.replace((names, Instant::now() + started.elapsed() * LIFE_OF_A_LISTING));
        }
        Ok(())
    }
}

fn list(folder: &Path) -> Result<BTreeSet<String>, Error> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(BTreeSet::new()),
        entries => entries.and_then(Iterator::collect::<Result<Vec<_>, _>>),
    };
    let entries = entries.map_err(io_error("list", folder))?.into_iter();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    Ok(names.filter(|name| name.starts_with(PROGRAM)).collect())
}

fn look_into(
    path: &Path,
    kind: Option<Kind>,
    owner: Owner,
    place: Place,
) -> Result<Option<Found>, Error> {
    let read = || match (kind, migrate::open(path, owner)) {
        (
            Some(Kind::Vector | Kind::Lock | Kind::Draft { .. }) | None,
            Ok(_) | Err(Flaw::Damaged { .. }),
        ) => Ok(Vec::new()),
        (Some(Kind::Snapshot { .. }), file) => {
            file.and_then(|mut it| it.take(HEAD_BYTES.min(it.left())))
        }
        (_, file) => file?.rest(),
    };
    let content = match read() {
        Ok(payload) => Ok(payload),
        Err(Flaw::Damaged { cause, .. }) => Err(cause.to_owned()),
        Err(Flaw::Missing) => return Ok(None),
        Err(Flaw::Fatal(error)) => return Err(error),
    };
    let is_large = matches!(kind, Some(Kind::Vector | Kind::Snapshot { .. })) && path.is_file();
    let size = || fs4::FileExt::allocated_size(&fs::File::open(path).ok()?).ok();
    Ok(Some(Found { place, bytes: is_large.then(size).flatten().unwrap_or(0), content }))
}
