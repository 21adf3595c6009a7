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
    Split(Split),
}

pub struct Split {
    pub before: Arc<Strip>,
    /// Each reads from its own outlet, and writes further back, where earlier ones have read.
    pub inner: Vec<(Arc<Corner>, usize, usize)>,
    pub after: Arc<Strip>,
    /// Where the outlets start, in lines that have room for the corner's input and output too.
    pub start: usize,
    pub lines: usize,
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

    /// Works in `lines` alone. The input is at the corner's [`start`](Corner::start), and the
    /// output is at the front.
    pub fn corner(&self, bend: &Bend, Workspace { slots, lines }: Workspace) {
        let corner = &self.corners[bend];
        let (own, lines) = lines.split_at_mut(corner.own_lines());
        match &**corner {
            Corner::Leaf(leaf) => self.run(leaf, None, own, Workspace { slots, lines }),
            Corner::Split(split) => {
                self.run_split(split, None, own, Workspace { slots, lines });
                self.run_strip(&split.after, None, own, Workspace { slots, lines });
            }
        }
    }

    fn run_corner(&self, corner: &Corner, input: &[Line], output: &mut [Line], space: Workspace) {
        match corner {
            Corner::Leaf(leaf) => self.run(leaf, Some(input), output, space),
            Corner::Split(split) => {
                let (slots, (own, lines)) = (space.slots, space.lines.split_at_mut(split.lines));
                self.run_split(split, Some(input), own, Workspace { slots, lines });
                self.run_strip(&split.after, Some(own), output, Workspace { slots, lines });
            }
        }
    }

    /// All but the last strip.
    fn run_split(&self, split: &Split, input: Input, own: &mut [Line], space: Workspace) {
        let Workspace { slots, lines } = space;
        self.run_strip(&split.before, input, &mut own[split.start..], Workspace { slots, lines });
        for (corner, from, to) in &split.inner {
            let (earlier, later) = own.split_at_mut(split.start + from);
            self.run_corner(corner, later, &mut earlier[*to..], Workspace { slots, lines });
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
    pub fn start(&self) -> usize {
        if let Self::Split(split) = self { split.start } else { 0 }
    }

    fn own_lines(&self) -> usize {
        match self {
            Self::Leaf(leaf) => leaf.reach(Space::Input).max(leaf.reach(Space::Output)),
            Self::Split(split) => split.lines,
        }
    }

    /// The workspace that it takes.
    pub fn lines(&self) -> usize {
        let within = match self {
            Self::Leaf(leaf) => leaf.reach(Space::Input),
            Self::Split(Split { before, inner, after, .. }) => inner
                .iter()
                .map(|it| it.0.lines())
                .fold(before.lines().max(after.lines()), usize::max),
        };
        self.own_lines() + within
    }
}
