//! What each method's work is taken to cost. The methods count their work, and this file prices it.
//!
//! Times are those of one core of an AMD Zen 3. They decide between methods and share out the
//! progress bar. A dry run scales them by short trials on the machine at hand.

use super::Resources;
use crate::Modulus;
use crate::go::corners::{Pieces, Purpose, Share, Sides};
use crate::go::liberties::Itinerary;
use crate::go::recurrence::Powering;
use crate::go::sweep::{Blueprint, Entry, Route};

/// To move one line of digits through a pass, on a narrow board.
const SECONDS_PER_LINE: f64 = 17e-9;
/// The same for residues in 16, 32 and 64 bits, as multiples of that.
const RESIDUE_PACES: [f64; 3] = [1.37, 1.17, 1.1];
/// Wider halves have more steps, and leave the caches sooner: so much for each point past the knee.
const PACE_PER_POINT: f64 = 1.03;
const PACE_KNEE: usize = 10;
/// A step of a table, and a fresh line of the vector, in lines moved.
const LINES_PER_TABLE_STEP: f64 = 20.0;
const LINES_PER_FRESH_LINE: f64 = 1.0;
/// To write a byte and read it back.
pub const SECONDS_PER_DISK_BYTE: f64 = 1.2e-9;
/// A product of two machine words.
const SECONDS_PER_PRODUCT: f64 = 0.8e-9;
/// A step of a corner's program.
const SECONDS_PER_CORNER_STEP: f64 = 9.5e-9;
/// A turn has so many times the steps for each point of its arms, because it swells on its diagonal.
const TURN_GROWTH: f64 = 1.66;
/// Centres that share no strips take longer, and so do a check's smaller leaves.
const UNSHARED_PACE: f64 = 1.12;
const CHECK_PACE: f64 = 1.35;
/// To build those programs at the narrowest width below. It grows with about this power of the width.
const SECONDS_OF_CORNER_TABLES: f64 = 0.3;
const CORNER_TABLES_POWER: i32 = 4;
/// A narrower board is swept, or its turns are placed, before those programs are built.
pub const NARROWEST_CORNERED: usize = 11;
/// A unit of an itinerary's work.
const SECONDS_PER_STATE_WORD: f64 = 1.45e-9;

/// The share of each kind of work that only one thread does.
const SERIAL_SWEEPING: f64 = 0.01;
const SERIAL_BUILDING: f64 = 0.2;
const SERIAL_POWERING: f64 = 0.1;
const SERIAL_PLACING: f64 = 0.04;

/// Shorter work is not worth starting threads for, or looking for a faster method.
pub const NEGLIGIBLE_SECONDS: f64 = 1e-3;

/// The program itself, with what its allocator keeps to hand.
const PROCESS_BYTES: u64 = 14 << 20;
/// Each thread that places points.
const PLACING_THREAD_BYTES: u64 = 2 << 20;
/// A thread that powers, with the transforms of its longest product.
const POWERING_THREAD_BYTES: u64 = 24 << 20;
/// Threads that place points may take this share of the memory.
const PLACING_THREADS_SHARE: f64 = 0.25;
/// What a frontier's states really take, as a share of their forecast. On boards it is 0.2 to 0.5.
const STATES_OVER_FORECAST: f64 = 0.5;
/// What a point and an edge take at most, from the caller's lists to a finished itinerary.
pub const POINT_BYTES: u64 = 400;
pub const EDGE_BYTES: u64 = 64;
/// What an MPI library takes, unless it is measured to take more. Open MPI takes 11 MiB on one machine.
pub const MPI_BYTES: u64 = 14 << 20;

/// Work of which a trial can tell the speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kernel {
    Sweep(Entry, Option<Modulus>),
    Power(Option<Modulus>),
    Liberties,
    Corners,
}

