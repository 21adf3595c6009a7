//! Why a plan cannot run now.

use std::collections::BTreeSet;

use super::Plan;
use super::choice::MOST_SLABS;
use super::planner::CORNERED_BOARDS;
use super::resources::Resources;
use super::task::{Agenda, Start, Task, Work};
use crate::go::limits::MAX_WIDTH;
use crate::go::question::Subject;
use crate::go::store::Keeping;
use crate::go::sweep::{Cut, Entry, Geometry, Layout};
use crate::go::{Error, Method, Options};

/// Refuses what no plan can serve. This comes first, because such a table may be huge.
pub fn require_sense(
    largest: &Subject,
    options: &Options,
    resources: Resources,
) -> Result<(), Error> {
    let (part, method) = (largest.part, options.method);
    let by_liberties = largest.positions.by_liberties || method == Some(Method::Liberties);
    let swept = largest.rectangles().filter(|_| !by_liberties).map(|it| it.last);
    let refusal = match swept {
        _ if part.is_some()
            && method != Some(Method::Corners)
            && (options.modulus.is_some() || options.verify) =>
        {
            "a part of a sweep takes no modulus and is not verified; the run that combines the parts is"
        }
        _ if options.scratch.is_some() && resources.ranks > 1 => {
            "a scratch folder is for one process, not for several ranks"
        }
        _ if matches!(method, Some(Method::Given | Method::Evident)) => {
            "that method counts nothing"
        }
        None if method.is_some() && !by_liberties => {
            "that method counts only plane rectangles, and not by stones"
        }
        None if resources.ranks > 1 => "ranks can share only a sweep or a count by corners",
        Some(board) if board.width() > MAX_WIDTH as usize && largest.given.is_none() => {
            if method != Some(Method::Corners) {
                let (needed, available) = (least_memory(board.width()), resources.budget);
                return Err(Error::TooWide { board, needed, available });
            }
            CORNERED_BOARDS
        }
        _ => return Ok(()),
    };
    Err(Error::InvalidOptions(refusal))
}

impl Plan {
    /// The error that a count would give before it starts, if any: for lack of memory or disk, or
    /// because its saved work needs something that it has not been given.
    pub fn require_fit(&self) -> Result<(), Error> {
        // Largest first, so that a refusal names the board that needs most.
        for agenda in self.agendas.iter().rev() {
            let left = || agenda.tasks().filter(|task| task.start != Start::Done);
            self.require_parts(agenda)?;
            left().try_for_each(|task| self.require_resumable(task))?;
            let largest = left().max_by_key(|task| self.least_memory(task));
            largest.map_or(Ok(()), |task| self.require_memory(agenda, task))?;
            // Each task's files are deleted before the next one's are made.
            let mut freed = 0;
            for task in left() {
                if let Start::Saved { taken_bytes, .. } = task.start {
                    freed += taken_bytes;
                }
                self.require_disk(task, freed)?;
            }
        }
        Ok(())
    }

    /// The parts of a count by corners may take days, and are not counted unasked. Those of a check are.
    fn require_parts(&self, agenda: &Agenda) -> Result<(), Error> {
        let part = |task: &Task| match task.work {
            Work::Corners(_, part) if part.of > 1 && agenda.subject.part.is_none() => Some(part),
            _ => None,
        };
        let parts: Vec<_> =
            agenda.terms.iter().flat_map(|it| it.count.left()).filter_map(part).collect();
        let (Some(first), Some(checkpoint)) = (parts.first(), &self.options.checkpoint) else {
            return Ok(());
        };
        let missing: BTreeSet<_> =
            parts.iter().filter(|it| it.of == first.of).map(|it| it.number).collect();
        let (path, missing) = (checkpoint.folder.clone(), missing.into_iter().collect());
        Err(Error::MissingParts { path, missing, of: first.of })
    }

    fn require_resumable(&self, task: &Task) -> Result<(), Error> {
        let (needed, available) = (self.least_memory(task), self.budget());
        Err(match task.start.clone() {
            Start::Elsewhere { path, scratch } => Error::ResumeNeedsScratch { path, scratch },
            Start::Saved { path, ranks, .. } if ranks != self.resources.ranks => {
                Error::ResumeNeedsRanks { path, ranks }
            }
            Start::Saved { path, .. } if needed > available => {
                Error::ResumeNeedsMemory { path, needed, available }
            }
            _ => return Ok(()),
        })
    }

    /// A count goes ahead on a forecast that is too large, and stops if that comes true.
    fn least_memory(&self, task: &Task) -> u64 {
        task.cost.frontier.map_or(self.resources.memory(&task.cost), |(_, least)| least)
    }

    fn require_memory(&self, agenda: &Agenda, task: &Task) -> Result<(), Error> {
        let (needed, available) = (self.least_memory(task), self.budget());
        Err(match (task.cost.frontier, agenda.subject.series) {
            _ if needed <= available => return Ok(()),
            (None, Some(series)) => {
                // To plan a wide board for the disk takes a second.
                let may_fit = least_memory(series.last.width()) / MOST_SLABS as u64 <= available;
                let fits_on_disk = may_fit && self.would_fit_on_disk();
                Error::NotEnoughMemory { board: series.last, needed, available, fits_on_disk }
            }
            (Some((width @ 1.., _)), _) => Error::FrontierTooLarge { width, needed, available },
            _ => Error::MemoryOutgrown { available },
        })
    }

    /// The folders have `freed` bytes more than they have now.
    fn require_disk(&self, task: &Task, freed: u64) -> Result<(), Error> {
        let (Resources { checkpoint, scratch, .. }, cost) = (self.resources, task.cost);
        let (Some(settings), Some(own)) = (&self.options.checkpoint, checkpoint) else {
            return Ok(());
        };
        let (path, volume, needed, file) = match &task.keeping {
            Keeping::OnDisk(path) => {
                let volume = scratch.filter(|_| self.options.scratch.as_ref() == Some(path));
                (path, volume.unwrap_or(own), cost.scratch_bytes, cost.scratch_bytes)
            }
            &Keeping::Snapshots { ranks } => {
                let one = cost.snapshot_bytes;
                (&settings.folder, own, one.saturating_mul(2), one / ranks as u64)
            }
        };
        let (path, free, largest) =
            (path.clone(), volume.free.saturating_add(freed), volume.largest_file);
        match (needed > free, file > largest) {
            (true, _) => Err(Error::NotEnoughDisk { path, needed, free }),
            (_, true) => Err(Error::FileTooLarge { path, needed: file, largest }),
            _ => Ok(()),
        }
    }
}

/// A floor on the bytes of one residue: each further column multiplies them by more than 4.
fn least_memory(width: usize) -> u64 {
    const KNOWN_WIDTH: usize = 10;
    let known = Geometry::new(Cut::middle(KNOWN_WIDTH), Layout::in_memory(Entry::Bits64, 1));
    let columns = width.checked_sub(KNOWN_WIDTH);
    columns.map_or(0, |it| (2 * known.states()).saturating_mul(4u64.saturating_pow(it as u32)))
}
