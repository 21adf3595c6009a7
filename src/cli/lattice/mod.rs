//! `gridcount lattice`.

mod batch;
mod collisions;
mod find;
mod puzzle;
mod queries;
mod table;

use std::fmt::Display;

use gridcount::lattice::{self, Query};
use gridcount::{Count, Job, Modulus};

use super::output::{Field, Output};
use super::{Context, Failure, parse};

const EXAMPLES: &str = "\
Examples:
  gridcount lattice 20 20                      137846528820 routes to (20, 20)
  gridcount lattice 1e8 1e8 --modulus 1e9+7    a remainder of a count too long to print
  gridcount lattice batch points.txt           one answer for each line X Y
  gridcount lattice table 10 --highlight 3003  the routes to every point of a grid
  gridcount lattice find 3003                  the points with 3003 routes
  gridcount lattice puzzle                     four points that share a count
  gridcount lattice collisions --below 1e40    equal binomial coefficients";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, subcommand_negates_reqs = true, allow_negative_numbers = true)]
#[command(
    override_usage = "gridcount lattice [OPTIONS] <X> <Y>\n       gridcount lattice <COMMAND>"
)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// Grid lines to the right of the origin
    #[arg(required = true, value_parser = parse::number::<u64>)]
    x: Option<u64>,
    /// Grid lines above the origin
    #[arg(required = true, value_parser = parse::number::<u64>)]
    y: Option<u64>,
    /// Count modulo M, from 1 to 2^64 [default: exactly, up to 20 million digits]
    #[arg(long, value_name = "M", value_parser = parse::modulus)]
    modulus: Option<Modulus>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Answer a file of queries, one a line
    Batch(batch::Args),
    /// Print the routes to every point of a grid, with the origin at the lower left
    Table(table::Args),
    /// List every point with exactly V routes
    Find(find::Args),
    /// Find points in the top-right quarter of a grid that share a number of routes
    Puzzle(puzzle::Args),
    /// Find values that are C(n, k) in more than one way, or nearly so, with 2 <= k <= n/2
    Collisions(collisions::Args),
}

pub fn run(args: Args, context: &mut Context) -> Result<(), Failure> {
    context.output.refuse_bfile()?;
    match args {
        Args { command: None, x: Some(x), y: Some(y), modulus } => routes(x, y, modulus, context),
        Args { command: Some(command), x: None, y: None, modulus: None } => match command {
            Command::Batch(args) => batch::run(&args, context),
            Command::Table(args) => table::run(&args, context),
            Command::Find(args) => find::run(&args, context),
            Command::Puzzle(args) => puzzle::run(&args, context),
            Command::Collisions(args) => collisions::run(args, context),
        },
        Args { command: Some(Command::Batch(_)), x: None, .. } => {
            Err(Failure::invalid("--modulus goes after the word batch"))
        }
        _ => Err(Failure::invalid(
            "X, Y and --modulus do not go with a command; give one or the other",
        )),
    }
}

fn routes(x: u64, y: u64, modulus: Option<Modulus>, context: &mut Context) -> Result<(), Failure> {
    let place = format!("({x}, {y})");
    let answer = watch(context, &place, |job| match modulus {
        Some(modulus) => lattice::routes_modulo(x, y, modulus, job).map(Count::from),
        None => lattice::routes(x, y, job),
    })?;
    let digits = context.console.watch("writing digits", || None, || answer.to_string());
    print(Query::Routes(x, y), &digits, modulus, &mut context.output)
}

fn print(
    query: Query,
    answer: &dyn Display,
    modulus: Option<Modulus>,
    output: &mut Output,
) -> Result<(), Failure> {
    let [first, second] = match &query {
        Query::Routes(x, y) => [("x", coordinate(x)), ("y", coordinate(y))],
        Query::Choose(n, k) => [("n", coordinate(n)), ("k", coordinate(k))],
    };
    match &modulus {
        None => output.record(answer, &[first, second, ("count", Field::Big(answer))]),
        Some(modulus) => output.record(
            answer,
            &[first, second, ("residue", Field::Big(answer)), ("modulus", Field::Big(modulus))],
        ),
    }
}

/// A JSON number if every reader keeps it exact, and otherwise a string.
fn coordinate(value: &u64) -> Field<'_> {
    if *value < 1 << f64::MANTISSA_DIGITS { Field::Bare(value) } else { Field::Big(value) }
}

/// Runs `work` with its progress shown, and names `place` in that and in any error.
fn watch<T>(
    context: &Context,
    place: &str,
    work: impl FnOnce(&Job) -> Result<T, lattice::Error>,
) -> Result<T, Failure> {
    let job = &context.job;
    let outcome = context.console.watch(place, || Some(job.progress()), || work(job));
    outcome.map_err(|error| failure(place, &error))
}

fn failure(place: &str, error: &lattice::Error) -> Failure {
    match error {
        lattice::Error::Cancelled => Failure::interrupted(error),
        _ => Failure::invalid(format!("{place}: {error}")),
    }
}

fn join(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// `(5, 10), (6, 8)`.
fn tuples(pairs: &[(impl Display, impl Display)]) -> String {
    join(pairs.iter().map(|(first, second)| format!("({first}, {second})")), ", ")
}
