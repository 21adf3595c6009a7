//! Running the sweep for one board or a table of them, with the options of a long run.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use gridcount::go::{Board, Checkpoint, Options, Part, Table};
use gridcount::{Count, Modulus};

use super::report::Report;
use super::venue::Venue;
use super::{dry_run, errors};
use crate::cli::output::Output;
use crate::cli::{Context, Failure, parse};

#[derive(clap::Args, Default, PartialEq)]
#[group(skip)]
#[command(next_help_heading = "Long runs", group = clap::ArgGroup::new("folder").multiple(true))]
pub struct Args {
    /// Print the plan instead of counting
    #[arg(long)]
    pub dry_run: bool,
    /// Count again by an independent route, and fail if the two differ
    #[arg(long)]
    verify: bool,
    /// Write the residues and checks behind each count to this file, as JSON
    #[arg(long, value_name = "FILE", conflicts_with = "dry_run")]
    report: Option<PathBuf>,
    /// Save work in this folder, and resume from it
    #[arg(long, value_name = "DIR", group = "folder", value_hint = clap::ValueHint::DirPath)]
    checkpoint: Option<PathBuf>,
    /// The time between snapshots [default: 10m]
    #[arg(long, value_name = "TIME", requires = "folder", value_parser = parse::duration)]
    checkpoint_every: Option<Duration>,
    /// Keep the vector in this folder if it does not fit in memory; also the default checkpoint
    #[arg(long, value_name = "DIR", group = "folder", value_hint = clap::ValueHint::DirPath)]
    #[arg(conflicts_with_all = ["mpi", "ranks"])]
    scratch: Option<PathBuf>,
    /// Save only share I of K of the residues; the plain command then combines them
    #[arg(long, value_name = "I/K", requires = "folder", value_parser = parse_part)]
    #[arg(conflicts_with_all = ["modulus", "verify", "dry_run", "report"])]
    part: Option<Part>,
    /// Spread the count over the ranks of an MPI job
    #[arg(long)]
    mpi: bool,
    /// Plan for this many MPI ranks
    #[arg(long, value_name = "K", requires = "dry_run", value_parser = parse::positive::<usize>)]
    ranks: Option<usize>,
}

fn parse_part(text: &str) -> Result<Part, String> {
    let (number, of) = text.split_once('/').ok_or("expected a share, such as 3/8")?;
    Part::new(parse::number(number)?, parse::number(of)?).map_err(|error| error.to_string())
}

/// Prints one board's count.
pub type Print<'a> = &'a mut dyn FnMut(Board, &Count, &mut Output) -> Result<(), Failure>;

impl Args {
    /// The name of one of these options that was given, if any was.
    pub fn given(&self) -> Option<&'static str> {
        let all = [
            ("--verify", self.verify),
            ("--dry-run", self.dry_run),
            ("--part", self.part.is_some()),
            ("--checkpoint", self.checkpoint.is_some()),
            ("--scratch", self.scratch.is_some()),
            ("--report", self.report.is_some()),
            ("--mpi", self.mpi),
        ];
        all.into_iter().find_map(|(name, given)| given.then_some(name))
    }

    /// Returns whether this process is the one that prints.
    pub fn run(
        &self,
        table: Table,
        modulus: Option<Modulus>,
        options: Options,
        context: &mut Context,
        print: Print,
    ) -> Result<bool, Failure> {
        let table = self.part.into_iter().fold(table, Table::part);
        if self.verify {
            // The check has larger tables than the count that follows it.
            crate::cli::heap::return_pages_at_once();
        }
        let options = modulus.into_iter().fold(options.verify(self.verify), Options::modulus);
        let venue = Venue::new(self.mpi)?;
        let (rank, ranks) = venue.place();
        let outcome =
            self.options(options, rank == 0, context).and_then(|options| match self.dry_run {
                true if rank == 0 => dry_run::run(
                    &table,
                    &options,
                    self.ranks.or(self.mpi.then_some(ranks)),
                    context,
                ),
                true => Ok(()),
                false => self.count(&venue, &table, modulus, &options, context, print),
            });
        // MPI ends the job as soon as one rank has failed, so the message goes out before that can be.
        outcome.and_then(|()| context.output.flush()).map(|()| rank == 0).map_err(Failure::reported)
    }

    fn options(
        &self,
        options: Options,
        is_first: bool,
        context: &Context,
    ) -> Result<Options, Failure> {
        let Some(folder) = self.checkpoint.as_ref().or(self.scratch.as_ref()) else {
            return Ok(options);
        };
        let mut checkpoint =
            self.checkpoint_every.into_iter().fold(Checkpoint::new(folder), Checkpoint::every);
        if !self.dry_run {
            checkpoint = checkpoint.stop_when(context.signals.defer(&context.console, is_first)?);
        }
        Ok(self.scratch.iter().fold(options.checkpoint(checkpoint), Options::scratch))
    }

    fn count(
        &self,
        venue: &Venue,
        table: &Table,
        modulus: Option<Modulus>,
        options: &Options,
        context: &mut Context,
        print: Print,
    ) -> Result<(), Failure> {
        let (rank, ranks) = venue.place();
        let report = self.report.as_deref().filter(|_| rank == 0);
        let mut report =
            venue.agree(report.map(|path| Report::start(path, ranks, context)).transpose())?;
        let Context { job, console, output, .. } = context;
        if rank != 0 {
            return venue
                .count(table, options, job, |_| ControlFlow::Continue(()))
                .map_err(errors::of_sweep);
        }
        let mut printed = Ok(());
        let work = || {
            venue.count(table, options, job, |counted| {
                report.iter_mut().for_each(|report| report.add(&counted, modulus));
                printed =
                    print(counted.board, &counted.count, output).and_then(|()| output.flush());
                if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })
        };
        let label = match table.boards().nth(1) {
            None => format!("go {}", table.largest()),
            Some(_) => "go table".to_owned(),
        };
        console.watch(&label, || Some(job.progress()), work).map_err(errors::of_sweep)?;
        printed?;
        if self.verify {
            console.note("verified: the independent route agrees");
        }
        report.map_or(Ok(()), |report| report.write(output))
    }
}
