//! `gridcount go table`: counts and ratios for a range of sizes.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use gridcount::go::{Board, Options, Table};
use gridcount::{Count, Modulus};

use super::record::{Kind, Record};
use super::{plot, sweep, variant};
use crate::cli::output::{Format, Output};
use crate::cli::output_file::{self, OutputFile};
use crate::cli::{Context, Failure, parse};

const PLOT: output_file::Kind = output_file::Kind::Svg { option: "--plot", mark: plot::CAPTION };

const EXAMPLES: &str = "\
Examples:
  gridcount go table 1..12 --plot share.svg         1x1 to 12x12
  gridcount go table 1..200 --rows 9                9x1 to 9x200, from one sweep
  gridcount go table 1..20 --rows 1..4              every such rectangle
  gridcount go table 1..20 --rows 15 --checkpoint t15 --verify --report t15.json
  gridcount go table 1..9 --up-to symmetry          classes of positions
  gridcount go table 1..12 --format bfile           for the OEIS";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The sizes, such as 1..12
    #[arg(value_parser = parse::range, allow_negative_numbers = true)]
    range: RangeInclusive<u32>,
    /// Keep this many rows, or each of a range, and vary only the columns
    #[arg(long, value_name = "N", value_parser = parse::range, allow_negative_numbers = true)]
    rows: Option<RangeInclusive<u32>>,
    #[command(flatten)]
    pub variant: variant::Args,
    /// Give the counts modulo M, from 1 to 2^64
    #[arg(long, value_name = "M", value_parser = parse::modulus, allow_negative_numbers = true)]
    modulus: Option<Modulus>,
    /// Draw the ratio against size
    #[arg(long, value_name = "FILE.svg", conflicts_with_all = ["modulus", "part", "dry_run"])]
    plot: Option<PathBuf>,
    #[command(flatten)]
    pub sweep: sweep::Args,
}

pub fn run(args: &Args, options: Options, context: &mut Context) -> Result<(), Failure> {
    let table = match args.rows.clone() {
        Some(rows) => Table::rectangles(rows, args.range.clone())?,
        None => Table::squares(args.range.clone())?,
    };
    let is_bfile = context.output.format() == Format::Bfile;
    let sequence = args.plot.as_ref().map(|_| "--plot").or(is_bfile.then_some("--format bfile"));
    if let Some(option) =
        sequence.filter(|_| args.rows.as_ref().is_some_and(|it| it.start() < it.end()))
    {
        return Err(variant::clash(option, "a range of --rows"));
    }
    let check = |path| OutputFile::check(path, PLOT, &[], &mut context.output);
    let file = args.plot.as_deref().map(check).transpose()?;

    let mut ratios = Vec::new();
    let mut print = |board: Board, count: &Count, output: &mut Output| {
        ratios.extend(file.as_ref().map(|_| (board.cols(), board.ratio(count))));
        let record = Record::new(board, count, args.modulus);
        let Record { rows, cols, count, kind } = &record;
        let line = match kind {
            _ if is_bfile => format!("{cols} {count}"),
            Kind::Exact(ratio) => format!("{rows}\t{cols}\t{count}\t{ratio}"),
            Kind::Residue(_) => format!("{rows}\t{cols}\t{count}"),
        };
        output.record(line, &record.fields())
    };
    let has_printed = match args.variant.given() {
        Some(option) => {
            of_variants(option, args, &table, options, context, &mut print).map(|()| true)?
        }
        None => args.sweep.run(table, args.modulus, options, context, &mut print)?,
    };
    let rows = args.rows.as_ref().map(|rows| *rows.start());
    file.filter(|_| has_printed).map_or(Ok(()), |file| {
        file.write(plot::draw(rows, &ratios)?.as_bytes(), &mut context.output)
    })
}

/// `option` is one that only the general engine serves.
fn of_variants(
    option: &str,
    args: &Args,
    table: &Table,
    options: Options,
    context: &mut Context,
    print: sweep::Print,
) -> Result<(), Failure> {
    if let Some(other) = args.sweep.given() {
        return Err(variant::clash(option, other));
    }
    let Context { job, console, output, .. } = context;
    let options = args.modulus.into_iter().fold(options, Options::modulus);
    // Better to hear now than after hours on the smaller boards.
    args.variant.on_board(table.largest())?.require_fit(&options, job)?;
    for board in table.boards() {
        let positions = args.variant.on_board(board)?;
        let work = || positions.count(&options, job);
        print(
            board,
            &console.watch(&format!("go {board}"), || Some(job.progress()), work)?,
            output,
        )?;
        output.flush()?;
    }
    Ok(())
}
