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
    /// A saved sweep does not fit in memory now, so its work is done again in a way that does.
    #[non_exhaustive]
    PassedOver {
        /// The snapshot, which is left as it is.
        path: PathBuf,
    },
    /// A sweep goes on from a snapshot, or from its vector on disk.
    #[non_exhaustive]
    Resumed {
        /// The snapshot, or the vector's map.
        path: PathBuf,
    },
    /// A snapshot was made on another number of ranks, so its sweep starts again.
    #[non_exhaustive]
    OtherRanks {
        /// The snapshot.
        path: PathBuf,
        /// The ranks that could go on from it.
        ranks: usize,
    },
    /// A sweep has its vector in a scratch folder that was not given, so it starts again.
    #[non_exhaustive]
    NoScratch {
        /// The vector's map.
        path: PathBuf,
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
            Self::PassedOver { path } => {
                write!(
                    f,
                    "too little memory to resume from {}; its work will be redone",
                    path.display()
                )
            }
            Self::Resumed { path } => write!(f, "resuming from {}", path.display()),
            Self::OtherRanks { path, ranks } => {
                write!(
                    f,
                    "{} resumes only on {ranks} rank(s); its work will be redone",
                    path.display()
                )
            }
            Self::NoScratch { path } => write!(
                f,
                "{} resumes only with its folder as the scratch; its work will be redone",
                path.display()
            ),
            Self::FewerThreads { threads } => {
                write!(f, "counting on {threads} thread(s), because there is no memory for more")
            }
        }
    }
}
