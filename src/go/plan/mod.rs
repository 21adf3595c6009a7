//! What a run will do, and what that will take, before any large memory is taken.
//!
//! The method is chosen here, once. A count, a table, a dry run and a resumed run all read it.

mod choice;
mod forecast;
mod planner;
mod resources;
mod saved;
mod task;

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use super::cluster::Alone;
use super::limits::MAX_WIDTH;
use super::store::Folder;
use super::sweep::{Blueprint, Cut, Entry, Geometry, Layout};
use super::{Board, Error, Event, Options, Table};
use crate::Job;
use planner::{Planner, Request};
use resources::Drafter;
pub(super) use resources::Resources;
pub use task::Method;
pub(super) use task::{SeriesPlan, Task};

const MAX_RANKS: usize = 1 << 14;
/// [`Plan::least_ranks`] looks no further.
const MOST_RANKS_SUGGESTED: usize = 1 << 10;

/// How some boards would be counted, and what that would take.
#[derive(Clone)]
pub struct Plan {
    table: Table,
    request: Request,
    scratch: Option<PathBuf>,
    resources: Resources,
    pub(super) series: Vec<SeriesPlan>,
}

/// Works out how [`count`](super::count) would go, for `ranks` processes. A memory limit in
/// `options` is taken at its word, and a checkpoint folder is read but not changed.
pub fn plan(board: Board, options: &Options, ranks: usize) -> Result<Plan, Error> {
    plan_table(&board.into(), options, ranks)
}

/// As [`plan`], for [`count_table`](super::count_table).
pub fn plan_table(table: &Table, options: &Options, ranks: usize) -> Result<Plan, Error> {
    if !(1..=MAX_RANKS).contains(&ranks) {
        return Err(Error::InvalidOptions("the number of ranks must be from 1 to 16384"));
    }
    let resources = Resources::assumed(options, ranks);
    Plan::check(table, options, resources)?;
    Plan::new(table, options, resources, &Folder::inspect(table, options, &Alone)?, false)
}

impl Plan {
    /// Refuses what no plan can serve. This comes first, because such a table may be huge.
    pub(super) fn check(
        table: &Table,
        options: &Options,
        resources: Resources,
    ) -> Result<(), Error> {
        let board = table.largest();
        let refusal = if table.part.is_some() && options.checkpoint.is_none() {
            "a part needs a checkpoint folder to save its residues in"
        } else if table.part.is_some() && (options.modulus.is_some() || options.verify) {
            "a part takes no modulus and is not verified; the run that combines the parts is"
        } else if options.scratch.is_some() && resources.ranks > 1 {
            "a scratch folder is for one process, not for several ranks"
        } else if board.width() > MAX_WIDTH as usize {
            return Err(Error::TooWide {
                board,
                needed: least_memory(board.width()),
                available: resources.budget,
            });
        } else {
            return Ok(());
        };
        Err(Error::InvalidOptions(refusal))
    }

    /// `folders` has one for each series, or none. With `must_fit`, a board that plainly does not fit
    /// is refused before its sweeps are listed, which may be a million.
    pub(super) fn new(
        table: &Table,
        options: &Options,
        resources: Resources,
        folders: &[Folder],
        must_fit: bool,
    ) -> Result<Self, Error> {
        let drafter = &Drafter::new(resources);
        let request =
            Request { modulus: options.modulus, verify: options.verify, part: table.part };
        let (table, scratch) = (table.clone(), options.scratch.clone());
        let mut plan = Self { table, request, scratch, resources, series: Vec::new() };
        // Largest first, so that a refusal names the board that needs most.
        for (index, series) in plan.table.series().enumerate().collect::<Vec<_>>().into_iter().rev()
        {
            let folder = folders.get(index);
            let planner = Planner { series, request, drafter, folder };
            let choice = planner.choose();
            let may_be_done = request.part.is_some() || folder.is_some_and(Folder::has_work);
            if must_fit
                && !may_be_done
                && !drafter.fits(&choice.blueprint)
                && planner.powered(&choice).is_none()
            {
                return Err(plan.too_little_memory(series.last, choice.blueprint.memory()));
            }
            plan.series.push(planner.plan(choice));
        }
        plan.series.reverse();
        Ok(plan)
    }

    /// How the largest board is counted.
    pub fn method(&self) -> Method {
        self.largest().method
    }

    /// The entries of the largest board's vector, summed over all ranks.
    pub fn states(&self) -> u64 {
        self.largest().blueprint.states()
    }

    /// The bits of each of those entries: 16, 32, or 64 for each digit.
    pub fn entry_bits(&self) -> u32 {
        self.largest().blueprint.layout().entry as u32
    }

    /// The peak memory of each process, in bytes.
    pub fn memory(&self) -> u64 {
        self.most(Blueprint::memory)
    }

    /// The bytes that each process may use.
    pub fn budget(&self) -> u64 {
        self.resources.budget
    }

    /// The threads of each process: those that it was given, unless they do not all fit.
    pub fn threads(&self) -> usize {
        let short = self.left().map(|it| &it.blueprint).filter(|it| it.is_short_of_threads());
        short.map(|it| it.threads()).min().filter(|_| self.fits()).unwrap_or(self.resources.threads)
    }

    /// Whether the memory is within the budget.
    pub fn fits(&self) -> bool {
        self.memory() <= self.budget()
    }

