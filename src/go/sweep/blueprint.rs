//! What an engine is built from, and what it will take: memory, disk, traffic and work.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::ending::{BATCH_LINES, most_stones};
use super::geometry::{Geometry, Layout};
use super::passes::Teams;
use super::route::{Ending, HalfTurns, Route};
use super::tables::Side;
use super::vector::parcel_lines;
use super::word::{Skeleton, Stack};
use crate::aligned::CACHE_LINE;

const LINE: f64 = CACHE_LINE as f64;

// Measured, and rounded up.
/// With the thread that calls.
const PROCESS_BYTES: f64 = 17e6;
/// A further thread's stack, and what the allocator keeps for it where all pages are huge.
const THREAD_BYTES: f64 = 7e6;
/// For each slot and step of a half, with what is left over from building them.
const TABLE_BYTES: f64 = 100.0;
/// The join's records of a state, besides its digits.
const STATE_BYTES: f64 = 280.0;
/// For each block of a vector on disk: the map, and a copy while it is written.
const BLOCK_BYTES: f64 = 24.0;

/// The outboxes of all threads together take at most this share of a slab, unless one tile needs
/// more or they are small anyway.
const OUTBOX_SHARE: f64 = 1.0 / 16.0;
const SMALL_OUTBOX_LINES: f64 = 2.5e5;

// The work of an ending, as measured, in passes over one plane.
const CLOSING_WORK: f64 = 0.2;
/// A join's, for each digit, for each pair of digits, and for each lane.
const GATHERING_WORK: f64 = 0.3;
const PRODUCT_WORK: f64 = 0.08;
const LANE_WORK: f64 = 0.03;
/// The signs of a digit and the states of a lane at this width, and their growth with each point.
const MEASURED_WIDTH: i32 = 14;
const SIGNS_WORK: [f64; 2] = [0.15, 1.4];
const LISTING_WORK: [f64; 2] = [0.025, 0.5];
/// How much of the vector a join reads: of an odd length, an even board, and an odd width's even length.
const SHARES_JOINED: [f64; 3] = [0.7, 1.0, 2.2];

/// An engine for one route, and for any that differs only in its modulus or takes less.
#[derive(Clone)]
pub struct Blueprint {
    pub(super) geometry: Arc<Geometry>,
    pub(super) planes: usize,
    pub(super) joins: bool,
    pub(super) half_turns: HalfTurns,
    pub(super) teams: Teams,
    /// Each team's.
    pub(super) outbox_lines: usize,
    useful_threads: usize,
    memory: u64,
}

impl Blueprint {
    /// Gives up outbox, down to what the largest tile takes, and then threads, to fit `budget`. The
    /// caller keeps `kept` bytes of that for itself.
    pub fn new(
        geometry: Arc<Geometry>,
        route: Route,
        threads: usize,
        budget: u64,
        kept: u64,
    ) -> Self {
        assert!(route.cut == geometry.cut && geometry.layout.entry.holds(route.modulus));
        let (layout, planes) = (geometry.layout, route.most_planes());
        let slab = geometry.slab_lines * LINE * planes as f64;
        let mut fixed = PROCESS_BYTES + kept as f64 + geometry.table_steps * TABLE_BYTES + slab;
        if let Some(division) = &geometry.division {
            fixed += slab + THREAD_BYTES + division.capacity(planes) as f64 * BLOCK_BYTES;
        }
        let (peers, half_turns) = (layout.ranks() - 1, route.half_turns());
        // Parcels take most room if the patches are all alike.
        let parcels = peers * parcel_lines(geometry.slab_lines as usize / peers.max(1));
        fixed += (parcels as f64 + geometry.landing_lines(half_turns)) * LINE * planes as f64;
        let mut each_thread = geometry.register_lines * LINE;
        let joins = route.ending == Ending::Join;
        if joins {
            let states = geometry.largest_meeting * if route.cut.is_even() { 1.0 } else { 1.5 };
            let columns = (route.digits(route.longest) | 1) as f64;
            // Four buffers. The largest meetings have too few colourings for further columns.
            let lines = (states * columns).max(BATCH_LINES as f64 + states);
            each_thread += states * STATE_BYTES + 4.0 * lines * LINE;
            let partitions = Skeleton::all_black(most_stones(route.cut)).census()[&Stack::EMPTY];
            fixed += 1.1 * (partitions as f64).powi(2);
        }

        let spare = budget as f64 - fixed;
        let useful = Teams::new(threads, planes, geometry.slab_lines as usize);
        let room = (spare - geometry.outbox_lines * LINE) / (each_thread + THREAD_BYTES);
        let threads = (room as usize).clamp(1, useful.threads);
        let for_threads =
            threads as f64 * (each_thread + if threads > 1 { THREAD_BYTES } else { 0.0 });
        let ample = (threads as f64 * geometry.outbox_lines)
            .min((geometry.slab_lines * OUTBOX_SHARE).max(SMALL_OUTBOX_LINES));
        let outbox_lines =
            ample.min((spare - for_threads) / LINE).max(geometry.outbox_lines).floor();
        let first_team = for_threads + outbox_lines * LINE;
        let each_team = threads as f64 * (each_thread + THREAD_BYTES) + outbox_lines * LINE;
        let count = ((spare / each_team) as usize).clamp(1, useful.count);
        let memory =
            (fixed + if count == 1 { first_team } else { count as f64 * each_team }) as u64;
        Self {
            geometry,
            planes,
            joins,
            half_turns,
            teams: Teams { count, threads },
            outbox_lines: outbox_lines as usize,
            useful_threads: useful.threads,
            memory,
        }
    }

