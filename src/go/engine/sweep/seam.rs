//! The merges at the seam, which end a row.

use fearless_simd::prelude::*;

use super::panel::{Panel, Plane};
use crate::go::engine::arithmetic::{Arithmetic, Lanes};
use crate::go::engine::tables::{Half, Link, Tile};
use crate::go::engine::vector::Line;

const SLOTS_AHEAD: usize = 8;

impl<S: Simd, A: Arithmetic> Lanes<S, A> {
    /// Moves the counts whose blocks merge. `panels` are those of the tile's bands, by level.
    #[inline(always)]
    pub fn merge_blocks(self, tile: &Tile, moving: &Half, panels: &mut [Vec<Panel>], plane: Plane) {
        // Levels that have no panels are still out of reach, so nothing moves to them.
        let depths = panels.len();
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
    ) {
        let mask = self.only(link.lanes);
        // An unaligned read of the middle line shifts its lanes.
        let mut padded = [Line::ZERO; 3];
        let first = A::LANES.wrapping_add_signed(link.shift.into());
        for (index, &[from, to]) in slots.iter().enumerate() {
            if let Some(&[from, to]) = slots.get(index + SLOTS_AHEAD) {
                panels[source.0][source.1].prefetch_line(plane, from, A::LANES);
                panels[target.0][target.1].prefetch_line(plane, to, A::LANES);
            }
            let from = panels[source.0][source.1].line(plane, from, A::LANES);
            self.set(&mut padded[1], self.get(from) & mask);
            self.set(from, self.get(from) & !mask);
            let moved = &bytemuck::must_cast_slice(&padded)[first..][..A::LANES];
            let to = panels[target.0][target.1].line(plane, to, A::LANES);
            self.set(to, self.add(self.get(to), A::Line::<S>::from_slice(self.simd, moved)));
        }
    }
}