/// What a task takes of each process.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub kernel: Option<Kernel>,
    /// Seconds of work that threads share, and that they do not.
    pub shared: f64,
    pub serial: f64,
    /// The same work, in the units by which it advances a job.
    pub units: f64,
    pub threads: usize,
    /// Whether more would have had work, if there had been memory for them.
    pub is_short_of_threads: bool,
    pub memory: u64,
    /// If that is only a forecast: the width of the frontier, and the least that it can take.
    pub frontier: Option<(usize, u64)>,
    pub states: u64,
    pub entry_bits: u32,
    /// One snapshot, for all ranks.
    pub snapshot_bytes: u64,
    pub scratch_bytes: u64,
    pub written_bytes: f64,
    pub traffic_bytes: f64,
}

impl Cost {
    pub fn of_sweep(blueprint: &Blueprint, route: Route) -> Self {
        let (entry, units) = (blueprint.layout().entry, blueprint.work(route));
        let arithmetic = match entry {
            Entry::Bits16 => RESIDUE_PACES[0],
            Entry::Bits32 => RESIDUE_PACES[1],
            Entry::Bits64 => route.modulus.map_or(1.0, |_| RESIDUE_PACES[2]),
        };
        let width = PACE_PER_POINT.powi(route.cut.width().saturating_sub(PACE_KNEE) as i32);
        let cost = Self {
            kernel: Some(Kernel::Sweep(entry, route.modulus)),
            units,
            threads: blueprint.threads(),
            is_short_of_threads: blueprint.is_short_of_threads(),
            memory: blueprint.memory(),
            states: blueprint.states(),
            entry_bits: entry as u32,
            snapshot_bytes: blueprint.snapshot_bytes(),
            scratch_bytes: blueprint.scratch_bytes(),
            written_bytes: blueprint.written_bytes(route),
            traffic_bytes: blueprint.traffic_bytes(route),
            ..Self::default()
        };
        cost.plus(units * arithmetic * width * SECONDS_PER_LINE, SERIAL_SWEEPING)
    }

    /// With the tables and the fresh pages of an engine.
    pub fn with_building(self, blueprint: &Blueprint) -> Self {
        let (steps, lines) = blueprint.building_work();
        let lines = steps * LINES_PER_TABLE_STEP + lines * LINES_PER_FRESH_LINE;
        self.plus(lines * SECONDS_PER_LINE, SERIAL_BUILDING)
    }

    /// It follows the sweep that gives its terms, in the memory that that set aside for it. A narrow
    /// sweep has work for few threads, and powering takes as many more as fit.
    pub fn of_power(powering: Powering, sweep: Self, threads: usize, budget: u64) -> Self {
        let units = powering.products().iter().sum();
        let idle = threads.saturating_sub(sweep.threads) as u64;
        let useful = (units * SECONDS_PER_PRODUCT / NEGLIGIBLE_SECONDS) as u64;
        let room = budget.saturating_sub(sweep.memory) / POWERING_THREAD_BYTES;
        let more = idle.min(useful).min(room);
        let cost = Self {
            threads: sweep.threads + more as usize,
            memory: sweep.memory + more * POWERING_THREAD_BYTES,
            kernel: Some(Kernel::Power(powering.modulus)),
            units,
            snapshot_bytes: powering.memory() as u64 / 2,
            shared: 0.0,
            serial: 0.0,
            traffic_bytes: 0.0,
            ..sweep
        };
        cost.plus(units * SECONDS_PER_PRODUCT, SERIAL_POWERING)
    }