    pub fn layout(&self) -> Layout {
        self.geometry.layout
    }

    /// Whether its engine can take a route in this layout.
    pub fn serves(&self, route: Route, layout: Layout) -> bool {
        (route.cut, layout) == (self.geometry.cut, self.layout())
            && layout.entry.holds(route.modulus)
            && route.most_planes() <= self.planes
            && route.half_turns() <= self.half_turns
            && (self.joins || route.ending == Ending::Close)
    }

    pub fn states(&self) -> u64 {
        self.geometry.states()
    }

    /// The peak of each process, in bytes.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    pub fn threads(&self) -> usize {
        self.teams.all_threads()
    }

    /// Whether more threads would have had work on each plane, if there had been memory for them.
    pub fn is_short_of_threads(&self) -> bool {
        self.teams.threads < self.useful_threads
    }

    /// One snapshot, for all ranks. A vector on disk needs none.
    pub fn snapshot_bytes(&self) -> u64 {
        let ranks = if self.layout().on_disk { 0 } else { self.layout().owners };
        (self.geometry.slab_lines * LINE * (self.planes * ranks) as f64) as u64
    }

    pub fn scratch_bytes(&self) -> u64 {
        self.geometry.division.as_ref().map_or(0, |it| it.offset(it.capacity(self.planes)))
    }

    /// What a route writes to its scratch. It reads about as much.
    pub fn written_bytes(&self, route: Route) -> f64 {
        if self.layout().on_disk { self.visited_bytes(route) } else { 0.0 }
    }

    /// What a route sends between ranks.
    pub fn traffic_bytes(&self, route: Route) -> f64 {
        let ranks = self.layout().ranks() as f64;
        let vector = self.geometry.lines * LINE * route.most_planes() as f64;
        // The last visit's vector is sent only for a half turn.
        let copies = route.half_turn_count() as f64 - f64::from(route.passes().is_multiple_of(2));
        (self.visited_bytes(route) + copies * vector) * (1.0 - 1.0 / ranks)
    }

    /// The vector at the end of each visit that leads.
    fn visited_bytes(&self, route: Route) -> f64 {
        let planes =
            rough_sum(1..=route.passes() / 2, |visit| route.planes(2 * visit, Side::Right) as f64);
        planes * self.geometry.lines * LINE
    }

    /// One process's work on a route, as the lines that it moves. This is the unit of progress.
    pub fn work(&self, route: Route) -> f64 {
        let endings = rough_sum(route.shortest..=route.longest, |it| self.ending_work(route, it));
        self.sweep_work(route, route.passes()) + endings
    }

    /// What building the engine takes: the steps of its tables, and the system's fresh lines.
    pub fn building_work(&self) -> (f64, f64) {
        (self.geometry.table_steps, self.geometry.slab_lines * self.planes as f64)
    }

    pub(super) fn sweep_work(&self, route: Route, passes: u64) -> f64 {
        rough_sum(1..=passes, |it| route.planes(it, Side::Right) as f64) * self.own_lines()
    }

    pub(super) fn ending_work(&self, route: Route, length: u64) -> f64 {
        if route.ending == Ending::Close {
            return CLOSING_WORK * route.planes_for(length) as f64 * self.own_lines();
        }
        let (width, digits) = (route.cut.width(), route.digits(length) as f64);
        let share = SHARES_JOINED[if length % 2 == 1 { 0 } else { 1 + width % 2 }];
        let at = |width: usize, [work, growth]: [f64; 2]| {
            work * growth.powi(width as i32 - MEASURED_WIDTH)
        };
        let of_digit = GATHERING_WORK + at(width, SIGNS_WORK) + PRODUCT_WORK * digits;
        // Listing a meeting's states takes as long however few entries each has.
        let of_lane = LANE_WORK + at(width.max(10), LISTING_WORK);
        share
            * (digits * of_digit + self.layout().entry.lanes() as f64 * of_lane)
            * self.own_lines()
    }

    fn own_lines(&self) -> f64 {
        if self.layout().on_disk { self.geometry.lines } else { self.geometry.slab_lines }
    }
}

/// A sum of up to a million terms that change slowly, from a sample of them.
pub fn rough_sum(range: RangeInclusive<u64>, term: impl Fn(u64) -> f64) -> f64 {
    let terms = (range.end() + 1).saturating_sub(*range.start());
    // An odd step meets odd and even terms alike.
    let step = (terms / 64) | 1;
    let sample: Vec<f64> = range.skip(step as usize / 2).step_by(step as usize).map(term).collect();
    sample.iter().sum::<f64>() * terms as f64 / sample.len().max(1) as f64
}
