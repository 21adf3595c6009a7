//! What a run has to say on its way.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

/// Something about a run that its user should hear of.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// A file cannot be used, so its work is done again.
    #[non_exhaustive]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: &'static str,
    },
    /// A result was among those that failed a check, and has been moved aside.
    #[non_exhaustive]
    Suspect {
        /// Where it is now.
        path: PathBuf,
    },
    /// A count goes on from a snapshot, or from its vector on disk.
    #[non_exhaustive]
    Resumed {
        /// The snapshot, or the vector's map.
        path: PathBuf,
    },
    /// The folder has unfinished work of another table or board, which this run leaves alone.
    #[non_exhaustive]
    Unused {
        /// One of its files.
        path: PathBuf,
    },
    /// The memory limit is more than the system will give.
    #[non_exhaustive]
    LessMemory {
        /// What the count keeps to instead.
        bytes: u64,
    },
    /// There is no memory for all the threads that would have work.
    #[non_exhaustive]
    FewerThreads {
        /// Those that are used.
        threads: usize,
    },
}

/// Whom to tell of events, if anyone.
#[derive(Clone, Default)]
pub(super) struct Listener(Option<Arc<Callback>>);

type Callback = dyn Fn(&Event) + Send + Sync;

impl Listener {
    pub fn new(listener: impl Fn(&Event) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(listener)))
    }

    pub fn tell(&self, event: &Event) {
        self.0.iter().for_each(|listener| listener(event));
    }
}

impl fmt::Debug for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_some() { "Some(..)" } else { "None" })
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Damaged { path, cause } => {
                write!(f, "{} {cause}; its work will be redone", path.display())
            }
            Self::Suspect { path } => {
                write!(f, "moved a result to {}; the next run will redo it", path.display())
            }
            Self::Resumed { path } => write!(f, "resuming from {}", path.display()),
            Self::Unused { path } => write!(
                f,
                "{} is kept but not used; to resume it, ask for the same boards as then",
                path.display()
            ),
            Self::LessMemory { bytes } => {
                write!(f, "the system allows {} of memory", bytesize::ByteSize(*bytes))
            }
            Self::FewerThreads { threads } => {
                write!(f, "counting on {threads} thread(s), because there is no memory for more")
            }
        }
    }
}
