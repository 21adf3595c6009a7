//! `gridcount go` on other boards, and with other questions.

use std::path::{Path, PathBuf};

use gridcount::go::{Board, Options, Positions, ReadError};
use gridcount::{Count, Modulus};

use super::record::format_ratio;
use super::variant;
use crate::cli::output::Field::{self, Bare, Big};
use crate::cli::output::Format;
use crate::cli::{Console, Context, Failure, source};

#[derive(clap::Args, Default, PartialEq)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    variant: variant::Args,
    /// Give a count for each number of stones
    #[arg(long, value_enum, value_name = "WHAT")]
    by: Option<By>,
    /// Count the ways to fill in this diagram: ? is open, . empty, X black, O white, # no point
    #[arg(long, value_name = "FILE", conflicts_with_all = ["board", "graph"])]
    diagram: Option<PathBuf>,
    /// Count on this graph: two names a line for an edge, or one for a lone point
    #[arg(long, value_name = "FILE", conflicts_with = "board")]
    graph: Option<PathBuf>,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
enum By {
    Stones,
}

impl Args {
    /// The name of an option that makes this no plain count, if there is one.
    pub fn given(&self) -> Option<&'static str> {
        let diagram = self.diagram.as_ref().map(|_| "--diagram");
        let graph = self.graph.as_ref().map(|_| "--graph");
        diagram.or(graph).or(self.by.map(|_| "--by")).or(self.variant.given())
    }

    pub fn positions(&self, board: Option<Board>, console: &Console) -> Result<Positions, Failure> {
        match (board, &self.diagram, &self.graph) {
            (Some(board), ..) => self.variant.on_board(board),
            (_, Some(path), _) => self.variant.on_file("--diagram", || {
                let source = source::open(path, "a diagram", console)?;
                Positions::read_diagram(source).map_err(|error| unread(path, &error))
            }),
            (.., Some(path)) => self.variant.on_file("--graph", || {
                let source = source::open(path, "a graph", console)?;
                Positions::read_graph(source).map_err(|error| unread(path, &error))
            }),
            _ => unreachable!("clap requires a size or a file"),
        }
    }

    /// A count by stones is a sequence, and no other is.
    pub fn check_format(&self, context: &Context) -> Result<(), Failure> {
        if self.by.is_some() { Ok(()) } else { context.output.refuse_bfile() }
    }
}

fn unread(path: &Path, error: &ReadError) -> Failure {
    let message = format!("{}: {error}", source::name(path));
    match error {
        ReadError::Io(cause) => source::io_failure(cause.kind(), message),
        _ => Failure::invalid(message),
    }
}

pub fn run(
    args: &Args,
    positions: &Positions,
    board: Option<Board>,
    modulus: Option<Modulus>,
    options: Options,
    context: &mut Context,
) -> Result<(), Failure> {
    let Context { job, console, output, .. } = context;
    let options = modulus.into_iter().fold(options, Options::modulus);
    let label = board.map_or_else(|| "go".to_owned(), |board| format!("go {board}"));
    let share = || Some(job.progress());

    let (sides, points) = (board.map(|it| (it.rows(), it.cols())), positions.points());
    if points == 0 {
        console.note("warning: the board has no points, so its one position is the empty one");
    }
    let size = match &sides {
        Some((rows, cols)) => vec![("rows", Bare(rows)), ("cols", Bare(cols))],
        None => vec![("points", Bare(&points))],
    };
    if args.by.is_none() {
        let count = console.watch(&label, share, || positions.count(&options, job))?;
        let ratio = board.filter(|_| modulus.is_none()).map(|it| format_ratio(it.ratio(&count)));
        let mut fields = [size, result(&count, &modulus)].concat();
        fields.extend(ratio.as_ref().map(|ratio| ("ratio", Bare(ratio))));
        return output.record(&count, &fields);
    }
    let counts = console.watch(&label, share, || positions.count_by_stones(&options, job))?;
    let separator = if output.format() == Format::Bfile { ' ' } else { '\t' };
    for (stones, count) in counts.iter().enumerate() {
        let fields = [&size[..], &[("stones", Bare(&stones))], &result(count, &modulus)].concat();
        output.record(format_args!("{stones}{separator}{count}"), &fields)?;
    }
    Ok(())
}

fn result<'a>(count: &'a Count, modulus: &'a Option<Modulus>) -> Vec<(&'static str, Field<'a>)> {
    match modulus {
        Some(modulus) => vec![("residue", Big(count)), ("modulus", Big(modulus))],
        None => vec![("count", Big(count))],
    }
}
