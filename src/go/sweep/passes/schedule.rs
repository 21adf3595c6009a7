//! Sharing the tiles of a slab among threads, within a fixed amount of outbox.
//!
//! Most tiles go to one thread each, which keeps their outbox in its cache. A tile is *oversized*
//! if it would hold up the pass or overflow a thread's outbox. Those go first, in *waves*, with all
//! threads sharing the bands of each level.

use std::cmp::Reverse;

use crate::go::sweep::tables::{Phase, Side, Tables};
use crate::sort;

/// No tile that a thread takes alone is more than this fraction of the thread's share. Waves
/// move lines between caches, so they are a last resort.
const TILES_PER_THREAD: usize = 2;

/// A tile, with what a pass needs to know about it.
pub struct TileTask {
    /// Its place among the tiles of the resting half.
    pub tile: usize,
    /// Where each band's exports start in the outbox, and where it ends.
    pub export_starts: Vec<usize>,
    /// The lines that it changes in each plane.
    pub lines: usize,
}

impl TileTask {
    pub fn new(tables: &Tables, resting: Side, tile: usize) -> Self {
        let moving = resting.other();
        // Shifted reads need a spare line before and after a band's exports.
        let mut task = Self { tile, export_starts: vec![1], lines: 0 };
        for band in &tables.half(resting).tiles[tile].bands {
            let [lead, follow] =
                Phase::BOTH.map(|it| tables.program(moving, it, band.stack).exports());
            task.export_starts.push(task.outbox_lines() + lead.max(follow) + 1);
            task.lines += tables.half(moving).index(band.stack).len;
        }
        task
    }

    pub fn outbox_lines(&self) -> usize {
        self.export_starts[self.export_starts.len() - 1]
    }
}

pub struct Schedule {
    pub waves: Vec<Vec<TileTask>>,
    /// Largest first.
    pub singles: Vec<TileTask>,
}

impl Schedule {
    /// Every task must fit `outbox_lines` by itself.
    pub fn new(mut tasks: Vec<TileTask>, threads: usize, outbox_lines: usize) -> Self {
        sort::by_key(&mut tasks, |task| Reverse(task.lines));
        let total: usize = tasks.iter().map(|task| task.lines).sum();
        let (oversized, singles): (Vec<_>, Vec<_>) = tasks.into_iter().partition(|task| {
            let too_long = threads > 1 && task.lines > total / (threads * TILES_PER_THREAD);
            too_long || task.outbox_lines() > outbox_lines / threads
        });
        let mut waves: Vec<Vec<TileTask>> = Vec::new();
        let mut room = 0;
        for task in oversized {
            if task.outbox_lines() > room {
                waves.push(Vec::new());
                room = outbox_lines;
            }
            room -= task.outbox_lines();
            waves.last_mut().expect("there is a wave with room").push(task);
        }
        Self { waves, singles }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The tiles in each wave, for tasks of these lines and outboxes beside many small ones.
    fn waves(tasks: &[(usize, usize)], threads: usize, outbox_lines: usize) -> Vec<Vec<usize>> {
        let small = 1600 - tasks.iter().map(|it| it.0).sum::<usize>();
        let all = tasks.iter().copied().chain(vec![(1, 2); small]).enumerate();
        let task = |(tile, (lines, outbox))| TileTask { tile, lines, export_starts: vec![outbox] };
        let schedule = Schedule::new(all.map(task).collect(), threads, outbox_lines);
        let in_waves = schedule.waves.iter().flatten().count();
        assert_eq!(in_waves + schedule.singles.len(), tasks.len() + small);
        schedule.waves.iter().map(|wave| wave.iter().map(|it| it.tile).collect()).collect()
    }

    #[test]
    fn only_oversized_tiles_go_in_waves_and_each_wave_fits_the_outbox() {
        assert_eq!(waves(&[(400, 50), (401, 2)], 2, 100), [[1]]);
        assert_eq!(waves(&[(5, 51)], 2, 100), [[0]]);
        assert!(waves(&[(1000, 100)], 1, 100).is_empty());
        assert_eq!(waves(&[(600, 60), (500, 40)], 2, 100), [[0, 1]]);
        assert_eq!(waves(&[(600, 60), (500, 41)], 2, 100), [[0], [1]]);
    }
}
