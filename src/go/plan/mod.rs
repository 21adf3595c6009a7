//! What a run will do, and what that will take, before any large memory is taken.
//!
//! The method is chosen here, once. A count, a table, a dry run and a resumed run all read it.

mod choice;
mod costs;
mod fit;
mod planner;
mod resources;
mod shares;
mod sweeps;
mod task;
#[cfg(test)]
mod tests;

use std::fmt;

use super::cluster::Alone;
use super::question::Subject;
use super::store::{Folder, Shelf};
use super::{Board, Error, Event, Method, Options, Question, Table};
use crate::Job;
use choice::Geometries;
pub(super) use costs::{Cost, Kernel};
pub(super) use fit::require_sense;
use planner::Planner;
use resources::Volume;
pub(super) use resources::{Resources, nearest_existing};
pub(super) use task::{Agenda, Start, Task, Term, Way, Work};

const MAX_RANKS: usize = 1 << 14;
/// [`Plan::least_ranks`] looks no further.
const MOST_RANKS_SUGGESTED: usize = 1 << 10;

/// How a question would be answered, and what that would take.
#[derive(Clone)]
pub struct Plan {
    pub(super) options: Options,
    pub(super) resources: Resources,
    pub(super) agendas: Vec<Agenda>,
}

/// Works out how [`count`](super::count) would go, for `ranks` processes. A memory limit in
/// `options` is taken at its word, and a checkpoint folder is read but not changed.
pub fn plan(board: Board, options: &Options, ranks: usize) -> Result<Plan, Error> {
    plan_question(&board.into(), options, ranks, &Job::new())
}

/// As [`plan`], for [`count_table`](super::count_table).
pub fn plan_table(table: &Table, options: &Options, ranks: usize) -> Result<Plan, Error> {
    plan_question(&table.clone().into(), options, ranks, &Job::new())
}

/// As [`plan`], for [`answer`](super::answer). To order the points of a large graph takes seconds,
/// which the job can cut short.
pub fn plan_question(
    question: &Question,
    options: &Options,
    ranks: usize,
    job: &Job,
) -> Result<Plan, Error> {
    if !(1..=MAX_RANKS).contains(&ranks) {
        return Err(Error::InvalidOptions("the number of ranks must be from 1 to 16384"));
    }
    let (resources, folder) = (Resources::assumed(options, ranks), Folder::new(options, &Alone));
    let largest =
        question.largest().ok_or(Error::InvalidOptions("there is no board to plan for"))?;
    require_sense(&largest, options, resources)?;
    let (mut plan, geometries) = (Plan::empty(options, resources), Geometries::default());
    for subject in question.subjects() {
        let mut agenda =
            plan.agenda(&subject, &Shelf::new(&folder, &subject)?, &geometries, job, false)?;
        agenda.keep_only_figures();
        plan.agendas.push(agenda);
    }
    Ok(plan)
}

impl Plan {
    /// For a run of these subjects, each with its shelf. It is refused unless it fits.
    pub(super) fn choose(
        subjects: &[(Subject, Shelf)],
        options: &Options,
        resources: Resources,
        job: &Job,
    ) -> Result<Self, Error> {
        let (plan, geometries) = (Self::empty(options, resources), Geometries::default());
        let agendas =
            subjects.iter().map(|(it, shelf)| plan.agenda(it, shelf, &geometries, job, true));
        let plan = Self { agendas: agendas.collect::<Result<_, _>>()?, ..plan };
        plan.require_fit().map(|()| plan)
    }

    fn empty(options: &Options, resources: Resources) -> Self {
        Self { options: options.clone(), resources, agendas: Vec::new() }
    }

    fn agenda(
        &self,
        subject: &Subject,
        shelf: &Shelf,
        geometries: &Geometries,
        job: &Job,
        must_fit: bool,
    ) -> Result<Agenda, Error> {
        let Self { options, resources, .. } = self;
        Planner { subject, options, resources: *resources, shelf, geometries, job, must_fit }
            .agenda()
    }

    /// How the last board is counted or, up to symmetry, its costliest term.
    pub fn method(&self) -> Method {
        self.main().method
    }

    /// The name of each symmetry of the last board, and how its positions are counted.
    pub fn methods(&self) -> Vec<(String, Method)> {
        self.last().terms.iter().map(|it| (it.goal.symmetry.name(), it.count.method)).collect()
    }

    /// The entries of [that method](Self::method), summed over all ranks: those of a vector, or all
    /// that corners go through.
    pub fn states(&self) -> u64 {
        self.main().tasks.first().map_or(0, |it| it.cost.states)
    }

    /// The bits of each of those entries: 16, 32, or 64 for each digit.
    pub fn entry_bits(&self) -> u32 {
        self.main().tasks.last().map_or(0, |it| it.cost.entry_bits)
    }

    /// The peak memory of each process, in bytes. For the liberties engine it is a forecast.
    pub fn memory(&self) -> u64 {
        self.most(|cost| self.resources.memory(cost))
    }

    /// The bytes that each process may use.
    pub fn budget(&self) -> u64 {
        self.resources.budget
    }

