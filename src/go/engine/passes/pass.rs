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
use super::panel::{Panel, Plane, SharedSlab};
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

/// A band of a task, and its share of the outbox.
struct BandTask<'a> {
    task: &'a TileTask,
    depth: usize,
    index: usize,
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

    fn run_wave(&self, wave: &[TileTask], registers: &mut [&mut [Line]], mut space: &mut [Line]) {
        let mut take = |lines| Outbox {
            lines: space.split_off_mut(..lines).expect("the wave fits the outbox"),
            written: Vec::new(),
        };
        let mut outboxes: Vec<_> = wave.iter().map(|task| task.outbox.map(&mut take)).collect();
        let levels = wave.iter().map(|task| task.export_starts.len()).max().unwrap_or(0);
        if self.transposes {
            let bands = wave.iter().flat_map(|task| self.tile(task).bands());
            share_out(registers, bands, |_, band| self.transpose(band));
        }
        for pass in self.passes {
            outboxes.iter_mut().flatten().for_each(|outbox| outbox.written.clear());
            for depth in (0..levels.min(pass.rows + 1)).rev() {
                let bands = wave.iter().zip(&mut outboxes).flat_map(|(task, [even, odd])| {
                    let (outbox, inbox) = if depth % 2 == 0 { (even, odd) } else { (odd, even) };
                    bands(task, depth, inbox, outbox)
                });
                share_out(registers, bands, |registers, it| self.take_turn(it, pass, registers));
            }
            if pass.phase == Phase::Follow {
                share_out(registers, wave.iter(), |_, task| {
                    self.merge_blocks(self.tile(task), pass.rows, pass.digit.plane)
                });
            }
            self.job.advance(wave.iter().map(|task| task.lines as u64).sum());
        }
    }

    fn tile(&self, task: &TileTask) -> &Tile {
        &self.tables.half(self.resting).tiles[task.tile]
    }

    fn panel(&self, band: &Band) -> Panel<'_> {
        let slots = self.tables.half(self.resting.other()).index(band.stack).len;
        // SAFETY: the schedule has each of the slab's tiles once. Each stage of a wave hands every
        // band, or every tile, to one thread, and drops its panels before the next stage.
        unsafe { self.slab.panel(band, slots / self.tables.lanes()) }
    }

    fn take_turn(&self, next: BandTask, pass: &Pass, registers: &mut [Line]) {
        if self.job.is_cancelled() {
            return;
        }
        let (task, depth, digit) = (next.task, next.depth, pass.digit);
        let (tile, moving) = (self.tile(task), self.resting.other());
        let band = &tile.levels[depth][next.index];
        let panel = &mut self.panel(band);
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
            index: self.tables.half(moving).index(band.stack),
            program: &self.tables.programs(moving, pass.phase)[band.stack.index()],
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

    fn transpose(&self, band: &Band) {
        let panel = &mut self.panel(band);
        for pass in self.passes {
            entries::transpose(panel, pass.digit.plane, self.tables.lanes());
        }
    }

    fn merge_blocks(&self, tile: &Tile, rows: usize, plane: Plane) {
        if self.job.is_cancelled() || tile.bands().all(|band| band.merges.is_empty()) {
            return;
        }
        let panels = |level: &Vec<Band>| level.iter().map(|band| self.panel(band)).collect();
        let mut panels: Vec<Vec<_>> = tile.levels.iter().take(rows + 2).map(panels).collect();
        let moving = self.tables.half(self.resting.other());
        with_lanes!(self.numbers, self.job.simd(), lanes => {
            lanes.merge_blocks(tile, moving, &mut panels, plane);
        });
    }
}

/// The bands of one level of a tile.
fn bands<'a>(
    task: &'a TileTask,
    depth: usize,
    inbox: &'a Outbox,
    outbox: &'a mut Outbox,
) -> impl Iterator<Item = BandTask<'a>> {
    let starts = task.export_starts.get(depth).map_or(&[][..], Vec::as_slice);
    let mut rest = outbox.lines.get_mut(1..).unwrap_or_default();
    outbox.written.resize(starts.len().saturating_sub(1), false);
    starts.windows(2).zip(&mut outbox.written).enumerate().map(move |(index, (ends, written))| {
        let exports = rest.split_off_mut(..ends[1] - ends[0]).expect("the level fits its outbox");
        BandTask { task, depth, index, inbox, exports, written }
    })
}
