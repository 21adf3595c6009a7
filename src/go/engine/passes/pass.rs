//! The passes of a visit: in each, every point of the moving half goes down a row, in place.
//!
//! ```text
//! for each tile                                   tiles share no entries
//!     for each pass and plane                     while the tile is in cache
//!         for each level, deepest first           effects only ever shorten the stack
//!             for each band: run the kernel       exports wait in the outbox for the next level
//!         merge blocks across the seam            if this pass ends a row
//! ```
#![allow(unsafe_code, reason = "threads change their own bands of the shared slab")]

use std::borrow::Cow;

use super::entries;
use super::kernel::{Inbox, Turn};
use super::panel::{Panel, SharedSlab};
use super::schedule::{Schedule, TileTask};
use super::transfer::Digit;
use crate::Job;
use crate::go::engine::arithmetic::{Numbers, with_lanes};
use crate::go::engine::tables::{Band, Link, Phase, Side, Tables, Tile};
use crate::go::engine::vector::Line;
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

/// What the bands of one level leave for the next.
struct Outbox<'a> {
    lines: &'a mut [Line],
    /// By band: whether it has written its exports. If not, they are all zero.
    written: Vec<bool>,
}

/// A tile during its visit.
struct OpenTile<'a, 's> {
    task: &'a TileTask,
    /// By level, then band.
    panels: Vec<Vec<Panel<'s>>>,
    /// For the even levels, and the odd.
    outboxes: [Outbox<'a>; 2],
}

/// A band of a task, and its share of the outbox.
struct BandTask<'a, 's> {
    task: &'a TileTask,
    depth: usize,
    index: usize,
    panel: &'a mut Panel<'s>,
    inbox: &'a Outbox<'a>,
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
        &self,
        wave: &'a [TileTask],
        registers: &mut [&mut [Line]],
        mut space: &'a mut [Line],
    ) {
        let mut take = |lines| Outbox {
            lines: space.split_off_mut(..lines).expect("the wave fits the outbox"),
            written: Vec::new(),
        };
        let open = |task: &'a TileTask| OpenTile {
            task,
            panels: Vec::new(),
            outboxes: task.outbox.map(&mut take),
        };
        let mut tiles: Vec<OpenTile> = wave.iter().map(open).collect();
        share_out(registers, tiles.iter_mut(), |_, tile| tile.panels = self.panels(tile.task));
        if self.transposes {
            let panels = tiles.iter_mut().flat_map(|tile| tile.panels.iter_mut().flatten());
            share_out(registers, panels, |_, panel| self.transpose(panel));
        }
        let levels = wave.iter().map(|task| task.export_starts.len()).max().unwrap_or(0);
        for pass in self.passes {
            tiles.iter_mut().flat_map(|it| &mut it.outboxes).for_each(|it| it.written.clear());
            for depth in (0..levels.min(pass.rows + 1)).rev() {
                let bands = tiles.iter_mut().flat_map(|tile| tile.bands(depth));
                share_out(registers, bands, |registers, it| self.take_turn(it, pass, registers));
            }
            if pass.phase == Phase::Follow {
                share_out(registers, tiles.iter_mut(), |_, tile| self.merge_blocks(tile, pass));
            }
            self.job.advance(wave.iter().map(|task| task.lines as u64).sum());
        }
    }

    fn tile(&self, task: &TileTask) -> &Tile {
        &self.tables.half(self.resting).tiles[task.tile]
    }

    fn panels(&self, task: &TileTask) -> Vec<Vec<Panel<'_>>> {
        let panel = |band: &Band| {
            let slots = self.tables.half(self.resting.other()).index(band.stack).len;
            // SAFETY: the schedule has each of the slab's tiles once, and a tile is opened once.
            unsafe { self.slab.panel(band, slots / self.tables.lanes()) }
        };
        self.tile(task).levels.iter().map(|level| level.iter().map(panel).collect()).collect()
    }

    fn take_turn(&self, next: BandTask, pass: &Pass, registers: &mut [Line]) {
        if self.job.is_cancelled() {
            return;
        }
        let (task, depth, digit) = (next.task, next.depth, pass.digit);
        let (tile, moving) = (self.tile(task), self.resting.other());
        let band = &tile.levels[depth][next.index];
        let panel = next.panel;
        if pass.rows == 0 {
            let words = self.tables.half(self.resting).words(tile.owner, band);
            return entries::write_first_row(panel, digit.plane, words, self.tables.half(moving));
        }
        let is_written =
            |feed: &(_, Link)| next.inbox.written.get(feed.1.band as usize) == Some(&true);
        let mut feeds = Cow::from(&band.feeds);
        if !feeds.iter().all(is_written) {
            feeds.to_mut().retain(is_written);
        }
        let may_be_zero = pass.rows <= SPARSE_ROWS && digit.below.is_none() && feeds.is_empty();
        *next.written = !(may_be_zero && entries::is_zero(panel, digit.plane, self.tables.lanes()));
        if !*next.written {
            return;
        }
        let turn = Turn {
            phase: pass.phase,
            digit,
            band,
            index: self.tables.half(moving).index(band.stack.canonical()),
            program: self.tables.program(moving, pass.phase, band.stack),
            inbox: Inbox {
                lines: next.inbox.lines,
                starts: task.export_starts.get(depth + 1).map_or(&[], Vec::as_slice),
                feeds: &feeds,
            },
        };
        with_lanes!(self.numbers, self.job.simd(), lanes => {
            lanes.take(&turn, panel, registers, next.exports);
        });
    }

    fn transpose(&self, panel: &mut Panel) {
        for pass in self.passes {
            entries::transpose(panel, pass.digit.plane, self.tables.lanes());
        }
    }

    fn merge_blocks(&self, open: &mut OpenTile, pass: &Pass) {
        if self.job.is_cancelled() {
            return;
        }
        let (tile, moving) = (self.tile(open.task), self.tables.half(self.resting.other()));
        let panels = &mut open.panels[..tile.levels.len().min(pass.rows + 2)];
        with_lanes!(self.numbers, self.job.simd(), lanes => {
            lanes.merge_blocks(tile, moving, panels, pass.digit.plane);
        });
    }
}

impl<'s> OpenTile<'_, 's> {
    /// The bands of one level.
    fn bands(&mut self, depth: usize) -> impl Iterator<Item = BandTask<'_, 's>> {
        let (task, [even, odd]) = (self.task, &mut self.outboxes);
        let (outbox, inbox) = if depth.is_multiple_of(2) { (even, &*odd) } else { (odd, &*even) };
        let panels = self.panels.get_mut(depth).map_or(&mut [][..], Vec::as_mut_slice);
        let mut rest = outbox.lines.get_mut(1..).unwrap_or_default();
        outbox.written.resize(panels.len(), false);
        let bands = panels.iter_mut().zip(&mut outbox.written).enumerate();
        bands.map(move |(index, (panel, written))| {
            let starts = &task.export_starts[depth];
            let exports = rest.split_off_mut(..starts[index + 1] - starts[index]);
            let exports = exports.expect("the level fits its outbox");
            BandTask { task, depth, index, panel, inbox, exports, written }
        })
    }
}
