//! Taking in a vector in which an open block stands only for itself, whole.
//!
//! In a sweep it stands for the severed block too, so each count is taken off the state with that
//! block severed. This is done once, so it goes entry by entry.

use super::route::{Position, Route};
use super::tables::{Side, Tables, digit_bits};
use super::vector::{Line, Patch, Placement, carry};
use super::word::Stack;
use crate::aligned::CACHE_LINE;

/// For a vector that was saved on a route, at some position.
pub struct Severing<'a> {
    pub tables: &'a Tables,
    pub route: Route,
    pub at: Position,
}

impl Severing<'_> {
    /// Converts one of the patches in `lines`.
    pub fn apply(&self, placement: &Placement, index: usize, lines: &mut [Line]) {
        let planes = self.route.planes_at(self.at);
        let spaces = (0..planes).map(|plane| placement.space(index, plane));
        for (below, above) in spaces.clone().zip(spaces.clone().skip(1)) {
            let [below, above] = lines.get_disjoint_mut([below, above]).expect("planes are apart");
            carry(below, above, digit_bits(self.route.cut.width()));
        }
        let modulus = self.route.modulus.map_or(1 << 64, |it| it.get());
        for space in spaces {
            self.sever(placement.patch(index), &mut lines[space], |severed, whole| {
                severed.wrapping_sub(whole).wrapping_add(if severed < whole { modulus } else { 0 })
            });
        }
    }

    /// Combines each entry with those that sever to it. The order is that of the join's severings.
    pub(super) fn sever(
        &self,
        patch: &Patch,
        plane: &mut [Line],
        combine: impl Fn(u128, u128) -> u128,
    ) {
        let size = CACHE_LINE / self.tables.lanes();
        let bytes: &mut [u8] = bytemuck::must_cast_slice_mut(plane);
        let read = |bytes: &[u8], entry: usize| {
            bytes[entry * size..][..size]
                .iter()
                .rev()
                .fold(0, |it, &byte| it << 8 | u128::from(byte))
        };
        for depth in (0..self.route.cut.depth()).rev() {
            for stack in self.tables.half(Side::Left).stacks().filter(|it| it.depth() > depth) {
                let [lefts, rights] =
                    Side::BOTH.map(|side| self.offsets(patch, side, stack, depth));
                for left in &lefts {
                    for right in &rights {
                        let [whole, severed] = [0, 1].map(|it| left[it] + right[it]);
                        let new = combine(read(bytes, severed), read(bytes, whole));
                        bytes[severed * size..][..size].copy_from_slice(&new.to_le_bytes()[..size]);
                    }
                }
            }
        }
    }

    /// What each word of one side adds to the place of an entry: as it is, and with the block at
    /// `depth` severed.
    fn offsets(&self, patch: &Patch, side: Side, stack: Stack, depth: usize) -> Vec<[usize; 2]> {
        let (half, lanes) = (self.tables.half(side), self.tables.lanes());
        let is_in_lanes = (side == self.at.resting) == (self.at.passes % 2 == 1);
        let offset = |stack: Stack, swapped: bool, position: usize| {
            let (matrix, band) = (patch.matrix(stack), position / lanes);
            let line = match side {
                Side::Left => matrix.start + band * matrix.row_len,
                Side::Right => band * lanes + if swapped { matrix.swaps } else { 0 },
            };
            line * lanes + position % lanes * if is_in_lanes { 1 } else { lanes }
        };
        let of_shelf = |swapped: bool| {
            let stored = if swapped { stack.swapped() } else { stack };
            half.shelf(patch.owners[side as usize], stored).iter().flatten().map(move |&word| {
                [(stack, word), (stack.without(depth), word.severed(depth))]
                    .map(|(stack, word)| offset(stack, swapped, half.position(word)))
            })
        };
        // Only the right half's colour swaps are stored.
        of_shelf(false).chain(of_shelf(true).filter(|_| side == Side::Right)).collect()
    }
}
