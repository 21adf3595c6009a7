//! The ways to ask: [`answer`] takes any question, and the others are short for common ones.

use std::ops::{ControlFlow, RangeInclusive};

use super::cluster::Alone;
use super::run::{Answer, Check, Each, run};
use super::{
    Board, Error, Method, Options, Part, Plan, Positions, Question, Table, plan_question,
    plan_table,
};
use crate::{Count, Job, Modulus};

/// A board's count, with the evidence for it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counted {
    /// The board.
    pub board: Board,
    /// Its count, or the residue of that if a modulus was asked for.
    pub count: Count,
    /// How it was counted.
    pub method: Method,
    /// Each modulus that it was counted with, the spare ones included, and the residue. A count in
    /// whole numbers has none.
    pub residues: Vec<(Modulus, u64)>,
    /// The checks that it passed.
    pub checks: Vec<Check>,
}

/// Answers a question, and hands each board's answer to `each` as soon as it is known and checked,
/// until `each` breaks.
///
/// Memory is worked out first, and a question whose largest board does not fit is refused.
pub fn answer(
    question: &Question,
    options: &Options,
    job: &Job,
    mut each: impl FnMut(Answer) -> ControlFlow<()>,
) -> Result<(), Error> {
    run(&Alone, question, options, job, &mut each)
}

/// Counts the legal positions of `board`, or their residue if `options` has a modulus.
///
/// Memory is worked out first, and a board that does not fit is refused.
pub fn count(board: Board, options: &Options, job: &Job) -> Result<Count, Error> {
    Ok(counts(|each| answer(&board.into(), options, job, each))?.swap_remove(0))
}

/// Saves one share of a count in the checkpoint of `options`: of its residues, or of its pieces if
/// the method is [`Method::Corners`].
///
/// The shares may run at the same time, on different machines. [`count`] then combines them.
pub fn count_part(board: Board, part: Part, options: &Options, job: &Job) -> Result<(), Error> {
    answer(&Question::from(board).part(part), options, job, |_| ControlFlow::Continue(()))
}

/// As [`answer`], for the plain counts of a table. Boards that differ only in their longer side
/// share their sweeps.
pub fn count_table(
    table: &Table,
    options: &Options,
    job: &Job,
    mut each: impl FnMut(Counted) -> ControlFlow<()>,
) -> Result<(), Error> {
    answer(&table.clone().into(), options, job, |it| each(Counted::of(it)))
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

impl Positions {
    /// Gives the error with which [`count`](Self::count) would refuse to start, if there is one.
    pub fn require_fit(&self, options: &Options, job: &Job) -> Result<(), Error> {
        plan_question(&self.clone().into(), options, 1, job)?.require_fit()
    }

    /// How many there are, or the residue of that if `options` has a modulus.
    pub fn count(&self, options: &Options, job: &Job) -> Result<Count, Error> {
        Ok(counts(|each| answer(&self.clone().into(), options, job, each))?.swap_remove(0))
    }

    /// How many have no stone, one stone, and so on up to the most that any has.
    pub fn count_by_stones(&self, options: &Options, job: &Job) -> Result<Vec<Count>, Error> {
        counts(|each| answer(&Question::from(self.clone()).by_stones(), options, job, each))
    }
}

impl Counted {
    pub(super) fn of(Answer { board, mut counts, mut terms, .. }: Answer) -> Self {
        let (board, term) = (board.expect("a table is of boards"), terms.swap_remove(0));
        Self {
            board,
            count: counts.swap_remove(0),
            method: term.method,
            residues: term.residues,
            checks: term.checks,
        }
    }
}

/// Those of the one answer that `ask` gives.
pub(super) fn counts(ask: impl FnOnce(Each) -> Result<(), Error>) -> Result<Vec<Count>, Error> {
    let mut counts = Vec::new();
    ask(&mut |answer| {
        counts = answer.counts;
        ControlFlow::Continue(())
    })?;
    Ok(counts)
}
