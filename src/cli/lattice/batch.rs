//! `gridcount lattice batch`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use gridcount::lattice::{Batch, QueryError, QueryLayout};
use gridcount::{Count, Modulus};

use super::{failure, print, queries};
use crate::cli::output::{Format, Output};
use crate::cli::{Context, Failure, parse, source};

const EXAMPLES: &str = "\
Examples:
  gridcount lattice batch points.txt                         the routes to each X Y
  gridcount lattice batch pairs.csv --choose --modulus 1e9+7 C(N, K) for each N,K
  gridcount lattice batch --judge library-checker < test.in  a first line T M, then T lines N K";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files with a query X Y on each line; - is standard input
    #[arg(value_name = "FILE", default_value = source::STDIN)]
    files: Vec<PathBuf>,
    /// Count modulo M, from 1 to 2^64 [default: exactly, up to 20 million digits]
    #[arg(long, value_name = "M", value_parser = parse::modulus, allow_negative_numbers = true)]
    modulus: Option<Modulus>,
    /// Read each line as N K, and answer C(N, K), which is 0 for K > N
    #[arg(long)]
    choose: bool,
    /// Read the input of an online judge, which gives the modulus
    #[arg(long, value_enum, conflicts_with = "modulus")]
    judge: Option<Judge>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Judge {
    /// A first line T M, for the number of queries and the modulus; then T lines N K
    LibraryChecker,
}

impl Args {
    fn layout(&self) -> QueryLayout {
        match self.judge {
            Some(Judge::LibraryChecker) => QueryLayout::LibraryChecker,
            None if self.choose => QueryLayout::Choose,
            None => QueryLayout::Routes,
        }
    }

    fn keys(&self) -> Vec<&'static str> {
        let query = if self.layout() == QueryLayout::Routes { ["x", "y"] } else { ["n", "k"] };
        let is_exact = self.modulus.is_none() && self.judge.is_none();
        [&query[..], if is_exact { &["count"] } else { &["residue", "modulus"] }].concat()
    }
}

pub fn run(args: &Args, context: &mut Context) -> Result<(), Failure> {
    context.output.begin_list(&args.keys())?;
    let (mut batch, console) = (Batch::new(args.modulus), context.console.clone());
    // Going on after a bad file would put the later answers on the wrong lines.
    args.files.iter().try_for_each(|path| {
        let (size, bytes_done) = (source::size(path), AtomicU64::new(0));
        let mut work = || answer_file(path, args, &mut batch, &bytes_done, context);
        // A spinner would write over what is being typed.
        if path == Path::new(source::STDIN) && io::stdin().is_terminal() {
            return work();
        }
        let share = || size.map(|size| bytes_done.load(Relaxed) as f64 / size as f64);
        console.watch(&source::name(path), share, work)
    })
}

fn answer_file(
    path: &Path,
    args: &Args,
    batch: &mut Batch,
    bytes_done: &AtomicU64,
    Context { job, console, output, .. }: &mut Context,
) -> Result<(), Failure> {
    let name = source::name(path);
    for (block, bytes) in queries::open(path, args.layout(), console)? {
        let block = block.map_err(|error| read_failure(&name, &error, args.layout()))?;
        let modulus = block.modulus.or(args.modulus);
        if modulus != batch.modulus() {
            *batch = Batch::new(modulus);
        }
        let query_bytes = (bytes.end - bytes.start) / block.queries.len() as u64;
        let answers = batch.answers(&block.queries, job).enumerate().map(|(index, answer)| {
            bytes_done.store(bytes.start + index as u64 * query_bytes, Relaxed);
            answer.map_err(|error| failure(&format!("{name}: line {}", block.lines[index]), &error))
        });
        if modulus.is_some() && output.format() == Format::Text {
            print_residues(answers, output)?;
        } else {
            for (answer, &query) in answers.zip(&block.queries) {
                print(query, &answer?, modulus, output)?;
            }
        }
        output.flush()?;
    }
    Ok(())
}

/// Prints them as one record, because a record for each would take as long as finding them.
fn print_residues(
    mut residues: impl Iterator<Item = Result<Count, Failure>>,
    output: &mut Output,
) -> Result<(), Failure> {
    let (mut lines, mut digits) = (String::new(), itoa::Buffer::new());
    let outcome = residues.try_for_each(|residue| {
        lines.push_str(digits.format(residue?.to_u128().expect("it is below 2^64") as u64));
        lines.push('\n');
        Ok(())
    });
    lines.strip_suffix('\n').map_or(Ok(()), |lines| output.record(lines, &[])).and(outcome)
}

fn read_failure(name: &str, error: &QueryError, layout: QueryLayout) -> Failure {
    let mend = match (error, layout) {
        (QueryError::Io(cause), _) => {
            return source::io_failure(cause.kind(), format!("{name}: {error}"));
        }
        (QueryError::WrongHeading { .. }, QueryLayout::Routes) => "; give --choose",
        (QueryError::WrongHeading { .. }, QueryLayout::Choose) => "; leave out --choose",
        _ => "",
    };
    Failure::invalid(format!("{name}: {error}{mend}"))
}
