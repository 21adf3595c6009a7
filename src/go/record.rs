//! One file of saved work: a header, a payload and a checksum. `docs/checkpoints.md` has the format.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::{Board, Error};

const MAGIC: [u8; 8] = *b"GRIDCNT\n";
pub const VERSION: u32 = 3;
const HEADER_LEN: usize = 40;
/// Payloads are hashed and copied a piece at a time, while the piece is in cache.
const PIECE: usize = 1 << 20;
pub const DRAFT_SUFFIX: &str = ".draft";

pub enum Fault {
    Missing,
    /// The work in it has to be done again.
    Damaged {
        path: PathBuf,
        cause: &'static str,
    },
    Fatal(Error),
}

impl Fault {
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

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Fatal(error) => error,
            Fault::Damaged { path, cause } => Self::FailingDisk { path, cause },
            Fault::Missing => Self::CheckFailed("a file that was open is missing"),
        }
    }
}

pub fn io_error(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Error {
    move |source| Error::Io { action, path: path.to_owned(), source }
}

pub fn header(board: Board, payload_len: u64) -> Vec<u8> {
    let words = [VERSION, !VERSION, board.width() as u32, board.length() as u32];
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

/// Writes a draft, syncs it and renames it, so that `path` is never seen incomplete.
/// The caller holds a lock that covers `path`.
pub fn write(path: &Path, board: Board, payload: &[&[u8]]) -> Result<(), Error> {
    let mut draft = path.as_os_str().to_owned();
    draft.push(DRAFT_SUFFIX);
    let draft = Path::new(&draft);
    discard(draft)?;
    let mut file = OpenOptions::new()
        .write(true)
        .create_new(true)
        .open(draft)
        .map_err(io_error("write", path))?;
    let mut fill = || {
        let header = header(board, payload.iter().map(|it| it.len() as u64).sum());
        let mut checksum = start_checksum(path, &header);
        file.write_all(&header)?;
        for piece in payload.iter().flat_map(|it| it.chunks(PIECE)) {
            checksum.update(piece);
            file.write_all(piece)?;
        }
        file.write_all(&checksum.digest().to_le_bytes())?;
        file.sync_all()?;
        fs::rename(draft, path)?;
        // The new name must be on disk before the file that it replaces is deleted.
        path.parent().filter(|_| cfg!(unix)).map_or(Ok(()), sync_folder)
    };
    fill().map_err(io_error("write", path)).inspect_err(|_| drop(fs::remove_file(draft)))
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
pub fn discard(path: &Path) -> Result<(), Error> {
    if is_ours(path) {
        fs::remove_file(path).map_err(io_error("delete", path))
    } else if fs::symlink_metadata(path).is_ok() {
        move_aside(path, "damaged").map(drop)
    } else {
        Ok(())
    }
}

pub fn open_or_create(path: &Path) -> Result<File, Error> {
    let mut options = OpenOptions::new();
    let file = options.read(true).write(true).create(true).truncate(false).open(path);
    file.map_err(io_error("write", path))
}

/// Opens a file to hold a lock on it. The system drops the lock when its process dies.
pub fn lock(path: &Path, wait: bool) -> Result<File, Error> {
    // NFS locks only a file that is open for writing.
    let file = open_or_create(path)?;
    match if wait { file.lock().map_err(TryLockError::Error) } else { file.try_lock() } {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(Error::CheckpointBusy { path: path.to_owned() }),
        Err(TryLockError::Error(source)) => Err(Error::NoLocks { path: path.to_owned(), source }),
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
    file: File,
    checksum: Xxh3,
    pub version: u32,
    /// The bytes of the payload that have not been read.
    left: u64,
}

impl<'a> Reader<'a> {
    pub fn open(path: &'a Path, board: Board) -> Result<Self, Fault> {
        let found = fs::metadata(path).map_err(Fault::of_reading(path))?;
        if !found.is_file() {
            return Err(Fault::damaged(path, "is not a plain file"));
        }
        let mut file = File::open(path).map_err(Fault::of_reading(path))?;
        let mut bytes = Vec::new();
        (&mut file)
            .take(HEADER_LEN as u64)
            .read_to_end(&mut bytes)
            .map_err(Fault::of_reading(path))?;
        let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
        let long = |at: usize| Some(u64::from(word(at)?) | u64::from(word(at + 4)?) << 32);
        let cut_off = || Fault::damaged(path, "is cut off");

        let version = word(8).ok_or_else(cut_off)?;
        if bytes[..8] != MAGIC || !version != word(12).ok_or_else(cut_off)? || version == 0 {
            return Err(Fault::damaged(path, "has a damaged header"));
        }
        if version > VERSION {
            return Err(Fault::Fatal(Error::NewerCheckpoint { path: path.to_owned(), version }));
        }
        let (Some(width), Some(length), Some(payload_len), Some(checksum)) =
            (word(16), word(20), long(24), long(32))
        else {
            return Err(cut_off());
        };
        if checksum != xxh3_64(&bytes[..32]) {
            return Err(Fault::damaged(path, "has a damaged header"));
        }
        if (width as usize, u64::from(length)) != (board.width(), board.length()) {
            return Err(Fault::Fatal(Error::ForeignCheckpoint {
                path: path.to_owned(),
                width,
                length,
            }));
        }
        if found.len().checked_sub(HEADER_LEN as u64 + 8) != Some(payload_len) {
            return Err(Fault::damaged(path, "is cut off or too long"));
        }
        Ok(Self { path, checksum: start_checksum(path, &bytes), file, version, left: payload_len })
    }

    pub fn damaged(&self, cause: &'static str) -> Fault {
        Fault::damaged(self.path, cause)
    }

    /// Reads on in the payload. Nothing is to be trusted until it has all been read.
    pub fn read(&mut self, bytes: &mut [u8]) -> Result<(), Fault> {
        let wrong_size = || self.damaged("has the wrong size");
        self.left = self.left.checked_sub(bytes.len() as u64).ok_or_else(wrong_size)?;
        for piece in bytes.chunks_mut(PIECE) {
            self.file.read_exact(piece).map_err(Fault::of_reading(self.path))?;
            self.checksum.update(piece);
        }
        Ok(())
    }

    /// Reads the rest of the payload, which must be just as long as `bytes`.
    pub fn finish(mut self, bytes: &mut [u8]) -> Result<(), Fault> {
        if bytes.len() as u64 != self.left {
            return Err(self.damaged("has the wrong size"));
        }
        self.read(bytes)?;
        let mut checksum = [0; 8];
        self.file.read_exact(&mut checksum).map_err(Fault::of_reading(self.path))?;
        if u64::from_le_bytes(checksum) != self.checksum.digest() {
            return Err(self.damaged("fails its checksum"));
        }
        Ok(())
    }

    /// The rest of a payload that is at most `most` bytes if it is sound.
    pub fn rest(self, most: u64) -> Result<Vec<u8>, Fault> {
        let mut payload = vec![0; self.left.min(most) as usize];
        self.finish(&mut payload).map(|()| payload)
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
}
