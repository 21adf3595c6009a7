//! The tuned transfer matrix, behind one type. `docs/go-method.md` explains it in the same words.
//!
//! An [`Engine`] owns its tables, vector and arithmetic, so they cannot disagree, which the `unsafe`
//! code relies on. Whether the vector is in memory, on disk or spread over ranks is its own business.

mod arithmetic;
mod blueprint;
mod ending;
mod geometry;
mod route;
mod snapshot;
mod sweep;
mod tables;
mod threads;
mod vector;
mod word;
mod worker;

#[cfg(test)]
mod tests;

use std::path::Path;

use dashu_int::{IBig, UBig};

use super::cluster::Cluster;
use super::record::{self, Fault, Reader};
use super::{Board, Error};
use crate::{Count, Job};
pub use arithmetic::Entry;
pub use blueprint::{Blueprint, rough_sum};
pub use geometry::{Geometry, Layout, level_states};
pub use route::{Ending, Route};
use route::{Leg, Position};
pub use snapshot::{Label, Preamble};
use sweep::Sweeper;
pub use tables::Cut;
use tables::{Tables, digit_bits};
use threads::Threads;
use vector::{Disk, Resident, Rounds, Slab, Traversal};
pub use vector::{Scratch, seconds_per_byte};
use worker::{Course, Worker};

pub struct Engine<'a> {
    blueprint: Blueprint,
    cluster: &'a dyn Cluster,
    threads: Threads,
    tables: Tables,
    worker: Worker,
    /// The vector, if it is in memory. It serves one sweep after another.
    resident: Option<Resident<'a>>,
}

/// An engine on its way along a route.
pub struct Sweep<'e, 'a> {
    engine: &'e mut Engine<'a>,
    route: Route,
    position: Position,
    /// The vector, if it is on disk.
    disk: Option<Disk>,
}

impl<'a> Engine<'a> {
    pub fn new(blueprint: &Blueprint, cluster: &'a dyn Cluster, job: &Job) -> Result<Self, Error> {
        let (cut, layout, rank) = (blueprint.geometry.cut, blueprint.layout(), cluster.rank());
        assert_eq!(cluster.ranks(), if layout.on_disk { 1 } else { layout.owners });
        let build = || {
            let threads = Threads::new(blueprint.threads())?;
            let tables =
                threads.run(|| Tables::new(cut, layout.entry.lanes(), layout.deal(cut), job))?;
            let owners = if layout.on_disk { 0..layout.owners } else { rank..rank + 1 };
            let sweeper =
                Sweeper::new(&tables, owners, blueprint.threads(), blueprint.outbox_lines)?;
            let (join, close) = Default::default();
            let dirty_planes = if layout.on_disk { usize::MAX } else { 0 };
            let worker = Worker { sweeper, join, close, dirty_planes };
            let resident = (!layout.on_disk)
                .then(|| Resident::new(&tables, blueprint.planes, cluster))
                .transpose()?;
            Ok(Self { blueprint: blueprint.clone(), cluster, threads, tables, worker, resident })
        };
        cluster.agree(build())
    }

    /// Other work that is to keep within the engine's memory.
    pub fn on_its_threads<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.threads.run(work)
    }

    /// A sweep that has made no pass. A vector on disk needs `scratch`, and then a call of
    /// [`Sweep::resume`] or [`Sweep::restart`].
    pub fn start(
        &mut self,
        route: Route,
        scratch: Option<Scratch>,
    ) -> Result<Sweep<'_, 'a>, Error> {
        let Self { blueprint, tables, .. } = self;
        let layout = blueprint.layout();
        assert!(route.cut == tables.cut && layout.entry.holds(route.modulus));
        assert!(
            route.most_planes() <= blueprint.planes
                && (blueprint.joins || route.ending == Ending::Close)
        );
        if route.modulus.is_none() && digit_bits(route.cut.width()) > tables.safe_digit_bits {
            return Err(Error::CheckFailed("the digits of this width could overflow"));
        }
        let open = || {
            let preamble = Preamble { layout, resting: Position::START.resting }.encode();
            let scratch = scratch.expect("only a run with a scratch folder plans for the disk");
            Disk::open(scratch, tables, blueprint.planes, &preamble)
        };
        let disk = layout.on_disk.then(open).transpose()?;
        Ok(Sweep { engine: self, route, position: Position::START, disk })
    }
}

impl Sweep<'_, '_> {
    pub fn passes(&self) -> u64 {
        self.position.passes
    }

    /// How many of the route's boards are behind it.
    pub fn counted(&self) -> u64 {
        self.position.counted
    }

    pub fn is_done(&self) -> bool {
        self.route.next(self.position).is_none()
    }

    /// The share of [`Blueprint::work`] that is behind it.
    pub fn work_done(&self) -> f64 {
        let (blueprint, route) = (&self.engine.blueprint, self.route);
        let at = |at: Position| {
            let lengths = route.shortest..=route.shortest + at.counted - 1;
            blueprint.sweep_work(route, at.passes)
                + rough_sum(lengths, |it| blueprint.ending_work(route, it))
        };
        let next = route.next(self.position).map_or(self.position, |(_, to)| to);
        let rounds = self.disk.as_ref().map_or(0, |disk| disk.rounds_done([self.position, next]));
        at(self.position)
            + (at(next) - at(self.position)) * rounds as f64 / blueprint.layout().owners as f64
    }

