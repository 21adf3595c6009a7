//! Carrying out a plan: a count, a table or a part of either, alone or on several ranks.

#[cfg(feature = "mpi")]
pub mod mpi;
mod runner;
mod tally;

use std::ops::{ControlFlow, RangeInclusive};

use super::cluster::{Alone, Cluster};
use super::plan::{Method, Plan, Resources, plan_table};
use super::store::Folder;
use super::{Board, Error, Options, Part, Table};
use crate::{Count, Job};
use runner::Runner;
use tally::Tally;
pub use tally::{Check, Counted};

/// Counts the legal positions of `board`, or their residue if `options` has a modulus.
///
/// Memory is worked out first, and a board that does not fit is refused.
pub fn count(board: Board, options: &Options, job: &Job) -> Result<Count, Error> {
    count_on(&Alone, board, options, job)
}

/// Saves one share of a count's residues in the checkpoint of `options`.
///
/// The shares may run at the same time, on different machines. [`count`] then combines them.
pub fn count_part(board: Board, part: Part, options: &Options, job: &Job) -> Result<(), Error> {
    count_table(&Table::from(board).part(part), options, job, |_| ControlFlow::Continue(()))
}

/// Counts the boards of `table`, and hands each count to `each` as soon as it is known and checked,
/// until `each` breaks.
///
/// Boards that differ only in their longer side share their sweeps. A table that does not fit is
/// refused before its first count.
pub fn count_table(
    table: &Table,
    options: &Options,
    job: &Job,
    mut each: impl FnMut(Counted) -> ControlFlow<()>,
) -> Result<(), Error> {
    run(&Alone, table, options, job, &mut each)
}

/// Counts the boards with `rows` rows and each number of columns in `cols`, and hands each count to
/// `each` as soon as it is known, until `each` breaks.
///
/// Unlike [`count_table`], it refuses a board only on reaching it, so the range may be far too long.
/// It takes no checkpoint.
pub fn count_strip(
    rows: u32,
    cols: RangeInclusive<u32>,
    options: &Options,
    job: &Job,
    mut each: impl FnMut(Board, Count) -> ControlFlow<()>,
) -> Result<(), Error> {
    if options.checkpoint.is_some() {
        return Err(Error::InvalidOptions("a checkpoint is for count_table, not count_strip"));
    }
    let (mut first, last, mut wanted) =
        (*cols.start(), Board::new(rows, *cols.end())?.cols(), true);
    while wanted && first <= last {
        let up_to = |end: u32| Table::rectangles(rows..=rows, first..=end.clamp(first, last));
        let mut table = up_to(if first < rows { first } else { last })?;
        // Residues or a check would go all the way to the end before the first count is known.
        let is_one_sweep = |plan: Plan| plan.fits() && plan.method() != Method::Residues;
        if first >= rows && (options.verify || !is_one_sweep(plan_table(&table, options, 1)?)) {
            table = up_to(2 * first)?;
        }
        count_table(&table, options, job, |counted| {
            let flow = each(counted.board, counted.count);
            wanted = flow.is_continue();
            flow
        })?;
        first = table.largest().cols() + 1;
    }
    Ok(())
}

pub(super) fn count_on(
    cluster: &dyn Cluster,
    board: Board,
    options: &Options,
    job: &Job,
) -> Result<Count, Error> {
    let mut count = Count::default();
    run(cluster, &board.into(), options, job, &mut |counted| {
        count = counted.count;
        ControlFlow::Continue(())
    })?;
    Ok(count)
}

pub(super) fn run(
    cluster: &dyn Cluster,
    table: &Table,
    options: &Options,
    job: &Job,
    each: &mut dyn FnMut(Counted) -> ControlFlow<()>,
) -> Result<(), Error> {
    let resources = Resources::agreed(options, cluster);
    Plan::check(table, options, resources)?;
    let folders = Folder::inspect(table, options, cluster)?;
    let plan = Plan::new(table, options, resources, &folders, true)?;
    plan.require_fit()?;
    plan.warnings().iter().filter(|_| cluster.is_first()).for_each(|event| options.tell(event));

    let mut runner = Runner::new(plan.tasks(), cluster, job);
    for (index, series) in plan.series.iter().enumerate().filter(|it| !it.1.tasks.is_empty()) {
        let folder = folders.get(index);
        folder.map(Folder::adopt).transpose()?;
        let mut tally = Tally::new(series, options.modulus);
        for (index, task) in series.tasks.iter().enumerate() {
            let outcome = runner.run(task, folder, &mut |length, count| {
                let counted =
                    if table.part.is_some() { None } else { tally.record(index, length, count)? };
                Ok(counted.is_none_or(|it| cluster.all(each(it).is_continue())))
            });
            if let (Err(Error::CheckFailed(_)), Some(folder)) = (&outcome, folder) {
                folder.distrust(series.tasks.iter().map(|task| task.route))?;
            }
            if !outcome? {
                return Ok(());
            }
        }
    }
    Ok(())
}
