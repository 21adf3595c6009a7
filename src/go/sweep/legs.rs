//! One sweep, from the empty board to its counts, a leg at a time.

use std::path::Path;

use dashu_int::{IBig, UBig};

use super::Engine;
use super::blueprint::rough_sum;
use super::migration::{FIRST_CURRENT_FORMAT, Migration};
use super::route::{Ending, Leg, Position, Route};
use super::snapshot::{Label, Preamble};
use super::tables::digit_bits;
use super::vector::{Disk, Rounds, Scratch, Slab, Traversal};
use super::worker::Course;
use crate::go::record::{self, Fault, Reader};
use crate::go::{Board, Error};
use crate::{Count, Job};

/// A table may end its boards in another way now, or have lost the counts that came before.
const OFF_ROUTE: &str = "is not on this run's way";

/// An engine on its way along a route.
pub struct Sweep<'e, 'a> {
    engine: &'e mut Engine<'a>,
    route: Route,
    position: Position,
    /// The vector, if it is on disk.
    disk: Option<Disk>,
}

impl<'e, 'a> Sweep<'e, 'a> {
    /// A sweep that has made no pass. A vector on disk needs `scratch`, and then a call of
    /// [`resume`](Self::resume) or [`restart`](Self::restart).
    pub fn start(
        engine: &'e mut Engine<'a>,
        route: Route,
        scratch: Option<Scratch>,
    ) -> Result<Self, Error> {
        let Engine { blueprint, tables, .. } = engine;
        let layout = blueprint.layout();
        assert!(route.cut == tables.cut && layout.entry.holds(route.modulus));
        assert!(
            route.most_planes() <= blueprint.planes
                && route.half_turns() <= blueprint.half_turns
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
        Ok(Self { engine, route, position: Position::START, disk })
    }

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
        let format = self.disk.as_ref().map_or(record::VERSION, |it| it.begun_in([from, to]));
        let course = &Course { blueprint, tables, route, from, to, format, job };
        let [planes, planes_after] = course.planes();
        let share = match (resident, &mut self.disk, leg) {
            (Some(vector), _, Leg::Visit(visit)) => {
                if from.resting != to.resting {
                    vector.turn(to.resting, planes);
                }
                let slab = &mut vector.slab(to.resting);
                threads.run(|| worker.visit(course, visit, slab))
            }
            (Some(vector), _, Leg::HalfTurn) => vector.mirrored(from.resting, planes, |patches| {
                threads.run(|| worker.half_turn(course, patches))
            }),
            (None, Some(disk), leg) => {
                let goes_on = from.passes != to.passes && route.next(to).is_some();
                let rounds =
                    if leg == Leg::HalfTurn { Rounds::Mirrored } else { Rounds::Slabs(to.resting) };
                let planes = [planes, if goes_on { planes_after } else { 0 }];
                disk.traverse(
                    tables,
                    Traversal { leg: [from, to], rounds, planes, stop },
                    |owner, placement, formats, lines| {
                        for index in
                            (0..formats.len()).filter(|&it| formats[it] < FIRST_CURRENT_FORMAT)
                        {
                            Migration { tables, route, at: from }.apply(placement, index, lines);
                        }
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
    pub fn resume(&mut self, known: u64) -> Result<(), Fault> {
        let disk = self.disk.as_mut().ok_or(Fault::Missing)?;
        let ([from, to], route) = (disk.resume()?, self.route);
        let reached =
            route.resume(from.passes, from.resting, from.counted).unwrap_or(Position::START);
        if reached != from || known < from.counted || route.next(from).is_none_or(|it| it.1 != to) {
            return Err(Fault::damaged(disk.map_path(), OFF_ROUTE));
        }
        self.position = from;
        Ok(())
    }

    /// Writes this rank's share of a vector in memory.
    pub fn save(&mut self, path: &Path, board: Board) -> Result<(), Error> {
        let Position { passes, resting, .. } = self.position;
        let preamble = Preamble { layout: self.engine.blueprint.layout(), resting };
        let Some(vector) = &mut self.engine.resident else { return Ok(()) };
        let (preamble, pieces) =
            (preamble.encode(), vector.pieces(resting, self.route.planes(passes, resting)));
        let pieces = pieces.into_iter().map(|it| &*it);
        record::write(path, board, &[&preamble[..]].into_iter().chain(pieces).collect::<Vec<_>>())
    }

    /// Goes on from a snapshot after `passes` passes, given that the first `known` counts are known.
    /// Returns what all ranks must have in common, unless the snapshot has another layout.
    pub fn load(
        &mut self,
        mut reader: Reader,
        passes: u64,
        known: u64,
    ) -> Result<Option<[u8; 8]>, Fault> {
        let Engine { blueprint, cluster, tables, resident, worker, .. } = &mut *self.engine;
        let label = Label { modulus: self.route.modulus, passes, ranks: cluster.ranks() };
        let preamble = Preamble::decode(&Preamble::read(&mut reader)?, label);
        let preamble = preamble.ok_or_else(|| reader.damaged("has a damaged header"))?;
        let Some(vector) = resident.as_mut().filter(|_| preamble.layout == blueprint.layout())
        else {
            return Ok(None);
        };
        let position = self.route.resume(passes, preamble.resting, known);
        let position = position.ok_or_else(|| reader.damaged(OFF_ROUTE))?;
        let planes = self.route.planes(passes, preamble.resting);
        worker.dirty_planes = worker.dirty_planes.max(planes);
        let format = reader.version;
        vector.pieces(position.resting, planes).into_iter().try_for_each(|it| reader.read(it))?;
        reader.finish(&mut [])?;
        if format < FIRST_CURRENT_FORMAT {
            let Slab { placement, lines, .. } = vector.slab(position.resting);
            let migration = Migration { tables, route: self.route, at: position };
            (0..placement.len()).for_each(|index| migration.apply(placement, index, lines));
        }
        self.position = position;
        Ok(Some(preamble.encode()))
    }
}

fn total(mut sum: IBig, route: Route) -> Result<Count, Error> {
    if let Some(modulus) = route.modulus.map(|it| IBig::from(it.get())) {
        sum = (sum % &modulus + &modulus) % modulus;
    }
    Ok(Count(UBig::try_from(sum).or(Err(Error::NEGATIVE))?))
}