    /// Goes a pass or two further, and returns the count of a board if one ends on the way. A vector
    /// on disk is saved as it goes, and stops early once `stop` says so. After a fault, the sweep
    /// can only start again.
    pub fn advance(&mut self, job: &Job, stop: &dyn Fn() -> bool) -> Result<Option<Count>, Fault> {
        let Self { route, position: from, .. } = *self;
        let Some((leg, to)) = route.next(from) else { return Ok(None) };
        let Engine { blueprint, cluster, threads, tables, worker, resident } = &mut *self.engine;
        let course = &Course { blueprint, tables, route, from, to, job };
        let [planes, planes_after] = course.planes();
        let share = match (resident, &mut self.disk, leg) {
            (Some(vector), _, Leg::Visit(visit)) => {
                if from.resting != to.resting {
                    vector.turn(planes);
                }
                let slab = &mut vector.slab(to.resting);
                threads.run(|| worker.visit(course, visit, slab))
            }
            (Some(vector), _, Leg::HalfTurn) => {
                vector.mirrored(from.resting, planes, |patches| {
                    threads.run(|| worker.half_turn(course, patches))
                })?
            }
            (None, Some(disk), leg) => {
                let goes_on = from.passes != to.passes && route.next(to).is_some();
                let rounds =
                    if leg == Leg::HalfTurn { Rounds::Mirrored } else { Rounds::Slabs(to.resting) };
                let planes = [planes, if goes_on { planes_after } else { 0 }];
                disk.traverse(
                    tables,
                    Traversal { leg: [from, to], rounds, planes, stop },
                    |owner, placement, lines| {
                        let share = threads.run(|| match leg {
                            Leg::Visit(visit) => worker.visit(
                                course,
                                visit,
                                &mut Slab { owner, resting: to.resting, placement, lines },
                            ),
                            Leg::HalfTurn => placement
                                .mirrored(lines, planes[0], |it| worker.half_turn(course, it)),
                        });
                        Ok(job.check().map(|()| share)?)
                    },
                )?
            }
            (None, None, _) => unreachable!("the vector is in memory or on disk"),
        };
        cluster.agree(job.check().map_err(Error::from))?;
        self.position = to;
        Ok((to.counted > from.counted).then(|| total(cluster.sum(&share), route)).transpose()?)
    }

    /// Goes back to the empty board.
    pub fn restart(&mut self) -> Result<(), Error> {
        self.position = Position::START;
        self.disk.as_mut().map_or(Ok(()), Disk::reset)
    }

    /// Whether all its work is saved as it goes, so that it needs no snapshot.
    pub fn is_on_disk(&self) -> bool {
        self.disk.is_some()
    }

    /// Goes on from where a vector on disk was left, given that the first `known` counts are known.
    /// If it says no, the sweep must start again.
    pub fn resume(&mut self, known: u64) -> Result<bool, Fault> {
        let [from, to] = self.disk.as_mut().ok_or(Fault::Missing)?.resume()?;
        let reached = from == Position::START
            || self.route.resume(from.passes, from.resting, from.counted) == Some(from);
        let usable =
            reached && known >= from.counted && self.route.next(from).is_some_and(|it| it.1 == to);
        self.position = if usable { from } else { Position::START };
        Ok(usable)
    }

    /// Writes this rank's share of a vector in memory.
    pub fn save(&mut self, path: &Path, board: Board) -> Result<(), Error> {
        let Position { passes, resting, .. } = self.position;
        let preamble = Preamble { layout: self.engine.blueprint.layout(), resting };
        let Some(vector) = &mut self.engine.resident else { return Ok(()) };
        record::write(
            path,
            board,
            &[&preamble.encode(), vector.bytes(self.route.planes(passes, resting))],
        )
    }

    /// Goes on from a snapshot after `passes` passes, given that the first `known` counts are known.
    /// Returns what all ranks must have in common. If there is none, the sweep must start again.
    pub fn load(
        &mut self,
        mut reader: Reader,
        passes: u64,
        known: u64,
    ) -> Result<Option<[u8; 8]>, Fault> {
        let Engine { blueprint, cluster, resident, worker, .. } = &mut *self.engine;
        let label = Label { modulus: self.route.modulus, passes, ranks: cluster.ranks() };
        let preamble = Preamble::decode(&Preamble::read(&mut reader)?, label);
        let preamble = preamble.ok_or_else(|| reader.damaged("has a damaged header"))?;
        let position = self.route.resume(passes, preamble.resting, known);
        let (Some(vector), Some(position), true) =
            (resident, position, preamble.layout == blueprint.layout())
        else {
            return Ok(None);
        };
        let planes = self.route.planes(passes, preamble.resting);
        worker.dirty_planes = worker.dirty_planes.max(planes);
        reader.finish(vector.bytes(planes))?;
        self.position = position;
        Ok(Some(preamble.encode()))
    }
}

fn total(mut sum: IBig, route: Route) -> Result<Count, Error> {
    if let Some(modulus) = route.modulus.map(|it| IBig::from(it.get())) {
        sum = (sum % &modulus + &modulus) % modulus;
    }
    UBig::try_from(sum).map(Count).map_err(|_| Error::CheckFailed("the count came out negative"))
}
