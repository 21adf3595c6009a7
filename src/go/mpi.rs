//! One count across the ranks of an MPI job (cargo feature `mpi`).
//!
//! Ranks share out the pieces of a count by corners. In a sweep each owns whole colourings of the
//! resting half, so a pass is local, and once a row every pair of ranks trades one patch of the vector.

use std::fs::File;
use std::ops::ControlFlow;
use std::sync::LazyLock;
use std::{env, io};

use mpi::Threading;
use mpi::datatype::PartitionMut;
use mpi::environment::Universe;
use mpi::point_to_point::send_receive_into;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::cluster::Cluster;
use super::count::counts;
use super::run::run;
use super::{Answer, Board, Counted, Error, Options, Part, Question, Table};
use crate::{Count, Job, memory};

/// A hash of this program's file, or of its version if that cannot be read.
static BUILD: LazyLock<u64> = LazyLock::new(|| {
    let mut hash = Xxh3::new();
    hash.update(env!("CARGO_PKG_VERSION").as_bytes());
    let _ = env::current_exe().and_then(File::open).and_then(|mut it| io::copy(&mut it, &mut hash));
    hash.digest()
});

/// The processes of this MPI job. Dropping it finalises MPI.
pub struct World {
    link: Ranks,
    _universe: Universe,
}

struct Ranks {
    world: SimpleCommunicator,
    ranks_here: usize,
    library_bytes: u64,
}

impl World {
    /// Initialises MPI, which a process can do once.
    pub fn start() -> Result<Self, Error> {
        let before = memory::resident();
        let (universe, threading) = mpi::initialize_with_threading(Threading::Funneled)
            .ok_or(Error::InvalidOptions("MPI has already been started in this process"))?;
        if threading < Threading::Funneled {
            return Err(Error::InvalidOptions("this MPI library does not allow threads"));
        }
        let world = universe.world();
        let ranks_here = world.split_shared(0).size() as usize;
        let library_bytes = memory::resident().saturating_sub(before);
        Ok(Self { link: Ranks { world, ranks_here, library_bytes }, _universe: universe })
    }

    /// This process's number, from 0.
    pub fn rank(&self) -> usize {
        self.link.rank()
    }

    /// The number of processes.
    pub fn ranks(&self) -> usize {
        self.link.ranks()
    }

    /// Whether something holds on every rank. Every rank must ask.
    pub fn all(&self, holds: bool) -> bool {
        <dyn Cluster>::all(&self.link, holds)
    }

    /// As [`answer`](super::answer). Every rank must be the same program, and must call it with the
    /// same question and options. Every rank gets the answers, until `each` breaks on any. If one
    /// fails, the others get [`Error::OtherRank`].
    pub fn answer(
        &self,
        question: &Question,
        options: &Options,
        job: &Job,
        mut each: impl FnMut(Answer) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let cluster: &dyn Cluster = &self.link;
        // Two builds of one version may order their tables differently.
        self.require_same(*BUILD, "the ranks are different builds of the program")?;
        // Ranks that were given different counts would wait for each other for ever.
        let Options { modulus, method, verify, checkpoint, scratch, .. } = options;
        let task = (question, modulus, method, verify, checkpoint.is_some(), scratch.is_some());
        self.require_same(
            xxh3_64(format!("{task:?}").as_bytes()),
            "the ranks differ in their board or options",
        )?;
        first_cause(cluster, run(cluster, question, options, job, &mut each))
    }

    /// As [`count`](super::count), on the same terms as [`answer`](Self::answer).
    pub fn count(&self, board: Board, options: &Options, job: &Job) -> Result<Count, Error> {
        Ok(counts(|each| self.answer(&board.into(), options, job, each))?.swap_remove(0))
    }

    /// As [`count_part`](super::count_part), on the same terms.
    pub fn count_part(
        &self,
        board: Board,
        part: Part,
        options: &Options,
        job: &Job,
    ) -> Result<(), Error> {
        self.answer(&Question::from(board).part(part), options, job, |_| ControlFlow::Continue(()))
    }

    /// As [`count_table`](super::count_table), on the same terms.
    pub fn count_table(
        &self,
        table: &Table,
        options: &Options,
        job: &Job,
        mut each: impl FnMut(Counted) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.answer(&table.clone().into(), options, job, |it| each(Counted::of(it)))
    }

    fn require_same(&self, hash: u64, otherwise: &'static str) -> Result<(), Error> {
        let cluster: &dyn Cluster = &self.link;
        let is_same = cluster.all(cluster.least(hash) == hash);
        cluster.agree(if is_same { Ok(()) } else { Err(Error::InvalidOptions(otherwise)) })
    }
}

/// An error that every rank ran into by itself is left to rank 0 to tell.
fn first_cause<T>(cluster: &dyn Cluster, result: Result<T, Error>) -> Result<T, Error> {
    match result {
        Err(told @ Error::OtherRank { .. }) => cluster.agree(Ok(())).and(Err(told)),
        other => cluster.agree(other),
    }
}

impl Drop for World {
    /// Finalising waits for the other ranks, which would be waiting for this one.
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.link.world.abort(1);
        }
    }
}

impl Cluster for Ranks {
    fn rank(&self) -> usize {
        self.world.rank() as usize
    }

    fn ranks(&self) -> usize {
        self.world.size() as usize
    }

    fn ranks_here(&self) -> usize {
        self.ranks_here
    }

    fn own_bytes(&self) -> u64 {
        self.library_bytes
    }

    fn trade(&self, peer: usize, sent: &[u8], received: &mut [u8]) {
        let peer = self.world.process_at_rank(peer as i32);
        send_receive_into(sent, &peer, received, &peer);
    }

    fn gather(&self, bytes: &[u8]) -> Vec<Vec<u8>> {
        let mut lens = vec![0i32; self.ranks()];
        self.world.all_gather_into(&(bytes.len() as i32), &mut lens[..]);
        let starts: Vec<i32> =
            lens.iter().scan(0, |end, len| Some(std::mem::replace(end, *end + len))).collect();
        let mut all = vec![0u8; lens.iter().sum::<i32>() as usize];
        if !all.is_empty() {
            // An empty slice's address is 1, which Open MPI takes for `MPI_IN_PLACE`.
            let padded = [bytes, &[0]].concat();
            let mut parts = PartitionMut::new(&mut all[..], &lens[..], &starts[..]);
            self.world.all_gather_varcount_into(&padded[..bytes.len()], &mut parts);
        }
        starts
            .iter()
            .zip(&lens)
            .map(|(&start, &len)| all[start as usize..][..len as usize].to_vec())
            .collect()
    }
}
