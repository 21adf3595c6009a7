//! What is turned, and what is multiplied, once an arm has reached a centre.
//!
//! Say that the pinned arm is b, the one opposite a, and those between them c and d. On an odd
//! square any of the four might have been pinned, and that saves about half the work.
//!
//! An arm is *special* if it tells this centre from others: it starts with a claimed stone beside
//! an unclaimed centre, or it is joined to a claimed one. Where none is special, one centre stands
//! for all that are alike. Where some are, b is taken to be one of them.

use std::cmp::Ordering;

use super::arms::{Arms, Branch, Fan};
use super::cut::{Cut, Sides};
use super::height::{Kind, Link, Point, Ratio};
use super::measure::Measure;
use super::pin::{Pin, Pinning};
use super::trace::Bend;

/// A turn about a centre, from c to a: a corner for each plaquette between them.
pub struct Turn(pub Vec<(Pinning, Bend)>);

impl Turn {
    pub fn whole(arms: &Arms, length: usize, centre: Pin) -> Self {
        Self::new(arms, length, centre, |_| 1, |_| true)
    }

    fn new(
        arms: &Arms,
        length: usize,
        centre: Pin,
        weight: impl Fn(&Branch) -> i64,
        is_wanted: impl Fn(&Branch) -> bool,
    ) -> Self {
        let corners = centre.point.gaps().filter_map(|gap| {
            let pinning = centre.pinning(arms, length, gap, &weight);
            let wanted = arms.along(length + 1, centre.point, gap).filter(|it| is_wanted(it));
            let to = Fan { length, gap, firsts: wanted.map(|it| it.point).collect() };
            let bend = Bend { from: pinning.fan.clone(), to };
            (!bend.from.firsts.is_empty() && !bend.to.firsts.is_empty()).then_some((pinning, bend))
        });
        Self(corners.collect())
    }
}

/// The first turn's result for a branch of a, times itself or times the sum of both turns'.
pub struct Product<'a> {
    pub branch: &'a Branch,
    weight: Ratio,
    pub is_square: bool,
}

impl Product<'_> {
    /// The measures of the pinned arms and their centre, taken on to this branch.
    pub fn heads(&self, centre: Point, pinned: &[Measure]) -> Vec<Measure> {
        let step = Measure::of_step(centre, self.branch.link, self.branch.point).times(self.weight);
        pinned.iter().map(|&head| head * step).collect()
    }
}

#[derive(Default)]
pub struct Centre<'a> {
    pub turns: Vec<Turn>,
    pub products: Vec<Product<'a>>,
}

impl<'a> Centre<'a> {
    /// For a pinned arm that starts at `first`.
    pub fn new(arms: &'a Arms, cut: Cut, centre: Pin, first: Point) -> Self {
        let times = |other: &Branch| match cut.sides {
            // The middle two points of the line may trade places.
            Sides::Uneven => pairs(centre.point, other.point),
            _ => Ratio::ONE,
        };
        match cut.sides {
            Sides::Square => Self::of_square(arms, cut.length, centre, first),
            Sides::Mirrored | Sides::Uneven => {
                let is_wanted = |it: &Branch| times(it) > Ratio::ZERO;
                let branches =
                    arms.branches(cut.length + 1, centre.point).iter().filter(|it| is_wanted(it));
                let products = branches.map(|branch| Product {
                    branch,
                    weight: times(branch),
                    is_square: true,
                });
                let turn = Turn::new(arms, cut.length, centre, |_| 1, is_wanted);
                Self { turns: vec![turn], products: products.collect() }
            }
            Sides::HalfTurn { .. } | Sides::QuarterTurn { .. } => Self::default(),
        }
    }

    fn of_square(arms: &'a Arms, length: usize, centre: Pin, first: Point) -> Self {
        let Pin { behind, point } = centre;
        let is_special = |link, first: Point| match point.is_claimed() {
            true => link == Link::Joined,
            false => first.is_claimed(),
        };
        let special = |branch: &Branch| is_special(branch.link, branch.point);
        let branches = arms.branches(length + 1, point);
        if is_special(behind, first) {
            // Let s and o be the turns of special and of ordinary c. Counting each way to place
            // special arms as often as it can be turned takes (2o + s)² where a is ordinary, and
            // (2o + s)(o + s) where it is special.
            let all = Turn::new(arms, length, centre, |it| 2 - i64::from(special(it)), |_| true);
            let only = Turn::new(arms, length, centre, |it| special(it).into(), special);
            let products = branches.iter().map(|branch| {
                let weight = Ratio::new(1, 1 + i64::from(special(branch)));
                Product { branch, weight, is_square: !special(branch) }
            });
            return Self { turns: vec![all, only], products: products.collect() };
        }

        let alike = match (point.kind, point.height.below()) {
            (Kind::Empty, _) => Ratio::from(3),
            // A lone claimed stone weighs −1, whether it lies above its ground or below.
            (Kind::Claimed(_), Some(gap)) if behind == Link::Gap(gap) => {
                Ratio::new(-gap.ground(), point.weight())
            }
            _ => return Self::default(),
        };
        let is_wanted =
            |it: &Branch| it.link == behind && !special(it) && pairs(first, it.point) > Ratio::ZERO;
        let products = branches.iter().filter(|it| is_wanted(it)).map(|branch| Product {
            branch,
            weight: alike * pairs(first, branch.point),
            is_square: true,
        });
        let turn = Turn::new(arms, length, centre, |it| (!special(it)).into(), is_wanted);
        Self { turns: vec![turn], products: products.collect() }
    }
}

/// How often to count two arms that start at these points, if they may trade places.
pub fn pairs(pinned: Point, other: Point) -> Ratio {
    Ratio::from(match other.rank().cmp(&pinned.rank()) {
        Ordering::Less => 2,
        Ordering::Equal => 1,
        Ordering::Greater => 0,
    })
}
