//! `gridcount go`: its arguments, and what its errors mean to someone at a terminal.

mod any_board;
mod count;
mod dry_run;
mod estimate;
mod plot;
mod table;
mod variant;

use gridcount::go::{Board, Error, Options, Scientific};

use super::{Context, Failure, parse, units};

const EXAMPLES: &str = "\
Examples:
  gridcount go 12                         the exact count for 12x12
  gridcount go 9x200 --modulus 1e9+7      one residue of a long strip
  gridcount go 19 --dry-run               what 19x19 would take
  gridcount go 16 --checkpoint v16        a long count that can be resumed
  gridcount go 9 --up-to symmetry,colour  the positions that are really different
  gridcount go 5 --by stones              a count for each number of stones
  gridcount go 5x7 --topology torus       with opposite sides joined
  gridcount go --diagram corner.txt       the legal ways to fill in a diagram
  gridcount go --graph edges.txt          the legal positions on a graph
  gridcount go table 1..12                counts, and the share of positions that are legal
  gridcount go estimate 19                an approximation, in a second";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, subcommand_negates_reqs = true, arg_required_else_help = true)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    count: count::Args,
    /// Stay under this much memory, such as 8G [default: what is available]
    #[arg(long, global = true, value_name = "AMOUNT", value_parser = parse::memory)]
    memory: Option<u64>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print counts, and their share of all colourings, for a range of sizes
    Table(table::Args),
    /// Approximate the count of a board of any size
    Estimate(estimate::Args),
}

pub fn run(args: Args, context: &mut Context) -> Result<(), Failure> {
    let options = args.memory.into_iter().fold(Options::new(), Options::memory);
    match args.command {
        None => count::run(args.count, options, context),
        Some(_) if args.count != count::Args::default() => Err(Failure::invalid(
            "`go table` and `go estimate` take their arguments after the word",
        )),
        Some(Command::Table(table)) => table::run(&table, options, context),
        Some(Command::Estimate(estimate)) => estimate::run(&estimate, &options, context),
    }
}

fn parse_board(text: &str) -> Result<Board, String> {
    let size = parse::size(text)?;
    Board::new(size.rows, size.cols).map_err(|error| error.to_string())
}

/// Fifteen digits, as a plain decimal until the zeros would get in the way.
fn format_ratio(ratio: Scientific) -> String {
    match ratio.exponent() {
        exponent @ -4..0 => format!("{:.*}", (14 - exponent) as usize, ratio.to_f64()),
        _ => format!("{ratio:.14}"),
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let size = |board: Board| match board.rows() == board.cols() {
            true => board.rows().to_string(),
            false => board.to_string(),
        };
        match error {
            Error::NotEnoughMemory { board, needed, available, .. } => Self::failed(format!(
                "{board} needs {} of memory, and {} is available; see the plan with --dry-run, or try `gridcount go estimate {}`",
                units::bytes(needed),
                units::bytes(available),
                size(board),
            )),
            Error::TooWide { board, needed, available, .. } => Self::failed(format!(
                "{board} is too wide: it needs over {} of memory, and {} is available; try `gridcount go estimate {}`",
                units::bytes(needed),
                units::bytes(available),
                size(board),
            )),
            Error::FrontierTooLarge { width, needed, available, .. } => Self::failed(format!(
                "a frontier {width} points wide needs over {} of memory, and {} is available",
                units::bytes(needed),
                units::bytes(available),
            )),
            Error::MemoryOutgrown { available, .. } => Self::failed(format!(
                "the count outgrew the {} of memory that is available",
                units::bytes(available),
            )),
            Error::AllocationFailed { bytes, .. } => Self::failed(format!(
                "the system refused {} of memory; lower --memory",
                units::bytes(bytes)
            )),
            Error::TooLargeToEnumerate { .. } => {
                Self::invalid(format!("{error}; leave out --method"))
            }
            Error::TooLargeToEstimate { .. } => Self::invalid(format!("{error}; raise --largest")),
            Error::InvalidBoard { .. }
            | Error::InvalidOptions(_)
            | Error::TooManyPoints { .. }
            | Error::ForeignCheckpoint { .. }
            | Error::NewerCheckpoint { .. } => Self::invalid(error),
            Error::Stopped => Self::interrupted(format!("{error}; run the same command to resume")),
            Error::OtherRank { .. } => Self::told_elsewhere(),
            _ => Self::failed(error),
        }
    }
}
