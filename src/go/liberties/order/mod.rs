//! The order of the points, which decides the cost of a count.

mod beam;
mod frontier;
mod walks;

use std::ops::Range;

pub use self::frontier::Frontier;
use super::tally::{Shape, Tally};
use super::{Network, Peak};
use crate::Job;
use crate::go::Error;

/// The search may weigh one move for this many states of the best order so far.
const STATES_PER_MOVE: f64 = 1000.0;
/// If a whole breadth has found nothing better, as on a plain grid, the next may weigh this share.
const SHARE_WITHOUT_GAIN: f64 = 0.25;
/// It never weighs more than this many moves, and this many for each point.
const MOST_MOVES: u64 = 2_000_000;
const MOVES_PER_POINT: u64 = 50;
/// This bounds the memory of a search: its breadth times the number of points.
const LONGEST_TRAIL: usize = 1 << 18;
/// Finding a state's successors costs about as much as adding this many words to each.
const STATE_WORDS: f64 = 6.0;

/// A connected board whose points are numbered in the order of placing.
pub struct Order {
    pub network: Network,
    /// What to expect after each point.
    pub forecasts: Vec<Forecast>,
    pub peak: Peak,
}

#[derive(Clone, Copy)]
pub struct Forecast {
    pub states: f64,
    pub shape: Shape,
}

impl Forecast {
    /// A state's own bytes, and those of its count.
    pub fn state_bytes(&self) -> f64 {
        (size_of::<u128>() + self.shape.words() * size_of::<u64>()) as f64
    }
}

impl Order {
    pub fn find(
        component: &Network,
        tally: Tally,
        is_check: bool,
        job: &Job,
    ) -> Result<Self, Error> {
        let mut order = cheapest_order(component, &[], job)?;
        if is_check {
            // A single point has no other order, and a wide board may have none that is narrow enough.
            order = cheapest_order(component, &order, job).unwrap_or(order);
        }
        let places = places(&order);
        let network = component.select(&order, |point| places[point as usize]);
        let (mut frontier, mut stones, mut peak) = (Frontier::EMPTY, 0, Peak::default());
        let forecast = |point: u32| {
            frontier = frontier.after(&network, point).expect("the order is narrow enough");
            stones += network.point(point).weight as usize;
            // A state fixes the colours of the frontier, so only those behind it vary.
            let shape = tally.shape(point as usize + 1 - frontier.width(), stones);
            let forecast = Forecast { states: frontier.states(&network), shape };
            peak = peak.max(Peak {
                width: frontier.width(),
                states: forecast.states as u64,
                bytes: (forecast.states * forecast.state_bytes()) as u64,
                least_bytes: (frontier.least_states(&network) * forecast.state_bytes()) as u64,
            });
            forecast
        };
        let forecasts = network.numbers().map(forecast).collect();
        Ok(Self { network, forecasts, peak })
    }

    pub fn len(&self) -> usize {
        self.network.len()
    }

    /// States mean the same only in the same order.
    pub fn fingerprint(&self) -> u64 {
        let network = &self.network;
        let links = network.numbers().flat_map(|it| network.neighbours(it).chain([it]));
        let kinds = network.numbers().map(|it| network.point(it).code());
        xxhash_rust::xxh3::xxh3_64(bytemuck::cast_slice(&links.chain(kinds).collect::<Vec<_>>()))
    }

    /// The time that these points should take, in no particular unit.
    pub fn work(&self, points: Range<usize>) -> f64 {
        let work = |it: &Forecast| it.states * (STATE_WORDS + it.shape.words() as f64);
        self.forecasts[points].iter().map(work).sum()
    }
}

/// Tries the plain orders, then ever broader searches for as long as they may pay for themselves.
/// It never gives the order that is `shunned`.
fn cheapest_order(network: &Network, shunned: &[u32], job: &Job) -> Result<Vec<u32>, Error> {
    let mut best = Best { states: f64::INFINITY, order: Vec::new(), width: usize::MAX, shunned };
    let starts = walks::starts(network);
    best.offer(network, network.numbers().collect());
    if !shunned.is_empty() {
        best.offer(network, shunned.iter().rev().copied().collect());
    }
    for &start in &starts {
        best.offer(network, walks::breadth_first(network, &[start]));
        best.offer(network, walks::breadth_first(network, &walks::side(network, start)));
        best.offer(network, walks::small_branches_first(network, start));
    }

    let most = MOST_MOVES + MOVES_PER_POINT * network.len() as u64;
    // A search that runs out of effort gives nothing, so each is judged by the one before.
    let (mut spent, mut per_beginning) = (0, network.len() as u64);
    let breadths = std::iter::successors(Some(1), |breadth| Some(4 * breadth));
    let mut before = f64::INFINITY;
    'search: for breadth in breadths.take_while(|it| it * network.len() <= LONGEST_TRAIL) {
        let share = if best.states < before { 1.0 } else { SHARE_WITHOUT_GAIN };
        before = best.states;
        for &start in &starts {
            job.check()?;
            let allowed = most.min((share * best.states / STATES_PER_MOVE) as u64);
            if allowed < spent + breadth as u64 * per_beginning {
                break 'search;
            }
            let mut effort = allowed - spent;
            if let Some(order) = beam::search(network, start, breadth, &mut effort) {
                best.offer(network, order);
            }
            per_beginning = ((allowed - effort - spent) / breadth as u64).max(network.len() as u64);
            spent = allowed - effort;
        }
    }
    match best.states.is_finite() {
        true => Ok(best.order),
        false => Err(Error::FrontierTooWide { width: best.width }),
    }
}

struct Best<'a> {
    shunned: &'a [u32],
    order: Vec<u32>,
    /// Summed over all points. It is infinite until an order is narrow enough.
    states: f64,
    /// The least of any order that was too wide.
    width: usize,
}

impl Best<'_> {
    fn offer(&mut self, network: &Network, order: Vec<u32>) {
        let mut frontier = Frontier::EMPTY;
        let states = |&point: &u32| {
            frontier = frontier.after(network, point)?;
            Some(frontier.states(network))
        };
        match order.iter().map(states).sum::<Option<f64>>() {
            Some(states) if states < self.states && order != self.shunned => {
                (self.states, self.order) = (states, order)
            }
            Some(_) => {}
            None => self.width = self.width.min(width(network, &order)),
        }
    }
}

/// Where each point is in `order`.
fn places(order: &[u32]) -> Vec<u32> {
    let mut places = vec![0; order.len()];
    for (place, &point) in order.iter().enumerate() {
        places[point as usize] = place as u32;
    }
    places
}

/// The most points that the frontier of `order` has, however many that is.
fn width(network: &Network, order: &[u32]) -> usize {
    let places = places(order);
    let mut leaving = vec![0; order.len()];
    let (mut width, mut widest) = (0, 0);
    for (place, &point) in order.iter().enumerate() {
        let last = network
            .neighbours(point)
            .map(|to| places[to as usize] as usize)
            .fold(place, usize::max);
        leaving[last] += 1;
        width = width + 1 - leaving[place];
        widest = widest.max(width);
    }
    widest
}
