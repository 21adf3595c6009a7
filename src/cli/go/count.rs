//! `gridcount go SIZE`: one count.

use gridcount::go::{self, Board, Options};
use gridcount::{Count, Modulus};

use super::record::Record;
use super::{any_board, parse_board, sweep, variant};
use crate::cli::output::Output;
use crate::cli::{Context, Failure, parse};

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
    #[command(flatten)]
    pub sweep: sweep::Args,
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

impl Args {
    pub fn enumerates(&self) -> bool {
        self.method == Some(Method::Enumerate)
    }
}

pub fn run(args: Args, options: Options, context: &mut Context) -> Result<(), Failure> {
    let liberties = (args.method == Some(Method::Liberties)).then_some("--method liberties");
    if let Some(option) = args.any_board.given().or(liberties) {
        return on_any_board(option, &args, options, context);
    }
    let board = args.board.expect("clap requires a size");
    context.output.refuse_bfile()?;
    let mut print = |board, count: &Count, output: &mut Output| {
        let record = Record::new(board, count, args.modulus);
        output.record(&record.count, &record.fields())
    };
    if args.method != Some(Method::Enumerate) {
        return args.sweep.run(board.into(), args.modulus, options, context, &mut print).map(drop);
    }
    if let Some(option) = args.sweep.given() {
        return Err(Failure::invalid(format!("--method enumerate takes no {option}")));
    }
    let Context { job, console, output, .. } = context;
    let count = console.watch(
        &format!("go {board}"),
        || Some(job.progress()),
        || go::enumerate(board, job),
    )?;
    print(
        board,
        &args.modulus.map(|modulus| modulus.residue(&count).into()).unwrap_or(count),
        output,
    )
}

/// `option` is one that only the general engine serves.
fn on_any_board(
    option: &str,
    args: &Args,
    options: Options,
    context: &mut Context,
) -> Result<(), Failure> {
    let method = match args.method {
        Some(Method::Sweep) => Some("--method sweep"),
        Some(Method::Enumerate) => Some("--method enumerate"),
        Some(Method::Liberties) | None => None,
    };
    if let Some(other) = method.or(args.sweep.given()) {
        return Err(variant::clash(option, other));
    }
    args.any_board.check_format(context)?;
    for mut positions in args.any_board.positions(args.board, &context.console)? {
        if args.method == Some(Method::Liberties) {
            positions = positions.by_liberties();
        }
        let options = options.clone();
        any_board::run(&args.any_board, &positions, args.board, args.modulus, options, context)?;
    }
    Ok(())
}
