//! Everything about a width that can be worked out before the sweep. The tables hold words, not
//! states, so their size is about the square root of the vector's.

mod circuit;
mod cut;
mod half;
mod headroom;
mod moves;
mod order;
mod owners;
mod program;
mod seam;
mod tile;
mod tiling;

use std::sync::Arc;

use super::word::Stack;
use crate::Job;
use crate::go::Error;
use crate::go::cluster::Cluster;
use crate::go::threads::Threads;
pub use cut::{Cut, Side};
pub use half::{Half, PanelIndex, Slots};
pub use headroom::digit_bits;
use moves::Moves;
pub use order::Phase;
pub use owners::{Dealing, Owners};
pub use program::{Operand, Program, Section, Shape, bytes};
pub use seam::Stitch;
pub use tile::{Band, LaneSet, Link, Slot, Tile};
pub use tiling::{TileOutline, Tiling};

pub struct Tables {
    pub cut: Cut,
    pub owners: Owners,
    halves: [Arc<Half>; 2],
    /// By side, then phase.
    moves: [Arc<[Moves; 2]>; 2],
    /// The widest digit that cannot overflow.
    pub safe_digit_bits: u32,
}

impl Tables {
    /// Every rank of the cluster must ask for the same tables.
    pub fn new(
        cut: Cut,
        lanes: usize,
        owners: Owners,
        cluster: &dyn Cluster,
        threads: &Threads,
        job: &Job,
    ) -> Result<Self, Error> {
        let tilings = cut.for_halves(|side| Tiling::new(cut.points(side), lanes, &owners));
        let half = |side: Side| Half::new(&tilings[side as usize], &owners, cut.depth());
        let halves = threads.run(|| cut.for_halves(half));
        let moves: [Arc<[Moves; 2]>; 2] = cut.for_halves(|side| {
            let (moving, resting) = (&halves[side as usize], &halves[side.other() as usize]);
            cluster.make_both(Phase::BOTH, threads, |phase| Moves::new(moving, resting, phase, job))
        });
        cluster.agree(job.check().map_err(Error::from))?;
        let mut programs = moves.iter().flat_map(|it| &**it).flat_map(|it| it.programs.values());
        let is_sound = cluster.ranks() == 1 || programs.all(Program::is_sound);
        cluster.agree(
            is_sound.then_some(()).ok_or(Error::CheckFailed("a rank sent an unsound program")),
        )?;
        let growth = moves.iter().flat_map(|it| &**it).map(|it| it.growth);
        // A signed sum in the join has a term for each state of a meeting, and each centre point.
        let join_growth = 4.0 * tilings[0].largest_meeting(&tilings[1]);
        let safe_digit_bits = headroom::safe_bits(growth.fold(1.0, f64::max), join_growth);
        Ok(Self { cut, owners, halves, moves, safe_digit_bits })
    }

    #[cfg(test)]
    pub fn alone(cut: Cut, lanes: usize, owners: Owners) -> Self {
        let threads = Threads::new(rayon::current_num_threads()).unwrap();
        Self::new(cut, lanes, owners, &crate::go::cluster::Alone, &threads, &Job::new()).unwrap()
    }

    pub fn lanes(&self) -> usize {
        self.halves[0].lanes
    }

    pub fn half(&self, side: Side) -> &Half {
        &self.halves[side as usize]
    }

    /// What moves this side's words by one row. It has the colours of the canonical stack.
    pub fn program(&self, moving: Side, phase: Phase, stack: Stack) -> &Program {
        &self.moves[moving as usize][phase as usize].programs[&stack.canonical()]
    }

    /// The most that any program takes.
    pub fn registers(&self) -> usize {
        let programs = self.moves.iter().flat_map(|it| &**it).flat_map(|it| it.programs.values());
        programs.map(Program::registers).max().unwrap_or(1)
    }
}
