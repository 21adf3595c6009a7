//! Building the operators of a count, each part once and all of them side by side.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use super::arms::{Arms, Fan};
use super::circuit::Circuit;
use super::cut::Purpose;
use super::height::Ratio;
use super::kernel::Kernel;
use super::lanes::Primes;
use super::operators::{Corner, Direction, Operators, Split, Strip};
use super::program::{Fetch, Program, Ratios, Space};
use super::trace::{self, Bend, Fork, Outlet, TailCall, Window};
use crate::parallel;

/// How much goes into one program. Larger ones share a few more sums, and take far longer to build.
#[derive(Clone, Copy, Debug)]
pub struct Leaves {
    /// The length of a corner. A strip may be one longer.
    pub corner: usize,
    /// The inner points of a longer strip, if that leaves a tail neither too short nor too long.
    pub window: usize,
}

impl Leaves {
    pub fn of(purpose: Purpose) -> Self {
        match purpose {
            Purpose::Count => Self { corner: 4, window: 2 },
            Purpose::Check => Self { corner: 3, window: 3 },
        }
    }

    /// The outer points of a strip that its tails move, if it has any.
    fn tail(self, length: usize) -> usize {
        const LONGEST: usize = 6;
        match length > self.corner + 1 {
            true => length.saturating_sub(self.window).clamp(self.corner.max(1), LONGEST),
            false => 0,
        }
    }
}

type StripKey = (Fan, Vec<Outlet>, Direction);

/// A strip for each fan, and a corner for each bend.
pub fn operators(
    arms: &Arms,
    primes: &Primes,
    simd: crate::Simd,
    leaves: Leaves,
    fans: BTreeSet<Fan>,
    bends: BTreeSet<Bend>,
) -> Operators {
    // Every corner that these fall into, the shortest first.
    let (mut waiting, mut forks) = (bends.clone(), Vec::new());
    while let Some(bend) = waiting.pop_last() {
        let fork = if bend.from.length > 0 { Fork::of(arms, &bend) } else { Fork::default() };
        waiting.extend(fork.inner.iter().cloned());
        forks.push((bend, fork));
    }
    forks.reverse();
    let (small, large) =
        forks.split_at(forks.partition_point(|it| it.0.from.length <= leaves.corner));

    let whole = |fan: &Fan| {
        let lines = 0..arms.beside(fan.length, [fan.gap]);
        (fan.clone(), vec![Outlet { lines, factor: Ratio::ONE }], Direction::Forward)
    };
    let around = |(bend, fork): &(Bend, Fork)| {
        let before = (bend.from.clone(), fork.before.clone(), Direction::Forward);
        [before, (bend.to.clone(), fork.after.clone(), Direction::Transposed)]
    };
    let compiler = Compiler { arms, leaves, ratios: Ratios::default(), slots: AtomicUsize::new(0) };
    let (strips, mut corners) = rayon::join(
        || compiler.strips(fans.iter().map(whole).chain(large.iter().flat_map(around))),
        || compiler.leaves(small, &bends),
    );
    for large in large {
        let (mut inner, mut from, mut to, mut start) = (Vec::new(), 0, 0, 0);
        for bend in &large.1.inner {
            inner.push((corners[bend].clone(), from, to));
            to += arms.lines(&bend.to);
            start = to.saturating_sub(from).max(start);
            from += arms.lines(&bend.from);
        }
        let [before, after] = around(large).map(|key| strips[&key].clone());
        let lines = (start + from.max(arms.lines(&large.0.from))).max(arms.lines(&large.0.to));
        let corner = Corner::Split(Split { before, inner, after, start, lines });
        corners.insert(large.0.clone(), Arc::new(corner));
    }
    Operators {
        kernel: Kernel::new(simd, primes),
        factors: parallel::map(compiler.ratios.into_list(), |it| primes.factor(it)),
        strips: fans.iter().map(|fan| (fan.clone(), strips[&whole(fan)].clone())).collect(),
        corners,
        slots: compiler.slots.into_inner(),
    }
}

struct Compiler<'a> {
    arms: &'a Arms,
    leaves: Leaves,
    ratios: Ratios,
    slots: AtomicUsize,
}

impl Compiler<'_> {
    fn program(&self, circuit: &Circuit, direction: Direction, fetch: Fetch) -> Program {
        let program = match direction {
            Direction::Forward => Program::new(circuit, fetch, &self.ratios),
            Direction::Transposed => Program::new(&circuit.transposed(), fetch, &self.ratios),
        };
        self.slots.fetch_max(program.reach(Space::Slot), Relaxed);
        program
    }

    fn strips(&self, keys: impl Iterator<Item = StripKey>) -> FxHashMap<StripKey, Arc<Strip>> {
        let keys: rustc_hash::FxHashSet<_> = keys.collect();
        let kinds =
            keys.iter().map(|(fan, _, direction)| (self.leaves.tail(fan.length), *direction));
        let tails =
            BTreeSet::from_iter(kinds).into_iter().filter(|kind| kind.0 > 0).flat_map(|kind| {
                self.arms.starts(kind.0 + 1).into_iter().map(move |first| (kind, first))
            });
        let tails = parallel::map(tails, |(kind, first)| {
            let circuit = trace::tail(self.arms, kind.0 + 1, first);
            ((kind, first), Arc::new(self.program(&circuit, kind.1, Fetch::Ahead)))
        });
        let tails = FxHashMap::from_iter(tails);

        let strips = parallel::map(keys, |key| {
            let (outer, direction) = (self.leaves.tail(key.0.length), key.2);
            if outer == 0 {
                let circuit = trace::strip(self.arms, &key.0, &key.1);
                return (
                    key,
                    Arc::new(Strip::Whole(self.program(&circuit, direction, Fetch::Nothing))),
                );
            }
            let Window { tails: calls, middle, circuits } =
                Window::trace(self.arms, &key.0, &key.1, outer);
            let tail = |call: TailCall| (tails[&((outer, direction), call.first)].clone(), call);
            let window = |(times, it)| (times, self.program(&it, direction, Fetch::NextLine));
            let (tails, windows) =
                (calls.into_iter().map(tail).collect(), circuits.into_iter().map(window).collect());
            (key, Arc::new(Strip::Split { direction, tails, middle, windows }))
        });
        FxHashMap::from_iter(strips)
    }

    /// Of the `small` corners, those that are `wanted` or that a larger one may fall into.
    fn leaves(
        &self,
        small: &[(Bend, Fork)],
        wanted: &BTreeSet<Bend>,
    ) -> FxHashMap<Bend, Arc<Corner>> {
        let (mut circuits, mut leaves) = (FxHashMap::default(), FxHashMap::default());
        for alike in small.chunk_by(|a, b| a.0.from.length == b.0.from.length) {
            let built = parallel::map(alike, |(bend, fork)| {
                let circuit = trace::corner(self.arms, bend, fork, |inner| &circuits[inner]);
                let is_longest = bend.from.length == self.leaves.corner;
                let leaf = (is_longest || wanted.contains(bend))
                    .then(|| self.program(&circuit, Direction::Forward, Fetch::Nothing));
                (bend, leaf, (!is_longest).then_some(circuit))
            });
            for (bend, leaf, circuit) in built {
                leaves.extend(leaf.map(|leaf| (bend.clone(), Arc::new(Corner::Leaf(leaf)))));
                circuits.extend(circuit.map(|circuit| (bend, circuit)));
            }
        }
        leaves
    }
}