    /// The error that a count would give for lack of memory or disk, if any.
    pub fn require_fit(&self) -> Result<(), Error> {
        for series in self.series.iter().rev() {
            let left = || series.tasks.iter().filter(|task| !task.is_done);
            let needed = left().map(|task| task.blueprint.memory()).max().unwrap_or(0);
            if needed > self.budget() {
                return Err(self.too_little_memory(series.series.last, needed));
            }
            // Each vector is deleted before the next is made.
            let mut free = self.resources.disk.unwrap_or(0);
            for task in left() {
                free = free.saturating_add(task.reserved_bytes);
                let needed = task.blueprint.scratch_bytes();
                if let Some(path) = self.scratch.clone().filter(|_| needed > free) {
                    return Err(Error::NotEnoughDisk { path, needed, free });
                }
            }
        }
        Ok(())
    }

    /// The most disk that a checkpoint takes, in bytes: a snapshot, and the next being written.
    pub fn checkpoint_bytes(&self) -> u64 {
        self.most(Blueprint::snapshot_bytes).saturating_mul(2)
    }

    /// The most disk that a vector takes in the scratch folder, in bytes.
    pub fn scratch_bytes(&self) -> u64 {
        self.most(Blueprint::scratch_bytes)
    }

    /// The bytes that the sweeps that are left write to the scratch folder.
    pub fn written_bytes(&self) -> u64 {
        self.left().map(|it| it.blueprint.written_bytes(it.swept())).sum::<f64>() as u64
    }

    /// The bytes that the sweeps that are left send between ranks.
    pub fn traffic_bytes(&self) -> u64 {
        self.left().map(|it| it.blueprint.traffic_bytes(it.swept())).sum::<f64>() as u64
    }

    /// How many sweeps the count takes, not counting those that verify it.
    pub fn sweeps(&self) -> usize {
        self.tasks().filter(|task| !task.is_check).count()
    }

    /// How many of those the checkpoint holds the results of.
    pub fn done_sweeps(&self) -> usize {
        self.tasks().filter(|task| !task.is_check && task.is_done).count()
    }

    /// How many parts of a count by [`count_part`](super::count_part) would have work.
    pub fn parts(&self) -> usize {
        let largest = self.largest();
        largest.primes.groups_for(largest.series.last)
    }

    /// The fewest ranks on which the whole count would fit in memory, if up to 1024 would do.
    pub fn least_ranks(&self) -> Option<usize> {
        let fits = |ranks| self.fits_with(Resources { ranks, disk: None, ..self.resources });
        let mut enough =
            (0..=MOST_RANKS_SUGGESTED.ilog2()).map(|it| 1 << it).find(|&it| fits(it))?;
        let mut too_few = enough / 2;
        while enough - too_few > 1 {
            let middle = usize::midpoint(too_few, enough);
            if fits(middle) { enough = middle } else { too_few = middle }
        }
        Some(enough)
    }

    /// The time that the sweeps that are left would take on this machine, scaled from timing a small
    /// board and the scratch folder's disk for a fraction of a second. It leaves out the network.
    pub fn estimate_time(&self, job: &Job) -> Result<Duration, Error> {
        let seconds =
            forecast::seconds(&self.left().collect::<Vec<_>>(), self.scratch.as_deref(), job)?;
        Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
    }

    /// What a run says before it starts: which saved work it cannot use, and if it is short of threads.
    pub fn warnings(&self) -> Vec<Event> {
        let threads = Some(self.threads()).filter(|&it| it < self.resources.threads);
        let saved_work = self.series.iter().flat_map(|it| it.warnings.iter().cloned());
        saved_work.chain(threads.map(|threads| Event::FewerThreads { threads })).collect()
    }

    pub(super) fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.series.iter().flat_map(|series| &series.tasks)
    }

    fn left(&self) -> impl Iterator<Item = &Task> {
        self.tasks().filter(|task| !task.is_done)
    }

    fn most(&self, bytes: fn(&Blueprint) -> u64) -> u64 {
        self.left().map(|task| bytes(&task.blueprint)).max().unwrap_or(0)
    }

    fn largest(&self) -> &SeriesPlan {
        self.series.last().expect("a table has a board")
    }

    /// Whether the largest board would fit, if it were started afresh with other resources.
    fn fits_with(&self, resources: Resources) -> bool {
        let series = self.table.series().last().expect("a table has a board");
        let drafter = &Drafter::new(Resources { threads: 1, ..resources });
        Planner { series, request: self.request, drafter, folder: None }.fits()
    }

    fn too_little_memory(&self, board: Board, needed: u64) -> Error {
        let Resources { ranks, budget: available, disk, .. } = self.resources;
        let on_disk = Resources { disk: Some(u64::MAX), ..self.resources };
        let fits_on_disk = ranks == 1 && disk.is_none() && self.fits_with(on_disk);
        Error::NotEnoughMemory { board, needed, available, fits_on_disk }
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut plan = f.debug_struct("Plan");
        plan.field("table", &self.table).field("method", &self.method());
        plan.field("resources", &self.resources).finish_non_exhaustive()
    }
}

/// A floor on the bytes of one residue: each further column multiplies them by more than 4.
fn least_memory(width: usize) -> u64 {
    const KNOWN_WIDTH: usize = 10;
    let known = Geometry::new(Cut::middle(KNOWN_WIDTH), Layout::in_memory(Entry::Bits64, 1));
    (2 * known.states()).saturating_mul(4u64.saturating_pow((width - KNOWN_WIDTH) as u32))
}
