//! A vector in memory. Each rank holds one slab, and trades patches when the resting side changes.

use dashu_int::IBig;

use super::lines::Lines;
use super::patch::Patch;
use super::slab::{Placement, Slab, View, slab_owners};
use crate::go::Error;
use crate::go::cluster::Cluster;
use crate::go::engine::tables::{Side, Tables};

pub struct Resident<'a> {
    cluster: &'a dyn Cluster,
    /// By resting side. The two patches that this rank has in common with a peer get the same
    /// space, so that they can be traded in place.
    placements: [Placement; 2],
    lines: Lines,
}

impl<'a> Resident<'a> {
    pub fn new(tables: &Tables, planes: usize, cluster: &'a dyn Cluster) -> Result<Self, Error> {
        let placements = Side::BOTH.map(|resting| {
            let owners = slab_owners(resting, cluster.rank(), cluster.ranks()).into_iter();
            let opposite = |it: &Patch| Patch::new(tables, [it.owners[1], it.owners[0]]).len;
            Placement::new(owners.map(|it| Patch::new(tables, it)), opposite)
        });
        let lines = Lines::zeroed(placements[0].plane_len.saturating_mul(planes))?;
        Ok(Self { cluster, placements, lines })
    }

    pub fn slab(&mut self, resting: Side) -> Slab<'_> {
        let placement = &self.placements[resting as usize];
        Slab { owner: self.cluster.rank(), resting, placement, lines: &mut self.lines }
    }

    /// The lowest planes, as a snapshot holds them.
    pub fn bytes(&mut self, planes: usize) -> &mut [u8] {
        bytemuck::cast_slice_mut(&mut self.lines[..planes * self.placements[0].plane_len])
    }

    /// Trades patches with every other rank, so that the other side can rest.
    pub fn turn(&mut self, planes: usize) {
        for peer in self.cluster.peers().filter(|&peer| peer != self.cluster.rank()) {
            for plane in 0..planes {
                let space = self.placements[0].space(peer, plane);
                self.cluster.swap(peer, bytemuck::cast_slice_mut(&mut self.lines[space]));
            }
        }
    }

    /// Sums `work` over this rank's patches, each with a copy of the patch that mirrors it.
    pub fn mirrored(
        &self,
        resting: Side,
        planes: usize,
        mut work: impl FnMut(&[[&View; 2]]) -> IBig,
    ) -> Result<IBig, Error> {
        let cluster = self.cluster;
        let [ours, theirs] = [resting, resting.other()].map(|it| &self.placements[it as usize]);
        let others = cluster.peers().filter(|&peer| peer != cluster.rank());
        let largest = others.map(|peer| ours.space(peer, 0).len()).max().unwrap_or(0);
        let mut copy = cluster.agree(Lines::zeroed(largest * planes).map_err(Error::from))?;
        let with_peer = |peer: usize| {
            let held = ours.view(peer, &self.lines, planes);
            if peer == cluster.rank() {
                return work(&[[&held, &held]]);
            }
            let mut fetched = View { patch: theirs.patch(peer), planes: Vec::new() };
            for (plane, copy) in held.planes.iter().zip(copy.chunks_mut(largest.max(1))) {
                let copy = &mut copy[..plane.len()];
                copy.copy_from_slice(plane);
                cluster.swap(peer, bytemuck::cast_slice_mut(copy));
                fetched.planes.push(copy);
            }
            work(&[[&held, &fetched]])
        };
        Ok(cluster.peers().map(with_peer).sum())
    }
}
