//! What a plan comes to: the sweeps of each series, in order.

use std::fmt;
use std::sync::Arc;

use crate::go::Event;
use crate::go::recurrence::Powering;
use crate::go::residues::Primes;
use crate::go::sweep::{Blueprint, Ending, Route};
use crate::go::table::Series;

/// A product of two machine words, in lines of work.
const WORK_PER_PRODUCT: f64 = 0.04;

/// How a board is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// By one sweep, with exact digits or the modulus that was asked for.
    Sweep,
    /// By a sweep for each of several moduli, and the Chinese remainder theorem.
    Residues,
    /// By powering the recurrence that a short sweep reveals.
    Recurrence,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Sweep => "one sweep",
            Self::Residues => "residues",
            Self::Recurrence => "recurrence",
        })
    }
}

/// One sweep, whose result a checkpoint keeps.
#[derive(Clone)]
pub struct Task {
    pub route: Route,
    pub blueprint: Arc<Blueprint>,
    /// If so, the sweep goes only as far as the recurrence needs.
    pub powering: Option<Powering>,
    pub is_check: bool,
    pub is_done: bool,
    /// The disk that its vector has taken already.
    pub reserved_bytes: u64,
}

impl Task {
    /// The route that the engine takes.
    pub fn swept(&self) -> Route {
        self.powering.map_or(self.route, |powering| terms_route(self.route, powering))
    }

    /// In lines of work at a pace of 1. This is the unit of progress.
    pub fn powering_work(&self) -> f64 {
        self.powering.map_or(0.0, |it| it.products() * WORK_PER_PRODUCT)
    }

    pub fn shares_engine(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.blueprint, &other.blueprint)
    }

    pub fn work(&self) -> f64 {
        self.blueprint.work(self.swept()) + self.powering_work()
    }
}

#[derive(Clone)]
pub struct SeriesPlan {
    pub series: Series,
    pub method: Method,
    pub primes: Primes,
    /// Checks come first, so that each count is checked as soon as it is known.
    pub tasks: Vec<Task>,
    /// The engine that the count would be made on, even if no task is left.
    pub blueprint: Arc<Blueprint>,
    pub warnings: Vec<Event>,
}

pub fn terms_route(route: Route, powering: Powering) -> Route {
    Route {
        shortest: 1,
        longest: powering.terms(),
        modulus: powering.term_modulus(),
        ending: Ending::Close,
        ..route
    }
}
