//! One thread's way through a piece: depth first along the pinned arm, to each of its centres.

use dashu_ratio::RBig;

use super::arms::{Arms, Branch};
use super::centre::{Centre, Turn, pairs};
use super::cut::{Cut, Sides};
use super::height::{Height, Point, Ratio};
use super::measure::Measure;
use super::pieces::Pieces;
use super::pin::Pin;
use super::pinned::Pinned;
use super::products::{Products, Runs, exact};
use super::side::{Mover, Stack, Vectors};
use super::tables::Tables;
use crate::Job;
use crate::go::Error;

pub struct Walk<'a> {
    arms: &'a Arms,
    cut: Cut,
    tables: &'a Tables,
    kept: usize,
    job: &'a Job,
    mover: Mover<'a>,
    squares: Products<'a>,
    products: Products<'a>,
    /// What was added one entry at a time.
    entries: RBig,
}

impl<'a> Walk<'a> {
    pub fn new(pieces: &'a Pieces, tables: &'a Tables, kept: usize, job: &'a Job) -> Self {
        let Pieces { arms, cut, primes, .. } = pieces;
        let Tables { operators, basis, classes, .. } = tables;
        let [squares, products] =
            [1, 2].map(|it| Products::new(&operators.kernel, basis, classes, it));
        let mover = Mover::new(arms, primes, operators);
        Self { arms, cut: *cut, tables, kept, job, mover, squares, products, entries: RBig::ZERO }
    }

    pub fn piece(&mut self, pinned: &Pinned, mut stack: Stack) -> Result<(), Error> {
        let cut = self.cut;
        if pinned.placed() + self.kept < cut.pinned {
            let mut pins = cut.pins(self.arms, pinned.placed(), pinned.innermost());
            return pins.try_for_each(|pin| self.piece(&pinned.and(pin), stack.frame()));
        }
        let mut frame = stack.frame();
        let sides = cut.distinct_sides().zip(&self.tables.first_columns).map(
            |((length, swaps), column)| {
                let pinned: Vec<_> = pinned.0.iter().map(|arm| arm.swapped_if(swaps)).collect();
                self.mover.start(length, column, &pinned, &mut frame)
            },
        );
        if let Some(sides) = sides.collect::<Option<Vec<_>>>() {
            return self.descend(pinned, &sides, frame);
        }
        // Fewer arms have fewer heights at once, and there is always room for one.
        let mut halves = pinned.0.chunks(pinned.0.len() / 2);
        halves.try_for_each(|half| self.piece(&Pinned(half.to_vec()), stack.frame()))
    }

    fn descend(
        &mut self,
        pinned: &Pinned,
        sides: &[Vectors],
        mut stack: Stack,
    ) -> Result<(), Error> {
        let Self { arms, cut, .. } = *self;
        let is_whole = pinned.placed() == cut.pinned;
        if is_whole && matches!(cut.sides, Sides::HalfTurn { .. }) {
            self.half_turn(pinned, sides);
            return Ok(self.job.check()?);
        }
        for pin in cut.pins(arms, pinned.placed(), pinned.innermost()) {
            self.job.check()?;
            let (longer, mut stack) = (pinned.and(pin), stack.frame());
            if !is_whole {
                let moved = cut.distinct_sides().zip(sides).map(|((length, swaps), behind)| {
                    self.mover.advance(length, pin.swapped_if(swaps), behind, &mut stack)
                });
                let moved: Vec<_> = moved.collect();
                self.descend(&longer, &moved, stack)?;
                continue;
            }
            let heads = longer.measures(cut.fixed(), Measure::of_centre(pin.point));
            let centre = Centre::new(arms, cut, pin, pinned.innermost());
            match cut.sides {
                Sides::Uneven => self.uneven(&centre, pin, &heads, sides, stack),
                Sides::QuarterTurn { swapped } => {
                    self.quarter_turn(pin, pinned, &heads, &sides[0], swapped)?
                }
                _ => self.alike(&centre, pin, &heads, &sides[0], stack),
            }
        }
        Ok(())
    }

    /// Where the two sides are alike.
    fn alike(
        &mut self,
        centre: &Centre,
        pin: Pin,
        heads: &[Measure],
        side: &Vectors,
        mut stack: Stack,
    ) {
        let turned: Vec<_> =
            centre.turns.iter().map(|it| self.mover.turn(it, side, &mut stack)).collect();
        for product in &centre.products {
            let runs = |&turn: &usize| {
                turned[turn].runs(self.arms, product.first, |it| product.link.admits(it))
            };
            let factors: Vec<Vec<_>> =
                product.factors.iter().map(|it| it.iter().flat_map(runs).collect()).collect();
            self.multiply(
                &factors,
                &self.tables.runs[&product.first],
                &product.heads(pin.point, heads),
            );
        }
    }

