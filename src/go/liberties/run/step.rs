//! What placing one point does to a state.
//!
//! ```text
//! for each colour of the new point:
//!     met   = the labels of the neighbours that share a colour bit with it
//!     least = the least of those, and of its own
//!     every slot with a label in `met` gets `least`, and so does the new point
//! ```
//!
//! An empty point shares a bit with every neighbour and has the least label of all. So the same
//! three lines merge strings, give liberties and take them, with no branch.

use std::cmp::Reverse;

use fearless_simd::prelude::*;

use super::state::{self, Bytes, COLOUR, LABEL, LEAVING, SAFE, State};
use crate::go::liberties::order::Frontier;
use crate::go::liberties::{Colour, Network, Point};
use crate::sort;

/// The most states that a vector holds.
pub const LANES: usize = 4;
/// The successors of this many states stay in the first cache.
pub const BATCH: usize = 64;

pub struct Step {
    pub point: Point,
    /// Each label as it is after the step.
    relabel: Bytes,
    /// The new point's own label in each colour.
    labels: [u8; 3],
    neighbours: Vec<Neighbour>,
    /// What each slot takes from its old byte and from the new point's.
    keep: Bytes,
    place: Bytes,
}

struct Neighbour {
    slot: Bytes,
    /// The colour bits that each colour of the new point meets.
    meets: [Bytes; 3],
}

/// The step at which `point` leaves the frontier.
pub fn departure(network: &Network, point: u32) -> u32 {
    network.links(point).last().map_or(point, |link| link.to.max(point))
}

impl Step {
    pub fn new(network: &Network, number: u32, before: &Frontier, after: &Frontier) -> Self {
        let by_label = |frontier: &Frontier| {
            let mut points: Vec<u32> = frontier.members().map(|(_, point)| point).collect();
            sort::by_key(&mut points, |&point| (Reverse(departure(network, point)), point));
            points
        };
        let staying = by_label(after);
        let label = |point| staying.iter().position(|&it| it == point).map(|rank| rank as u8 + 1);
        let mut relabel = [SAFE; _];
        for (old, point) in (1..).zip(by_label(before)) {
            relabel[usize::from(old)] = label(point).unwrap_or(LEAVING | old);
        }

        let (mut keep, mut place) = ([LEAVING; _], [LEAVING; _]);
        for (slot, point) in after.members() {
            *(if point == number { &mut place[slot] } else { &mut keep[slot] }) = u8::MAX;
        }
        let neighbours = network.links(number).iter().filter_map(|link| {
            let meets = Colour::ALL.map(|colour| [state::any_of(link.joins.partners(colour)); _]);
            Some(Neighbour { slot: [before.slot(link.to)? as u8; _], meets })
        });
        let point = network.point(number);
        let labels = Colour::ALL.map(|colour| match point.needy().has(colour) {
            true => label(number).unwrap_or(LEAVING),
            false => SAFE,
        });
        Self { point, relabel, labels, neighbours: neighbours.collect(), keep, place }
    }

    /// Writes what each state becomes in each colour. It is dead if it has a [`LEAVING`] bit.
    ///
    /// The number of states is a multiple of [`LANES`], and at most [`BATCH`].
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, states: &[State], out: &mut [[State; BATCH]; 3]) {
        let (relabel, keep, place) =
            (repeat(simd, &self.relabel), repeat(simd, &self.keep), repeat(simd, &self.place));
        let own = self.labels.map(
            #[inline(always)]
            |label| S::u8s::splat(simd, label),
        );
        let colours = Colour::ALL.map(
            #[inline(always)]
            |it| S::u8s::splat(simd, state::colour_bits(it)),
        );
        let len = S::u8s::LEN;
        for (index, bytes) in bytemuck::cast_slice(states).chunks_exact(len).enumerate() {
            let old = S::u8s::from_slice(simd, bytes);
            let labels = relabel.swizzle_dyn_within_blocks(old & LABEL);
            let mut least = own;
            let mut met = [S::mask8s::splat(simd, false); 3];
            for neighbour in &self.neighbours {
                let slot = repeat(simd, &neighbour.slot);
                let (byte, label) =
                    (old.swizzle_dyn_within_blocks(slot), labels.swizzle_dyn_within_blocks(slot));
                let string = labels.simd_eq(label);
                for colour in 0..3 {
                    let apart = (byte & repeat(simd, &neighbour.meets[colour])).simd_eq(0);
                    least[colour] = apart.select(least[colour], least[colour].min(label));
                    met[colour] |= string & !apart;
                }
            }
            for colour in 0..3 {
                let kept = (old & COLOUR | met[colour].select(least[colour], labels)) & keep;
                let new = kept | (least[colour] | colours[colour]) & place;
                new.store_slice(
                    &mut bytemuck::cast_slice_mut(&mut out[colour])[index * len..][..len],
                );
            }
        }
    }
}

/// The same bytes for each state of a vector.
#[inline(always)]
pub fn repeat<S: Simd>(simd: S, bytes: &Bytes) -> S::u8s {
    S::u8s::block_splat(fearless_simd::u8x16::from_slice(simd, bytes))
}
