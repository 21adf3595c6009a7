//! Cutting an order into stages that run in cache.
//!
//! Placing a point never changes another's colour. So states that differ in the colours of the
//! *anchors*, the points that stay in the frontier for a whole stage, cannot meet during it. The
//! states are dealt into buckets by those colours, and each bucket goes through the stage alone.
//!
//! ```text
//!     . . . . . A A A A        four points are placed (1 to 4), and four leave (x)
//!     A x x x x                the five anchors A part the states into 122 groups
//!       1 2 3 4
//! ```

use super::state::{self, COLOUR, State};
use super::step::{Step, departure};
use crate::go::liberties::order::{Frontier, Order};
use crate::go::liberties::tally::Shape;

/// The size to aim a bucket at. A placer needs about six times as much.
const BUCKET_BYTES: f64 = if cfg!(test) { 1e3 } else { 24e3 };
/// However long the counts are, fewer states are not worth bucketing.
const BUCKET_STATES: f64 = if cfg!(test) { 8.0 } else { 128.0 };
/// Anchors are of no use if they leave buckets this many times too large.
const OVERFULL: f64 = if cfg!(test) { 4.0 } else { 64.0 };
const MOST_STEPS: usize = 16;
const NARROW: &str = "an order is narrow enough";

pub struct Stage {
    pub steps: Vec<Step>,
    /// The shape that holds every count of the stage.
    pub shape: Shape,
    pub bucketing: Bucketing,
    /// The number of states that was forecast for its start.
    pub forecast: f64,
    pub work: f64,
}

/// Which bucket a state starts a stage in.
#[derive(Clone, Copy)]
pub struct Bucketing {
    pub buckets: usize,
    /// The colour bits of the anchors.
    anchors: State,
    /// The same, if a state and its colour swap have the same future; otherwise none.
    swappable: State,
}

impl Bucketing {
    /// After the last stage there is one bucket.
    pub fn of(stage: Option<&Stage>) -> Self {
        stage.map_or(Self { buckets: 1, anchors: 0, swappable: 0 }, |it| it.bucketing)
    }

    /// The state that stands for `state`, and its bucket.
    #[inline(always)]
    pub fn deal(&self, state: State) -> (State, u32) {
        let state = state::black_first(state, self.swappable);
        (state, (((state::hash(state & self.anchors) >> 32) * self.buckets as u64) >> 32) as u32)
    }
}

pub struct Stages<'a> {
    order: &'a Order,
    placed: usize,
    frontier: Frontier,
    /// From this point on, the board treats black and white alike.
    even_from: usize,
}

impl<'a> Stages<'a> {
    pub fn after(order: &'a Order, placed: usize) -> Self {
        let network = &order.network;
        let uneven = network.numbers().rfind(|&point| !network.point(point).is_even_handed());
        let even_from = uneven.map_or(0, |point| point as usize + 1);
        let place = |frontier: Frontier, point| frontier.after(network, point);
        let frontier = (0..placed as u32).try_fold(Frontier::EMPTY, place).expect(NARROW);
        Self { order, placed, frontier, even_from }
    }

    /// The next stage, if there are `scale` times as many states as forecast.
    pub fn next(&mut self, scale: f64) -> Option<Stage> {
        let (start, Order { network, forecasts, .. }) = (self.placed, self.order);
        let ends = start + 1..=self.order.len().min(start + MOST_STEPS);
        let forecast = start.checked_sub(1).map_or(1.0, |last| forecasts[last].states);
        let wanted = |end: usize| {
            let most = forecasts[start..end].iter().map(|it| it.states).fold(forecast, f64::max);
            scale * most / (BUCKET_BYTES / forecasts[end - 1].state_bytes()).max(BUCKET_STATES)
        };
        let fits = |&end: &usize| wanted(end) <= self.anchors(end).1;
        let end = ends.clone().take_while(fits).last().or(ends.min())?;

        let (mut anchors, mut groups) = self.anchors(end);
        if wanted(end) > OVERFULL * groups {
            // Too much of the frontier leaves at once. States that should meet do so a stage later.
            (anchors, groups) = self.anchors(start);
        }
        let swappable = if start >= self.even_from { anchors } else { 0 };
        let bucketing = Bucketing {
            buckets: wanted(end).min(groups).ceil().max(1.0) as usize,
            anchors,
            swappable,
        };
        let step = |point| {
            let before = self.frontier;
            self.frontier = before.after(network, point).expect(NARROW);
            Step::new(network, point, &before, &self.frontier)
        };
        let steps = (start as u32..end as u32).map(step).collect();
        self.placed = end;
        let (shape, work) = (forecasts[end - 1].shape, self.order.work(start..end));
        Some(Stage { steps, shape, bucketing, forecast, work })
    }

    /// The colour bits of the points that stay until `end` are placed, and the groups they make.
    fn anchors(&self, end: usize) -> (State, f64) {
        let network = &self.order.network;
        let (mut bytes, mut colourings) = ([0; _], 1.0);
        for (slot, point) in self.frontier.members() {
            if departure(network, point) as usize >= end {
                bytes[slot] = COLOUR;
                colourings *= f64::from(network.point(point).colours.len());
            }
        }
        (State::from_ne_bytes(bytes), (colourings + 1.0) / 2.0)
    }
}
