//! What a run has to work with.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::go::cluster::Cluster;
use crate::go::sweep::{Blueprint, Cut, Geometry, Layout, Route};
use crate::go::{Options, memory};

#[derive(Clone, Copy, Debug)]
pub struct Resources {
    pub ranks: usize,
    pub threads: usize,
    /// The bytes for each rank.
    pub budget: u64,
    /// The bytes free in the scratch folder, if there is one.
    pub disk: Option<u64>,
}

impl Resources {
    /// For a plan, which takes a memory limit at its word.
    pub fn assumed(options: &Options, ranks: usize) -> Self {
        Self {
            ranks,
            threads: options.most_threads(),
            budget: options.memory.unwrap_or_else(|| memory::available(1)),
            disk: options.scratch.as_deref().map(free_disk),
        }
    }

    /// The least memory and the most threads of any rank, so that all make the same plan.
    pub fn agreed(options: &Options, cluster: &dyn Cluster) -> Self {
        let budget =
            memory::available(cluster.ranks_here()).min(options.memory.unwrap_or(u64::MAX));
        let own = Self::assumed(&options.clone().memory(budget), cluster.ranks());
        let threads = !cluster.least(!(own.threads as u64)) as usize;
        Self { threads, budget: cluster.least(budget), ..own }
    }
}

/// A folder, or the one that it will be created in.
pub fn nearest_existing(folder: &Path) -> &Path {
    folder.ancestors().find(|it| it.exists()).unwrap_or(Path::new("."))
}

/// Some file systems do not tell, and then only trying shows.
fn free_disk(folder: &Path) -> u64 {
    let found = fs4::statvfs(nearest_existing(folder)).ok().filter(|it| it.total_space() > 0);
    found.map_or(u64::MAX, |it| it.available_space())
}

/// Draws up blueprints within some resources. The boards of a table share many geometries.
pub struct Drafter {
    pub resources: Resources,
    geometries: RefCell<FxHashMap<(Cut, Layout), Arc<Geometry>>>,
}

impl Drafter {
    pub fn new(resources: Resources) -> Self {
        Self { resources, geometries: RefCell::default() }
    }

    /// The run itself keeps `kept` bytes meanwhile.
    pub fn blueprint(&self, route: Route, layout: Layout, kept: u64) -> Blueprint {
        let mut geometries = self.geometries.borrow_mut();
        let geometry = geometries
            .entry((route.cut, layout))
            .or_insert_with(|| Geometry::new(route.cut, layout).into());
        Blueprint::new(geometry.clone(), route, self.resources.threads, self.resources.budget, kept)
    }

    pub fn fits(&self, blueprint: &Blueprint) -> bool {
        blueprint.memory() <= self.resources.budget
    }
}
