//! Choosing how to sweep: the moduli, the ending, the size of an entry, and memory or disk.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::costs::Cost;
use super::resources::Resources;
use crate::Modulus;
use crate::go::question::Series;
use crate::go::residues::{Primes, fresh_pair, product};
use crate::go::sweep::{Blueprint, Cut, Ending, Entry, Geometry, Layout, Route, rough_sum};

/// With fewer slabs, too little of the reading and writing overlaps the sweep.
const SLABS: [usize; 11] = [8, 12, 16, 24, 32, 48, 64, 96, 128, 192, MOST_SLABS];
pub const MOST_SLABS: usize = 256;

/// The boards of a table share many.
pub type Geometries = RefCell<FxHashMap<(Cut, Layout), Arc<Geometry>>>;

/// Draws up blueprints within some resources.
#[derive(Clone, Copy)]
pub struct Drafter<'a> {
    pub resources: Resources,
    pub geometries: &'a Geometries,
}

impl Drafter<'_> {
    /// The run itself keeps `kept` bytes meanwhile.
    pub fn blueprint(self, route: Route, layout: Layout, kept: u64) -> Blueprint {
        let mut geometries = self.geometries.borrow_mut();
        let geometry = geometries
            .entry((route.cut, layout))
            .or_insert_with(|| Geometry::new(route.cut, layout).into());
        Blueprint::new(geometry.clone(), route, self.resources.threads, self.resources.budget, kept)
    }

    /// The fastest that fits in memory, or else on disk, or else the one that comes nearest. The first
    /// of `alternatives` are the fastest unless they are short of room, so the rest may not be needed.
    pub fn best(self, alternatives: &[Vec<Sweeps>]) -> Option<Choice> {
        let shortfall = |it: &Choice| self.resources.shortfall(&it.cost);
        let mut best: Option<Choice> = None;
        for on_disk in [false].into_iter().chain(self.resources.scratch.map(|_| true)) {
            for sweeps in alternatives {
                let choices = sweeps.iter().flat_map(|it| it.choices(self, on_disk));
                best = best
                    .into_iter()
                    .chain(choices)
                    .min_by_key(|it| (shortfall(it), it.seconds.to_bits()));
                let is_ample =
                    |it: &Choice| shortfall(it) == (0, 0) && !it.cost.is_short_of_threads;
                if !on_disk && best.as_ref().is_some_and(is_ample) {
                    break;
                }
            }
            if best.as_ref().is_some_and(|it| shortfall(it) == (0, 0)) {
                break;
            }
        }
        best
    }

    /// The fewest that leave room for every thread, because padding grows with them. Failing that,
    /// those that leave room for most.
    fn fewest_slabs(self, blueprint: impl Fn(usize) -> Blueprint) -> Blueprint {
        let (mut tried, budget) = (Vec::new(), self.resources.budget);
        for blueprint in SLABS.into_iter().map(blueprint) {
            if blueprint.memory() <= budget && !blueprint.is_short_of_threads() {
                return blueprint;
            }
            tried.push(blueprint);
        }
        let shortfall = |it: &Blueprint| (it.memory().max(budget), !it.threads());
        tried.into_iter().min_by_key(shortfall).expect("some were tried")
    }
}

/// What some sweeps count modulo.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moduli {
    /// `None` for exact digits.
    One(Option<Modulus>),
    Primes(Primes),
    FreshPair,
}

/// Sweeps that together count a series, or check it.
#[derive(Clone, Copy)]
pub struct Sweeps {
    pub series: Series,
    pub cut: Cut,
    pub moduli: Moduli,
    /// With a join allowed, each sweep of a table ends in whichever way is cheaper.
    pub ending: Ending,
    /// The bytes that the run keeps meanwhile.
    pub kept: u64,
}

pub struct Choice {
    pub sweeps: Sweeps,
    pub blueprint: Blueprint,
    /// Of the first sweep.
    pub cost: Cost,
    /// Of all of them.
    pub seconds: f64,
}

impl Sweeps {
    /// Each group of moduli, with the shortest board that needs it. An empty one is exact digits.
    pub fn groups(self) -> impl Iterator<Item = (Vec<Modulus>, u64)> {
        let groups: Box<dyn Iterator<Item = _>> = match self.moduli {
            Moduli::One(modulus) => Box::new([modulus.into_iter().collect()].into_iter()),
            Moduli::Primes(primes) => primes.groups(),
            Moduli::FreshPair => Box::new([fresh_pair()].into_iter()),
        };
        groups.zip((0..self.group_count()).map(move |index| self.shortest(index)))
    }

    pub fn route(self, modulus: Option<Modulus>, shortest: u64) -> Route {
        Route {
            cut: self.cut,
            shortest,
            longest: self.series.last.length(),
            modulus,
            ending: self.ending,
        }
    }

    /// A route with the ending that makes it cheapest. A join halves the sweep and its digits, but
    /// a long table is better off closing the board at each row.
    pub fn cheapest(self, route: Route, blueprint: &Blueprint) -> Route {
        let closing = Route { ending: Ending::Close, ..route };
        let may_close = self.series.boards() > 1 && route.modulus.is_some();
        if may_close && blueprint.work(closing) < blueprint.work(route) { closing } else { route }
    }

    /// Every way to make these sweeps in memory, or else on disk.
    fn choices(self, drafter: Drafter, on_disk: bool) -> impl Iterator<Item = Choice> {
        let group = self.groups().next().map_or_else(Vec::new, |(group, _)| group);
        let (least, whole) = (group.first().copied(), (!group.is_empty()).then(|| product(&group)));
        let needless = move |entry| entry == Entry::Bits64 && Entry::Bits32.holds(whole);
        let entries = Entry::ALL.into_iter().filter(move |&it| it.holds(least) && !needless(it));
        entries.map(move |entry| {
            let route = self.route(least, self.series.first.length());
            let blueprint = |layout| drafter.blueprint(route, layout, self.kept);
            let blueprint = match on_disk {
                false => blueprint(Layout::in_memory(entry, drafter.resources.ranks)),
                true => drafter.fewest_slabs(|slabs| blueprint(Layout::on_disk(entry, slabs))),
            };
            let each = if entry.holds(whole) { 1.0 } else { group.len() as f64 };
            let cost = |index| {
                let route = self.route(least, self.shortest(index as usize));
                Cost::of_sweep(&blueprint, self.cheapest(route, &blueprint))
            };
            let sweeping = rough_sum(0..=self.group_count() as u64 - 1, |it| cost(it).seconds());
            let first = cost(0).with_building(&blueprint);
            let seconds = each * sweeping + first.seconds() - cost(0).seconds();
            Choice { sweeps: self, blueprint, cost: first, seconds }
        })
    }

    fn group_count(self) -> usize {
        if let Moduli::Primes(primes) = self.moduli {
            primes.groups_for(self.series.last)
        } else {
            1
        }
    }

    /// Short boards need only the first few primes.
    fn shortest(self, group: usize) -> u64 {
        let (mut low, mut high) = (self.series.first.length(), self.series.last.length());
        let Moduli::Primes(primes) = self.moduli else { return low };
        while low < high {
            let middle = low.midpoint(high);
            if primes.groups_for(self.series.board(middle)) > group {
                high = middle
            } else {
                low = middle + 1
            }
        }
        low
    }
}
