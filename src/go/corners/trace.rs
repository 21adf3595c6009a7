//! The two operators, traced into circuits.
//!
//! A *strip* moves an arm sideways by one point. A *corner* turns it through a quarter of the board:
//! a strip, then a smaller corner for each way that the new arm may start, then a strip transposed.
//!
//! ```text
//!     ┌─────┬─┐ │
//!     │     │ │ │ the arm before
//!     ├─────┼─┘ │
//!     └─────┴─  │        the two strips share a point
//!     ───────   ·
//!     the arm after
//! ```
//!
//! What goes into either is multiplied by its arm's weight, and so is what comes out of a strip.
//! What comes out of a corner is not, so a corner is symmetric. Both leave out the plaquette at
//! the arm's inner end.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::arms::{Arms, Fan};
use super::circuit::{Builder, Circuit, Node, Value};
use super::height::{Height, Link, Point, Ratio};

/// Lines that a strip gives out, of all the arms that it makes. Its outlets follow one another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Outlet {
    pub lines: Range<usize>,
    pub factor: Ratio,
}

/// The arms that go into a corner, and those that are wanted of it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bend {
    pub from: Fan,
    pub to: Fan,
}

/// How a corner falls into smaller ones, each with an outlet of both strips.
#[derive(Default)]
pub struct Fork {
    pub inner: Vec<Bend>,
    pub before: Vec<Outlet>,
    pub after: Vec<Outlet>,
}

impl Fork {
    pub fn of(arms: &Arms, bend: &Bend) -> Self {
        let Fan { length, gap, .. } = bend.from;
        let mut fork = Self::default();
        for (shared, run) in arms.runs(&arms.whole_fan(length, gap)) {
            for inner_gap in shared.gaps() {
                // Ground changes height across the shared point only if its string goes on.
                let reached = |fan: &Fan, factor: Ratio| {
                    let rungs = || fan.firsts.iter().filter_map(|old| old.link(shared, gap));
                    let branches = arms.along(length, shared, inner_gap).filter(|branch| {
                        rungs().any(|rung| rung == Link::Joined || branch.link.admits(gap))
                    });
                    let start = run.start + branches.clone().next()?.lines.start;
                    let firsts = branches.map(|branch| branch.point).collect();
                    let fan = Fan { length: length - 1, gap: inner_gap, firsts };
                    Some((Outlet { lines: start..start + arms.lines(&fan), factor }, fan))
                };
                let plaquette = Ratio::new(inner_gap.ground(), shared.weight());
                let sides = reached(&bend.from, Ratio::ONE).zip(reached(&bend.to, plaquette));
                if let Some(((before, from), (after, to))) = sides {
                    fork.inner.push(Bend { from, to });
                    fork.before.push(before);
                    fork.after.push(after);
                }
            }
        }
        fork
    }
}

/// A whole corner, from the circuits of those in its fork.
pub fn corner<'a>(
    arms: &Arms,
    bend: &Bend,
    fork: &Fork,
    inner: impl Fn(&Bend) -> &'a Circuit,
) -> Circuit {
    let mut builder = Builder::default();
    let inputs: Vec<_> = (0..arms.lines(&bend.from)).map(|at| Some(builder.input(at))).collect();
    if bend.from.length == 0 {
        return builder.finish(inputs.into_iter().enumerate());
    }
    let before = builder.apply(&strip(arms, &bend.from, &fork.before), &inputs);
    let (mut rest, mut turned) = (&before[..], Vec::new());
    for (bend, outlet) in fork.inner.iter().zip(&fork.before) {
        let own = rest.split_off(..outlet.lines.len()).expect("the outlets make up the strip");
        turned.extend(builder.apply(inner(bend), own));
    }
    let after = builder.apply(&strip(arms, &bend.to, &fork.after).transposed(), &turned);
    // Sums that are equal seen from the far end are found on the way there and back.
    builder.finish(after.into_iter().enumerate()).transposed().transposed()
}

/// A whole strip.
pub fn strip(arms: &Arms, fan: &Fan, outlets: &[Outlet]) -> Circuit {
    Window::trace(arms, fan, outlets, 0).circuits.pop().unwrap_or_default().1
}

