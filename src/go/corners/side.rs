//! The sum over one side of the pinned arm, column by column from the edge of the board inwards.

use std::collections::BTreeSet;

use bytemuck::Zeroable;
use rustc_hash::FxHashMap;

use super::arms::{Arms, Fan};
use super::centre::Turn;
use super::height::{Height, Point, Ratio};
use super::lanes::{Factor, LANES, Line, Primes};
use super::operators::{Operators, Workspace};
use super::pin::{Pin, Pinning};
use super::pinned::Arm;

/// Hands out a thread's lines, last in and first out.
pub struct Stack<'a>(pub &'a mut [Line]);

impl<'a> Stack<'a> {
    fn take(&mut self, lines: usize) -> &'a mut [Line] {
        self.0.split_off_mut(..lines).expect("the plan leaves room for every vector")
    }

    /// A stack whose lines come back when it is dropped.
    pub fn frame(&mut self) -> Stack<'_> {
        Stack(self.0)
    }
}

/// Some vectors, each with the fan of arms that it is over.
pub struct Vectors<'a>(Vec<(Fan, &'a [Line])>);

impl<'a> Vectors<'a> {
    fn on(stack: &mut Stack<'a>, arms: &Arms, fans: &[Fan]) -> Self {
        Self(fans.iter().map(|fan| (fan.clone(), &*stack.take(arms.lines(fan)))).collect())
    }

    /// Every run that starts at `first`, beside a plaquette that is admitted.
    pub fn runs(
        &self,
        arms: &Arms,
        first: Point,
        admits: impl Fn(Height) -> bool,
    ) -> Vec<&'a [Line]> {
        let vectors = self.0.iter().filter(|(fan, _)| admits(fan.gap));
        vectors.filter_map(|(fan, lines)| Some(&lines[arms.run(fan, first)?])).collect()
    }
}

/// The arms with one plaquette ahead of their pins, before and after their strip.
struct Move {
    /// One for each number, or one for all.
    pinnings: Vec<Pinning>,
    from: Fan,
    to: Fan,
}

impl Move {
    fn new(arms: &Arms, length: usize, gap: Height, pins: &[Pin]) -> Option<Self> {
        let pinnings: Vec<_> =
            pins.iter().map(|pin| pin.pinning(arms, length, gap, |_| 1)).collect();
        let to = arms.whole_fan(length, gap);
        let mut fans = pinnings.iter().map(|it| &it.fan).filter(|fan| !fan.firsts.is_empty());
        let first = fans.next()?;
        let from = if fans.all(|fan| fan == first) { first.clone() } else { to.clone() };
        Some(Self { pinnings, from, to })
    }

    /// For each point of some arms. Each number has its own pins and plaquettes.
    fn along(arms: &Arms, length: usize, pinned: &[Arm]) -> Vec<Vec<Self>> {
        let moves = (0..pinned[0].0.len()).map(|at| {
            let gaps = pinned.iter().flat_map(|Arm(pins)| {
                let is_ahead =
                    move |&gap: &Height| pins.get(at + 1).is_none_or(|it| it.behind.admits(gap));
                pins[at].point.gaps().filter(is_ahead)
            });
            let pins: Vec<_> = pinned.iter().map(|arm| arm.0[at]).collect();
            let gaps = BTreeSet::from_iter(gaps).into_iter();
            gaps.filter_map(|gap| Self::new(arms, length, gap, &pins)).collect()
        });
        moves.collect()
    }
}

/// What a thread needs to move vectors on.
pub struct Mover<'a> {
    arms: &'a Arms,
    primes: &'a Primes,
    operators: &'a Operators,
    slots: Vec<Line>,
    factors: FxHashMap<(i64, i64), Factor>,
}

impl<'a> Mover<'a> {
    pub fn new(arms: &'a Arms, primes: &'a Primes, operators: &'a Operators) -> Self {
        let slots = vec![Line::zeroed(); operators.slots];
        Self { arms, primes, operators, slots, factors: FxHashMap::default() }
    }

