//! What is turned, and what is multiplied, once the pinned arm has reached a centre.
//!
//! Call the pinned arm b, the one opposite a, and those between them c and d. A turn sums over c,
//! and gives an entry for each a. Its mirror image sums over d.
//!
//! On an odd square any of the four might have been pinned, which saves over half the work. Call
//! some arms *special*, and take the positions that have at least one. Then b can be special. Let s
//! and o be the turns of special and of other c, and x = 2o + s. Summing x² where a is not special,
//! and x(x + s)/2 where it is, counts each way to place special arms as often as it can be turned.

use std::cmp::Ordering;

use super::arms::{Arms, Branch, Fan};
use super::cut::{Cut, Sides};
use super::height::{Colour, Kind, Link, Point, Ratio};
use super::measure::Measure;
use super::pin::{Pin, Pinning};
use super::trace::Bend;

/// A turn about a centre, from c to a: a corner for each plaquette between them.
pub struct Turn(pub Vec<(Pinning, Bend)>);

impl Turn {
    pub fn whole(arms: &Arms, length: usize, centre: Pin) -> Self {
        Self::about(arms, length, centre, |_| 1, |_| true)
    }

    fn about(
        arms: &Arms,
        length: usize,
        centre: Pin,
        weight: impl Fn(&Branch) -> i64,
        is_wanted: impl Fn(&Branch) -> bool,
    ) -> Self {
        Self::of(centre.point.gaps().map(|gap| {
            let wanted = arms.along(length + 1, centre.point, gap).filter(|it| is_wanted(it));
            let to = Fan { length, gap, firsts: wanted.map(|it| it.point).collect() };
            (centre.pinning(arms, length, gap, &weight), to)
        }))
    }

    /// About ground that any arm of `whole` may touch.
    fn within(whole: &Fan, weight: impl Fn(Kind) -> i64, is_wanted: impl Fn(Kind) -> bool) -> Self {
        let mut to = whole.clone();
        to.firsts.retain(|first| is_wanted(first.kind));
        Self::of([(Pinning::on_ground(whole, |first| weight(first.kind)), to)])
    }

    fn of(corners: impl IntoIterator<Item = (Pinning, Fan)>) -> Self {
        let corners = corners.into_iter().map(|(it, to)| (Bend { from: it.fan.clone(), to }, it));
        let has_arms = |it: &Bend| !it.from.firsts.is_empty() && !it.to.firsts.is_empty();
        Self(corners.filter(|it| has_arms(&it.0)).map(|(bend, it)| (it, bend)).collect())
    }
}

/// A sum over the arms a that start at one point.
pub struct Product {
    pub link: Link,
    pub first: Point,
    weight: Ratio,
    /// One factor to square, or two. Each is the sum of these turns.
    pub factors: Vec<Vec<usize>>,
}

impl Product {
    fn square((link, first): (Link, Point), weight: Ratio, turns: &[usize]) -> Self {
        Self { link, first, weight, factors: vec![turns.to_vec()] }
    }

    /// For the positions with a special arm, where x and s are the sums of these turns.
    fn with_special(a: (Link, Point), is_special: bool, x: &[usize], s: usize) -> Self {
        let mut product = Self::square(a, Ratio::new(1, 1 + i64::from(is_special)), x);
        product.factors.extend(is_special.then(|| [x, &[s]].concat()));
        product
    }

    /// The measures of the pinned arms and their centre, taken on to the first point of a.
    pub fn heads(&self, centre: Point, pinned: &[Measure]) -> Vec<Measure> {
        let step = Measure::of_step(centre, self.link, self.first).times(self.weight);
        pinned.iter().map(|&head| head * step).collect()
    }
}

#[derive(Default)]
pub struct Centre {
    pub turns: Vec<Turn>,
    pub products: Vec<Product>,
}

impl Centre {
    /// For a pinned arm that starts at `first`.
    pub fn new(arms: &Arms, cut: Cut, centre: Pin, first: Point) -> Self {
        let (length, whole) = (cut.length, arms.whole_fan(cut.length, centre.point.height));
        match (cut.sides, first.kind) {
            (Sides::HalfTurn { .. } | Sides::QuarterTurn { .. }, _) => Self::default(),
            // The middle two points of the line may trade places.
            (Sides::Uneven, _) => Self::plain(arms, length, centre, |a| pairs(centre.point, a)),
            (Sides::Mirrored, _) | (Sides::Square, Kind::Edge) => {
                Self::plain(arms, length, centre, |_| Ratio::ONE)
            }
            (Sides::Square, Kind::Claimed(_)) => Self::joined(arms, length, centre),
            (Sides::Square, Kind::Empty) => Self::beside_empty(&whole),
            (Sides::Square, Kind::Stone(_)) => Self::beside_stone(&whole, first),
        }
    }

