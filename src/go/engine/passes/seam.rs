//! The merges at the seam, which end a row.

use fearless_simd::prelude::*;

use super::panel::{Panel, Plane};
use crate::go::engine::arithmetic::{Arithmetic, Lanes};
use crate::go::engine::tables::{Half, Link, Tile};
use crate::go::engine::vector::Line;

const SLOTS_AT_ONCE: usize = 32;

/// Counts on their way. An unaligned read shifts their lanes, and needs a spare line at each end.
type Moving = [Line; SLOTS_AT_ONCE + 2];

impl<S: Simd, A: Arithmetic> Lanes<S, A> {
    /// Moves the counts whose blocks merge. `panels` are those of the tile's bands, by level.
    #[inline(always)]
    pub fn merge_blocks(self, tile: &Tile, moving: &Half, panels: &mut [Vec<Panel>], plane: Plane) {
        // Levels that have no panels are still out of reach, so nothing moves to them.
        let depths = panels.len();
        let buffer = &mut [Line::ZERO; SLOTS_AT_ONCE + 2];
        for (depth, level) in tile.levels.iter().enumerate().take(depths) {
            for (source, band) in level.iter().enumerate() {
                for &(merge, link) in &band.merges {
                    let after = merge.stack_after(band.stack).depth();
                    if after == depths {
                        continue;
                    }
                    let slots = &moving.index(band.stack).merges[merge.index()];
                    self.move_counts(
                        panels,
                        plane,
                        [(depth, source), (after, link.band as usize)],
                        link,
                        slots,
                        buffer,
                    );
                }
            }
        }
    }

    #[inline(always)]
    fn move_counts(
        self,
        panels: &mut [Vec<Panel>],
        plane: Plane,
        [source, target]: [(usize, usize); 2],
        link: Link,
        slots: &[[u32; 2]],
        moving: &mut Moving,
    ) {
        let shift = isize::from(link.shift);
        let (taken, fed) =
            (self.only(link.lanes), self.only(link.lanes.rotate_right(shift as u32)));
        for slots in slots.chunks(SLOTS_AT_ONCE) {
            // Most of a tile has left the nearer caches by now.
            for (end, (depth, band)) in [source, target].into_iter().enumerate() {
                let panel = panels[depth][band].read(plane, A::LANES);
                slots.iter().for_each(|slots| panel.prefetch_line(Some(&slots[end])));
            }
            let mut from = panels[source.0][source.1].write(plane, A::LANES);
            for (&[slot, _], moving) in slots.iter().zip(&mut moving[1..]) {
                let line = from.line_mut(slot);
                self.set(moving, self.get(line));
                self.set(line, self.get(line) & !taken);
            }
            let mut to = panels[target.0][target.1].write(plane, A::LANES);
            let shifted = &bytemuck::must_cast_slice(moving)[A::LANES.wrapping_add_signed(shift)..];
            for (&[_, slot], moved) in slots.iter().zip(shifted.chunks_exact(A::LANES)) {
                let (line, moved) = (to.line_mut(slot), A::Line::<S>::from_slice(self.simd, moved));
                self.set(line, self.add(self.get(line), moved & fed));
            }
        }
    }
}