    /// The run keeps `kept` bytes meanwhile. Also gives the bytes that are taken before any state.
    pub fn of_placing(
        itinerary: &Itinerary,
        threads: usize,
        budget: u64,
        kept: u64,
    ) -> (Self, u64) {
        let (peak, units) = (itinerary.peak(), itinerary.work());
        let seconds = units * SECONDS_PER_STATE_WORD;
        let useful = if seconds < NEGLIGIBLE_SECONDS || peak.width == 0 { 1 } else { threads };
        // A thread that does not quite fit is charged in part, so more memory never leaves less.
        let room = (budget.saturating_sub(PROCESS_BYTES) as f64 * PLACING_THREADS_SHARE) as u64;
        let for_threads = room.clamp(PLACING_THREAD_BYTES, PLACING_THREAD_BYTES * useful as u64);
        let (threads, taken) =
            ((for_threads / PLACING_THREAD_BYTES) as usize, PROCESS_BYTES + for_threads + kept);
        let states_bytes = peak.least_bytes.max((peak.bytes as f64 * STATES_OVER_FORECAST) as u64);
        let cost = Self {
            kernel: Some(Kernel::Liberties),
            units,
            threads,
            is_short_of_threads: threads < useful,
            memory: taken.saturating_add(states_bytes),
            frontier: Some((peak.width, taken.saturating_add(peak.least_bytes))),
            states: peak.states,
            entry_bits: u64::BITS,
            snapshot_bytes: states_bytes,
            ..Self::default()
        };
        (cost.plus(seconds, SERIAL_PLACING), taken)
    }

    /// Threads give way to memory. The run keeps `kept` bytes meanwhile.
    pub fn of_share(
        Share { pieces, list, budget }: &Share,
        width: usize,
        resources: Resources,
        kept: u64,
    ) -> Self {
        let Some(&costliest) = list.first() else {
            return Self { kernel: Some(Kernel::Corners), threads: 1, ..Self::default() };
        };
        let units = pieces.cost_of(list) as f64 / resources.ranks as f64;
        let useful =
            resources.threads.min((units / pieces.cost(costliest) as f64).ceil() as usize).max(1);
        let threads = (1..=useful).rfind(|&it| pieces.memory(it, *budget) <= *budget).unwrap_or(1);
        let growth = (width as f64 / NARROWEST_CORNERED as f64).powi(CORNER_TABLES_POWER);
        let cost = Self {
            kernel: Some(Kernel::Corners),
            shared: units * steps_per_cost(pieces) * SECONDS_PER_CORNER_STEP,
            units,
            threads,
            is_short_of_threads: threads < useful,
            memory: kept + pieces.memory(threads, *budget),
            states: pieces.entries(),
            entry_bits: u16::BITS,
            snapshot_bytes: (size_of::<u32>() * list.len()) as u64,
            ..Self::default()
        };
        cost.plus(growth * SECONDS_OF_CORNER_TABLES, SERIAL_BUILDING)
    }

    /// On a machine whose cores take `slowness` times as long. The disk works beside them.
    pub fn seconds_at(&self, slowness: f64, seconds_per_byte: f64) -> f64 {
        let computing = self.serial + self.shared / self.threads.max(1) as f64;
        (computing * slowness).max(self.written_bytes * seconds_per_byte)
    }

    pub fn seconds(&self) -> f64 {
        self.seconds_at(1.0, SECONDS_PER_DISK_BYTE)
    }

    fn plus(self, seconds: f64, serial_share: f64) -> Self {
        let serial = seconds * serial_share;
        Self { shared: self.shared + seconds - serial, serial: self.serial + serial, ..self }
    }
}

/// About how many steps of a program a unit of a piece's cost takes, as counted for each cut.
fn steps_per_cost(Pieces { cut, purpose, .. }: &Pieces) -> f64 {
    let strips = cut.length as f64;
    let turn =
        TURN_GROWTH.powf(strips) * if cut.fixed() == cut.pinned { UNSHARED_PACE } else { 1.0 };
    let steps = match cut.sides {
        Sides::Square => 5.7 * turn,
        Sides::Mirrored => 2.7 * turn,
        Sides::Uneven => 3.4 * turn,
        Sides::HalfTurn { swapped: false } => 0.8 * strips,
        Sides::HalfTurn { swapped: true } => 9.1 * strips,
        Sides::QuarterTurn { swapped: false } => 0.55 * strips,
        Sides::QuarterTurn { swapped: true } => 3.7 * strips,
    };
    steps * if *purpose == Purpose::Check { CHECK_PACE } else { 1.0 }
}
