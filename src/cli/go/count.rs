//! `gridcount go SIZE`: one count.

use std::path::PathBuf;
use std::time::Duration;

use gridcount::go::{self, Board, Checkpoint, Error, Event, Options, Part};
use gridcount::{Count, Job, Modulus};

use super::{any_board, dry_run, format_ratio, parse_board, variant};
use crate::cli::output::Field::{Bare, Big};
use crate::cli::{Console, Context, Failure, parse};

#[derive(clap::Args, Default, PartialEq)]
#[group(skip)]
pub struct Args {
    /// The board: N for N×N, or ROWSxCOLS
    #[arg(value_name = "SIZE", value_parser = parse_board, allow_negative_numbers = true)]
    #[arg(required_unless_present_any = ["diagram", "graph"])]
    board: Option<Board>,
    #[command(flatten)]
    any_board: any_board::Args,
    /// How to count [default: sweep, wherever it can]
    #[arg(long, value_enum)]
    method: Option<Method>,
    /// Give the count modulo M, from 1 to 2^64
    #[arg(long, value_name = "M", value_parser = parse::modulus, allow_negative_numbers = true)]
    modulus: Option<Modulus>,
    /// Count again by an independent route, and fail if the two differ
    #[arg(long)]
    verify: bool,
    /// Print the plan instead of counting
    #[arg(long)]
    dry_run: bool,
    /// Plan for this many MPI ranks
    #[arg(long, value_name = "K", requires = "dry_run", value_parser = parse::positive::<usize>)]
    ranks: Option<usize>,
    /// Save work in this folder, and resume from it
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    checkpoint: Option<PathBuf>,
    /// The time between snapshots [default: 10m]
    #[arg(long, value_name = "TIME", requires = "checkpoint", value_parser = parse::duration)]
    checkpoint_every: Option<Duration>,
    /// Save only share I of K of the residues; the plain command then combines them
    #[arg(long, value_name = "I/K", requires = "checkpoint", value_parser = parse_part)]
    #[arg(conflicts_with_all = ["modulus", "verify", "dry_run"])]
    part: Option<Part>,
    /// Spread the count over the ranks of an MPI job
    #[arg(long)]
    mpi: bool,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
enum Method {
    /// Sweep a transfer matrix across the board
    Sweep,
    /// Track strings and their liberties, which works on any board
    Liberties,
    /// Test every position (up to 20 points)
    Enumerate,
}

fn parse_part(text: &str) -> Result<Part, String> {
    let (number, of) = text.split_once('/').ok_or("expected a share, such as 3/8")?;
    Part::new(parse::number(number)?, parse::number(of)?).map_err(|error| error.to_string())
}

/// Where a count runs: here, or on every rank.
enum Venue {
    Alone,
    #[cfg(feature = "mpi")]
    Cluster(go::mpi::World),
}

impl Venue {
    fn new(mpi: bool) -> Result<Self, Failure> {
        match mpi {
            false => Ok(Self::Alone),
            #[cfg(feature = "mpi")]
            true => Ok(Self::Cluster(go::mpi::World::start()?)),
            #[cfg(not(feature = "mpi"))]
            true => Err(Failure::invalid(
                "this gridcount was built without MPI; install an MPI library and libclang, \
                 and build it with `cargo build --release --features mpi`",
            )),
        }
    }

    /// This process's rank, and the number of ranks.
    fn place(&self) -> (usize, usize) {
        match self {
            Self::Alone => (0, 1),
            #[cfg(feature = "mpi")]
            Self::Cluster(world) => (world.rank(), world.ranks()),
        }
    }

