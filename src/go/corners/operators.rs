//! Strips and corners of any length, made of programs.
//!
//! A corner falls into smaller ones until they are *leaves*, which are one program each. It goes
//! depth first, so nearly all the work is done in cache.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::arms::{Arms, Fan};
use super::circuit::Circuit;
use super::cut::{Cut, Purpose};
use super::height::{Point, Ratio};
use super::kernel::Kernel;
use super::lanes::{Factor, Line, Primes};
use super::program::{Program, Ratios, Space};
use super::trace::{self, Bend, Fork, Outlet, TailCall, Window};

/// The lengths up to which a corner is one program, and the outer part of a strip is.
#[derive(Clone, Copy, Debug)]
pub struct Leaves {
    pub corner: usize,
    pub tail: usize,
}

impl Leaves {
    /// Larger ones share a few more sums, and take much longer to build.
    pub fn of(cut: Cut, purpose: Purpose) -> Self {
        match (purpose, cut.length > 7) {
            (Purpose::Count, false) => Self { corner: 4, tail: 4 },
            (Purpose::Count, true) => Self { corner: 4, tail: 5 },
            (Purpose::Check, false) => Self { corner: 3, tail: 3 },
            (Purpose::Check, true) => Self { corner: 3, tail: 6 },
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Forward,
    Transposed,
}

struct Strip {
    direction: Direction,
    tails: Vec<(Arc<Program>, TailCall)>,
    middle: usize,
    windows: Vec<(usize, Program)>,
}

enum Corner {
    Leaf(Program),
    Split {
        before: Strip,
        /// Each reads from its own outlet, and writes a little further back, where earlier ones read.
        inner: Vec<(Arc<Corner>, usize, usize)>,
        after: Strip,
        /// Where the outlets start, and where they end.
        outlets: (usize, usize),
    },
}

pub struct Operators {
    pub kernel: Kernel,
    factors: Vec<Factor>,
    strips: FxHashMap<Fan, Strip>,
    corners: FxHashMap<Bend, Arc<Corner>>,
    /// The most that any program needs.
    pub slots: usize,
}

/// A thread's room for what lies between an operator's input and its output.
pub struct Workspace<'a> {
    pub slots: &'a mut [Line],
    pub lines: &'a mut [Line],
}

impl Operators {
    pub fn new(
        arms: &Arms,
        primes: &Primes,
        simd: crate::Simd,
        leaves: Leaves,
        fans: BTreeSet<Fan>,
        bends: BTreeSet<Bend>,
    ) -> Self {
        let mut compiler = Compiler { arms, leaves, ratios: Ratios::default(), tails: Vec::new() };
        compiler.tails =
            [Direction::Forward, Direction::Transposed].map(|it| compiler.tails(it)).into();
        let (strips, corners) = rayon::join(
            || {
                let strip = |fan: Fan| {
                    let lines = 0..arms.lines(&arms.whole_fan(fan.length, fan.gap));
                    let all = [Outlet { lines, factor: Ratio::ONE }];
                    let strip = compiler.strip(&fan, &all, Direction::Forward);
                    (fan, strip)
                };
                fans.into_par_iter().map(strip).collect::<FxHashMap<_, _>>()
            },
            || compiler.corners(bends),
        );
        let ratios = compiler.ratios.0.into_inner().expect("nothing panics with the lock");
        let factors = ratios.into_par_iter().map(|ratio| primes.factor(ratio)).collect();
        let slots = strips.values().map(Strip::slots).chain(corners.values().map(|it| it.slots()));
        let slots = slots.max().unwrap_or(0);
        Self { kernel: Kernel::new(simd, primes), factors, strips, corners, slots }
    }

    /// Works in place, in a vector that has room for the result.
    pub fn strip(&self, fan: &Fan, vector: &mut [Line], space: Workspace) {
        // With no points there is nothing to move.
        if fan.length > 0 {
            self.strips[fan].run(self, None, vector, space);
        }
    }

    /// The same.
    pub fn corner(&self, bend: &Bend, vector: &mut [Line], space: Workspace) {
        self.corners[bend].run(self, None, vector, space);
    }

    /// The lines of workspace that it takes.
    pub fn strip_lines(&self, fan: &Fan) -> usize {
        self.strips.get(fan).map_or(0, Strip::lines)
    }

    pub fn corner_lines(&self, bend: &Bend) -> usize {
        self.corners[bend].lines()
    }

    /// With no `input`, a copy of `output` is that.
    fn run(
        &self,
        program: &Program,
        input: Option<&[Line]>,
        output: &mut [Line],
        space: Workspace,
    ) {
        let input = input.unwrap_or_else(|| {
            let lines = ..program.reach(Space::Input);
            space.lines[lines].copy_from_slice(&output[lines]);
            space.lines
        });
        self.kernel.run(program, 1, &self.factors, input, output, space.slots);
    }
}

impl Strip {
    /// With no `input`, it works in place.
    fn run(&self, with: &Operators, input: Option<&[Line]>, output: &mut [Line], space: Workspace) {
        if self.tails.is_empty() {
            return with.run(&self.windows[0].1, input, output, space);
        }
        let Workspace { slots, lines: middle } = space;
        let mut run = |program, times, input: &[Line], output: &mut [Line]| {
            with.kernel.run(program, times, &with.factors, input, output, slots);
        };
        let input = input.unwrap_or(output);
        if self.direction == Direction::Forward {
            for (tail, call) in &self.tails {
                run(tail, 1, &input[call.from..], &mut middle[call.to..]);
            }
            self.windows.iter().for_each(|(times, window)| run(window, *times, middle, output));
        } else {
            self.windows.iter().for_each(|(times, window)| run(window, *times, input, middle));
            for (tail, call) in &self.tails {
                run(tail, 1, &middle[call.to..], &mut output[call.from..]);
            }
        }
    }

