//! A vector in memory. Each rank holds one slab, and trades patches when the resting side changes.
//!
//! A patch goes a *parcel* at a time, and each arrives where the last one left. So nothing is
//! copied twice, and a peer's patch lies one parcel further on while the right half rests.

use bytemuck::{must_cast_slice, must_cast_slice_mut};
use dashu_int::IBig;

use super::lines::{Line, Lines, bring_in};
use super::patch::Patch;
use super::slab::{Placement, Slab, View, slab_owners};
use crate::Job;
use crate::go::Error;
use crate::go::cluster::{Cluster, PARCEL_BYTES};
use crate::go::engine::tables::{Side, Tables};
use crate::go::threads::Threads;

pub const PARCEL_LINES: usize = PARCEL_BYTES / size_of::<Line>();

pub struct Resident<'a> {
    cluster: &'a dyn Cluster,
    /// By resting side. The two patches that this rank has in common with a peer get the same
    /// space, so that they can be traded in place.
    placements: [Placement; 2],
    lines: Lines,
}

impl<'a> Resident<'a> {
    /// Takes all of its memory at once, so that a shortage shows at the start of a count.
    pub fn new(
        tables: &Tables,
        planes: usize,
        cluster: &'a dyn Cluster,
        threads: &Threads,
        job: &Job,
    ) -> Result<Self, Error> {
        let placements = Side::BOTH.map(|resting| {
            let owners = slab_owners(resting, cluster.rank(), cluster.ranks()).into_iter();
            let room = |patch: &Patch| {
                let [left, right] = patch.owners;
                let len = patch.len.max(Patch::new(tables, [right, left]).len);
                let spare = if left == right { 0 } else { len.min(PARCEL_LINES) };
                if resting == Side::Left { [0, len, spare] } else { [spare, len, 0] }
            };
            Placement::new(owners.map(|it| Patch::new(tables, it)), room)
        });
        let mut lines = Lines::zeroed(placements[0].plane_len.saturating_mul(planes))?;
        threads.run(|| bring_in(&mut lines, job));
        Ok(Self { cluster, placements, lines })
    }

    pub fn slab(&mut self, resting: Side) -> Slab<'_> {
        let placement = &self.placements[resting as usize];
        Slab { owner: self.cluster.rank(), resting, placement, lines: &mut self.lines }
    }

    /// The lowest planes, as a snapshot holds them.
    pub fn pieces(&mut self, resting: Side, planes: usize) -> Vec<&mut [u8]> {
        self.placements[resting as usize].pieces(planes, &mut self.lines)
    }

    /// Trades patches with every other rank, so that this side can rest in place of the other.
    pub fn turn(&mut self, resting: Side, planes: usize) {
        for peer in self.cluster.peers().filter(|&peer| peer != self.cluster.rank()) {
            for plane in 0..planes {
                let [lower, upper] = self.placements.each_ref().map(|it| it.space(peer, plane));
                let mut starts: Vec<_> = (0..lower.len()).step_by(PARCEL_LINES).collect();
                if resting == Side::Right {
                    starts.reverse();
                }
                for start in starts {
                    let len = PARCEL_LINES.min(lower.len() - start);
                    let parcels =
                        [&lower, &upper].map(|it| it.start + start..it.start + start + len);
                    let parcels =
                        self.lines.get_disjoint_mut(parcels).expect("they are a parcel apart");
                    let [lower, upper] = parcels.map(must_cast_slice_mut::<Line, u8>);
                    match resting {
                        Side::Left => self.cluster.trade(peer, upper, lower),
                        Side::Right => self.cluster.trade(peer, lower, upper),
                    }
                }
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
                cluster.trade_parcels(peer, must_cast_slice(plane), must_cast_slice_mut(copy));
                fetched.planes.push(copy);
            }
            work(&[[&held, &fetched]])
        };
        Ok(cluster.peers().map(with_peer).sum())
    }
}
