//! Strips and corners of any length, made of programs.
//!
//! A corner falls into smaller ones until they are *leaves*, which are one program each. It goes
//! depth first, so nearly all the work is done in cache. A long strip is two passes: a *tail* for
//! the outer points of each run, and *windows* across those runs for the inner points.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::arms::Fan;
use super::kernel::Kernel;
use super::lanes::{Factor, Line};
use super::program::{Program, Space};
use super::trace::{Bend, TailCall};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    Forward,
    Transposed,
}

pub enum Strip {
    Whole(Program),
    Split {
        direction: Direction,
        tails: Vec<(Arc<Program>, TailCall)>,
        /// The lines between the two passes.
        middle: usize,
        /// Each with the length of its runs.
        windows: Vec<(usize, Program)>,
    },
}

pub enum Corner {
    Leaf(Program),
    Split {
        before: Arc<Strip>,
        /// Each reads from its own outlet, and writes further back, where earlier ones have read.
        inner: Vec<(Arc<Corner>, usize, usize)>,
        after: Arc<Strip>,
        /// Where the outlets start, and where they end.
        outlets: (usize, usize),
    },
}

pub struct Operators {
    pub kernel: Kernel,
    pub factors: Vec<Factor>,
    pub strips: FxHashMap<Fan, Arc<Strip>>,
    pub corners: FxHashMap<Bend, Arc<Corner>>,
    /// The most that any program needs.
    pub slots: usize,
}

/// A thread's room for what lies between an operator's input and its output.
pub struct Workspace<'a> {
    pub slots: &'a mut [Line],
    pub lines: &'a mut [Line],
}

/// An operator's input, or `None` if that is where its output goes.
type Input<'a> = Option<&'a [Line]>;

impl Operators {
    /// Works in place, in a vector that has room for the result.
    pub fn strip(&self, fan: &Fan, vector: &mut [Line], space: Workspace) {
        // With no points there is nothing to move.
        if fan.length > 0 {
            self.run_strip(&self.strips[fan], None, vector, space);
        }
    }

    /// The same.
    pub fn corner(&self, bend: &Bend, vector: &mut [Line], space: Workspace) {
        self.run_corner(&self.corners[bend], None, vector, space);
    }

    fn run_corner(&self, corner: &Corner, input: Input, output: &mut [Line], space: Workspace) {
        match corner {
            Corner::Leaf(leaf) => self.run(leaf, input, output, space),
            Corner::Split { before, inner, after, outlets: (start, end) } => {
                let (slots, (own, lines)) = (space.slots, space.lines.split_at_mut(*end));
                let input = input.unwrap_or(output);
                self.run_strip(before, Some(input), &mut own[*start..], Workspace { slots, lines });
                for (corner, from, to) in inner {
                    let (earlier, later) = own.split_at_mut(start + from);
                    let space = Workspace { slots, lines };
                    self.run_corner(corner, Some(later), &mut earlier[*to..], space);
                }
                self.run_strip(after, Some(own), output, Workspace { slots, lines });
            }
        }
    }

    fn run_strip(&self, strip: &Strip, input: Input, output: &mut [Line], space: Workspace) {
        let (direction, tails, windows) = match strip {
            Strip::Whole(program) => return self.run(program, input, output, space),
            Strip::Split { direction, tails, windows, .. } => (*direction, tails, windows),
        };
        let Workspace { slots, lines: middle } = space;
        let mut run = |program, times, input: &[Line], output: &mut [Line]| {
            self.kernel.run(program, times, &self.factors, input, output, slots);
        };
        let input = input.unwrap_or(output);
        if direction == Direction::Forward {
            tails
                .iter()
                .for_each(|(tail, it)| run(tail, 1, &input[it.from..], &mut middle[it.to..]));
            windows.iter().for_each(|(times, window)| run(window, *times, middle, output));
        } else {
            windows.iter().for_each(|(times, window)| run(window, *times, input, middle));
            tails
                .iter()
                .for_each(|(tail, it)| run(tail, 1, &middle[it.to..], &mut output[it.from..]));
        }
    }

    fn run(&self, program: &Program, input: Input, output: &mut [Line], space: Workspace) {
        let input = input.unwrap_or_else(|| {
            let lines = ..program.reach(Space::Input);
            space.lines[lines].copy_from_slice(&output[lines]);
            space.lines
        });
        self.kernel.run(program, 1, &self.factors, input, output, space.slots);
    }
}

impl Strip {
    /// The workspace that it takes.
    pub fn lines(&self) -> usize {
        match self {
            Self::Whole(program) => program.reach(Space::Input),
            Self::Split { middle, .. } => *middle,
        }
    }
}

impl Corner {
    /// The workspace that it takes.
    pub fn lines(&self) -> usize {
        match self {
            Self::Leaf(leaf) => leaf.reach(Space::Input),
            Self::Split { before, inner, after, outlets } => {
                let within = inner.iter().map(|it| it.0.lines());
                outlets.1 + within.fold(before.lines().max(after.lines()), usize::max)
            }
        }
    }
}