    /// A part has no count to give.
    fn count(
        &self,
        board: Board,
        part: Option<Part>,
        options: &Options,
        job: &Job,
    ) -> Result<Option<Count>, Error> {
        match (self, part) {
            (Self::Alone, None) => go::count(board, options, job).map(Some),
            (Self::Alone, Some(part)) => go::count_part(board, part, options, job).map(|()| None),
            #[cfg(feature = "mpi")]
            (Self::Cluster(world), None) => world.count(board, options, job).map(Some),
            #[cfg(feature = "mpi")]
            (Self::Cluster(world), Some(part)) => {
                world.count_part(board, part, options, job).map(|()| None)
            }
        }
    }
}

pub fn run(args: Args, options: Options, context: &mut Context) -> Result<(), Failure> {
    let liberties = (args.method == Some(Method::Liberties)).then_some("--method liberties");
    if let Some(option) = args.any_board.given().or(liberties) {
        return on_any_board(option, &args, options, context);
    }
    let board = args.board.expect("clap requires a size");
    context.output.refuse_bfile()?;
    if args.method == Some(Method::Enumerate) {
        return enumerate(board, &args, context);
    }
    let options = args.modulus.into_iter().fold(options.verify(args.verify), Options::modulus);
    let venue = Venue::new(args.mpi)?;
    // MPI ends the job as soon as one rank has failed, so the message goes out before that can be.
    let outcome = run_at(&venue, board, &args, options, context);
    outcome.and_then(|()| context.output.flush()).map_err(Failure::reported)
}

fn run_at(
    venue: &Venue,
    board: Board,
    args: &Args,
    mut options: Options,
    context: &mut Context,
) -> Result<(), Failure> {
    let (rank, ranks) = venue.place();
    if args.dry_run {
        let ranks = args.ranks.or(args.mpi.then_some(ranks));
        return if rank == 0 { dry_run::run(board, &options, ranks, context) } else { Ok(()) };
    }
    if let Some(folder) = &args.checkpoint {
        let console = context.console.clone();
        let checkpoint = Checkpoint::new(folder).on_event(move |event| report(&console, event));
        let checkpoint = args.checkpoint_every.into_iter().fold(checkpoint, Checkpoint::every);
        options = options
            .checkpoint(checkpoint.stop_when(context.signals.defer(&context.console, rank == 0)?));
    }
    let job = &context.job;
    let work = || venue.count(board, args.part, &options, job);
    if rank != 0 {
        return work().map(drop).map_err(Failure::from);
    }
    let Some(count) =
        context.console.watch(&format!("go {board}"), || Some(job.progress()), work)?
    else {
        return Ok(());
    };
    if args.verify {
        context.console.note("verified: the independent route agrees");
    }
    print(board, &count, args.modulus, context)
}

/// `option` is one that only the general engine serves.
fn on_any_board(
    option: &str,
    args: &Args,
    options: Options,
    context: &mut Context,
) -> Result<(), Failure> {
    let others = [
        ("--method sweep", args.method == Some(Method::Sweep)),
        ("--method enumerate", args.method == Some(Method::Enumerate)),
        ("--verify", args.verify),
        ("--dry-run", args.dry_run),
        ("--part", args.part.is_some()),
        ("--checkpoint", args.checkpoint.is_some()),
        ("--mpi", args.mpi),
    ];
    if let Some((other, _)) = others.into_iter().find(|&(_, given)| given) {
        return Err(variant::clash(option, other));
    }
    args.any_board.check_format(context)?;
    let mut positions = args.any_board.positions(args.board, &context.console)?;
    if args.method == Some(Method::Liberties) {
        positions = positions.by_liberties();
    }
    any_board::run(&args.any_board, &positions, args.board, args.modulus, options, context)
}

fn enumerate(board: Board, args: &Args, context: &mut Context) -> Result<(), Failure> {
    if args.verify || args.dry_run || args.checkpoint.is_some() || args.mpi {
        return Err(Failure::invalid(
            "--method enumerate takes no --verify, --dry-run, --checkpoint or --mpi",
        ));
    }
    let job = &context.job;
    let count = context.console.watch(
        &format!("go {board}"),
        || Some(job.progress()),
        || go::enumerate(board, job),
    )?;
    let count = args.modulus.map(|modulus| modulus.residue(&count).into()).unwrap_or(count);
    print(board, &count, args.modulus, context)
}

fn report(console: &Console, event: &Event) {
    match event {
        Event::Resumed { .. } => console.note(event),
        _ => console.note(format_args!("warning: {event}")),
    }
}

fn print(
    board: Board,
    count: &Count,
    modulus: Option<Modulus>,
    context: &mut Context,
) -> Result<(), Failure> {
    let size = [("rows", Bare(&board.rows())), ("cols", Bare(&board.cols()))];
    let ratio = format_ratio(board.ratio(count));
    let result = match &modulus {
        Some(modulus) => [("residue", Big(count)), ("modulus", Big(modulus))],
        None => [("count", Big(count)), ("ratio", Bare(&ratio))],
    };
    context.output.record(count, &[size, result].concat())
}
