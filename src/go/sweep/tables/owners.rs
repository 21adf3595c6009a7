//! Dealing the colourings to *owners*: the ranks of a cluster, or the slabs of a vector on disk.
//!
//! Only the points that both halves have count, so that the join finds the entry at (u, v) and the
//! entry at (v, u) with one pair of owners.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use rustc_hash::FxHashMap;

use crate::go::sweep::word::{Colouring, Skeleton, Sketch, Stack};
use crate::sort;

/// No hand is more than this fraction of an owner's share, so that the shares come out even.
const HANDS_PER_OWNER: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dealing {
    /// One colouring at a time, as in snapshots of format 1.
    Singly,
    /// A band's worth at a time, which keeps tiles whole however many owners there are.
    ByBands,
}

/// Some consecutive colourings of one skeleton.
#[derive(Clone, Copy)]
struct Hand {
    owner: usize,
    colourings: u64,
}

pub struct Owners {
    pub count: usize,
    shared_points: usize,
    hands: BTreeMap<Skeleton, Vec<Hand>>,
}

impl Owners {
    pub fn deal(shared_points: usize, count: usize, lanes: usize, dealing: Dealing) -> Self {
        let mut sizes = BTreeMap::<Skeleton, u64>::new();
        for (sketch, colourings) in Sketch::census(shared_points) {
            *sizes.entry(sketch.skeleton).or_default() += colourings;
        }
        let hands = match dealing {
            _ if count == 1 => {
                let all = |(it, colourings)| (it, vec![Hand { owner: 0, colourings }]);
                sizes.into_iter().map(all).collect()
            }
            Dealing::Singly => deal_singly(sizes, count),
            Dealing::ByBands => deal_by_bands(sizes, shared_points, count, lanes),
        };
        Self { count, shared_points, hands }
    }

    /// How many canonical colourings of a half each owner has, by skeleton.
    pub fn census(&self, points: usize) -> BTreeMap<(usize, Skeleton), u64> {
        let mut dealt = vec![Vec::new(); self.count];
        let mut hands = self.hands.values().flatten().copied();
        let mut hand = Hand { owner: 0, colourings: 0 };
        for (sketch, mut left) in Sketch::census(self.shared_points) {
            while left > 0 {
                if hand.colourings == 0 {
                    hand = hands.next().expect("every colouring is dealt");
                }
                let taken = left.min(hand.colourings);
                dealt[hand.owner].push((sketch, taken));
                (left, hand.colourings) = (left - taken, hand.colourings - taken);
            }
        }
        let mut census = BTreeMap::new();
        for (owner, sketches) in dealt.into_iter().enumerate() {
            for (sketch, colourings) in Sketch::extend(sketches, points - self.shared_points) {
                *census.entry((owner, sketch.skeleton)).or_default() += colourings;
            }
        }
        census
    }

    /// The colourings that [`census`](Self::census) counts, in the order of the shelves.
    pub fn colourings(&self, points: usize) -> BTreeMap<(usize, Skeleton), Vec<Colouring>> {
        let in_order = |points| {
            let mut all = Colouring::all_canonical(points);
            // The seam and the join go by the last kind.
            all.sort_by_cached_key(|&it| (Skeleton::of(it), it.last(points), it));
            all
        };
        let hands = self.hands.values().flatten();
        let owners = hands.flat_map(|it| std::iter::repeat_n(it.owner, it.colourings as usize));
        let owners: FxHashMap<_, _> =
            in_order(self.shared_points).into_iter().zip(owners).collect();
        let mut colourings = BTreeMap::<_, Vec<_>>::new();
        for it in in_order(points) {
            let owner = owners[&it.within((1 << self.shared_points) - 1).canonical()];
            colourings.entry((owner, Skeleton::of(it))).or_default().push(it);
        }
        colourings
    }
}

fn deal_singly(sizes: BTreeMap<Skeleton, u64>, owners: usize) -> BTreeMap<Skeleton, Vec<Hand>> {
    let mut there_and_back = (0..owners).chain((0..owners).rev()).cycle();
    let mut deal = |size| {
        there_and_back.by_ref().take(size).map(|owner| Hand { owner, colourings: 1 }).collect()
    };
    sizes.into_iter().rev().map(|(skeleton, size)| (skeleton, deal(size as usize))).collect()
}

/// The heaviest hand goes first, and each to the owner that has least.
fn deal_by_bands(
    sizes: BTreeMap<Skeleton, u64>,
    points: usize,
    owners: usize,
    lanes: usize,
) -> BTreeMap<Skeleton, Vec<Hand>> {
    let patterns: Vec<_> = sizes.keys().map(|skeleton| skeleton.census()).collect();
    let mut words = vec![0; Stack::all(points).len()];
    for (patterns, size) in patterns.iter().zip(sizes.values()) {
        for (stack, patterns) in patterns {
            words[stack.index()] += patterns * size;
            words[stack.swapped().index()] += patterns * size;
        }
    }
    let states_of_one = |patterns: &BTreeMap<Stack, u64>| -> u64 {
        patterns.iter().map(|(stack, patterns)| patterns * words[stack.index()]).sum()
    };
    let weights: Vec<u64> = patterns.iter().map(states_of_one).collect();
    let total: u64 = weights.iter().zip(sizes.values()).map(|(weight, size)| weight * size).sum();
    let heaviest = total / (owners as u64 * HANDS_PER_OWNER);

    let mut hands = BTreeMap::new();
    for (&weight, (&skeleton, &size)) in weights.iter().zip(&sizes) {
        let most = (heaviest / weight).clamp(1, lanes as u64);
        let hand = |dealt: u64| Hand { owner: 0, colourings: most.min(size - dealt) };
        hands.insert(skeleton, (0..size).step_by(most as usize).map(hand).collect::<Vec<_>>());
    }
    let weighed = hands.values_mut().zip(weights);
    let mut order: Vec<_> = weighed
        .flat_map(|(hands, weight)| hands.iter_mut().map(move |it| (weight * it.colourings, it)))
        .collect();
    sort::by_key(&mut order, |&(weight, _)| Reverse(weight));
    let mut loads: BinaryHeap<_> = (0..owners).map(|owner| Reverse((0, owner))).collect();
    for (weight, hand) in order {
        let Reverse((load, owner)) = &mut *loads.peek_mut().expect("there is an owner");
        (hand.owner, *load) = (*owner, *load + weight);
    }
    hands
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_census_counts_what_is_dealt() {
        for (shared, points) in [(0, 0), (0, 3), (1, 2), (3, 6), (5, 5), (5, 6)] {
            for (count, dealing) in
                [(1, Dealing::ByBands), (3, Dealing::Singly), (7, Dealing::ByBands)]
            {
                let owners = Owners::deal(shared, count, 8, dealing);
                let listed = owners.colourings(points).into_iter();
                let sizes: BTreeMap<_, _> =
                    listed.map(|(key, it)| (key, it.len() as u64)).collect();
                assert_eq!(owners.census(points), sizes, "{shared} of {points}, {count} owners");
            }
        }
    }
}
