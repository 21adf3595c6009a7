//! Putting a question to the library, with the options that every question takes.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use gridcount::Modulus;
use gridcount::go::{self, Answer, Checkpoint, Options, Part, Question};

use super::record::Size;
use super::report::Report;
use super::variant::clash;
use super::venue::Venue;
use super::{dry_run, errors};
use crate::cli::output::Output;
use crate::cli::output_file::Place;
use crate::cli::{Context, Failure, parse};

#[derive(clap::Args, Default, PartialEq)]
#[group(skip)]
pub struct Args {
    /// How to count [default: the fastest method that fits]
    #[arg(long, value_enum)]
    pub method: Option<Method>,
    /// Give the count modulo M, from 1 to 2^64
    #[arg(long, value_name = "M", value_parser = parse::modulus, allow_negative_numbers = true)]
    pub modulus: Option<Modulus>,
    #[command(flatten)]
    pub long: LongRun,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
pub enum Method {
    /// Sweep a transfer matrix across the board
    Sweep,
    /// Join its four corners, in little memory (squares, and sides that differ by 1)
    Corners,
    /// Track strings and their liberties, which works on any board
    Liberties,
    /// Test every position (up to 20 points)
    Enumerate,
}

#[derive(clap::Args, Default, PartialEq)]
#[group(skip)]
#[command(next_help_heading = "Long runs", group = clap::ArgGroup::new("folder").multiple(true))]
#[command(group = clap::ArgGroup::new("for_part").args(["checkpoint", "scratch", "dry_run"]).multiple(true))]
pub struct LongRun {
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
    /// Save only share K of N of the work; the plain command then combines them
    #[arg(long, value_name = "K/N", requires = "for_part", value_parser = parse_part)]
    #[arg(conflicts_with_all = ["report"])]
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

/// A question, and how it is shown.
pub struct Asking<'a> {
    pub question: Question,
    /// Of its last board.
    pub size: Size,
    /// Names it beside the progress bar.
    pub label: String,
    /// The file that its boards came from.
    pub input: Option<&'a Path>,
    /// Whether the answers go into a file, which a closed pipe is no reason to leave unwritten.
    pub is_kept: bool,
    pub print: &'a mut dyn FnMut(&Answer, &mut Output) -> Result<(), Failure>,
}

impl LongRun {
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

    /// Where the run saves its work.
    fn folder(&self) -> Option<&Path> {
        self.checkpoint.as_deref().or(self.scratch.as_deref())
    }

    fn options(
        &self,
        options: Options,
        is_first: bool,
        context: &Context,
    ) -> Result<Options, Failure> {
        let Some(folder) = self.folder() else {
            return Ok(options);
        };
        let mut checkpoint =
            self.checkpoint_every.into_iter().fold(Checkpoint::new(folder), Checkpoint::every);
        if !self.dry_run {
            checkpoint = checkpoint.stop_when(context.signals.defer(&context.console, is_first)?);
        }
        Ok(self.scratch.iter().fold(options.checkpoint(checkpoint), Options::scratch))
    }
}

impl Args {
    /// Refuses options that cannot go together. `only_placed` is one that was given, if any was,
    /// that only the liberties engine serves.
    pub fn check(&self, only_placed: Option<&str>) -> Result<(), Failure> {
        let LongRun { part, verify, mpi, ranks, .. } = self.long;
        let liberties = (self.method == Some(Method::Liberties)).then_some("--method liberties");
        let unplaced = [
            ("--method sweep", self.method == Some(Method::Sweep)),
            ("--method corners", self.method == Some(Method::Corners)),
            ("--part", part.is_some()),
            ("--mpi", mpi),
            ("--ranks", ranks.is_some()),
        ];
        let unswept = [("--modulus", self.modulus.is_some()), ("--verify", verify)];
        let part_of_sweep = part.filter(|_| self.method != Some(Method::Corners));
        let first =
            |options: &[(&'static str, bool)]| options.iter().find(|it| it.1).map(|it| it.0);
        let placed = only_placed.or(liberties).zip(first(&unplaced));
        let swept = part_of_sweep.map(|_| "--part of a sweep").zip(first(&unswept));
        placed.or(swept).map_or(Ok(()), |(option, other)| Err(clash(option, other)))
    }

    /// Returns whether this process is the one that prints.
    pub fn run(
        &self,
        mut asking: Asking,
        options: Options,
        context: &mut Context,
    ) -> Result<bool, Failure> {
        let long = &self.long;
        asking.question = long.part.into_iter().fold(asking.question, Question::part);
        let method = self.method.and_then(|it| match it {
            Method::Sweep => Some(go::Method::Sweep),
            Method::Corners => Some(go::Method::Corners),
            Method::Liberties => Some(go::Method::Liberties),
            Method::Enumerate => None,
        });
        let options = method.into_iter().fold(options.verify(long.verify), Options::method);
        let options = self.modulus.into_iter().fold(options, Options::modulus);
        if long.verify {
            // A check may have larger tables than the count that follows it.
            crate::cli::heap::return_pages_at_once();
        }
        let venue = Venue::new(long.mpi)?;
        let (rank, ranks) = venue.place();
        let outcome =
            long.options(options, rank == 0, context).and_then(|options| match long.dry_run {
                true if rank == 0 => {
                    let ranks = long.ranks.or(long.mpi.then_some(ranks));
                    dry_run::run(&asking.question, asking.size, &options, ranks, context)
                }
                true => Ok(()),
                false => self.count(&venue, asking, &options, context),
            });
        // MPI ends the job as soon as one rank has failed, so the message goes out before that can be.
        outcome.and_then(|()| context.output.flush()).map(|()| rank == 0).map_err(Failure::reported)
    }

    fn count(
        &self,
        venue: &Venue,
        asking: Asking,
        options: &Options,
        context: &mut Context,
    ) -> Result<(), Failure> {
        let (Asking { question, label, input, is_kept, print, .. }, (rank, ranks)) =
            (asking, venue.place());
        if let Some(folder) = self.long.folder() {
            context.output.reserve(&Place::of(folder), "the run's folder")?;
        }
        let report = self.long.report.as_deref().filter(|_| rank == 0);
        let mut report = venue
            .agree(report.map(|path| Report::start(path, input, ranks, context)).transpose())?;
        let Context { job, console, output, .. } = context;
        if rank != 0 {
            return venue
                .answer(&question, options, job, |_| ControlFlow::Continue(()))
                .map_err(errors::of_count);
        }
        let (mut printed, is_kept) = (Ok(()), is_kept || report.is_some());
        let work = || {
            venue.answer(&question, options, job, |answer| {
                report.iter_mut().for_each(|report| report.add(&answer, self.modulus));
                printed = match print(&answer, output).and_then(|()| output.flush()) {
                    Err(failure) if is_kept && failure.is_closed_pipe() => Ok(()),
                    outcome => outcome,
                };
                if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })
        };
        console.watch(&label, || Some(job.progress()), work).map_err(errors::of_count)?;
        printed?;
        if self.long.verify && self.long.part.is_none() {
            console.note("verified: the independent route agrees");
        }
        report.map_or(Ok(()), |report| report.write(output))
    }
}
