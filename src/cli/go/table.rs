//! `gridcount go table`: counts and ratios for a range of sizes.

use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;

use gridcount::Count;
use gridcount::go::{self, Board, Options};

use super::{format_ratio, plot, variant};
use crate::cli::output::Field::{Bare, Big};
use crate::cli::output::Format;
use crate::cli::output_file::OutputFile;
use crate::cli::{Context, Failure, parse};

const EXAMPLES: &str = "\
Examples:
  gridcount go table 1..12 --plot share.svg         1x1 to 12x12
  gridcount go table 1..200 --rows 9                9x1 to 9x200, from one sweep
  gridcount go table 1..9 --up-to symmetry          classes of positions
  gridcount go table 1..12 --format bfile           for the OEIS";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The sizes, such as 1..12
    #[arg(value_parser = parse::range, allow_negative_numbers = true)]
    range: RangeInclusive<u32>,
    /// Keep this many rows, and vary only the columns
    #[arg(long, value_name = "N", value_parser = parse::positive::<u32>, allow_negative_numbers = true)]
    rows: Option<u32>,
    #[command(flatten)]
    variant: variant::Args,
    /// Check each count by an independent route
    #[arg(long)]
    verify: bool,
    /// Draw the ratio against size
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
}

pub fn run(args: &Args, options: Options, context: &mut Context) -> Result<(), Failure> {
    let options = options.verify(args.verify);
    let last = *args.range.end();
    let largest = Board::new(args.rows.unwrap_or(last), last)?;
    // Better to hear now than after hours on the smaller boards.
    match args.variant.given() {
        Some(option) if args.verify => return Err(variant::clash(option, "--verify")),
        Some(_) => args.variant.on_board(largest)?.require_fit(&options, &context.job)?,
        None => go::plan(largest, &options, 1)?.require_fit()?,
    }
    let file = args.plot.as_deref().map(OutputFile::check).transpose()?;

    let Context { job, console, output, .. } = context;
    let mut ratios = Vec::new();
    let mut print = |board: Board, count: Count| {
        let (rows, cols, ratio) = (board.rows(), board.cols(), board.ratio(&count));
        ratios.push((cols, ratio));
        let (count, ratio) = (count.to_string(), format_ratio(ratio));
        let line = match output.format() {
            Format::Bfile => format!("{cols} {count}"),
            _ => format!("{rows}\t{cols}\t{count}\t{ratio}"),
        };
        let fields = [
            ("rows", Bare(&rows)),
            ("cols", Bare(&cols)),
            ("count", Big(&count)),
            ("ratio", Bare(&ratio)),
        ];
        output.record(line, &fields).and_then(|()| output.flush())
    };
    let share = || Some(job.progress());
    if args.variant.given().is_some() {
        for cols in args.range.clone() {
            let board = Board::new(args.rows.unwrap_or(cols), cols)?;
            let positions = args.variant.on_board(board)?;
            print(
                board,
                console.watch(&format!("go {board}"), share, || positions.count(&options, job))?,
            )?;
        }
    } else if let Some(rows) = args.rows {
        let mut printed = Ok(());
        let each = |board, count| {
            printed = print(board, count);
            if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        console.watch("go table", share, || {
            go::count_strip(rows, args.range.clone(), &options, job, each)
        })?;
        printed?;
    } else {
        for side in args.range.clone() {
            let board = Board::new(side, side)?;
            print(
                board,
                console.watch(&format!("go {board}"), share, || go::count(board, &options, job))?,
            )?;
        }
    }
    file.map_or(Ok(()), |file| file.write(plot::draw(args.rows, &ratios)?.as_bytes()))
}
