//! One sweep, from the empty board to its counts, a leg at a time.

use dashu_int::{IBig, UBig};

use super::Engine;
use super::blueprint::rough_sum;
use super::route::{Leg, Position, Route};
use super::severing::Severing;
use super::snapshot::{Mark, Preamble};
use super::tables::digit_bits;
use super::vector::{Disk, Rounds, Scratch, Slab, Traversal, bring_in};
use super::worker::Course;
use crate::go::Error;
use crate::go::record::Flaw;
use crate::go::stepper::{Pause, Payload, Saved, Standing, Stepper, Value};
use crate::{Count, Job};

/// An engine on its way along a route.
pub struct Sweep<'e, 'a> {
    engine: &'e mut Engine<'a>,
    route: Route,
    position: Position,
    /// The vector, if it is on disk.
    disk: Option<Disk>,
}

impl<'e, 'a> Sweep<'e, 'a> {
    /// A vector on disk needs `scratch`. It is saved as it goes, and takes no snapshots.
    pub fn start(
        engine: &'e mut Engine<'a>,
        route: Route,
        scratch: Option<Scratch>,
    ) -> Result<Self, Error> {
        let Engine { blueprint, tables, .. } = engine;
        let layout = blueprint.layout();
        assert!(blueprint.serves(route, layout));
        if route.modulus.is_none() && digit_bits(route.cut.width()) > tables.safe_digit_bits {
            return Err(Error::CheckFailed("the digits of this width could overflow"));
        }
        let open = || {
            let preamble = Preamble::new(layout, Position::START.resting).encode();
            let scratch = scratch.expect("only a run with a scratch folder plans for the disk");
            Disk::open(scratch, tables, blueprint.planes, &preamble)
        };
        let disk = layout.on_disk.then(open).transpose()?;
        Ok(Self { engine, route, position: Position::START, disk })
    }

    #[cfg(test)]
    pub fn is_done(&self) -> bool {
        self.route.next(self.position).is_none()
    }
}

impl Stepper for Sweep<'_, '_> {
    /// Goes a pass or two further. A vector on disk stops on the way if it is asked to.
    fn advance(&mut self, job: &Job, pause: &Pause) -> Result<Option<Value>, Flaw> {
        let Self { route, position: from, .. } = *self;
        let Some((leg, to)) = route.next(from) else { return Ok(None) };
        let Engine { blueprint, cluster, threads, tables, worker, resident } = &mut *self.engine;
        let course = &Course { blueprint, tables, route, from, to, job };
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
                    Traversal { leg: [from, to], rounds, planes, stop: &|| pause.is_stop() },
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
        let count = (to.counted > from.counted).then(|| total(cluster.sum(&share), route));
        Ok(count.transpose()?.map(|count| vec![count]))
    }

    fn standing(&self) -> Standing {
        Standing { steps: self.position.passes, boards: self.position.counted }
    }

    fn work_done(&self) -> f64 {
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

    fn restart(&mut self) -> Result<(), Error> {
        self.position = Position::START;
        self.disk.as_mut().map_or(Ok(()), Disk::reset)
    }

    /// This rank's share of the vector.
    fn save(&mut self) -> Payload<'_> {
        let Position { passes, resting, .. } = self.position;
        let preamble = Preamble::new(self.engine.blueprint.layout(), resting).encode().to_vec();
        let planes = self.route.planes(passes, resting);
        let pieces = self.engine.resident.iter_mut().flat_map(|it| it.pieces(resting, planes));
        [preamble.into()].into_iter().chain(pieces.map(|it| (&*it).into())).collect()
    }

    fn load(&mut self, Saved { mut file, steps, boards }: Saved) -> Result<u64, Flaw> {
        let Engine { blueprint, tables, threads, resident, worker, .. } = &mut *self.engine;
        let route = self.route;
        let head = if self.disk.is_some() { file.rest()? } else { file.take(8)? };
        let mark = Mark::decode(&head, steps, route.modulus);
        let mark = mark.filter(|it| it.layout == blueprint.layout());
        let at = mark.and_then(|it| it.on(route, boards));
        let at = at.ok_or_else(|| file.damaged("does not go with the other saved work"))?;
        if let Some(disk) = &mut self.disk {
            disk.resume(&head)?;
        } else if let Some(vector) = resident {
            let planes = route.planes_at(at);
            let Slab { placement, lines, .. } = vector.slab(at.resting);
            // On a machine with several sockets, a page lies near the thread that touches it first.
            threads.run(|| bring_in(&mut lines[..planes * placement.plane_len], &Job::new()));
            worker.dirty_planes = worker.dirty_planes.max(planes);
            placement.pieces(planes, lines).into_iter().try_for_each(|it| file.read(it))?;
            file.finish()?;
            let preamble = head.first_chunk().and_then(|&it| Preamble::decode(it, route.modulus));
            if preamble.is_some_and(|it| it.has_whole_blocks) {
                let severing = Severing { tables, route, at };
                (0..placement.len()).for_each(|index| severing.apply(placement, index, lines));
            }
        }
        self.position = at;
        Ok(at.resting as u64)
    }
}

fn total(mut sum: IBig, route: Route) -> Result<Count, Error> {
    if let Some(modulus) = route.modulus.map(|it| IBig::from(it.get())) {
        sum = (sum % &modulus + &modulus) % modulus;
    }
    Ok(Count(UBig::try_from(sum).or(Err(Error::NEGATIVE))?))
}
