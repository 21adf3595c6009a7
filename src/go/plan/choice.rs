//! Choosing the fastest of the ways that fit: the moduli, the size of an entry, and memory or disk.

use super::resources::Drafter;
use crate::Modulus;
use crate::go::residues::{Primes, fresh_pair, product};
use crate::go::sweep::{Blueprint, Cut, Ending, Entry, Layout, Route, rough_sum};
use crate::go::table::Series;

/// With fewer slabs, too little of the reading and writing overlaps the sweep.
const SLABS: [usize; 11] = [8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256];
/// What writing a byte and reading it back is taken to cost, in lines of work: a disk of 1 GB/s.
const WORK_PER_BYTE: f64 = 0.06;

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
    /// In lines of work.
    pub time: f64,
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
    pub fn choices(self, drafter: &Drafter, on_disk: bool) -> impl Iterator<Item = Choice> {
        let group = self.groups().next().map_or_else(Vec::new, |(group, _)| group);
        let (least, whole) = (group.first().copied(), (!group.is_empty()).then(|| product(&group)));
        let needless = move |entry| entry == Entry::Bits64 && Entry::Bits32.holds(whole);
        let entries = Entry::ALL.into_iter().filter(move |&it| it.holds(least) && !needless(it));
        entries.map(move |entry| {
            let route = self.route(least, self.series.first.length());
            let blueprint = |layout| drafter.blueprint(route, layout, self.kept);
            let blueprint = match on_disk {
                false => blueprint(Layout::in_memory(entry, drafter.resources.ranks)),
                true => fewest_slabs(drafter, |slabs| blueprint(Layout::on_disk(entry, slabs))),
            };
            let each = if entry.holds(whole) { 1.0 } else { group.len() as f64 };
            let time = each
                * rough_sum(0..=self.group_count() as u64 - 1, |index| {
                    time(
                        &blueprint,
                        self.cheapest(self.route(least, self.shortest(index as usize)), &blueprint),
                    )
                });
            Choice { sweeps: self, blueprint, time }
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

/// A route's time, in lines of work.
pub fn time(blueprint: &Blueprint, route: Route) -> f64 {
    let sweeping = blueprint.work(route) * blueprint.pace(route) / blueprint.threads() as f64;
    sweeping.max(blueprint.written_bytes(route) * WORK_PER_BYTE)
}

/// The fewest that leave room for every thread, because padding grows with them. Failing that, those
/// that leave room for most.
fn fewest_slabs(drafter: &Drafter, blueprint: impl Fn(usize) -> Blueprint) -> Blueprint {
    let mut tried = Vec::new();
    for blueprint in SLABS.into_iter().map(blueprint) {
        if drafter.fits(&blueprint) && !blueprint.is_short_of_threads() {
            return blueprint;
        }
        tried.push(blueprint);
    }
    let shortfall = |it: &Blueprint| (it.memory().max(drafter.resources.budget), !it.threads());
    tried.into_iter().min_by_key(shortfall).expect("some were tried")
}

/// The fastest that fits in memory, or else on disk, or else the one that comes nearest. The first
/// of `alternatives` are the fastest unless they are short of memory, so the rest may not be needed.
pub fn best(drafter: &Drafter, alternatives: &[&dyn Fn() -> Vec<Sweeps>]) -> Choice {
    let free = drafter.resources.disk;
    let rank = |it: &Choice| {
        let scratch = it.blueprint.scratch_bytes();
        let excess_memory = it.blueprint.memory().saturating_sub(drafter.resources.budget);
        (excess_memory, scratch.saturating_sub(free.unwrap_or(0)), it.time as u128)
    };
    let mut best: Option<Choice> = None;
    for on_disk in [false].into_iter().chain(free.map(|_| true)) {
        for sweeps in alternatives {
            let choices = sweeps().into_iter().flat_map(|it| it.choices(drafter, on_disk));
            best = best.into_iter().chain(choices).min_by_key(rank);
            let ample =
                |it: &Choice| drafter.fits(&it.blueprint) && !it.blueprint.is_short_of_threads();
            if !on_disk && best.as_ref().is_some_and(ample) {
                break;
            }
        }
        if best.as_ref().is_some_and(|it| drafter.fits(&it.blueprint)) {
            break;
        }
    }
    best.expect("there is always a way to choose")
}
