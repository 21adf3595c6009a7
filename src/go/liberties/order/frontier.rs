//! Which points are in the frontier, and about how many states they have.

use crate::go::liberties::Network;

/// A state has a byte for each point, and names a string by a number from 1 to 15.
pub const MAX_WIDTH: usize = crate::go::limits::MAX_FRONTIER;

/// How many more ways a stone has to be, once it may lack a liberty, by the number of its
/// neighbours in the frontier. They are fitted to the rows and the diagonals of square boards.
const NEEDY_WAYS: [f32; 3] = [1.65, 1.05, 0.6];

const VACANT: u32 = u32::MAX;

/// A set of slots.
type Slots = u16;

/// A point keeps one slot for as long as it is in the frontier.
#[derive(Clone, Copy)]
pub struct Frontier {
    points: [u32; MAX_WIDTH + 1],
    /// Each point's unplaced neighbours, and those in the frontier.
    unplaced: [u32; MAX_WIDTH + 1],
    beside: [Slots; MAX_WIDTH + 1],
    occupied: Slots,
    /// Points with a neighbour behind the frontier. The others' colours tell all about them.
    backed: Slots,
}

impl Frontier {
    pub const EMPTY: Self =
        Self { points: [VACANT; _], unplaced: [0; _], beside: [0; _], occupied: 0, backed: 0 };

    pub fn width(&self) -> usize {
        self.occupied.count_ones() as usize
    }

    /// Each occupied slot, and its point.
    pub fn members(&self) -> impl Iterator<Item = (usize, u32)> {
        each(self.occupied).map(|slot| (slot, self.points[slot]))
    }

    pub fn slot(&self, point: u32) -> Option<usize> {
        each(self.holding(point)).next()
    }

    fn holding(&self, point: u32) -> Slots {
        let slots = self.points.iter().enumerate();
        slots.fold(0, |found, (slot, &held)| found | Slots::from(held == point) << slot)
    }

    /// The frontier once `point` is placed, unless that is too wide.
    pub fn after(&self, network: &Network, point: u32) -> Option<Self> {
        let mut next = *self;
        let touched = network.neighbours(point).fold(0, |slots, to| slots | self.holding(to));
        let unplaced = network.links(point).len() as u32 - touched.count_ones();
        let mut leaving = 0;
        for slot in each(touched) {
            next.unplaced[slot] -= 1;
            if next.unplaced[slot] == 0 {
                leaving |= 1 << slot;
                next.points[slot] = VACANT;
                next.backed |= self.beside[slot];
            }
        }
        next.occupied &= !leaving;
        next.backed &= next.occupied;
        next.beside = next.beside.map(|slots| slots & !leaving);
        let staying = touched & !leaving;
        if unplaced == 0 {
            next.backed |= staying;
            return Some(next);
        }
        let slot = next.occupied.trailing_ones() as usize;
        (next.points[slot], next.unplaced[slot], next.beside[slot]) = (point, unplaced, staying);
        next.occupied |= 1 << slot;
        next.backed |= Slots::from(leaving != 0) << slot;
        each(staying).for_each(|other| next.beside[other] |= 1 << slot);
        (slot < MAX_WIDTH).then_some(next)
    }

    /// A guess at the number of states, good to a small factor on a grid.
    pub fn states(&self, network: &Network) -> f64 {
        let ways = |(slot, point): (usize, u32)| {
            let (point, beside) = (network.point(point), self.beside[slot]);
            let others =
                usize::from(beside != 0) + usize::from(beside & beside.wrapping_sub(1) != 0);
            let needy = point.needy().len() * u32::from(self.backed >> slot & 1);
            point.colours.len() as f32 + needy as f32 * NEEDY_WAYS[others]
        };
        f64::from(self.members().map(ways).product::<f32>()) / 2.0
    }

    /// The same guess for when every point is backed, as it soon will be. A search that went by
    /// [`states`](Self::states) would run along thin lines, which are cheap only at first.
    pub fn threat(&self, network: &Network) -> f64 {
        Self { backed: Slots::MAX, ..*self }.states(network)
    }

    /// The states that differ in colour, taking a state and its colour swap as one.
    pub fn least_states(&self, network: &Network) -> f64 {
        let colours = |(_, point)| f64::from(network.point(point).colours.len());
        self.members().map(colours).product::<f64>() / 2.0
    }
}

fn each(mut slots: Slots) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let slot = (slots != 0).then(|| slots.trailing_zeros() as usize)?;
        slots &= slots - 1;
        Some(slot)
    })
}
