//! Some patches of the vector, side by side in memory.

use std::ops::Range;

use super::lines::Line;
use super::patch::Patch;
use crate::go::sweep::tables::{Band, Side};

/// The owners of the patches that hold every entry of one owner's resting colourings.
pub fn slab_owners(resting: Side, owner: usize, owners: usize) -> Vec<[usize; 2]> {
    let patch = |other| if resting == Side::Left { [owner, other] } else { [other, owner] };
    (0..owners).map(patch).collect()
}

/// Where some patches lie in each plane of a buffer.
pub struct Placement {
    /// Each with the lines that are set aside for it.
    patches: Vec<(Range<usize>, Patch)>,
    pub plane_len: usize,
}

/// A patch, and its lines in each plane.
pub struct View<'a> {
    pub patch: &'a Patch,
    pub planes: Vec<&'a [Line]>,
}

impl Placement {
    /// `room` gives the lines to leave before a patch, to set aside for it, and to leave after it.
    pub fn new(patches: impl Iterator<Item = Patch>, room: impl Fn(&Patch) -> [usize; 3]) -> Self {
        let mut plane_len = 0;
        let place = |patch: Patch| {
            let [before, len, after] = room(&patch);
            assert!(len >= patch.len);
            let start = plane_len + before;
            plane_len = start + len + after;
            (start..start + len, patch)
        };
        Self { patches: patches.map(place).collect(), plane_len }
    }

    pub fn len(&self) -> usize {
        self.patches.len()
    }

    pub fn patch(&self, index: usize) -> &Patch {
        &self.patches[index].1
    }

    /// The lines of one plane that are set aside for a patch.
    pub fn space(&self, index: usize, plane: usize) -> Range<usize> {
        let (space, start) = (&self.patches[index].0, plane * self.plane_len);
        start + space.start..start + space.end
    }

    /// The bytes of each patch in some planes, plane by plane.
    pub fn pieces<'a>(&self, planes: usize, mut lines: &'a mut [Line]) -> Vec<&'a mut [u8]> {
        let all =
            (0..planes).flat_map(|plane| (0..self.len()).map(move |it| self.space(it, plane)));
        let mut end = 0;
        let piece = |space: Range<usize>| {
            let taken =
                lines.split_off_mut(..space.end - end).expect("the buffer holds the planes");
            let start = space.start - std::mem::replace(&mut end, space.end);
            bytemuck::must_cast_slice_mut(&mut taken[start..])
        };
        all.map(piece).collect()
    }

    pub fn view<'a>(&'a self, index: usize, lines: &'a [Line], planes: usize) -> View<'a> {
        let planes = (0..planes).map(|plane| &lines[self.space(index, plane)]).collect();
        View { patch: self.patch(index), planes }
    }

    /// Calls `work` with each patch and the one that mirrors it, which must be here too.
    pub fn mirrored<T>(
        &self,
        lines: &[Line],
        planes: usize,
        work: impl FnOnce(&[[&View; 2]]) -> T,
    ) -> T {
        let views: Vec<_> = (0..self.len()).map(|index| self.view(index, lines, planes)).collect();
        let mirror = |view: &View| {
            let [left, right] = view.patch.owners;
            views.iter().find(|it| it.patch.owners == [right, left]).expect("they come in pairs")
        };
        work(&views.iter().map(|view| [view, mirror(view)]).collect::<Vec<_>>())
    }

    /// Lists the first line of each square of a band's panel, if these patches are a slab.
    pub fn list_squares(&self, resting: Side, band: &Band, lanes: usize, squares: &mut Vec<usize>) {
        for (space, patch) in &self.patches {
            for run in patch.squares(resting, band, lanes) {
                squares.extend(run.map(|square| space.start + square));
            }
        }
    }
}

/// All the entries of one owner's resting colourings, which is all that a visit needs at a time.
pub struct Slab<'a> {
    pub owner: usize,
    pub resting: Side,
    pub placement: &'a Placement,
    /// Plane by plane.
    pub lines: &'a mut [Line],
}