    fn uneven(
        &mut self,
        centre: &Centre,
        pin: Pin,
        heads: &[Measure],
        sides: &[Vectors],
        mut stack: Stack,
    ) {
        let (arms, length) = (self.arms, self.cut.length);
        let lower = self.mover.turn(&centre.turns[0], &sides[0], &mut stack);
        let upper = self.mover.advance(length - 1, pin, &sides[1], &mut stack);
        for product in &centre.products {
            let (link, point) = (product.link, product.first);
            let turn = Turn::whole(arms, length - 1, Pin { behind: link, point });
            let upper = self.mover.turn(&turn, &upper, &mut stack.frame());
            let lower = lower.runs(arms, point, |gap| link.admits(gap));
            let heads = product.heads(pin.point, heads);
            for branch in arms.branches(length, point) {
                let upper = upper.runs(arms, branch.point, |gap| branch.link.admits(gap));
                let lower: Vec<_> = lower.iter().map(|run| &run[branch.lines.clone()]).collect();
                let classes = &self.tables.runs[&point][branch.lines.clone()];
                self.multiply(&[lower, upper], classes, &heads);
            }
        }
    }

    /// A corner does not depend on its centre, so centres that read the same runs go together.
    fn half_turn(&mut self, pinned: &Pinned, sides: &[Vectors]) {
        let (arms, cut, first) = (self.arms, self.cut, pinned.innermost());
        let mut terms: Vec<(Point, Vec<Height>, Measure)> = Vec::new();
        for Pin { behind, point: centre } in cut.pins(arms, pinned.placed(), first) {
            let pinned_half = Measure::of_step(centre, behind, first) * Measure::of_centre(centre);
            for &Branch { link, point, .. } in arms.branches(cut.length + 1, centre) {
                let gaps: Vec<_> =
                    centre.gaps().filter(|&it| behind.admits(it) && link.admits(it)).collect();
                let head = (pinned_half * Measure::of_step(centre, link, point))
                    .times(pairs(first, point));
                match terms.iter_mut().find(|it| it.0 == point && it.1 == gaps) {
                    Some(like) => like.2.weight += head.weight,
                    None => terms.push((point, gaps, head)),
                }
            }
        }
        for (point, gaps, head) in terms.into_iter().filter(|it| it.2.weight != Ratio::ZERO) {
            // The runs have the weight of their first point too, which the classes leave out.
            let own = Ratio::from(point.weight());
            let head = Measure { weight: head.weight / own / own, scale: head.scale / own };
            let (classes, heads) = (&self.tables.runs[&point], pinned.measures(cut.fixed(), head));
            let runs: Vec<_> =
                sides.iter().map(|it| it.runs(arms, point, |gap| gaps.contains(&gap))).collect();
            self.multiply(&runs, classes, &heads);
        }
    }

    /// Takes the one entry of each number in which the other arm is the pinned one, or its negative.
    fn quarter_turn(
        &mut self,
        centre: Pin,
        pinned: &Pinned,
        heads: &[Measure],
        side: &Vectors,
        swaps: bool,
    ) -> Result<(), Error> {
        let admits = |gap| centre.point.is_beside(gap) && centre.behind.admits(gap);
        let step = Measure::of_step(centre.point, centre.behind, pinned.innermost());
        for (number, (arm, head)) in pinned.0.iter().zip(heads).enumerate() {
            let other = arm.swapped_if(swaps);
            let runs = side.runs(self.arms, other.innermost(), admits);
            let lines: Vec<_> = runs.iter().map(|run| &run[other.line(self.arms)]).collect();
            // The entry has the weight of its arm, which the head has too.
            let own = arm.measure().weight * arm.innermost().weight();
            let scale = head.scale * arm.measure().scale * step.scale / own;
            self.entries +=
                self.tables.basis.lift(&lines, number, scale)? * exact(head.weight / own);
        }
        Ok(())
    }

    fn multiply(&mut self, factors: &[Runs], classes: &[u16], heads: &[Measure]) {
        let bins = if factors.len() == 1 { &mut self.squares } else { &mut self.products };
        bins.add(factors, classes, heads);
    }

    /// About the memory that its sums have taken.
    pub fn bytes(&self) -> usize {
        self.squares.bytes() + self.products.bytes()
    }

    /// The sum of its pieces since it last settled.
    pub fn settle(&mut self) -> Result<RBig, Error> {
        Ok(self.squares.take()? + self.products.take()? + std::mem::take(&mut self.entries))
    }
}
