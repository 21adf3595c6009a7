//! The transfer matrix at work: a slab of counts, moved down the board half a row at a time.

mod entries;
mod kernel;
mod panel;
mod pass;
mod schedule;
mod seam;
mod shared;
mod teams;
mod transfer;

use std::ops::Range;

use super::arithmetic::Numbers;
use super::route::Route;
use super::tables::{Phase, Side, Tables, digit_bits};
use super::vector::{Line, Lines, Slab};
use crate::aligned::OutOfMemory;
use crate::{Job, parallel, sort};
use panel::SharedSlab;
use pass::{Pass, Passes};
use schedule::{Schedule, TileTask};
pub use teams::Teams;
use transfer::{Digit, Role};

/// What the threads need to make passes: their schedules, registers and outboxes.
pub struct Sweeper {
    /// By resting side, then owner.
    schedules: [Vec<Schedule>; 2],
    teams: Teams,
    register_lines: usize,
    /// For each team, each thread's registers and then the outbox.
    workspace: Lines,
}

/// Some passes of a route, made with one side resting.
pub struct Stretch {
    pub route: Route,
    pub numbers: Numbers,
    /// Counted from 0.
    pub passes: Range<u64>,
    /// The side that rested in the pass before.
    pub rested: Side,
}

impl Sweeper {
    /// For the slabs of some `owners`. A team's `outbox_lines` are raised, if need be, to what
    /// the largest tile takes.
    pub fn new(
        tables: &Tables,
        owners: Range<usize>,
        teams: Teams,
        outbox_lines: usize,
    ) -> Result<Self, OutOfMemory> {
        let threads = teams.threads;
        let tasks = Side::BOTH.map(|resting| {
            let mut tasks: Vec<Vec<TileTask>> =
                (0..tables.owners.count).map(|_| Vec::new()).collect();
            let tiles = tables.half(resting).tiles.iter().enumerate();
            for (index, tile) in tiles.filter(|(_, tile)| owners.contains(&tile.owner)) {
                tasks[tile.owner].push(TileTask::new(tables, resting, index));
            }
            tasks
        });
        let largest =
            tasks.iter().flatten().flatten().map(TileTask::outbox_lines).max().unwrap_or(0);
        let outbox_lines = outbox_lines.min(largest * threads).max(largest).max(threads);
        let register_lines = tables.registers();
        let schedule = |tasks| Schedule::new(tasks, threads, outbox_lines);
        Ok(Self {
            schedules: tasks.map(|by_owner| by_owner.into_iter().map(schedule).collect()),
            teams,
            register_lines,
            workspace: Lines::zeroed(teams.count * (threads * register_lines + outbox_lines))?,
        })
    }

    /// The lines of outbox that the largest tile takes.
    #[cfg(test)]
    pub fn least_outbox(tables: &Tables) -> usize {
        let tasks = Side::BOTH.into_iter().flat_map(|resting| {
            (0..tables.half(resting).tiles.len()).map(move |it| TileTask::new(tables, resting, it))
        });
        tasks.map(|task| task.outbox_lines()).max().unwrap_or(0)
    }

    /// If the job is cancelled, the slab is of no further use.
    pub fn sweep(&mut self, tables: &Tables, stretch: &Stretch, slab: &mut Slab, job: &Job) {
        let Slab { owner, resting, placement, .. } = *slab;
        let schedule = &self.schedules[resting as usize][owner];
        let run = |stretch: &Stretch, planes, lines: &mut [Line], workspace: &mut [Line]| {
            let mut slab = Slab { owner, resting, placement, lines };
            let slab = &SharedSlab::new(&mut slab, tables.lanes());
            let (numbers, passes) = (stretch.numbers, &stretch.in_order(resting, slab, planes));
            let transposes = stretch.passes.start % 2 == 1 && stretch.rested != resting;
            let (registers, outbox) =
                workspace.split_at_mut(self.teams.threads * self.register_lines);
            let mut registers: Vec<_> = registers.chunks_exact_mut(self.register_lines).collect();
            let passes = Passes { numbers, tables, job, resting, slab, transposes, passes };
            passes.run(schedule, &mut registers, outbox);
        };

        let (route, plane_len) = (stretch.route, placement.plane_len);
        let each_team = self.workspace.len() / self.teams.count;
        let teams =
            self.teams.with_work(route.planes(stretch.passes.start + 1, resting), plane_len);
        if teams == 1 {
            return run(stretch, 0..usize::MAX, slab.lines, &mut self.workspace[..each_team]);
        }
        for made in stretch.passes.clone() {
            let rested = stretch.rested_before(made, resting);
            let pass = Stretch { passes: made..made + 1, rested, ..*stretch };
            let planes = route.planes(made + 1, resting);
            let (lines, share) = (&mut slab.lines[..planes * plane_len], planes.div_ceil(teams));
            teams::hand_over_carries(lines, plane_len, share, digit_bits(route.cut.width()));
            let shares = lines.chunks_mut(share * plane_len).enumerate();
            parallel::for_each(
                shares.zip(self.workspace.chunks_mut(each_team)),
                |((team, lines), space)| {
                    run(&pass, team * share..(team + 1) * share, lines, space);
                },
            );
        }
    }
}

impl Stretch {
    fn rested_before(&self, pass: u64, resting: Side) -> Side {
        if pass == self.passes.start { self.rested } else { resting }
    }

    /// Its passes over those of the `own` planes that are in use. The first is the slab's lowest.
    fn in_order(&self, resting: Side, slab: &SharedSlab, own: Range<usize>) -> Vec<Pass> {
        let mut passes = Vec::new();
        for made in self.passes.clone() {
            let old_planes = self.route.planes(made, self.rested_before(made, resting));
            let planes = self.route.planes(made + 1, resting);
            let phase = if made % 2 == 1 { Phase::Lead } else { Phase::Follow };
            for (place, index) in (own.start..own.end.min(planes)).enumerate() {
                let below = place.checked_sub(1).map(|below| slab.plane(below));
                let role = match index {
                    _ if index + 1 < planes => Role::Inner,
                    // A team's lowest plane has been handed its carry already.
                    _ if index < old_planes || below.is_none() => Role::Top,
                    _ => Role::NewTop,
                };
                // A plane takes the old carry of the one below, so the top goes first. A plane leads
                // as soon as the one below has followed, while both are in cache.
                let turn = 2 * index + if phase == Phase::Follow { 3 } else { 0 };
                let digit = Digit { plane: slab.plane(place), below, role };
                passes.push((turn, Pass { phase, digit, rows: made.div_ceil(2) as usize }));
            }
        }
        sort::by_key(&mut passes, |&(turn, _)| std::cmp::Reverse(turn));
        passes.into_iter().map(|(_, pass)| pass).collect()
    }
}
