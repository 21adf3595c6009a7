//! The tuned transfer matrix, behind one type. `docs/internals/sweep.md` explains it in the same words.
//!
//! An [`Engine`] owns its tables, vector and arithmetic, so they cannot disagree, which the `unsafe`
//! code relies on. Whether the vector is in memory, on disk or spread over ranks is its own business.

mod arithmetic;
mod blueprint;
mod ending;
mod geometry;
mod legs;
mod passes;
mod route;
mod severing;
mod snapshot;
mod tables;
mod vector;
mod word;
mod worker;

#[cfg(test)]
mod tests;

use super::Error;
use super::cluster::Cluster;
use super::threads::Threads;
use crate::Job;
pub use arithmetic::Entry;
pub use blueprint::{Blueprint, rough_sum};
pub use geometry::{Geometry, Layout, level_states};
pub use legs::Sweep;
use passes::Sweeper;
pub use route::{Ending, Route};
pub use snapshot::{Mark, Preamble};
pub use tables::Cut;
use tables::Tables;
use vector::Resident;
pub use vector::{Scratch, seconds_per_byte};
use worker::Worker;

/// What a [`Sweep`] runs on.
pub struct Engine<'a> {
    blueprint: Blueprint,
    cluster: &'a dyn Cluster,
    threads: Threads,
    tables: Tables,
    worker: Worker,
    /// The vector, if it is in memory. It serves one sweep after another.
    resident: Option<Resident<'a>>,
}

impl<'a> Engine<'a> {
    pub fn new(blueprint: &Blueprint, cluster: &'a dyn Cluster, job: &Job) -> Result<Self, Error> {
        let (cut, layout, rank) = (blueprint.geometry.cut, blueprint.layout(), cluster.rank());
        assert_eq!(cluster.ranks(), layout.ranks());
        let threads = cluster.agree(Threads::new(blueprint.threads()))?;
        let (lanes, owners) = (layout.entry.lanes(), layout.deal(cut));
        let tables = Tables::new(cut, lanes, owners, cluster, &threads, job)?;
        let build = || {
            let owners = if layout.on_disk { 0..layout.owners } else { rank..rank + 1 };
            let sweeper = Sweeper::new(&tables, owners, blueprint.teams, blueprint.outbox_lines)?;
            let (join, close) = Default::default();
            let dirty_planes = if layout.on_disk { usize::MAX } else { 0 };
            let worker = Worker { sweeper, join, close, dirty_planes, present_planes: 0 };
            let Blueprint { planes, half_turns, .. } = *blueprint;
            let resident = (!layout.on_disk)
                .then(|| Resident::new(&tables, planes, half_turns, cluster))
                .transpose()?;
            Ok(Self { blueprint: blueprint.clone(), cluster, threads, tables, worker, resident })
        };
        cluster.agree(build())
    }
}

impl Drop for Engine<'_> {
    fn drop(&mut self) {
        if let Some(vector) = &mut self.resident {
            let lines = vector.slab(tables::Side::Left).lines;
            self.threads.run(|| vector::discard(lines));
        }
    }
}
