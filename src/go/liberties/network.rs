//! A board as the engine sees it: points that allow some colours, and edges that join stones.

use std::ops::BitOr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    Empty,
    Black,
    White,
}

impl Colour {
    pub const ALL: [Self; 3] = [Self::Empty, Self::Black, Self::White];
}

/// A set of colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colours(u8);

impl Colours {
    pub const NONE: Self = Self(0);
    pub const STONES: Self = Self(0b110);
    pub const ANY: Self = Self(0b111);

    pub fn only(colour: Colour) -> Self {
        Self(1 << colour as u8)
    }

    pub fn has(self, colour: Colour) -> bool {
        self.0 & Self::only(colour).0 != 0
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether swapping black and white leaves the set as it is.
    fn is_even_handed(self) -> bool {
        self.has(Colour::Black) == self.has(Colour::White)
    }
}

impl BitOr for Colours {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    pub colours: Colours,
    /// The number of stones that a stone here counts as.
    pub weight: u32,
    /// A stone of these colours has a liberty here, from a point that is no longer on the board.
    pub(super) safe: Colours,
}

impl Point {
    pub const OPEN: Self = Self::new(Colours::ANY, 1);

    pub const fn new(colours: Colours, weight: u32) -> Self {
        Self { colours, weight, safe: Colours::NONE }
    }

    /// Tells one kind of point from another.
    pub fn code(self) -> u32 {
        self.weight << 8 | u32::from(self.safe.0 << 4 | self.colours.0)
    }

    /// Its colour, if it allows just one.
    pub(super) fn fixed(self) -> Option<Colour> {
        Colour::ALL.into_iter().find(|&colour| self.colours == Colours::only(colour))
    }

    /// The colours in which it may lack a liberty.
    pub(super) fn needy(self) -> Colours {
        Colours(self.colours.0 & Colours::STONES.0 & !self.safe.0)
    }

    pub fn is_even_handed(self) -> bool {
        self.colours.is_even_handed() && self.safe.is_even_handed()
    }
}

/// The stones that are one string across an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joins {
    Alike,
    /// A twisted edge. It arises where a symmetry swaps the colours.
    Opposite,
    Both,
}

impl Joins {
    /// The stones across the edge that `colour` joins or, if it is empty, gives a liberty to.
    pub(super) fn partners(self, colour: Colour) -> Colours {
        match (self, colour) {
            (Self::Both, _) | (_, Colour::Empty) => Colours::STONES,
            (Self::Alike, stone) => Colours::only(stone),
            (Self::Opposite, Colour::Black) => Colours::only(Colour::White),
            (Self::Opposite, Colour::White) => Colours::only(Colour::Black),
        }
    }

    /// The same edge, after the colours at one end are swapped if `swap`.
    pub fn twisted(self, swap: bool) -> Self {
        match (self, swap) {
            (Self::Alike, true) => Self::Opposite,
            (Self::Opposite, true) => Self::Alike,
            _ => self,
        }
    }
}

/// An edge, seen from one end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub to: u32,
    pub joins: Joins,
}

/// The points are numbered from 0.
#[derive(Clone, Debug)]
pub struct Network {
    points: Vec<Point>,
    /// Each point's links, from `starts[point]` on, ordered by their other end.
    links: Vec<Link>,
    starts: Vec<u32>,
}

impl Network {
    /// Edges between the same two points become one, and those from a point to itself none.
    pub fn new(points: Vec<Point>, edges: impl Iterator<Item = (u32, u32, Joins)>) -> Self {
        let both_ways = |(a, b, joins)| [(a, Link { to: b, joins }), (b, Link { to: a, joins })];
        let mut arcs: Vec<_> = edges.filter(|(a, b, _)| a != b).flat_map(both_ways).collect();
        arcs.sort_unstable_by_key(|&(from, link)| (from, link.to));
        arcs.dedup_by(|(from, link), (kept_from, kept)| {
            let repeated = (*from, link.to) == (*kept_from, kept.to);
            if repeated && link.joins != kept.joins {
                kept.joins = Joins::Both;
            }
            repeated
        });
        let start = |point| arcs.partition_point(|&(from, _)| from < point) as u32;
        let starts = (0..=points.len() as u32).map(start).collect();
        Self { points, links: arcs.iter().map(|&(_, link)| link).collect(), starts }
    }

    pub fn len(&self) -> usize {
        self.points.len()
    }

    pub(super) fn weight(&self) -> usize {
        self.points.iter().map(|point| point.weight as usize).sum()
    }

    pub(super) fn numbers(&self) -> std::ops::Range<u32> {
        0..self.len() as u32
    }

    pub(super) fn point(&self, point: u32) -> Point {
        self.points[point as usize]
    }

    pub(super) fn links(&self, point: u32) -> &[Link] {
        &self.links[self.starts[point as usize] as usize..self.starts[point as usize + 1] as usize]
    }

    pub(super) fn neighbours(&self, point: u32) -> impl Iterator<Item = u32> {
        self.links(point).iter().map(|link| link.to)
    }

    /// The points that `starts` reach through those not yet `seen`, nearest first.
    pub(super) fn breadth_first(&self, starts: &[u32], seen: &mut [bool]) -> Vec<u32> {
        let mut found = starts.to_vec();
        starts.iter().for_each(|&start| seen[start as usize] = true);
        let mut next = 0;
        while let Some(&point) = found.get(next) {
            let fresh = |&to: &u32| !std::mem::replace(&mut seen[to as usize], true);
            found.extend(self.neighbours(point).filter(fresh));
            next += 1;
        }
        found
    }

    /// Each keeps the order of its points.
    pub(super) fn components(&self) -> impl Iterator<Item = Self> {
        let mut seen = vec![false; self.len()];
        self.numbers().filter_map(move |start| {
            let mut members =
                (!seen[start as usize]).then(|| self.breadth_first(&[start], &mut seen))?;
            members.sort_unstable();
            Some(self.select(&members, |point| members.partition_point(|&it| it < point) as u32))
        })
    }

    /// Whole components, numbered as in `chosen`. `place` finds a point in that list.
    pub(super) fn select(&self, chosen: &[u32], place: impl Fn(u32) -> u32) -> Self {
        let edges = chosen.iter().flat_map(|&from| {
            let onward = self.links(from).iter().filter(move |link| link.to > from);
            onward.map(move |link| (from, link.to, link.joins))
        });
        let points = chosen.iter().map(|&point| self.point(point)).collect();
        Self::new(points, edges.map(|(a, b, joins)| (place(a), place(b), joins)))
    }
}
