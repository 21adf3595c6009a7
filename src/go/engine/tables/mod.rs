//! Everything about a width that can be worked out before the sweep. The tables hold words, not
//! states, so their size is about the square root of the vector's.

mod circuit;
mod cut;
mod half;
mod headroom;
mod order;
mod owners;
mod program;
mod seam;
mod tile;
mod tiling;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::word::Stack;
use crate::job::{Cancelled, Job};
use circuit::{Circuit, Crossing};
pub use cut::{Cut, Side};
pub use half::{Half, PanelIndex, Slots};
use headroom::Growth;
pub use headroom::digit_bits;
pub use order::Phase;
pub use owners::{Dealing, Owners};
pub use program::{Operand, Program, Section, Shape, bytes};
pub use seam::Stitch;
pub use tile::{Band, LaneSet, Link, Slot, Tile};
pub use tiling::{TileOutline, Tiling};

/// How one half makes one kind of pass.
struct Moves {
    /// By canonical stack.
    programs: FxHashMap<Stack, Program>,
    /// The most that the pass can multiply an entry by.
    growth: f64,
}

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
    pub fn new(cut: Cut, lanes: usize, owners: Owners, job: &Job) -> Result<Self, Cancelled> {
        let tilings = cut.for_halves(|side| Tiling::new(cut.points(side), lanes, &owners));
        let halves = cut.for_halves(|it| Half::new(&tilings[it as usize], &owners, cut.depth()));
        let moves = cut.for_halves(|side| {
            let (moving, resting) = (&halves[side as usize], &halves[side.other() as usize]);
            let moves = |phase| Moves::new(moving, resting, phase, job);
            rayon::join(|| moves(Phase::Lead), || moves(Phase::Follow)).into()
        });
        job.check()?;
        let growth = moves.iter().flat_map(|it: &Arc<[Moves; 2]>| &**it).map(|it| it.growth);
        // A signed sum in the join has a term for each state of a meeting, and each centre point.
        let join_growth = 4.0 * tilings[0].largest_meeting(&tilings[1]);
        let safe_digit_bits = headroom::safe_bits(growth.fold(1.0, f64::max), join_growth);
        Ok(Self { cut, owners, halves, moves, safe_digit_bits })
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

impl Moves {
    /// A stack's circuit needs only the crossings from deeper levels, so just one level's
    /// circuits exist at a time. If the job is cancelled, programs are missing.
    fn new(moving: &Half, resting: &Half, phase: Phase, job: &Job) -> Self {
        let stacks: Vec<Stack> = moving.stacks().rev().filter(|it| it.is_canonical()).collect();
        let mut growth = Growth::new(moving, resting);
        let mut programs = FxHashMap::default();
        let mut crossings: Vec<Vec<Crossing>> = vec![Vec::new(); moving.stacks().len()];
        for level in stacks.chunk_by(|a, b| a.depth() == b.depth()) {
            if job.is_cancelled() {
                break;
            }
            let arrivals: Vec<_> =
                level.iter().map(|it| std::mem::take(&mut crossings[it.index()])).collect();
            let build = |(&stack, mut arrivals): (&Stack, Vec<Crossing>)| {
                arrivals.sort_by_key(|crossing| crossing.stage);
                let (circuit, departures) = Circuit::new(moving, stack, phase, &arrivals);
                (Program::schedule(&circuit), growth.of(stack, &circuit), departures)
            };
            let built: Vec<_> = level.par_iter().zip(arrivals).map(build).collect();
            for (&stack, (program, bounds, departures)) in level.iter().zip(built) {
                programs.insert(stack, program);
                growth.record(stack, bounds);
                let both = departures.into_iter().flat_map(|it| [it, it.swapped()]);
                for crossing in both.filter(|it| it.stack.is_canonical()) {
                    crossings[crossing.stack.index()].push(crossing);
                }
            }
        }
        let seam =
            if phase == Phase::Follow { headroom::seam_growth(moving, resting) } else { 1.0 };
        Self { programs, growth: f64::from(growth.largest) * seam }
    }
}