    fn lines(&self) -> usize {
        if self.tails.is_empty() { self.windows[0].1.reach(Space::Input) } else { self.middle }
    }

    fn slots(&self) -> usize {
        let programs =
            self.tails.iter().map(|it| &*it.0).chain(self.windows.iter().map(|it| &it.1));
        programs.map(|program| program.reach(Space::Slot)).max().unwrap_or(0)
    }
}

impl Corner {
    fn run(&self, with: &Operators, input: Option<&[Line]>, output: &mut [Line], space: Workspace) {
        let Workspace { slots, lines } = space;
        match self {
            Self::Leaf(leaf) => with.run(leaf, input, output, Workspace { slots, lines }),
            Self::Split { before, inner, after, outlets: (start, end) } => {
                let (own, lines) = lines.split_at_mut(*end);
                before.run(
                    with,
                    Some(input.unwrap_or(output)),
                    &mut own[*start..],
                    Workspace { slots, lines },
                );
                for (corner, from, to) in inner {
                    let (earlier, later) = own.split_at_mut(start + from);
                    corner.run(with, Some(later), &mut earlier[*to..], Workspace { slots, lines });
                }
                after.run(with, Some(own), output, Workspace { slots, lines });
            }
        }
    }

    fn lines(&self) -> usize {
        match self {
            Self::Leaf(leaf) => leaf.reach(Space::Input),
            Self::Split { before, inner, after, outlets } => {
                let within = inner.iter().map(|it| it.0.lines());
                outlets.1 + within.fold(before.middle.max(after.middle), usize::max)
            }
        }
    }

    fn slots(&self) -> usize {
        match self {
            Self::Leaf(leaf) => leaf.reach(Space::Slot),
            Self::Split { before, after, .. } => before.slots().max(after.slots()),
        }
    }
}

struct Compiler<'a> {
    arms: &'a Arms,
    leaves: Leaves,
    ratios: Ratios,
    /// By direction.
    tails: Vec<FxHashMap<Point, Arc<Program>>>,
}

impl Compiler<'_> {
    fn program(&self, circuit: &Circuit, direction: Direction) -> Program {
        match direction {
            Direction::Forward => Program::new(circuit, &self.ratios),
            Direction::Transposed => Program::new(&circuit.transposed(), &self.ratios),
        }
    }

    fn tails(&self, direction: Direction) -> FxHashMap<Point, Arc<Program>> {
        let length = self.leaves.tail + 1;
        let tail =
            |first| Arc::new(self.program(&trace::tail(self.arms, length, first), direction));
        self.arms.starts(length).into_par_iter().map(|first| (first, tail(first))).collect()
    }

    fn strip(&self, fan: &Fan, outlets: &[Outlet], direction: Direction) -> Strip {
        let outer = if fan.length > self.leaves.corner.max(self.leaves.tail - 1) + 1 {
            self.leaves.tail
        } else {
            0
        };
        let Window { tails, middle, circuits } = Window::trace(self.arms, fan, outlets, outer);
        let tail = |call: TailCall| (self.tails[direction as usize][&call.first].clone(), call);
        let window =
            |(times, circuit): &(usize, Circuit)| (*times, self.program(circuit, direction));
        let windows = circuits.iter().map(window).collect();
        Strip { direction, tails: tails.into_iter().map(tail).collect(), middle, windows }
    }

    /// These corners and all that they fall into.
    fn corners(&self, wanted: BTreeSet<Bend>) -> FxHashMap<Bend, Arc<Corner>> {
        let longest = wanted.iter().map(|bend| bend.from.length).max().unwrap_or(0);
        let mut by_length = vec![BTreeSet::new(); longest + 1];
        for bend in &wanted {
            by_length[bend.from.length].insert(bend.clone());
        }
        for length in (1..=longest).rev() {
            let inner = by_length[length].iter().flat_map(|bend| Fork::of(self.arms, bend).inner);
            let inner: Vec<_> = inner.collect();
            by_length[length - 1].extend(inner);
        }

        let mut circuits = FxHashMap::default();
        let mut corners = FxHashMap::default();
        for (length, bends) in by_length.into_iter().enumerate() {
            let built = bends.into_par_iter().map(|bend| {
                if length > self.leaves.corner {
                    return (Some(self.split(&bend, &corners)), None, bend);
                }
                let circuit = trace::corner(self.arms, &bend, |inner| &circuits[inner]);
                let is_leaf = length == self.leaves.corner || wanted.contains(&bend);
                let leaf =
                    is_leaf.then(|| Corner::Leaf(self.program(&circuit, Direction::Forward)));
                (leaf, (length < self.leaves.corner).then_some(circuit), bend)
            });
            for (corner, circuit, bend) in built.collect::<Vec<_>>() {
                corners.extend(corner.map(|corner| (bend.clone(), Arc::new(corner))));
                circuits.extend(circuit.map(|circuit| (bend, circuit)));
            }
        }
        corners
    }

    fn split(&self, bend: &Bend, smaller: &FxHashMap<Bend, Arc<Corner>>) -> Corner {
        let fork = Fork::of(self.arms, bend);
        let (mut inner, mut from, mut to, mut start) = (Vec::new(), 0, 0, 0);
        for bend in &fork.inner {
            inner.push((smaller[bend].clone(), from, to));
            to += self.arms.lines(&bend.to);
            start = to.saturating_sub(from).max(start);
            from += self.arms.lines(&bend.from);
        }
        let (before, after) = rayon::join(
            || self.strip(&bend.from, &fork.before, Direction::Forward),
            || self.strip(&bend.to, &fork.after, Direction::Transposed),
        );
        Corner::Split { before, inner, after, outlets: (start, start + from) }
    }
}
