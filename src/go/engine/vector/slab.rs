//! Some patches of the vector, side by side in memory.

use std::ops::Range;

use super::lines::Line;
use super::patch::Patch;
use crate::go::engine::tables::{Band, Side};

/// The owners of the patches that hold every entry of one owner's resting colourings.
pub fn slab_owners(resting: Side, owner: usize, owners: usize) -> Vec<[usize; 2]> {
    let patch = |other| if resting == Side::Left { [owner, other] } else { [other, owner] };
    (0..owners).map(patch).collect()
}

/// Where some patches lie in each plane of a buffer.
pub struct Placement {
    /// Each with its first line.
    patches: Vec<(usize, Patch)>,
    pub plane_len: usize,
}

/// A patch, and its lines in each plane.
pub struct View<'a> {
    pub patch: &'a Patch,
    pub planes: Vec<&'a [Line]>,
}

impl Placement {
    /// `space` gives the lines that a patch is to take, which is at least its length.
    pub fn new(patches: impl Iterator<Item = Patch>, space: impl Fn(&Patch) -> usize) -> Self {
        let mut plane_len = 0;
        let place = |patch: Patch| {
            let start = plane_len;
            plane_len += space(&patch).max(patch.len);
            (start, patch)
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
        let end = self.patches.get(index + 1).map_or(self.plane_len, |&(start, _)| start);
        plane * self.plane_len + self.patches[index].0..plane * self.plane_len + end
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
        for (start, patch) in &self.patches {
            for run in patch.squares(resting, band, lanes) {
                squares.extend(run.map(|square| start + square));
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
