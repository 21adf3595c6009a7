//! The general engine: it counts on any board, and shares no method with the sweep.
//!
//! The points are placed one at a time. The *frontier* is the placed points that still have an
//! unplaced neighbour. A *state* says what colour each of them has, and which of the stones that
//! have no liberty yet are one string. For each state the engine keeps the number of ways to reach
//! it, and it drops a state when a string without a liberty leaves the frontier.
//!
//! - [`network`] is the board, and [`settle`] takes out what is decided before the count.
//! - [`order`] finds an order of the points that keeps the states few.
//! - [`run`] places the points in that order.

mod budget;
mod network;
mod order;
mod run;
mod settle;
mod tally;
#[cfg(test)]
mod tests;

use dashu_int::UBig;

use self::budget::Budget;
pub(super) use self::budget::most_threads;
pub(super) use self::network::{Colour, Colours, Joins, Network, Point};
use self::order::Route;
use self::run::Workspace;
pub(super) use self::tally::{Counts, Tally};
use super::Error;
use crate::Job;

/// What a point and an edge take at most, from the caller's lists to the finished [`Plan`].
const POINT_BYTES: u64 = 400;
const EDGE_BYTES: u64 = 64;

/// Plans and runs any number of counts within one limit on memory.
pub(super) struct Engine {
    tally: Tally,
    space: Workspace,
}

/// A board that is ready to be counted.
pub(super) struct Plan {
    /// One for each component.
    routes: Vec<Route>,
    /// The stones that are in every position, and in no route.
    settled_stones: usize,
}

impl Plan {
    /// How far counting it will advance a [`Job`].
    pub fn work(&self) -> u64 {
        self.routes.iter().map(|route| route.work(0..route.len())).sum::<f64>() as u64
    }
}

impl Engine {
    /// The whole process stays under `memory` bytes.
    pub fn new(tally: Tally, memory: u64) -> Result<Self, Error> {
        Ok(Self { tally, space: Workspace::new(Budget::new(memory)?) })
    }

    /// Sets memory aside for a board of this size, before it is built.
    pub fn make_room(&self, points: u64, edges: u64) -> Result<(), Error> {
        self.space.budget().take(points * POINT_BYTES + edges * EDGE_BYTES)
    }

    /// The limit for other work that runs before any plan is counted.
    pub fn memory_beside_plans(&self) -> u64 {
        let budget = self.space.budget();
        budget.limit() - budget.taken() + budget::process_bytes()
    }

    /// Orders the points, and refuses a frontier that plainly cannot fit.
    pub fn plan(&self, network: &Network, job: &Job) -> Result<Plan, Error> {
        let budget = self.space.budget();
        let (open, settled_stones) = settle::settle(network);
        let route = |component: Network| {
            let route = Route::find(&component, self.tally, job)?;
            let needed = budget.taken().saturating_add(route.least_bytes());
            if needed > budget.limit() {
                let (width, available) = (route.width(), budget.limit());
                return Err(Error::FrontierTooLarge { width, needed, available });
            }
            Ok(route)
        };
        let routes = open.components().map(route).collect::<Result<_, _>>()?;
        // A product is held beside its factors, and beside the caller's sum.
        let result = self.tally.shape(network.len(), network.weight());
        budget.take(
            4 * (result.words() * size_of::<u64>() + result.terms * size_of::<UBig>()) as u64,
        )?;
        Ok(Plan { routes, settled_stones })
    }

    pub fn count(&self, plan: &Plan, job: &Job) -> Result<Counts, Error> {
        let mut product = self.tally.one_position(plan.settled_stones);
        for route in &plan.routes {
            let factor = run::count(route, self.tally, &self.space, job)?;
            product = self.tally.multiply(&product, &factor, job)?;
        }
        Ok(product)
    }
}
