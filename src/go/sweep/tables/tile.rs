//! A tile's words in *bands* of one word a lane, and how counts move between its bands.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::seam::Stitch;
use super::tiling::TileOutline;
use crate::go::sweep::word::{Channel, Colouring, Kind, Stack, Word};

/// A word, or the padding that fills a tile's last band.
pub type Slot = Option<Word>;

/// A set of lanes.
pub type LaneSet = u32;

pub struct Tile {
    pub owner: usize,
    /// Deepest stack first, so that effects and stitches lead to later bands.
    pub bands: Vec<Band>,
}

/// It runs the program of its canonical stack, so `touching` and `feeds` have that stack's colours.
pub struct Band {
    pub stack: Stack,
    /// Its place on the shelf, counted in bands.
    pub row: usize,
    /// For each kind of the other half's centre point, the lanes that may touch it.
    pub touching: [LaneSet; Kind::ALL.len()],
    /// Ordered by channel.
    pub feeds: Vec<(Channel, Link)>,
    /// Ordered by stitch.
    pub stitches: Vec<(Stitch, Link)>,
}

/// Lanes that move together from one band to another, and so share an addition.
#[derive(Clone, Copy)]
pub struct Link {
    /// The other band's place in the tile.
    pub band: u32,
    /// The target's lane `i` gets the source's lane `i + shift`.
    pub shift: i8,
    /// Those of the band that lists this link.
    pub lanes: LaneSet,
}

impl Band {
    /// The lanes that are not void in a section.
    #[inline(always)]
    pub fn lanes_for(&self, centre: Option<Kind>) -> LaneSet {
        centre.map_or(LaneSet::MAX, |kind| self.touching[kind.index()])
    }
}

impl Tile {
    /// A tile whose bands have no rows yet, and its words, band by band. `colourings` gives those of
    /// each bundle, and no stack is deeper than `depth`.
    pub fn new(
        outline: &TileOutline,
        colourings: &[&[Colouring]],
        (points, lanes, depth): (usize, usize, usize),
    ) -> (Self, Vec<Slot>) {
        let mut by_stack = BTreeMap::<Stack, Vec<Word>>::new();
        for (bundle, colourings) in outline.bundles.iter().zip(colourings) {
            let patterns = bundle.skeleton.patterns().into_iter();
            for pattern in patterns.filter(|it| it.stack.depth() <= depth) {
                let words = colourings.iter().map(|&colouring| pattern.dress(colouring));
                by_stack.entry(pattern.stack).or_default().extend(words);
            }
        }
        let mut bands = Vec::new();
        let mut slots = Vec::new();
        let mut places = Vec::new();
        for (&stack, words) in by_stack.iter().rev() {
            for words in words.chunks(lanes) {
                let band = bands.len();
                places.extend(words.iter().enumerate().map(|(lane, &it)| (it, stack, band, lane)));
                slots.extend((0..lanes).map(|lane| words.get(lane).copied()));
                // Where a half has no points, there is no seam.
                let fits = |word: &Word, kind| depth == 0 || word.colouring.allows(points, kind);
                let touching = Kind::ALL.map(|kind| {
                    let kind = if stack.is_canonical() { kind } else { kind.swapped() };
                    words
                        .iter()
                        .zip(0..)
                        .map(|(it, lane)| LaneSet::from(fits(it, kind)) << lane)
                        .sum()
                });
                let (feeds, stitches) = Default::default();
                bands.push(Band { stack, row: 0, touching, feeds, stitches });
            }
        }

        let place_of: FxHashMap<_, _> =
            places.iter().map(|&(word, _, band, lane)| (word.packed(), (band, lane))).collect();
        for (word, stack, band, lane) in places {
            for effect in stack.effects() {
                let channel = if stack.after(effect).is_canonical() {
                    effect.channel()
                } else {
                    effect.channel().swapped()
                };
                for new in word.after(effect) {
                    let (target, fed) = place_of[&new.packed()];
                    link(&mut bands[target].feeds, channel, band, lane as i8 - fed as i8, fed);
                }
            }
            for (stitch, new) in Stitch::of_word(word, points, stack) {
                let (target, fed) = place_of[&new.packed()];
                link(&mut bands[band].stitches, stitch, target, lane as i8 - fed as i8, lane);
            }
        }
        for band in &mut bands {
            band.feeds.sort_by_key(|it| it.0);
            band.stitches.sort_by_key(|it| it.0);
        }
        (Self { owner: outline.owner, bands }, slots)
    }

    /// The bands whose stacks have this depth.
    pub fn level(&self, depth: usize) -> Range<usize> {
        let from = |depth| self.bands.partition_point(|band| band.stack.depth() >= depth);
        from(depth + 1)..from(depth)
    }
}

/// Adds a lane to the link that it belongs to.
fn link<K: PartialEq>(links: &mut Vec<(K, Link)>, key: K, band: usize, shift: i8, lane: usize) {
    let band = band as u32;
    match links.iter_mut().rfind(|(own, it)| (own, it.band, it.shift) == (&key, band, shift)) {
        Some((_, link)) => link.lanes |= 1 << lane,
        None => links.push((key, Link { band, shift, lanes: 1 << lane })),
    }
}
