//! Sewing the seam, which ends a row. `tables/seam.rs` says what that does to the counts.

use fearless_simd::prelude::*;

use super::panel::{Panel, PanelPlane, Plane};
use crate::go::sweep::arithmetic::{Arithmetic, Lanes};
use crate::go::sweep::tables::{Half, Link, Stitch, Tile};
use crate::go::sweep::vector::Line;

const SLOTS_AT_ONCE: usize = 32;

/// Counts on their way. An unaligned read shifts their lanes, and needs a spare line at each end.
type Moving = [Line; SLOTS_AT_ONCE + 2];

impl<S: Simd, A: Arithmetic> Lanes<S, A> {
    /// The bands before `reached` are still all zero, and stay so.
    #[inline(always)]
    pub fn sew(
        self,
        tile: &Tile,
        reached: usize,
        moving: &Half,
        panels: &mut [Panel],
        plane: Plane,
    ) {
        let buffers = &mut [[Line::ZERO; SLOTS_AT_ONCE + 2]; 2];
        for both_open in [false, true] {
            for (source, band) in tile.bands.iter().enumerate().skip(reached) {
                let slots = &moving.index(band.stack).stitches;
                for &(resting, link) in &band.stitches {
                    let partners: &[_] = match (both_open, resting) {
                        (true, Stitch::Open) => &[Stitch::Open],
                        (true, _) => &[],
                        (false, Stitch::Open) => &[Stitch::Joined, Stitch::Apart],
                        (false, _) => &[Stitch::Open],
                    };
                    for &partner in partners {
                        let pair = panels.get_disjoint_mut([source, link.band as usize]);
                        let [from, to] = pair.expect("a stitch leads to another band");
                        let ends = [from.write(plane, A::LANES), to.write(plane, A::LANES)];
                        let stitch = if resting == Stitch::Open { partner } else { resting };
                        self.stitch(stitch, ends, link, &slots[partner as usize], buffers);
                    }
                }
            }
        }
    }

    /// `Joined` copies counts, `Apart` then moves them, and `Open` is the last step for both ends.
    #[inline(always)]
    fn stitch(
        self,
        stitch: Stitch,
        [mut from, mut to]: [PanelPlane<true>; 2],
        link: Link,
        mut later: &[[u32; 2]],
        [forth, back]: &mut [Moving; 2],
    ) {
        let shift = isize::from(link.shift);
        let (taken, fed) =
            (self.only(link.lanes), self.only(link.lanes.rotate_right(shift as u32)));
        // Most of a tile has left the nearer caches by now.
        for [source, target] in later.iter().take(SLOTS_AT_ONCE) {
            from.prefetch_line(Some(source));
            to.prefetch_line(Some(target));
        }
        while let Some(slots @ [_, ..]) = later.split_off(..later.len().min(SLOTS_AT_ONCE)) {
            for (index, &[slot, _]) in slots.iter().enumerate() {
                from.prefetch_line(later.get(index).map(|[source, _]| source));
                let line = from.line_mut(slot);
                self.set(&mut forth[index + 1], self.get(line));
                if stitch == Stitch::Apart {
                    self.set(line, self.get(line) & !taken);
                }
            }
            for (index, &[_, slot]) in slots.iter().enumerate() {
                to.prefetch_line(later.get(index).map(|[_, target]| target));
                let (line, moved) = (to.line_mut(slot), self.shifted(forth, index, shift) & fed);
                let mut sum = self.add(self.get(line), moved);
                if stitch == Stitch::Open {
                    let both = self.add(sum, moved) & fed;
                    self.set(&mut back[index + 1], both);
                    sum = self.sub(sum & !fed, both);
                }
                self.set(line, sum);
            }
            if stitch == Stitch::Open {
                for (index, &[slot, _]) in slots.iter().enumerate() {
                    let (line, both) = (from.line_mut(slot), self.shifted(back, index, -shift));
                    self.set(line, self.get(line) & !taken | both & taken);
                }
            }
        }
    }

    /// Lane `i` has lane `i + shift` of the count at `index`.
    #[inline(always)]
    fn shifted(self, counts: &Moving, index: usize, shift: isize) -> A::Line<S> {
        let start = ((index + 1) * A::LANES).wrapping_add_signed(shift);
        A::Line::<S>::from_slice(self.simd, &bytemuck::must_cast_slice(counts)[start..][..A::LANES])
    }
}
