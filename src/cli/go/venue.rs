//! Where a count runs: here, or on every rank of an MPI job.

use std::ops::ControlFlow;

use gridcount::Job;
use gridcount::go::{self, Answer, Error, Options, Question};

use crate::cli::Failure;

pub enum Venue {
    Alone,
    #[cfg(feature = "mpi")]
    Cluster(go::mpi::World),
}

impl Venue {
    pub fn new(mpi: bool) -> Result<Self, Failure> {
        match mpi {
            false => Ok(Self::Alone),
            #[cfg(feature = "mpi")]
            true => Ok(Self::Cluster(go::mpi::World::start()?)),
            #[cfg(not(feature = "mpi"))]
            true => Err(Failure::invalid(
                "this gridcount was built without MPI; install an MPI library and libclang, \
                 and build it with `cargo build --release --features mpi`",
            )),
        }
    }

    /// This process's rank, and the number of ranks.
    pub fn place(&self) -> (usize, usize) {
        match self {
            Self::Alone => (0, 1),
            #[cfg(feature = "mpi")]
            Self::Cluster(world) => (world.rank(), world.ranks()),
        }
    }

    pub fn answer(
        &self,
        question: &Question,
        options: &Options,
        job: &Job,
        each: impl FnMut(Answer) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        match self {
            Self::Alone => go::answer(question, options, job, each),
            #[cfg(feature = "mpi")]
            Self::Cluster(world) => world.answer(question, options, job, each),
        }
    }

    /// Gives every rank the first one's outcome of some work that only it does.
    pub fn agree<T>(&self, outcome: Result<T, Failure>) -> Result<T, Failure> {
        match self {
            Self::Alone => outcome,
            #[cfg(feature = "mpi")]
            Self::Cluster(world) => match world.all(outcome.is_ok()) {
                true => outcome,
                false => outcome.and(Err(Failure::told_elsewhere())),
            },
        }
    }
}
