//! Colourings that behave alike.
//!
//! A colouring's *skeleton* is the colours of its runs of claimed stones: `bb W . W b w` has the
//! skeleton `b b w`. The ways to link those runs are its *patterns*, and a word is a colouring
//! dressed in a pattern.

use std::collections::BTreeMap;

use super::{Colour, Colouring, Links, Stack, Word};

/// A sequence of colours, which is just what a stack stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Skeleton(Stack);

/// Links between runs, where a word has links between points.
#[derive(Clone, Copy, Debug)]
pub struct Pattern {
    pub links: Links,
    pub stack: Stack,
}

impl Skeleton {
    pub const EMPTY: Self = Self(Stack::EMPTY);

    pub fn of(colouring: Colouring) -> Self {
        let colours = colouring.runs().map(|(first, _)| colouring.colour(first));
        Self(colours.fold(Stack::EMPTY, Stack::push))
    }

    pub fn all_black(runs: usize) -> Self {
        Self((0..runs).fold(Stack::EMPTY, |colours, _| colours.push(Colour::Black)))
    }

    pub fn then(self, run: Colour) -> Self {
        Self(self.0.push(run))
    }

    pub fn first(self) -> Option<Colour> {
        (self != Self::EMPTY).then(|| self.0.colour(0))
    }

    pub fn swapped(self) -> Self {
        Self(self.0.swapped())
    }

    pub fn patterns(self) -> Vec<Pattern> {
        let mut patterns = vec![Pattern { links: Links::default(), stack: Stack::EMPTY }];
        for run in 0..self.0.depth() {
            let extend = |Pattern { links, stack }| {
                choices(stack, self.0.colour(run)).map(move |(back, on, stack)| {
                    let (back, on) = (u16::from(back) << run, u16::from(on) << run);
                    Pattern { links: Links { back: links.back | back, on: links.on | on }, stack }
                })
            };
            patterns = patterns.into_iter().flat_map(extend).collect();
        }
        patterns
    }

    /// How many patterns leave each stack, without listing them.
    pub fn census(self) -> BTreeMap<Stack, u64> {
        let mut counts = BTreeMap::from([(Stack::EMPTY, 1)]);
        for run in 0..self.0.depth() {
            for (stack, count) in std::mem::take(&mut counts) {
                for (_, _, next) in choices(stack, self.0.colour(run)) {
                    *counts.entry(next).or_default() += count;
                }
            }
        }
        counts
    }
}

/// A new run may link back to the innermost unfinished block, and may link on.
fn choices(stack: Stack, colour: Colour) -> impl Iterator<Item = (bool, bool, Stack)> {
    let starts = [Some((false, stack)), stack.pop(colour).map(|below| (true, below))];
    let ends = move |(back, below): (bool, Stack)| {
        [(back, false, below), (back, true, below.push(colour))]
    };
    starts.into_iter().flatten().flat_map(ends)
}

impl Pattern {
    pub fn dress(self, colouring: Colouring) -> Word {
        let mut links = Links { back: colouring.claimed(), on: colouring.claimed() };
        for (run, (first, last)) in colouring.runs().enumerate() {
            links.back ^= (!self.links.back >> run & 1) << first;
            links.on ^= (!self.links.on >> run & 1) << last;
        }
        Word { colouring, links }
    }
}
