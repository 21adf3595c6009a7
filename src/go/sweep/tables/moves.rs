//! The programs of one half and phase, for every stack.

use bitcode::{Decode, Encode};
use rustc_hash::FxHashMap;

use super::circuit::{Circuit, Crossing};
use super::half::Half;
use super::headroom::{self, Growth};
use super::order::Phase;
use super::program::Program;
use crate::go::sweep::word::Stack;
use crate::{Job, parallel};

/// How one half makes one kind of pass.
#[derive(Encode, Decode)]
pub struct Moves {
    /// By canonical stack.
    pub programs: FxHashMap<Stack, Program>,
    /// The most that the pass can multiply an entry by.
    pub growth: f64,
}

impl Moves {
    /// A stack's circuit needs only the crossings from deeper levels. So each level is drafted while
    /// the last is scheduled, and no other circuits exist. If the job is cancelled, programs are missing.
    pub fn new(moving: &Half, resting: &Half, phase: Phase, job: &Job) -> Self {
        let stacks: Vec<Stack> = moving.stacks().rev().filter(|it| it.is_canonical()).collect();
        let mut growth = Growth::new(moving, resting);
        let mut programs = FxHashMap::default();
        let mut crossings = vec![Vec::new(); moving.stacks().len()];
        let mut drafted = Vec::new();
        let levels = stacks.chunk_by(|a, b| a.depth() == b.depth()).chain([&[][..]]);
        for level in levels.take_while(|_| !job.is_cancelled()) {
            let schedule = |(stack, circuit): (Stack, Circuit)| {
                (stack, Program::schedule(&circuit), growth.of(stack, &circuit))
            };
            let scheduled: Vec<_>;
            (scheduled, drafted) = rayon::join(
                || parallel::map(drafted, schedule),
                || draft(moving, level, phase, &mut crossings),
            );
            for (stack, program, bounds) in scheduled {
                programs.insert(stack, program);
                growth.record(stack, bounds);
            }
        }
        let seam =
            if phase == Phase::Follow { headroom::seam_growth(moving, resting) } else { 1.0 };
        Self { programs, growth: f64::from(growth.largest) * seam }
    }
}

/// The circuits of one level. They take their arrivals from `crossings`, and add their departures.
fn draft(
    half: &Half,
    level: &[Stack],
    phase: Phase,
    crossings: &mut [Vec<Crossing>],
) -> Vec<(Stack, Circuit)> {
    let arrivals: Vec<_> =
        level.iter().map(|it| std::mem::take(&mut crossings[it.index()])).collect();
    let build = |(&stack, mut arrivals): (&Stack, Vec<Crossing>)| {
        arrivals.sort_by_key(|crossing| crossing.stage);
        let (circuit, departures) = Circuit::new(half, stack, phase, &arrivals);
        ((stack, circuit), departures)
    };
    let (circuits, departures): (_, Vec<_>) =
        parallel::map(level.iter().zip(arrivals), build).into_iter().unzip();
    let both = departures.into_iter().flatten().flat_map(|it| [it, it.swapped()]);
    for crossing in both.filter(|it| it.stack.is_canonical()) {
        crossings[crossing.stack.index()].push(crossing);
    }
    circuits
}