    fn plain(arms: &Arms, length: usize, centre: Pin, weight: impl Fn(Point) -> Ratio) -> Self {
        let is_wanted = |it: &Branch| weight(it.point) != Ratio::ZERO;
        let branches = arms.branches(length + 1, centre.point).iter().filter(|it| is_wanted(it));
        let products =
            branches.map(|it| Product::square((it.link, it.point), weight(it.point), &[0]));
        Self {
            turns: vec![Turn::about(arms, length, centre, |_| 1, is_wanted)],
            products: products.collect(),
        }
    }

    /// A claimed centre whose string goes on. The arms that it goes on along are special.
    fn joined(arms: &Arms, length: usize, centre: Pin) -> Self {
        let special = |it: &Branch| it.link == Link::Joined;
        let x = Turn::about(arms, length, centre, |it| 2 - i64::from(special(it)), |_| true);
        let s = Turn::about(arms, length, centre, |it| special(it).into(), special);
        let branches = arms.branches(length + 1, centre.point).iter();
        let products =
            branches.map(|it| Product::with_special((it.link, it.point), special(it), &[0], 1));
        Self { turns: vec![x, s], products: products.collect() }
    }

    /// An empty, a black and a white centre, with a neighbour that is empty. Those are special.
    fn beside_empty(whole: &Fan) -> Self {
        let is_empty = |kind| kind == Kind::Empty;
        let unclaimed = |kind| if let Kind::Stone(_) = kind { 2 } else { is_empty(kind).into() };
        // One turn of the unclaimed arms, one for each colour of claim, and last the special arms.
        let (mut turns, s) =
            (vec![Turn::within(whole, unclaimed, |_| true)], 1 + Colour::BOTH.len());
        let mut products = Vec::new();
        for centre in whole.gap.points().filter(|it| !it.is_claimed() && *it != Point::EDGE) {
            let mut x = vec![0];
            if let Kind::Stone(colour) = centre.kind {
                let claimed = Kind::Claimed(colour.swapped());
                x.push(turns.len());
                turns.push(Turn::within(
                    whole,
                    |it| 2 * i64::from(it == claimed),
                    |it| it != Kind::Claimed(colour),
                ));
            }
            let arms = whole.firsts.iter().filter_map(|&a| Some((centre.link(a, whole.gap)?, a)));
            products.extend(arms.map(|a| Product::with_special(a, is_empty(a.1.kind), &x, s)));
        }
        turns.push(Turn::within(whole, |it| is_empty(it).into(), is_empty));
        Self { turns, products }
    }

    /// With no empty neighbour: an empty centre, and a stone of the colour of `first`.
    ///
    /// A stone with only enemies round it cancels against its own claim, so it needs a friend, and
    /// those are special. That is why no other claimed centre is counted.
    fn beside_stone(whole: &Fan, first: Point) -> Self {
        let (friend, enemy) = (first.kind, first.swapped().kind);
        let centre = Point { kind: friend, height: whole.gap };
        let may_touch = |&a: &Point| {
            centre.link(a, whole.gap).filter(|_| a.kind != Kind::Empty).map(|link| (link, a))
        };
        let arms: Vec<_> = whole.firsts.iter().filter_map(may_touch).collect();
        let is_wanted = |kind| arms.iter().any(|a| a.1.kind == kind);
        let turns = vec![
            Turn::within(whole, |it| (it == friend).into(), is_wanted),
            Turn::within(whole, |it| (it == enemy).into(), is_wanted),
            Turn::within(
                whole,
                |it| 2 * i64::from(is_wanted(it) && it != friend && it != enemy),
                is_wanted,
            ),
        ];
        let stones =
            arms.iter().map(|&a| Product::with_special(a, a.1.kind == friend, &[0, 1, 1, 2], 0));
        let round_empty =
            arms.iter().filter(|a| !a.1.is_claimed() && pairs(first, a.1) != Ratio::ZERO);
        let empties = round_empty.map(|&a| Product::square(a, pairs(first, a.1), &[0, 1]));
        Self { turns, products: stones.chain(empties).collect() }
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
