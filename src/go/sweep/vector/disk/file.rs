//! The file that holds a vector, read and written past the page cache.

use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Instant;

use super::division::PAGE;
use crate::go::Error;
use crate::go::record::{self, Lock, Owner, io_error};
use crate::go::sweep::vector::lines::{Line, Lines};

/// Enough to keep the disk busy while some of them make checksums.
const IO_THREADS: usize = 4;

pub struct VectorFile {
    pub path: PathBuf,
    file: File,
    handles: Vec<Handle>,
    /// On a file of its own: under Windows and SMB, a locked file shuts out our other handles too.
    _lock: Lock,
}

/// One thread's way into the file.
pub struct Handle {
    file: File,
    direct: bool,
}

impl VectorFile {
    /// Takes sole charge of the file, and creates it if need be.
    pub fn open(path: &Path, owner: Owner) -> Result<Self, Error> {
        let _lock = Lock::take(path.with_added_extension("lock"))?;
        if !record::is_ours(path) {
            record::discard(path)?;
        }
        let mut file = record::open_or_create(path)?;
        let mut header = record::header(owner, 0);
        header.resize(PAGE, 0);
        file.write_all(&header).map_err(io_error("write", path))?;
        let handles = (0..IO_THREADS).map(|_| Handle::open(path)).collect::<Result<_, _>>();
        let handles = handles.map_err(io_error("read", path))?;
        Ok(Self { path: path.to_owned(), file, handles, _lock })
    }

    pub fn len(&self) -> u64 {
        self.file.metadata().map_or(0, |it| it.len())
    }

    /// Reserves the space, so that the disk cannot fill up later.
    pub fn reserve(&self, bytes: u64) -> Result<(), Error> {
        use ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        let reserved = match fs4::FileExt::allocate(&self.file, bytes) {
            // File systems that cannot reserve say so in several ways: FreeBSD's ZFS with EINVAL.
            Err(error) if !matches!(error.kind(), StorageFull | QuotaExceeded | FileTooLarge) => {
                self.file.set_len(bytes)
            }
            other => other,
        };
        reserved.map_err(io_error("write", &self.path))
    }

    pub fn sync(&self) -> Result<(), Error> {
        self.file.sync_data().map_err(io_error("write", &self.path))
    }

    /// Does `work` for each item, on several threads, until it fails.
    pub fn for_each<T: Send, E: Send>(
        &mut self,
        items: Vec<T>,
        work: impl Fn(&mut Handle, T) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let items = Mutex::new(items.into_iter());
        let next = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
        let drain =
            |handle: &mut Handle| std::iter::from_fn(next).try_for_each(|it| work(handle, it));
        let (own, others) = self.handles.split_first_mut().expect("there are handles");
        thread::scope(|scope| {
            // Whatever a thread that cannot start would have done is left for this one.
            let spawn = |handle| thread::Builder::new().spawn_scoped(scope, || drain(handle)).ok();
            let threads: Vec<_> = others.iter_mut().filter_map(spawn).collect();
            let joined = |it: thread::ScopedJoinHandle<_>| it.join().expect("I/O does not panic");
            let done = drain(own);
            threads.into_iter().map(joined).fold(done, Result::and)
        })
    }
}

impl Handle {
    /// The file must have a page in it. Some file systems refuse direct I/O only once it is tried.
    fn open(path: &Path) -> io::Result<Self> {
        let mut page =
            Lines::zeroed(PAGE / size_of::<Line>()).map_err(|_| ErrorKind::OutOfMemory)?;
        let mut options = OpenOptions::new();
        let cached = Self { file: options.read(true).write(true).open(path)?, direct: false };
        let mut direct = || {
            let mut handle = Self { file: open_direct(&mut options, path)?, direct: true };
            handle.read(0, bytemuck::cast_slice_mut(&mut page)).map(|()| handle)
        };
        Ok(direct().unwrap_or(cached))
    }

    pub fn read(&mut self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.read_exact(bytes)?;
        self.forget();
        Ok(())
    }

    pub fn write(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.write_all(bytes)?;
        if !self.direct {
            // Only clean pages can be dropped.
            self.file.sync_data()?;
        }
        self.forget();
        Ok(())
    }

    /// Asks the system to drop whatever it has cached.
    fn forget(&self) {
        #[cfg(any(target_os = "linux", target_os = "freebsd"))]
        if !self.direct {
            use nix::fcntl::{PosixFadviseAdvice::POSIX_FADV_DONTNEED, posix_fadvise};
            let _ = posix_fadvise(&self.file, 0, 0, POSIX_FADV_DONTNEED);
        }
    }
}

fn open_direct(options: &mut OpenOptions, path: &Path) -> io::Result<File> {
    cfg_select! {
        any(target_os = "linux", target_os = "freebsd", target_os = "netbsd") => {
            use std::os::unix::fs::OpenOptionsExt;
            options.custom_flags(nix::libc::O_DIRECT).open(path)
        }
        target_vendor = "apple" => {
            let file = options.open(path)?;
            rustix::fs::fcntl_nocache(&file, true)?;
            Ok(file)
        }
        windows => {
            use std::os::windows::fs::OpenOptionsExt;
            const FILE_FLAG_NO_BUFFERING: u32 = 0x2000_0000;
            options.custom_flags(FILE_FLAG_NO_BUFFERING).open(path)
        }
        _ => {
            let _ = (options, path);
            Err(ErrorKind::Unsupported.into())
        }
    }
}

/// The seconds that a folder's disk takes to write a byte and read it back, from a short trial.
pub fn seconds_per_byte(folder: &Path) -> Result<f64, Error> {
    const BYTES: usize = 64 << 20;
    let mut lines = Lines::zeroed(BYTES / size_of::<Line>())?;
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut lines);
    // Noise, in case the disk compresses.
    for (index, word) in bytes.chunks_exact_mut(8).enumerate() {
        word.copy_from_slice(&xxhash_rust::xxh3::xxh3_64(&index.to_le_bytes()).to_le_bytes());
    }
    let mut trial = || {
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(&bytes[..PAGE])?;
        let mut handle = Handle::open(file.path())?;
        let started = Instant::now();
        handle.write(0, bytes)?;
        handle.file.sync_data()?;
        handle.read(0, bytes)?;
        Ok(started.elapsed().as_secs_f64() / BYTES as f64)
    };
    trial().map_err(io_error("time the disk of", folder))
}