    /// The threads of each process: those that it was given, unless they do not all fit.
    pub fn threads(&self) -> usize {
        let is_short = |it: &Cost| {
            it.is_short_of_threads && (it.frontier.is_some() || self.budget() >= it.memory)
        };
        let short = self.left().map(|it| it.cost).filter(is_short);
        short.map(|it| it.threads).min().unwrap_or(self.resources.threads)
    }

    /// Whether the memory is within the budget, the folders have room, and saved work can go on.
    pub fn fits(&self) -> bool {
        self.memory() <= self.budget() && self.require_fit().is_ok()
    }

    /// The most disk that a checkpoint takes, in bytes: a snapshot, and the next being written.
    pub fn checkpoint_bytes(&self) -> u64 {
        self.most(|cost| cost.snapshot_bytes).saturating_mul(2)
    }

    /// The most disk that a vector takes in the scratch folder, in bytes.
    pub fn scratch_bytes(&self) -> u64 {
        self.most(|cost| cost.scratch_bytes)
    }

    /// The bytes that the sweeps that are left write to the scratch folder.
    pub fn written_bytes(&self) -> u64 {
        self.left().map(|it| it.cost.written_bytes * it.share_left()).sum::<f64>() as u64
    }

    /// The bytes that the sweeps that are left send between ranks.
    pub fn traffic_bytes(&self) -> u64 {
        self.left().map(|it| it.cost.traffic_bytes * it.share_left()).sum::<f64>() as u64
    }

    /// How many sweeps or other tasks the count takes, not counting those that verify it.
    pub fn sweeps(&self) -> usize {
        self.counting().count()
    }

    /// How many of those the checkpoint holds the results of.
    pub fn done_sweeps(&self) -> usize {
        self.counting().filter(|task| task.start == Start::Done).count()
    }

    /// How many [parts](super::Part) of the count would have work.
    pub fn parts(&self) -> usize {
        self.last().terms.iter().map(|it| it.count.parts).max().unwrap_or(1)
    }

    /// The fewest ranks on which the whole count would fit in memory, if up to 1024 would do.
    pub fn least_ranks(&self) -> Option<usize> {
        let fits = |ranks| {
            let library_bytes = if ranks > 1 { costs::MPI_BYTES } else { 0 };
            self.fits_with(Resources { ranks, library_bytes, scratch: None, ..self.resources })
        };
        if self.method() == Method::Liberties {
            return (self.memory() <= self.budget()).then_some(1);
        }
        let mut enough =
            (0..=MOST_RANKS_SUGGESTED.ilog2()).map(|it| 1 << it).find(|&it| fits(it))?;
        let mut too_few = enough / 2;
        while enough - too_few > 1 {
            let middle = usize::midpoint(too_few, enough);
            if fits(middle) { enough = middle } else { too_few = middle }
        }
        Some(enough)
    }

    /// What a run says before it starts: that it is short of threads.
    pub fn warnings(&self) -> Vec<Event> {
        let threads = Some(self.threads()).filter(|&it| it < self.resources.threads);
        threads.map(|threads| Event::FewerThreads { threads }).into_iter().collect()
    }

    pub(super) fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.agendas.iter().flat_map(Agenda::tasks)
    }

    pub(super) fn left(&self) -> impl Iterator<Item = &Task> {
        self.tasks().filter(|task| task.start != Start::Done)
    }

    fn counting(&self) -> impl Iterator<Item = &Task> {
        let tasks = self.agendas.iter().flat_map(|it| &it.terms).flat_map(|it| &it.count.tasks);
        tasks.filter(|it| it.cost.kernel.is_some() && !matches!(it.work, Work::Terms(..)))
    }

    fn most(&self, bytes: impl Fn(&Cost) -> u64) -> u64 {
        self.left().map(|task| bytes(&task.cost)).max().unwrap_or(0)
    }

    fn last(&self) -> &Agenda {
        self.agendas.last().expect("a plan has a board")
    }

    fn main(&self) -> &Way {
        let seconds =
            |way: &&Way| way.tasks.iter().map(|it| it.cost.seconds()).sum::<f64>().abs().to_bits();
        self.last().terms.iter().map(|it| &it.count).max_by_key(seconds).expect("it has a term")
    }

    fn would_fit_on_disk(&self) -> bool {
        let on_disk = Resources { scratch: Some(Volume::BOUNDLESS), ..self.resources };
        self.resources.ranks == 1 && self.resources.scratch.is_none() && self.fits_with(on_disk)
    }

    /// Whether the last board would fit in memory, if it were started afresh with other resources.
    fn fits_with(&self, resources: Resources) -> bool {
        let (nowhere, subject) =
            (Options::new(), Subject { part: None, ..self.last().subject.clone() });
        let folder = Folder::new(&nowhere, &Alone);
        let mut plan =
            Self::empty(&self.options, Resources { threads: 1, checkpoint: None, ..resources });
        let agenda = Shelf::new(&folder, &subject).and_then(|shelf| {
            plan.agenda(&subject, &shelf, &Geometries::default(), &Job::new(), true)
        });
        plan.agendas.extend(agenda);
        !plan.agendas.is_empty() && plan.memory() <= plan.budget()
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut plan = f.debug_struct("Plan");
        plan.field("methods", &self.methods());
        plan.field("resources", &self.resources).finish_non_exhaustive()
    }
}
