//! One count across the ranks of an MPI job (cargo feature `mpi`).
//!
//! Each rank owns whole colourings of the resting half, so a pass is local. Once a row, every pair
//! of ranks trades one patch of the vector.

use std::ops::ControlFlow;

use mpi::Threading;
use mpi::datatype::PartitionMut;
use mpi::environment::Universe;
use mpi::point_to_point::send_receive_into;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives};

use super::{Counted, count_on, run};
use crate::go::cluster::Cluster;
use crate::go::{Board, Error, Options, Part, Table};
use crate::{Count, Job};

/// The processes of this MPI job. Dropping it finalises MPI.
pub struct World {
    link: Link,
    _universe: Universe,
}

struct Link {
    world: SimpleCommunicator,
    ranks_here: usize,
}

impl World {
    /// Initialises MPI, which a process can do once.
    pub fn start() -> Result<Self, Error> {
        let (universe, threading) = mpi::initialize_with_threading(Threading::Funneled)
            .ok_or(Error::InvalidOptions("MPI has already been started in this process"))?;
        if threading < Threading::Funneled {
            return Err(Error::InvalidOptions("this MPI library does not allow threads"));
        }
        let world = universe.world();
        let ranks_here = world.split_shared(0).size() as usize;
        Ok(Self { link: Link { world, ranks_here }, _universe: universe })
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

    /// As [`count`](super::count). Every rank must call it with the same board and options, and
    /// every rank gets the count. If one fails, the others get [`Error::OtherRank`].
    pub fn count(&self, board: Board, options: &Options, job: &Job) -> Result<Count, Error> {
        let cluster = self.agreed(&board.into(), options)?;
        first_cause(cluster, count_on(cluster, board, options, job))
    }

    /// As [`count_part`](super::count_part), on the same terms as [`count`](Self::count).
    pub fn count_part(
        &self,
        board: Board,
        part: Part,
        options: &Options,
        job: &Job,
    ) -> Result<(), Error> {
        self.count_table(
            &Table::from(board).part(part),
            options,
            job,
            |_| ControlFlow::Continue(()),
        )
    }

    /// As [`count_table`](super::count_table), on the same terms as [`count`](Self::count). It ends
    /// on every rank once `each` breaks on any.
    pub fn count_table(
        &self,
        table: &Table,
        options: &Options,
        job: &Job,
        mut each: impl FnMut(Counted) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let cluster = self.agreed(table, options)?;
        first_cause(cluster, run(cluster, table, options, job, &mut each))
    }

    /// Ranks that were given different counts would wait for each other for ever.
    fn agreed(&self, table: &Table, options: &Options) -> Result<&dyn Cluster, Error> {
        let cluster: &dyn Cluster = &self.link;
        let task = (
            table,
            options.modulus,
            options.verify,
            options.checkpoint.is_some(),
            options.scratch.is_some(),
        );
        let tasks = cluster.gather(format!("{task:?} {}", env!("CARGO_PKG_VERSION")).as_bytes());
        let differ = Error::InvalidOptions("the ranks differ in their board, options or version");
        cluster.agree(if tasks.iter().all(|it| it == &tasks[0]) {
            Ok(cluster)
        } else {
            Err(differ)
        })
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

impl Cluster for Link {
    fn rank(&self) -> usize {
        self.world.rank() as usize
    }

    fn ranks(&self) -> usize {
        self.world.size() as usize
    }

    fn ranks_here(&self) -> usize {
        self.ranks_here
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
