//! The transfer matrix at work: a slab of counts, moved down the board half a row at a time.

mod entries;
mod kernel;
mod panel;
mod pass;
mod schedule;
mod seam;
mod shared;
mod transfer;

use std::ops::Range;

use super::arithmetic::Numbers;
use super::route::Route;
use super::tables::{Phase, Side, Tables};
use super::vector::{Lines, Slab};
use crate::Job;
use crate::aligned::OutOfMemory;
use panel::SharedSlab;
use pass::{Pass, Passes};
use schedule::{Schedule, TileTask};
use transfer::{Digit, Role};

/// What the threads need to make passes: their schedules, registers and outboxes.
pub struct Sweeper {
    /// By resting side, then owner.
    schedules: [Vec<Schedule>; 2],
    threads: usize,
    register_lines: usize,
    /// Each thread's registers, then the outbox.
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
    /// For the slabs of some `owners`. `outbox_lines` is raised, if need be, to what the largest
    /// tile takes.
    pub fn new(
        tables: &Tables,
        owners: Range<usize>,
        threads: usize,
        outbox_lines: usize,
    ) -> Result<Self, OutOfMemory> {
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
            threads,
            register_lines,
            workspace: Lines::zeroed(threads * register_lines + outbox_lines)?,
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
        let (resting, route) = (slab.resting, stretch.route);
        let schedule = &self.schedules[resting as usize][slab.owner];
        let slab = &SharedSlab::new(slab, tables.lanes());
        let pass = |made: u64| {
            let rested = if made == stretch.passes.start { stretch.rested } else { resting };
            let (old_planes, planes) =
                (route.planes(made, rested), route.planes(made + 1, resting));
            let digit = |index: usize| Digit {
                plane: slab.plane(index),
                below: index.checked_sub(1).map(|below| slab.plane(below)),
                role: match index {
                    _ if index + 1 < planes => Role::Inner,
                    _ if index < old_planes => Role::Top,
                    _ => Role::NewTop,
                },
            };
            let phase = if made % 2 == 1 { Phase::Lead } else { Phase::Follow };
            let rows = made.div_ceil(2) as usize;
            // A plane takes the old carry of the one below, so the top goes first. A plane leads as
            // soon as the one below has followed, while both are in cache.
            let turn = |index| 2 * index + if phase == Phase::Follow { 3 } else { 0 };
            (0..planes)
                .map(|it| (turn(it), Pass { phase, digit: digit(it), rows }))
                .collect::<Vec<_>>()
        };
        let mut passes: Vec<_> = stretch.passes.clone().flat_map(pass).collect();
        passes.sort_by_key(|&(turn, _)| std::cmp::Reverse(turn));
        let passes: &Vec<_> = &passes.into_iter().map(|(_, pass)| pass).collect();
        let transposes = stretch.passes.start % 2 == 1 && stretch.rested != resting;
        let (registers, outbox) = self.workspace.split_at_mut(self.threads * self.register_lines);
        let mut registers: Vec<_> = registers.chunks_exact_mut(self.register_lines).collect();
        Passes { numbers: stretch.numbers, tables, job, resting, slab, transposes, passes }.run(
            schedule,
            &mut registers,
            outbox,
        );
    }
}