/// The part of a strip beyond the first point of a run: its whole fan at each gap of that point.
pub fn tail(arms: &Arms, length: usize, first: Point) -> Circuit {
    let mut tracer = Tracer::new(arms, 0);
    let beyond = tracer.beyond(length, first, 0);
    tracer.builder.finish(beyond.iter().flat_map(|(_, values)| values).copied().enumerate())
}

/// The inner steps of a strip, which take what its tails give. They leave the outer points alone,
/// so a value stands for a whole run of those.
pub struct Window {
    pub tails: Vec<TailCall>,
    /// How many lines the tails give.
    pub middle: usize,
    /// The length of a run, and the circuit for its first line.
    pub circuits: Vec<(usize, Circuit)>,
}

pub struct TailCall {
    pub first: Point,
    pub from: usize,
    pub to: usize,
}

impl Window {
    /// All but the `outer` last points. With none of those, the tails would only copy.
    pub fn trace(arms: &Arms, fan: &Fan, outlets: &[Outlet], outer: usize) -> Self {
        let mut tracer = Tracer::new(arms, outer);
        let values = tracer.strip(fan, 0);
        let mut cells = Vec::new();
        for (first, run) in arms.runs(&arms.whole_fan(fan.length, fan.gap)) {
            tracer.list_cells(fan.length, first, run.start, &mut cells);
        }
        let (mut outputs, mut end) = (Vec::new(), 0);
        for Outlet { lines, factor } in outlets {
            let own = cells.iter().zip(&values).filter(|((at, _), _)| lines.contains(at));
            outputs.extend(own.map(|(&(at, run), value)| {
                (run, (end + at - lines.start, value.map(|value| value.times(*factor))))
            }));
            end += lines.len();
        }
        let mut circuits: BTreeMap<Point, Circuit> = BTreeMap::new();
        let nodes = tracer.builder.finish([]).nodes;
        let mut input_runs = tracer.input_runs.into_iter();
        // No sum mixes two runs, so each run has a circuit of its own.
        let mut homes: Vec<(Point, u32)> = Vec::with_capacity(nodes.len());
        let moved =
            |homes: &[(Point, u32)], it: Value| Value { node: homes[it.node as usize].1, ..it };
        for node in nodes {
            let (run, node) = match node {
                Node::Input(_) => (input_runs.next().unwrap_or(Point::EDGE), node),
                Node::Sum(a, b) => {
                    (homes[a as usize].0, Node::Sum(homes[a as usize].1, moved(&homes, b)))
                }
            };
            let own = &mut circuits.entry(run).or_default().nodes;
            homes.push((run, own.len() as u32));
            own.push(node);
        }
        for (run, (place, value)) in outputs {
            circuits
                .entry(run)
                .or_default()
                .outputs
                .push((place, value.map(|it| moved(&homes, it))));
        }
        let circuits = circuits.into_iter().map(|(run, circuit)| (arms.count(outer, run), circuit));
        Self { circuits: circuits.collect(), tails: tracer.tails, middle: tracer.middle }
    }
}

/// Works through a strip from the edge inwards, depth first. A *cell* is the run of the arms that
/// differ only in their last `outer` points but the first of those.
struct Tracer<'a> {
    arms: &'a Arms,
    outer: usize,
    builder: Builder,
    /// The point that each input's cell starts at.
    input_runs: Vec<Point>,
    tails: Vec<TailCall>,
    middle: usize,
    /// By length and line. A joined run lies along two plaquettes, and so is asked for twice.
    known: FxHashMap<(usize, usize), Beyond>,
}

/// A value for each cell of a whole fan.
type Cells = Vec<Option<Value>>;
/// Those of each plaquette beyond a point.
type Beyond = Rc<[(Height, Cells)]>;

impl<'a> Tracer<'a> {
    fn new(arms: &'a Arms, outer: usize) -> Self {
        let (builder, input_runs, tails, known) = Default::default();
        Self { arms, outer, builder, input_runs, tails, middle: 0, known }
    }

    fn cells(&self, length: usize, first: Point) -> usize {
        if self.outer == 0 {
            return self.arms.count(length, first);
        }
        if length == self.outer {
            return 1;
        }
        self.arms.branches(length, first).iter().map(|it| self.cells(length - 1, it.point)).sum()
    }

