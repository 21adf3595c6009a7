//! A vector in memory. Each rank holds one slab, and trades patches when the resting side changes.
//!
//! A patch goes a *parcel* at a time, and each arrives where the last one left. So nothing is
//! copied twice, and a peer's patch lies one parcel further on while the right half rests.

use std::ops::Range;

use bytemuck::must_cast_slice_mut;
use dashu_int::IBig;

use super::lines::{Line, Lines};
use super::patch::Patch;
use super::slab::{Placement, Slab, View, slab_owners};
use crate::go::Error;
use crate::go::cluster::{Cluster, PARCEL_BYTES};
use crate::go::sweep::route::HalfTurns;
use crate::go::sweep::tables::{Side, Tables};

/// The parcel for a patch of so many lines. Among many ranks patches are small, and the room to
/// spare must be too.
pub fn parcel_lines(patch_lines: usize) -> usize {
    patch_lines.div_ceil(8).min(PARCEL_BYTES / size_of::<Line>())
}

pub struct Resident<'a> {
    cluster: &'a dyn Cluster,
    /// By resting side. The two patches that this rank has in common with a peer get the same
    /// space, so that they can be traded in place.
    placements: [Placement; 2],
    /// Where a half turn puts a peer's patch, from the start of this rank's own. At the end of a
    /// sweep it can go over that one, which is joined first.
    landing: usize,
    lines: Lines,
}

impl<'a> Resident<'a> {
    pub fn new(
        tables: &Tables,
        planes: usize,
        half_turns: HalfTurns,
        cluster: &'a dyn Cluster,
    ) -> Result<Self, Error> {
        let rank = cluster.rank();
        let patch = |owners| Patch::new(tables, owners);
        let in_common =
            |[left, right]: [usize; 2]| patch([left, right]).len.max(patch([right, left]).len);
        let own = patch([rank; 2]).len;
        let landing = if half_turns == HalfTurns::OnTheWay { own } else { 0 };
        let fetched = cluster.peers().filter(|_| half_turns != HalfTurns::Never);
        let reach = fetched.map(|peer| landing + in_common([rank, peer])).fold(own, usize::max);
        let placements = Side::BOTH.map(|resting| {
            let room = |patch: &Patch| {
                let len = in_common(patch.owners);
                match resting {
                    _ if patch.owners == [rank; 2] => [0, own, reach - own],
                    Side::Left => [0, len, parcel_lines(len)],
                    Side::Right => [parcel_lines(len), len, 0],
                }
            };
            Placement::new(slab_owners(resting, rank, cluster.ranks()).into_iter().map(patch), room)
        });
        let lines = Lines::zeroed(placements[0].plane_len.saturating_mul(planes))?;
        Ok(Self { cluster, placements, landing, lines })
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
        for peer in self.cluster.peers() {
            for plane in 0..planes {
                let [lower, upper] = self.placements.each_ref().map(|it| it.space(peer, plane));
                let parcel = parcel_lines(lower.len());
                let mut starts: Vec<_> = (0..lower.len()).step_by(parcel.max(1)).collect();
                if resting == Side::Right {
                    starts.reverse();
                }
                for start in starts {
                    let len = parcel.min(lower.len() - start);
                    let parcels =
                        [&lower, &upper].map(|it| it.start + start..it.start + start + len);
                    let [lower, upper] = bytes(&mut self.lines, parcels);
                    match resting {
                        Side::Left => self.cluster.trade(peer, upper, lower),
                        Side::Right => self.cluster.trade(peer, lower, upper),
                    }
                }
            }
        }
    }

    /// Sums `work` over this rank's patches, each with a copy of the patch that mirrors it. A vector
    /// that was made for half turns only at the end is of no further use.
    pub fn mirrored(
        &mut self,
        resting: Side,
        planes: usize,
        mut work: impl FnMut(&[[&View; 2]]) -> IBig,
    ) -> IBig {
        let (cluster, lines) = (self.cluster, &mut self.lines);
        let [ours, theirs] = [resting, resting.other()].map(|it| &self.placements[it as usize]);
        let mut sum = work(&[[&ours.view(cluster.rank(), lines, planes); 2]]);
        for peer in cluster.peers() {
            let copy = |plane| {
                let start = ours.space(cluster.rank(), plane).start + self.landing;
                start..start + ours.space(peer, plane).len()
            };
            for plane in 0..planes {
                let [sent, received] = bytes(lines, [ours.space(peer, plane), copy(plane)]);
                cluster.trade_parcels(peer, sent, received);
            }
            let copies = (0..planes).map(|plane| &lines[copy(plane)]).collect();
            let fetched = View { patch: theirs.patch(peer), planes: copies };
            sum += work(&[[&ours.view(peer, lines, planes), &fetched]]);
        }
        sum
    }
}

fn bytes(lines: &mut [Line], ends: [Range<usize>; 2]) -> [&mut [u8]; 2] {
    lines.get_disjoint_mut(ends).expect("the ends of a trade lie apart").map(must_cast_slice_mut)
}
