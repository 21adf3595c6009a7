//! Carrying out a plan, alone or on several ranks.

mod answer;
mod forecast;
mod ledger;
mod pooled;
mod runner;

use std::ops::ControlFlow;

use super::cluster::Cluster;
use super::plan::{Agenda, Plan, Resources, Work, require_sense};
use super::question::Subject;
use super::store::{Folder, Shelf};
use super::{Error, Event, Options, Question};
use crate::Job;
pub use answer::{Answer, Check, Fixed};
use ledger::Ledger;
use runner::Runner;

/// Takes each answer, and says whether more are wanted.
pub type Each<'a> = &'a mut dyn FnMut(Answer) -> ControlFlow<()>;

pub fn run(
    cluster: &dyn Cluster,
    question: &Question,
    options: &Options,
    job: &Job,
    each: Each,
) -> Result<(), Error> {
    let (resources, folder) = (Resources::agreed(options, cluster), Folder::new(options, cluster));
    let Some(largest) = question.largest() else { return Ok(()) };
    require_sense(&largest, options, resources)?;
    if question.part.is_some() && options.checkpoint.is_none() {
        return Err(Error::InvalidOptions("a part needs a checkpoint folder to save its work in"));
    }
    let tell = |event: &Event| _ = cluster.is_first().then(|| options.tell(event));
    if options.memory.is_some_and(|limit| resources.budget < limit) {
        tell(&Event::LessMemory { bytes: resources.budget });
    }
    if cluster.is_first()
        && let Some(path) = folder.unused(question.subjects())
    {
        tell(&Event::Unused { path });
    }
    let plan = |subjects: Vec<Subject>| {
        let shelve = |subject| Shelf::new(&folder, &subject).map(|shelf| (subject, shelf));
        let subjects = subjects.into_iter().map(shelve).collect::<Result<Vec<_>, _>>()?;
        Ok::<_, Error>((cluster.agree(Plan::choose(&subjects, options, resources, job))?, subjects))
    };
    let at_once = if question.is_plain_table() { usize::MAX } else { 1 };
    if at_once == 1 && !largest.is_alone {
        // Better to hear now than after hours on the smaller boards.
        plan(vec![largest])?;
    }

    let (mut subjects, mut has_warned) = (question.subjects().peekable(), false);
    while subjects.peek().is_some() {
        let (plan, shelves) = plan(subjects.by_ref().take(at_once).collect())?;
        plan.warnings().iter().filter(|_| !std::mem::replace(&mut has_warned, true)).for_each(tell);
        let mut runner = Runner::new(&plan, cluster, job);
        for (agenda, (_, shelf)) in plan.agendas.iter().zip(&shelves) {
            if options.checkpoint.is_some() {
                prepare(agenda, shelf)?;
            }
            let mut each = |answer| cluster.all(each(answer).is_continue());
            let outcome = carry_out(agenda, shelf, &mut runner, options, &mut each);
            if matches!(outcome, Err(Error::CheckFailed(_))) && options.checkpoint.is_some() {
                shelf.distrust(agenda.tasks().map(|task| task.stem.as_str()))?;
            }
            if !outcome? {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// A part leaves the files of the others alone, because their locks may not show from here.
fn prepare(agenda: &Agenda, shelf: &Shelf) -> Result<(), Error> {
    let unfinished = agenda.terms.iter().filter(|it| it.count.left().next().is_some());
    shelf.adopt(unfinished.map(|it| (it.goal.stem(&agenda.subject), it.manifest)))?;
    shelf.clear_litter(|stem| {
        agenda.subject.part.is_none() || agenda.tasks().any(|it| it.stem == stem)
    })
}

/// Returns whether more answers are wanted.
fn carry_out<'a>(
    agenda: &'a Agenda,
    shelf: &'a Shelf,
    runner: &mut Runner<'a>,
    options: &Options,
    each: &mut dyn FnMut(Answer) -> bool,
) -> Result<bool, Error> {
    let mut ledger = Ledger::new(agenda, options.modulus);
    let ways = agenda.ways().enumerate();
    let mut tasks =
        ways.flat_map(|(way, it)| it.tasks.iter().map(move |task| (way, task))).peekable();
    // The counts that one task has made for the next.
    let mut terms = Vec::new();
    while let Some((way, task)) = tasks.next() {
        let next = tasks.peek().map_or(u64::MAX, |it| *it.1.lengths.start());
        let wanted =
            runner.run(task, shelf, std::mem::take(&mut terms), &mut |length, value| {
                if matches!(task.work, Work::Terms(..)) {
                    terms.extend(value);
                } else if agenda.subject.part.is_none() {
                    ledger.record(length, way, task.modulus, value);
                    // A board is complete if no later task counts it.
                    return Ok(length >= next || each(ledger.close(length)?));
                }
                Ok(true)
            })?;
        if !wanted {
            return Ok(false);
        }
    }
    Ok(true)
}
