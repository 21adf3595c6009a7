//! `gridcount go table`: counts and ratios for a range of sizes.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use gridcount::go::{Answer, Options, Question, Table};

use super::ask::{self, Asking, Method};
use super::record::{Record, Size};
use super::{plot, variant};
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
    variant: variant::Args,
    /// Draw the ratio against size
    #[arg(long, value_name = "FILE.svg", conflicts_with_all = ["modulus", "part", "dry_run"])]
    plot: Option<PathBuf>,
    #[command(flatten)]
    pub ask: ask::Args,
}

pub fn run(args: &Args, options: Options, context: &mut Context) -> Result<(), Failure> {
    let table = match args.rows.clone() {
        Some(rows) => Table::rectangles(rows, args.range.clone())?,
        None => Table::squares(args.range.clone())?,
    };
    args.ask.check(args.variant.only_placed())?;
    if args.ask.method == Some(Method::Enumerate) {
        return Err(variant::clash("--method enumerate", "a table"));
    }
    let (largest, label) = (table.largest(), "go table".to_owned());
    let question = Question::across(table, args.variant.on_board(largest)?)?;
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
    let print = &mut |answer: &Answer, output: &mut Output| {
        let (Some(board), [count]) = (answer.board, &answer.counts[..]) else {
            unreachable!("a table has one count for each rectangle")
        };
        ratios.extend(file.as_ref().map(|_| (board.cols(), board.ratio(count))));
        let (record, rows, cols) =
            (Record::of_board(board, count, args.ask.modulus), board.rows(), board.cols());
        let line = match (&record.count, &record.ratio) {
            (count, _) if is_bfile => format!("{cols} {count}"),
            (count, Some(ratio)) => format!("{rows}\t{cols}\t{count}\t{ratio}"),
            (count, None) => format!("{rows}\t{cols}\t{count}"),
        };
        output.record(line, &record.fields())
    };
    let (size, is_kept) = (Size::of(Some(largest), 0), file.is_some());
    let has_printed = args.ask.run(
        Asking { question, size, label, input: None, is_kept, print },
        options,
        context,
    )?;
    let rows = args.rows.as_ref().map(|rows| *rows.start());
    file.filter(|_| has_printed).map_or(Ok(()), |file| {
        file.write(plot::draw(rows, &ratios)?.as_bytes(), &mut context.output)
    })
}
