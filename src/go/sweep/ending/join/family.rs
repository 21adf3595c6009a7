//! Words that the join can treat alike.
//!
//! A *group* is the colourings of the outer points (those that both halves have) with one owner,
//! skeleton and last kind. A *family* is a group's words in one half: with or without the colours
//! swapped, and with one kind on the centre point, if the half has that.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::go::sweep::tables::{Half, Side, Tables};
use crate::go::sweep::word::{Colour, Colouring, Kind, Links, Skeleton, Stack, Word};
use crate::{parallel, sort};

/// How the runs of one colour are linked in a word. The centre point is a run by itself.
#[derive(Clone, Copy, Default)]
pub struct Runs {
    pub count: usize,
    pub links: Links,
}

impl Runs {
    fn of(word: Word, outer_points: usize, colour: Colour) -> Self {
        let outer = word.colouring.within((1 << outer_points) - 1);
        let centre =
            (word.colouring.claimed() >> outer_points != 0).then_some((outer_points, outer_points));
        let runs =
            outer.runs().chain(centre).filter(|&(first, _)| word.colouring.colour(first) == colour);
        runs.fold(Self::default(), |Self { count, links }, (first, last)| {
            let back = links.back | (word.links.back >> first & 1) << count;
            Self {
                count: count + 1,
                links: Links { back, on: links.on | (word.links.on >> last & 1) << count },
            }
        })
    }

    /// The runs of a whole frontier: these, then the other half's from the cut outwards.
    pub fn then(self, other: Self) -> Self {
        let count = self.count + other.count;
        let reversed = |set: u16| (u32::from(set.reverse_bits()) >> (16 - count)) as u16;
        let Links { back, on } = self.links;
        Self {
            count,
            links: Links {
                back: back | reversed(other.links.on),
                on: on | reversed(other.links.back),
            },
        }
    }

    /// Without one run, and whether that run was a string by itself.
    pub fn without(self, run: usize) -> (Self, bool) {
        let (Links { back, on }, rest) = self.links.detach(run);
        let squeeze = |set: u16| set & ((1 << run) - 1) | set >> (run + 1) << run;
        (
            Self { count: self.count - 1, links: Links { back: squeeze(back), on: squeeze(on) } },
            rest.is_empty(),
        )
    }
}

/// One pattern of a family.
pub struct Member {
    pub stack: Stack,
    /// By colour.
    pub runs: [Runs; 2],
    /// For each colouring, where the word or its colour swap is on its shelf.
    pub positions: Vec<u32>,
    /// For each open block, the member in which it is severed.
    pub severed: Vec<u32>,
}

pub struct Family {
    /// Whether it is the words' colour swaps that are stored.
    pub swapped: bool,
    /// The kind next to the cut.
    pub last: Option<Kind>,
    /// Ordered by stack.
    pub members: Vec<Member>,
}

impl Family {
    fn new(half: &Half, outer_points: usize, colourings: &[Colouring]) -> Self {
        let first = colourings[0];
        let swapped = !first.is_canonical();
        let mut patterns = Skeleton::of(first).patterns();
        patterns.retain(|pattern| pattern.stack.depth() <= outer_points);
        sort::by_key(&mut patterns, |pattern| pattern.stack);
        let numbers: FxHashMap<_, _> = patterns.iter().map(|it| it.dress(first)).zip(0..).collect();
        let members = patterns.iter().map(|pattern| Member {
            stack: pattern.stack,
            runs: Colour::BOTH.map(|colour| Runs::of(pattern.dress(first), outer_points, colour)),
            positions: colourings
                .iter()
                .map(|it| half.position(pattern.dress(it.canonical())) as u32)
                .collect(),
            severed: (0..pattern.stack.depth())
                .map(|depth| numbers[&pattern.dress(first).severed(depth)])
                .collect(),
        });
        Self { swapped, last: first.last(half.points), members: members.collect() }
    }

    pub fn with_stack(&self, stack: Stack) -> Range<usize> {
        self.members.partition_point(|it| it.stack < stack)
            ..self.members.partition_point(|it| it.stack <= stack)
    }
}

/// A group's families, as they are or with the colours swapped.
pub struct Variant {
    pub left: Family,
    /// One for each kind that the centre point may have, or just one for an even width.
    pub right: Vec<Family>,
}

pub struct Group {
    pub owner: usize,
    pub colourings: usize,
    /// The group of the empty colouring alone, which is its own colour swap.
    pub is_empty: bool,
    /// As it is, and swapped.
    pub variants: [Variant; 2],
}

/// In order of owner.
pub fn groups(tables: &Tables, by_last_kind: bool) -> Vec<Group> {
    let (left, right) = (tables.half(Side::Left), tables.half(Side::Right));
    let outer = left.points;
    let mut groups = Vec::new();
    for ((owner, _), colourings) in tables.owners.colourings(outer) {
        let class =
            |it: &Colouring| (it.last(outer).filter(|_| by_last_kind), *it == Colouring::EMPTY);
        groups.extend(
            colourings.chunk_by(|a, b| class(a) == class(b)).map(|it| (owner, it.to_vec())),
        );
    }
    let variant = |colourings: &[Colouring]| {
        let with_centre = |kind| {
            let longer: Vec<_> = colourings.iter().map(|it| it.with(outer, kind)).collect();
            Family::new(right, outer, &longer)
        };
        let centres = Kind::ALL.into_iter().filter(|&kind| colourings[0].allows(outer, kind));
        let right = match right.points > outer {
            true => centres.map(with_centre).collect(),
            false => vec![Family::new(right, outer, colourings)],
        };
        Variant { left: Family::new(left, outer, colourings), right }
    };
    let group = |(owner, colourings): (_, Vec<Colouring>)| {
        let swaps: Vec<_> = colourings.iter().map(|it| it.swapped()).collect();
        Group {
            owner,
            colourings: colourings.len(),
            is_empty: colourings[0] == Colouring::EMPTY,
            variants: [variant(&colourings), variant(&swaps)],
        }
    };
    parallel::map(groups, group)
}
