//! Dividing a half's colourings into tiles.
//!
//! A step in the moving half never changes the resting half's colouring, so any set of resting
//! colourings is closed under a pass. A *tile* is such a set. Nothing here lists a word or a
//! colouring, so it is cheap enough for planning.

use std::collections::BTreeMap;
use std::ops::Range;

use super::owners::Owners;
use crate::go::sweep::word::{Skeleton, Stack};

/// Leftover colourings are lumped until they fill this many bands of the empty stack, which keeps
/// the padding at the end of each stack small.
const BANDS_IN_A_LUMP: u64 = 8;

/// Colourings with one skeleton. They run the same additions, so they make good neighbours in a
/// vector register.
pub struct Bundle {
    pub skeleton: Skeleton,
    /// Among those of its owner and skeleton.
    pub colourings: Range<usize>,
}

pub struct TileOutline {
    pub owner: usize,
    pub bundles: Vec<Bundle>,
}

impl TileOutline {
    /// Whether the two have one owner and the same bands.
    pub fn is_like(&self, other: &Self) -> bool {
        let shape = |bundle: &Bundle| (bundle.skeleton, bundle.colourings.len());
        self.owner == other.owner
            && self.bundles.iter().map(shape).eq(other.bundles.iter().map(shape))
    }
}

pub struct Tiling {
    pub points: usize,
    pub lanes: usize,
    pub tiles: Vec<TileOutline>,
    /// For each skeleton, the number of patterns that leave each stack.
    census: BTreeMap<Skeleton, BTreeMap<Stack, u64>>,
}

impl Tiling {
    pub fn new(points: usize, lanes: usize, owners: &Owners) -> Self {
        let mut census = BTreeMap::new();
        let mut tiles = Vec::new();
        let mut lumps: Vec<(u64, TileOutline)> = Vec::new();
        for ((owner, skeleton), count) in owners.census(points) {
            let patterns = census.entry(skeleton).or_insert_with(|| skeleton.census());
            for first in (0..count as usize).step_by(lanes) {
                let size = lanes.min(count as usize - first);
                let bundle = Bundle { skeleton, colourings: first..first + size };
                let words = size as u64 * patterns[&Stack::EMPTY];
                let has_room = |words| words < BANDS_IN_A_LUMP * lanes as u64;
                match lumps.last_mut() {
                    _ if size == lanes => tiles.push(TileOutline { owner, bundles: vec![bundle] }),
                    Some((total, lump)) if lump.owner == owner && has_room(*total) => {
                        *total += words;
                        lump.bundles.push(bundle);
                    }
                    _ => lumps.push((words, TileOutline { owner, bundles: vec![bundle] })),
                }
            }
        }
        tiles.extend(lumps.into_iter().map(|(_, lump)| lump));
        Self { points, lanes, tiles, census }
    }

    /// How many bands `tile` has in each stack of up to `depth` blocks, in order of stack.
    pub fn bands(&self, tile: &TileOutline, depth: usize) -> Vec<(Stack, u64)> {
        let mut words = Vec::new();
        for bundle in &tile.bundles {
            let stacks = self.census[&bundle.skeleton].iter().filter(|it| it.0.depth() <= depth);
            words.extend(
                stacks.map(|(&stack, count)| (stack, count * bundle.colourings.len() as u64)),
            );
        }
        words.sort_by_key(|&(stack, _)| stack);
        let bands = |same: &[(Stack, u64)]| {
            (same[0].0, same.iter().map(|it| it.1).sum::<u64>().div_ceil(self.lanes as u64))
        };
        words.chunk_by(|a, b| a.0 == b.0).map(bands).collect()
    }

    /// Bounds the states that share their kinds, where the other half is tiled by `other`. They are
    /// a sum of products over the stacks, so this is Cauchy and Schwarz's inequality.
    pub fn largest_meeting(&self, other: &Self) -> f64 {
        let norm = |tiling: &Self| {
            let squares = |it: &BTreeMap<Stack, u64>| it.values().map(|count| count * count).sum();
            (tiling.census.values().map(squares).max().unwrap_or(0u64) as f64).sqrt()
        };
        (norm(self) * norm(other)).ceil()
    }
}
