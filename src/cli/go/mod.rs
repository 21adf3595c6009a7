//! `gridcount go`: a count, a table, an estimate or a recurrence.

mod ask;
mod count;
mod dry_run;
mod errors;
mod estimate;
mod input;
mod plot;
mod record;
mod recurrence;
mod report;
mod table;
mod variant;
mod venue;

use gridcount::go::{Board, Options};

use super::{Context, Failure, parse};

const EXAMPLES: &str = "\
Examples:
  gridcount go 12                         the exact count for 12x12
  gridcount go 9x200 --modulus 1e9+7      one residue of a long strip
  gridcount go 19 --dry-run               what 19x19 would take
  gridcount go 16 --checkpoint v16        a long count that can be resumed
  gridcount go 19 --method corners --part 7/1000 --checkpoint v19
                                          one share of a very long count
  gridcount go 9 --up-to symmetry,colour  the positions that are really different
  gridcount go 5 --by stones              a count for each number of stones
  gridcount go 5x7 --topology torus       with opposite sides joined
  gridcount go --diagram corner.txt       the legal ways to fill in a diagram
  gridcount go --graph edges.txt          the legal positions on a graph
  gridcount go table 1..12                counts, and the share of positions that are legal
  gridcount go recurrence 3               the recurrence of the boards that are 3 wide
  gridcount go estimate 19                an approximation, in a second";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, subcommand_negates_reqs = true, arg_required_else_help = true)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// Stay under this much memory, such as 8G [default: what is available]
    #[arg(long, global = true, value_name = "AMOUNT", value_parser = parse::memory)]
    memory: Option<u64>,
    #[command(flatten)]
    count: count::Args,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print counts, and their share of all colourings, for a range of sizes
    Table(Box<table::Args>),
    /// Approximate the count of a board of any size
    Estimate(estimate::Args),
    /// Print the linear recurrence of the boards of one width
    Recurrence(recurrence::Args),
}

impl Args {
    /// Whether it only plans, perhaps for a machine with more cores than this one.
    pub fn is_dry_run(&self) -> bool {
        self.count.ask.long.dry_run
            || matches!(&self.command, Some(Command::Table(it)) if it.ask.long.dry_run)
    }

    /// A run starts its own threads, once it knows how many fit in memory.
    pub fn starts_its_threads(&self) -> bool {
        self.count.ask.method != Some(ask::Method::Enumerate)
    }
}

pub fn run(args: Args, context: &mut Context) -> Result<(), Failure> {
    let console = context.console.clone();
    let options =
        Options::new().threads(context.threads).on_event(move |it| errors::tell(&console, it));
    let options = args.memory.into_iter().fold(options, Options::memory);
    match args.command {
        None => count::run(&args.count, options, context),
        Some(_) if args.count != count::Args::default() => Err(Failure::invalid(
            "`go table`, `go estimate` and `go recurrence` take their arguments after the word",
        )),
        Some(Command::Table(table)) => table::run(&table, options, context),
        Some(Command::Estimate(estimate)) => estimate::run(&estimate, &options, context),
        Some(Command::Recurrence(strip)) => recurrence::run(&strip, &options, context),
    }
}

fn parse_board(text: &str) -> Result<Board, String> {
    let size = parse::size(text)?;
    Board::new(size.rows, size.cols).map_err(|error| error.to_string())
}
