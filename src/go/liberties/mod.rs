//! The general engine: it counts on any board, and shares no method with the sweep.
//!
//! The points are placed one at a time. The *frontier* is the placed points that still have an
//! unplaced neighbour. A *state* says what colour each of them has, and which of the stones that
//! have no liberty yet are one string. For each state the engine keeps the number of ways to reach
//! it, and it drops a state when a string without a liberty leaves the frontier.
//!
//! - [`network`] is the board, and [`settle`] takes out what is decided before the count.
//! - [`order`] finds an order of the points that keeps the states few.
//! - [`run`] places the points in that order, and [`tree`] counts a tree without any.

mod budget;
mod counter;
mod network;
mod order;
mod run;
mod settle;
mod tally;
#[cfg(test)]
mod tests;
mod tree;

use dashu_int::UBig;

pub(super) use self::counter::Counter;
pub(super) use self::network::{Colour, Colours, Joins, Network, Point};
use self::order::Order;
pub(super) use self::tally::Tally;
use self::tree::Tree;
use super::Error;
use crate::Job;

/// A board that is ready to be counted.
pub(super) struct Itinerary {
    tally: Tally,
    components: Vec<Component>,
    /// The stones that are in every position, and in no component.
    settled_stones: usize,
    /// What its count takes.
    pub count_bytes: u64,
}

enum Component {
    Order(Order),
    Tree(Tree),
}

impl Component {
    fn len(&self) -> usize {
        match self {
            Self::Order(order) => order.len(),
            Self::Tree(tree) => tree.network.len(),
        }
    }

    fn work(&self) -> f64 {
        match self {
            Self::Order(order) => order.work(0..order.len()),
            Self::Tree(tree) => tree.work(),
        }
    }
}

impl Itinerary {
    /// Orders the points. A check goes another way through them than the count does.
    pub fn new(network: &Network, tally: Tally, is_check: bool, job: &Job) -> Result<Self, Error> {
        let (open, settled_stones) = settle::settle(network);
        let component = |network: Network| match Tree::suits(&network, tally) {
            true => Ok(Component::Tree(Tree::new(network, tally, is_check))),
            false => Order::find(&network, tally, is_check, job).map(Component::Order),
        };
        let components = open.components().map(component).collect::<Result<_, _>>()?;
        let count = tally.shape(network.len(), network.weight());
        let count_bytes =
            (count.words() * size_of::<u64>() + count.terms * size_of::<UBig>()) as u64;
        Ok(Self { tally, components, settled_stones, count_bytes })
    }

    /// Those that are not settled.
    pub fn points(&self) -> usize {
        self.components.iter().map(Component::len).sum()
    }

    /// How far counting it will advance a [`Job`].
    pub fn work(&self) -> f64 {
        self.components.iter().map(Component::work).sum()
    }

    /// The most of each figure that any component has.
    pub fn peak(&self) -> Peak {
        let peaks = self.components.iter().filter_map(|it| match it {
            Component::Order(order) => Some(order.peak),
            Component::Tree(_) => None,
        });
        peaks.fold(Peak::default(), Peak::max)
    }
}

/// The largest that a frontier gets.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Peak {
    pub width: usize,
    /// A forecast, as are their bytes.
    pub states: u64,
    pub bytes: u64,
    /// The states take at least this much, even if liberties tell none of them apart.
    pub least_bytes: u64,
}

impl Peak {
    fn max(self, other: Self) -> Self {
        Self {
            width: self.width.max(other.width),
            states: self.states.max(other.states),
            bytes: self.bytes.max(other.bytes),
            least_bytes: self.least_bytes.max(other.least_bytes),
        }
    }
}
