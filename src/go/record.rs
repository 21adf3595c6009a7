//! One file of saved work: a header, a payload and a checksum.
//! `docs/internals/checkpoints.md` has the format.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::Error;
use crate::Count;

const MAGIC: [u8; 8] = *b"GRIDCNT\n";
pub const VERSION: u32 = 3;
const HEADER_LEN: usize = 40;
/// Payloads are hashed and copied a piece at a time, while the piece is in cache.
const PIECE: usize = 1 << 20;
const BUFFER: usize = 1 << 16;
const WRONG_SIZE: &str = "has the wrong size";
pub const DRAFT_SUFFIX: &str = ".draft";

/// Whose file it is: a board's shorter and longer side, or 0 and a hash of a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Owner {
    pub width: u32,
    pub length: u32,
}

pub enum Flaw {
    Missing,
    /// The work in it has to be done again.
    Damaged {
        path: PathBuf,
        cause: &'static str,
    },
    Fatal(Error),
}

impl Flaw {
    pub fn damaged(path: &Path, cause: &'static str) -> Self {
        Self::Damaged { path: path.to_owned(), cause }
    }

    pub fn of_reading(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| match error.kind() {
            io::ErrorKind::NotFound => Self::Missing,
            io::ErrorKind::UnexpectedEof => Self::damaged(path, "is cut off"),
            _ => Self::Fatal(io_error("read", path)(error)),
        }
    }
}

