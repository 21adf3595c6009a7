//! The passes of a visit: in each, every point of the moving half goes down a row, in place.
//!
//! ```text
//! for each tile                                   tiles share no entries
//!     for each pass and plane                     while the tile is in cache
//!         for each level, deepest first           effects only ever shorten the stack
//!             for each band: run the kernel       exports wait in the outbox for later levels
//!         sew the seam                            if this pass ends a row
//! ```
#![allow(unsafe_code, reason = "threads change their own bands of the shared slab")]

use super::entries;
use super::kernel::{Inbox, Turn};
use super::panel::{Panel, SharedSlab};
use super::schedule::{Schedule, TileTask};
use super::transfer::Digit;
use crate::Job;
use crate::go::sweep::arithmetic::{Numbers, with_lanes};
use crate::go::sweep::tables::{Band, Phase, Side, Tables, Tile};
use crate::go::sweep::vector::Line;
use crate::go::threads::share_out;

/// A pass over one plane.
pub struct Pass {
    pub phase: Phase,
    pub digit: Digit,
    /// The rows so far. Each open block crosses the cut in a row of its own, so deeper stacks hold
    /// only zeros.
    pub rows: usize,
}

pub struct Passes<'a> {
    pub numbers: Numbers,
    pub tables: &'a Tables,
    pub job: &'a Job,
    pub resting: Side,
    pub slab: &'a SharedSlab<'a>,
    /// Whether the squares have the wrong half in their lanes at first.
    pub transposes: bool,
    pub passes: &'a [Pass],
}

/// In so many rows few links can form, and many bands are still all zero.
const SPARSE_ROWS: usize = 2;

/// A tile during its visit.
struct OpenTile<'a, 's> {
    tile: &'a Tile,
    task: &'a TileTask,
    panels: Vec<Panel<'s>>,
    outbox: &'a mut [Line],
    /// By band: whether it has written its exports in this pass. If not, they are all zero.
    written: Vec<bool>,
}

/// A band of an open tile, and its share of the outbox.
struct BandTask<'a, 's> {
    owner: usize,
    band: &'a Band,
    panel: &'a mut Panel<'s>,
    inbox: Inbox<'a>,
    exports: &'a mut [Line],
    written: &'a mut bool,
}

impl Passes<'_> {
    /// `registers` has a buffer for each thread.
    pub fn run(&self, schedule: &Schedule, registers: &mut [&mut [Line]], outbox: &mut [Line]) {
        for wave in &schedule.waves {
            self.run_wave(wave, registers, outbox);
        }
        let outboxes = outbox.chunks_exact_mut(outbox.len() / registers.len());
        let mut workers: Vec<_> = registers.iter_mut().zip(outboxes).collect();
        share_out(&mut workers, schedule.singles.chunks(1), |(registers, outbox), task| {
            self.run_wave(task, std::slice::from_mut(registers), outbox);
        });
    }

    fn run_wave<'a>(
        &'a self,
        wave: &'a [TileTask],
        registers: &mut [&mut [Line]],
        mut space: &'a mut [Line],
    ) {
        let open = |task: &'a TileTask| OpenTile {
            tile: &self.tables.half(self.resting).tiles[task.tile],
            task,
            panels: Vec::new(),
            outbox: space.split_off_mut(..task.outbox_lines()).expect("the wave fits the outbox"),
            written: vec![false; task.export_starts.len() - 1],
        };
        let mut tiles: Vec<OpenTile> = wave.iter().map(open).collect();
        share_out(registers, tiles.iter_mut(), |_, open| open.panels = self.panels(open.tile));
        if self.transposes {
            let panels = tiles.iter_mut().flat_map(|tile| &mut tile.panels);
            share_out(registers, panels, |_, panel| self.transpose(panel));
        }
        let deepest = tiles.iter().map(|it| it.tile.bands[0].stack.depth()).max().unwrap_or(0);
        for pass in self.passes {
            tiles.iter_mut().for_each(|tile| tile.written.fill(false));
            for depth in (0..=deepest.min(pass.rows)).rev() {
                let bands = tiles.iter_mut().flat_map(|tile| tile.level(depth));
                share_out(registers, bands, |registers, it| self.take_turn(it, pass, registers));
            }
            if pass.phase == Phase::Follow {
                share_out(registers, tiles.iter_mut(), |_, tile| self.sew(tile, pass));
            }
            self.job.advance(wave.iter().map(|task| task.lines as u64).sum());
        }
    }

    fn panels(&self, tile: &Tile) -> Vec<Panel<'_>> {
        let panel = |band: &Band| {
            let slots = self.tables.half(self.resting.other()).index(band.stack).len;
            // SAFETY: the schedule has each of the slab's tiles once, and a tile is opened once.
            unsafe { self.slab.panel(band, slots / self.tables.lanes()) }
        };
        tile.bands.iter().map(panel).collect()
    }

    fn take_turn(&self, next: BandTask, pass: &Pass, registers: &mut [Line]) {
        if self.job.is_cancelled() {
            return;
        }
        let BandTask { owner, band, panel, inbox, exports, written } = next;
        let (digit, moving) = (pass.digit, self.resting.other());
        if pass.rows == 0 {
            let words = self.tables.half(self.resting).words(owner, band);
            return entries::write_first_row(panel, digit.plane, words, self.tables.half(moving));
        }
        let is_fed = || band.feeds.iter().any(|(_, link)| inbox.written[link.band as usize]);
        let may_be_zero = pass.rows <= SPARSE_ROWS && digit.below.is_none() && !is_fed();
        *written = !(may_be_zero && entries::is_zero(panel, digit.plane, self.tables.lanes()));
        if !*written {
            return;
        }
        let turn = Turn {
            phase: pass.phase,
            digit,
            band,
            index: self.tables.half(moving).index(band.stack.canonical()),
            program: self.tables.program(moving, pass.phase, band.stack),
            inbox,
        };
        with_lanes!(self.numbers, self.job.simd(), lanes => {
            lanes.take(&turn, panel, registers, exports);
        });
    }

    fn transpose(&self, panel: &mut Panel) {
        for pass in self.passes {
            entries::transpose(panel, pass.digit.plane, self.tables.lanes());
        }
    }

    fn sew(&self, open: &mut OpenTile, pass: &Pass) {
        if self.job.is_cancelled() {
            return;
        }
        let (tile, moving) = (open.tile, self.tables.half(self.resting.other()));
        let reached = tile.level(pass.rows + 1).start;
        with_lanes!(self.numbers, self.job.simd(), lanes => {
            lanes.sew(tile, reached, moving, &mut open.panels, pass.digit.plane);
        });
    }
}

impl<'s> OpenTile<'_, 's> {
    fn level(&mut self, depth: usize) -> impl Iterator<Item = BandTask<'_, 's>> {
        let (tile, starts, level) = (self.tile, &self.task.export_starts, self.tile.level(depth));
        let (lines, mut outbox) = self.outbox.split_at_mut(starts[level.start]);
        let (written, flags) = self.written.split_at_mut(level.start);
        let inbox = Inbox { lines, starts, written };
        let bands = self.panels[level.clone()].iter_mut().zip(flags).zip(level);
        bands.map(move |((panel, written), index)| {
            let exports = outbox.split_off_mut(..starts[index + 1] - starts[index]);
            let exports = exports.expect("the tile fits its outbox");
            BandTask { owner: tile.owner, band: &tile.bands[index], panel, inbox, exports, written }
        })
    }
}