    fn list_cells(&self, length: usize, first: Point, at: usize, cells: &mut Vec<(usize, Point)>) {
        if length == self.outer {
            return cells.push((at, first));
        }
        for branch in self.arms.branches(length, first) {
            self.list_cells(length - 1, branch.point, at + branch.lines.start, cells);
        }
    }

    /// Moves all but the first point of the run at line `at`, for each plaquette beyond that point.
    fn beyond(&mut self, length: usize, first: Point, at: usize) -> Beyond {
        if let Some(known) = self.known.get(&(length, at)) {
            return known.clone();
        }
        let arms = self.arms;
        if length == self.outer + 1 && length > 1 {
            self.tails.push(TailCall { first, from: at, to: self.middle });
        }
        let moved = first.gaps().filter(|&gap| length > 1 || gap == Height::FLOOR).map(|gap| {
            if length == 1 {
                self.input_runs.push(Point::EDGE);
                return (gap, vec![Some(self.builder.input(at))]);
            }
            if length == self.outer + 1 {
                let runs = arms.whole_fan(self.outer, gap).firsts;
                return (gap, runs.into_iter().map(|run| Some(self.cell_of_tail(run))).collect());
            }
            let branches = arms.along(length, first, gap);
            let start = branches.clone().next().map_or(0, |branch| branch.lines.start);
            let firsts = branches.map(|branch| branch.point).collect();
            (gap, self.strip(&Fan { length: length - 1, gap, firsts }, at + start))
        });
        let moved: Rc<[_]> = moved.collect();
        self.known.insert((length, at), moved.clone());
        moved
    }

    fn cell_of_tail(&mut self, run: Point) -> Value {
        let at = self.middle;
        self.middle += self.arms.count(self.outer, run);
        self.input_runs.push(run);
        self.builder.input(at)
    }

    /// Moves the arms of `fan`, which start at line `at`.
    fn strip(&mut self, fan: &Fan, at: usize) -> Cells {
        let (arms, length) = (self.arms, fan.length);
        let runs = arms.runs(fan).map(|(old, run)| (old, self.beyond(length, old, at + run.start)));
        let runs: Vec<_> = runs.collect();
        let olds = runs.iter().flat_map(|(old, it)| it.iter().map(move |it| (old, &it.0, &it.1)));

        // The first point moves last: a sum for each new first point and each branch of its run.
        let (mut sums, mut end) = (Vec::new(), 0);
        for new in arms.whole_fan(length, fan.gap).firsts {
            for branch in arms.branches(length, new) {
                let terms = olds.clone().filter_map(|(old, outer_gap, cells)| {
                    let rung = old.link(new, fan.gap).filter(|rung| rung.admits(*outer_gap))?;
                    (new.is_beside(*outer_gap) && branch.link.admits(*outer_gap)).then(|| {
                        let seconds = arms.whole_fan(length - 1, *outer_gap).firsts;
                        let before = seconds.into_iter().take_while(|&it| it != branch.point);
                        let start: usize = before.map(|it| self.cells(length - 1, it)).sum();
                        let factor = Ratio::new(new.weight(), new.edge(rung))
                            * Ratio::new(outer_gap.ground(), new.edge(branch.link));
                        ((rung, old.is_claimed()), &cells[start..], factor)
                    })
                });
                let mut terms: Vec<_> = terms.collect();
                terms.sort_by_key(|&(rarity, ..)| rarity);
                sums.push((branch.point, end, terms));
                end += self.cells(length - 1, branch.point);
            }
        }

        // Sums that read the same lines go together, for the cache.
        sums.sort_by_key(|&(second, ..)| second);
        let mut moved = vec![None; end];
        for sums in sums.chunk_by(|a, b| a.0 == b.0) {
            for cell in 0..self.cells(length - 1, sums[0].0) {
                for (_, start, terms) in sums {
                    let terms = terms.iter().filter_map(|(_, it, by)| Some(it[cell]?.times(*by)));
                    moved[start + cell] = self.builder.sum(terms);
                }
            }
        }
        moved
    }
}