impl From<Error> for Flaw {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

impl From<Flaw> for Error {
    fn from(fault: Flaw) -> Self {
        match fault {
            Flaw::Fatal(error) => error,
            Flaw::Damaged { path, cause } => Self::FailingDisk { path, cause },
            Flaw::Missing => Self::CheckFailed("a file that was open is missing"),
        }
    }
}

pub fn io_error(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Error {
    move |source| Error::Io { action, path: path.to_owned(), source }
}

pub fn header(owner: Owner, payload_len: u64) -> Vec<u8> {
    let words = [VERSION, !VERSION, owner.width, owner.length];
    let mut header = MAGIC.to_vec();
    header.extend(words.into_iter().flat_map(u32::to_le_bytes));
    header.extend(payload_len.to_le_bytes());
    header.extend(xxh3_64(&header).to_le_bytes());
    header
}

/// The checksum covers the file's name, which says what the payload is.
fn start_checksum(path: &Path, header: &[u8]) -> Xxh3 {
    let mut checksum = Xxh3::new();
    checksum.update(path.file_name().unwrap_or_default().as_encoded_bytes());
    checksum.update(header);
    checksum
}

/// Writes a draft, syncs it and renames it, so that `path` is never seen incomplete. Each writer has
/// a draft of its own, so that holds without locks.
pub fn write(path: &Path, owner: Owner, payload: &[impl AsRef<[u8]>]) -> Result<(), Error> {
    let unique = RandomState::new().hash_one(std::process::id());
    let draft = path.with_added_extension(format!("{unique:016x}{DRAFT_SUFFIX}"));
    if path.exists() && !is_ours(path) {
        discard(path)?;
    }
    let fill = || {
        let mut file = BufWriter::with_capacity(BUFFER, File::create_new(&draft)?);
        let header = header(owner, payload.iter().map(|it| it.as_ref().len() as u64).sum());
        let mut checksum = start_checksum(path, &header);
        file.write_all(&header)?;
        for piece in payload.iter().flat_map(|it| it.as_ref().chunks(PIECE)) {
            checksum.update(piece);
            file.write_all(piece)?;
        }
        file.write_all(&checksum.digest().to_le_bytes())?;
        file.into_inner()?.sync_all()?;
        fs::rename(&draft, path)?;
        // The new name must be on disk before the file that it replaces is deleted.
        path.parent().filter(|_| cfg!(unix)).map_or(Ok(()), sync_folder)
    };
    fill().map_err(io_error("write", path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// Some network and shared file systems have no way to sync a folder.
fn sync_folder(folder: &Path) -> io::Result<()> {
    File::open(folder)?.sync_all().or_else(|error| match error.kind() {
        io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported => Ok(()),
        _ => Err(error),
    })
}

/// Whether this program wrote the file. A draft or a vector is empty for a moment at first.
pub fn is_ours(path: &Path) -> bool {
    let may_be_empty = path.extension().is_some_and(|it| it == "draft" || it == "vector");
    let mut start = Vec::new();
    fs::symlink_metadata(path).is_ok_and(|found| found.is_file())
        && File::open(path).and_then(|it| it.take(8).read_to_end(&mut start)).is_ok()
        && (start == MAGIC || start.is_empty() && may_be_empty)
}

/// Deletes a file that this program wrote. Anything else under one of its names is moved aside.
/// Another run may be at the same file.
pub fn discard(path: &Path) -> Result<(), Error> {
    let is_there = || fs::symlink_metadata(path).is_ok();
    // It is asked about first, so that a file that has only just come is not taken for a stranger.
    let outcome = match (is_there(), is_ours(path)) {
        (false, _) => Ok(()),
        (true, true) => fs::remove_file(path).map_err(io_error("delete", path)),
        (true, false) => move_aside(path, "damaged").map(drop),
    };
    outcome.or_else(|error| if is_there() { Err(error) } else { Ok(()) })
}

pub fn open_or_create(path: &Path) -> Result<File, Error> {
    let mut options = OpenOptions::new();
    let file = options.read(true).write(true).create(true).truncate(false).open(path);
    file.map_err(io_error("write", path))
}

/// Keeps a second run from repeating the work in hand. No count depends on it, because some file
/// systems have no locks, or none that other machines see.
pub struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    /// The system drops the lock when its process dies.
    pub fn take(path: PathBuf) -> Result<Self, Error> {
        // NFS locks only a file that is open for writing.
        let file = open_or_create(&path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(Error::CheckpointBusy { path }),
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self { path, _file: file }),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if fs::symlink_metadata(&self.path).is_ok_and(|it| it.len() == 0) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// Adds `reason` and an unused number to a file's name.
pub fn move_aside(path: &Path, reason: &str) -> Result<PathBuf, Error> {
    let mut names = (1..).map(|number| path.with_added_extension(format!("{reason}-{number}")));
    let aside =
        names.find(|name| fs::symlink_metadata(name).is_err()).expect("the names never end");
    fs::rename(path, &aside).map_err(io_error("move aside", path)).map(|()| aside)
}

/// A file whose header is sound.
pub struct Reader<'a> {
    path: &'a Path,
    file: BufReader<File>,
    checksum: Xxh3,
    pub version: u32,
    /// Read ahead of the payload: what an earlier format lacks.
    pub supplied: Vec<u8>,
    /// The bytes of the payload that have not been read.
    left: u64,
}

impl<'a> Reader<'a> {
    pub fn open(path: &'a Path, owner: Owner) -> Result<Self, Flaw> {
        let found = fs::metadata(path).map_err(Flaw::of_reading(path))?;
        if !found.is_file() {
            return Err(Flaw::damaged(path, "is not a plain file"));
        }
        let mut file = BufReader::new(File::open(path).map_err(Flaw::of_reading(path))?);
        let mut bytes = Vec::new();
        (&mut file)
            .take(HEADER_LEN as u64)
            .read_to_end(&mut bytes)
            .map_err(Flaw::of_reading(path))?;
        let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
        let long = |at: usize| Some(u64::from(word(at)?) | u64::from(word(at + 4)?) << 32);
        let cut_off = || Flaw::damaged(path, "is cut off");

        let version = word(8).ok_or_else(cut_off)?;
        if bytes[..8] != MAGIC || !version != word(12).ok_or_else(cut_off)? || version == 0 {
            return Err(Flaw::damaged(path, "has a damaged header"));
        }
        if version > VERSION {
            return Err(Flaw::Fatal(Error::NewerCheckpoint { path: path.to_owned(), version }));
        }
        let (Some(width), Some(length), Some(payload_len), Some(checksum)) =
            (word(16), word(20), long(24), long(32))
        else {
            return Err(cut_off());
        };
        if checksum != xxh3_64(&bytes[..32]) {
            return Err(Flaw::damaged(path, "has a damaged header"));
        }
        if owner != (Owner { width, length }) {
            return Err(Flaw::Fatal(Error::ForeignCheckpoint {
                path: path.to_owned(),
                width,
                length,
            }));
        }
        if found.len().checked_sub(HEADER_LEN as u64 + 8) != Some(payload_len) {
            return Err(Flaw::damaged(path, "is cut off or too long"));
        }
        let checksum = start_checksum(path, &bytes);
        Ok(Self { path, checksum, file, version, supplied: Vec::new(), left: payload_len })
    }

    pub fn left(&self) -> u64 {
        self.left + self.supplied.len() as u64
    }

    pub fn damaged(&self, cause: &'static str) -> Flaw {
        Flaw::damaged(self.path, cause)
    }

    /// Reads on in the payload. Nothing is to be trusted until it has all been read.
    pub fn read(&mut self, bytes: &mut [u8]) -> Result<(), Flaw> {
        let (ahead, bytes) = bytes.split_at_mut(bytes.len().min(self.supplied.len()));
        ahead.copy_from_slice(self.supplied.drain(..ahead.len()).as_slice());
        let wrong_size = || self.damaged(WRONG_SIZE);
        self.left = self.left.checked_sub(bytes.len() as u64).ok_or_else(wrong_size)?;
        for piece in bytes.chunks_mut(PIECE) {
            self.file.read_exact(piece).map_err(Flaw::of_reading(self.path))?;
            self.checksum.update(piece);
        }
        Ok(())
    }

    pub fn number(&mut self) -> Result<u64, Flaw> {
        let mut bytes = [0; 8];
        self.read(&mut bytes).map(|()| u64::from_le_bytes(bytes))
    }

    /// The next `len` bytes, where `len` is not to be trusted either.
    pub fn take(&mut self, len: u64) -> Result<Vec<u8>, Flaw> {
        if len > self.left() {
            return Err(self.damaged(WRONG_SIZE));
        }
        let mut bytes = vec![0; len as usize];
        self.read(&mut bytes).map(|()| bytes)
    }

    /// Checks the payload, which must all have been read.
    pub fn finish(&mut self) -> Result<(), Flaw> {
        if self.left() > 0 {
            return Err(self.damaged(WRONG_SIZE));
        }
        let mut checksum = [0; 8];
        self.file.read_exact(&mut checksum).map_err(Flaw::of_reading(self.path))?;
        if u64::from_le_bytes(checksum) != self.checksum.digest() {
            return Err(self.damaged("fails its checksum"));
        }
        Ok(())
    }

    /// Reads and checks the rest of the payload.
    pub fn rest(&mut self) -> Result<Vec<u8>, Flaw> {
        let payload = self.take(self.left())?;
        self.finish().map(|()| payload)
    }
}

/// Builds a payload of numbers and runs of bytes.
#[derive(Default)]
pub struct Encoder(pub Vec<u8>);

impl Encoder {
    pub fn number(&mut self, number: u64) {
        self.0.extend(number.to_le_bytes());
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        self.0.extend(bytes);
    }

    pub fn counts(counts: &[Count]) -> Vec<u8> {
        let mut payload = Self::default();
        counts.iter().for_each(|count| payload.bytes(&count.to_le_bytes()));
        payload.0
    }
}

/// Takes apart what an [`Encoder`] built.
pub struct Decoder<'a>(pub &'a [u8]);

impl<'a> Decoder<'a> {
    pub fn number(&mut self) -> Option<u64> {
        Some(u64::from_le_bytes(self.0.split_off(..8)?.try_into().ok()?))
    }

    pub fn bytes(&mut self) -> Option<&'a [u8]> {
        let len = self.number()?.try_into().ok()?;
        self.0.split_off(..len)
    }

    /// All that is left, as [`Encoder::counts`] built it.
    pub fn counts(mut self) -> Option<Vec<Count>> {
        let next = || (!self.0.is_empty()).then(|| self.bytes().map(Count::from_le_bytes));
        std::iter::from_fn(next).collect()
    }
}