    /// The arms of `length` points that stand on the `pinned` ones, which are one for each number.
    /// `None` if the stack has no room for all the heights that these have at once.
    pub fn start<'s>(
        &mut self,
        length: usize,
        first_column: &[i8],
        pinned: &[Arm],
        stack: &mut Stack<'s>,
    ) -> Option<Vectors<'s>> {
        let arms = self.arms;
        let lines = |fans: &[Fan]| fans.iter().map(|fan| arms.lines(fan)).sum::<usize>();
        let mut fans = vec![arms.whole_fan(length, Height::FLOOR)];
        stack
            .0
            .iter_mut()
            .zip(first_column)
            .for_each(|(line, &it)| *line = Line([it.into(); LANES]));
        for moves in Move::along(arms, length, pinned) {
            let moved: Vec<_> = moves.iter().map(|it| it.to.clone()).collect();
            let within = moves
                .iter()
                .filter_map(|it| Some(self.operators.strips.get(&it.from)?.lines()))
                .max();
            let (old, new) = (lines(&fans), lines(&moved));
            stack.0.get(..new + old.max(within.unwrap_or(0)))?;

            let mut frame = stack.frame();
            let behind = Vectors::on(&mut frame, arms, &fans);
            for it in &moves {
                self.pin(&it.from, &it.pinnings, &behind, frame.take(arms.lines(&it.to)));
            }
            let mut to = 0;
            for it in &moves {
                stack.0.copy_within(old + to..old + to + arms.lines(&it.from), to);
                to += arms.lines(&it.to);
            }
            let (mut vectors, within) = stack.0.split_at_mut(new);
            for it in &moves {
                let own = vectors.split_off_mut(..arms.lines(&it.to))?;
                self.operators.strip(
                    &it.from,
                    own,
                    Workspace { slots: &mut self.slots, lines: within },
                );
            }
            fans = moved;
        }
        Some(Vectors::on(stack, arms, &fans))
    }

    /// Stands the arms on one more pin, which every number shares, and moves them on by a strip.
    pub fn advance<'s>(
        &mut self,
        length: usize,
        pin: Pin,
        behind: &Vectors,
        stack: &mut Stack<'s>,
    ) -> Vectors<'s> {
        let moved = pin.point.gaps().filter_map(|gap| {
            let Move { pinnings, from, to } = Move::new(self.arms, length, gap, &[pin])?;
            let vector = stack.take(self.arms.lines(&to));
            self.pin(&from, &pinnings, behind, vector);
            self.operators.strip(
                &from,
                vector,
                Workspace { slots: &mut self.slots, lines: stack.0 },
            );
            Some((to, &*vector))
        });
        Vectors(moved.collect())
    }

    pub fn turn<'s>(
        &mut self,
        turn: &Turn,
        behind: &Vectors,
        stack: &mut Stack<'s>,
    ) -> Vectors<'s> {
        let turned = turn.0.iter().map(|(pinning, bend)| {
            let input = &mut stack.0[self.operators.corners[bend].start()..];
            self.pin(&bend.from, std::slice::from_ref(pinning), behind, input);
            self.operators.corner(bend, Workspace { slots: &mut self.slots, lines: stack.0 });
            (bend.to.clone(), &*stack.take(self.arms.lines(&bend.to)))
        });
        Vectors(turned.collect())
    }

    fn pin(&mut self, fan: &Fan, pinnings: &[Pinning], behind: &Vectors, output: &mut [Line]) {
        let arms = self.arms;
        for (first, lines) in arms.runs(fan) {
            let terms = behind.0.iter().filter_map(|(old, vector)| {
                let factor = self.factor(pinnings.iter().map(|it| it.factor(first, old.gap)))?;
                Some((&vector[arms.run(old, first)?], factor))
            });
            let terms: Vec<_> = terms.collect();
            self.operators.kernel.sum_runs(&terms, &mut output[lines]);
        }
    }

    /// From a ratio for each number, or one for all. `None` is zero.
    fn factor(&mut self, ratios: impl ExactSizeIterator<Item = Option<Ratio>>) -> Option<Factor> {
        let lanes = if ratios.len() == 1 { LANES } else { self.primes.all().len() };
        let mut all = None;
        for (number, ratio) in ratios.enumerate().filter_map(|(at, it)| Some((at, it?))) {
            let own =
                self.factors.entry(ratio.into_raw()).or_insert_with(|| self.primes.factor(ratio));
            let (all, lanes) =
                (all.get_or_insert(Factor::zeroed()), number * lanes..(number + 1) * lanes);
            all.residue.0[lanes.clone()].copy_from_slice(&own.residue.0[lanes.clone()]);
            all.quotient.0[lanes.clone()].copy_from_slice(&own.quotient.0[lanes]);
        }
        all
    }
}
