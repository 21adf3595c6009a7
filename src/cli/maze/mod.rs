//! `gridcount maze`.

mod answer;
mod batch;
mod draw;
mod generate;
mod input;
mod judge;
mod note;
mod picture;
mod piece;
mod printer;
mod progress;
mod settings;
mod strict;

use std::path::PathBuf;

use gridcount::Modulus;
use gridcount::maze::DEFAULT_MODULUS;

use super::output_file::OutputFile;
use super::{Context, Failure, parse};
use answer::{Paths, Question};
use input::Input;
use judge::Judge;
use settings::Settings;

const EXAMPLES: &str = "\
Examples:
  echo 1 4 ABCD BEFE CDEB GCBA | gridcount maze     prints 12
  gridcount maze --judge usaco palpath.in           modulo 1000000007
  gridcount maze --exact a.txt b.txt                whole numbers, for two files
  gridcount maze mazes/                             every file in a folder
  gridcount maze --wall '#' map.txt                 paths that keep off the walls
  gridcount maze --cells words numbers.txt          10 and 11 are different cells
  gridcount maze --judge hdu --strict tests/*.in    only what the judge allows
  gridcount maze --words --limit 10 maze.txt        the first ten palindromes
  gridcount maze --path maze.txt                    one of the paths, then the count
  gridcount maze --svg paths.svg maze.txt           a picture of where the paths run
  gridcount maze generate --size 500 --cases 10     test mazes";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    solve: SolveArgs,
}

#[derive(clap::Args, Default, PartialEq)]
struct SolveArgs {
    /// Files of mazes, or folders of such files; `-` or none reads standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Count modulo M, from 1 to 2^64 [default: 5201314]
    #[arg(long, value_name = "M", value_parser = parse::modulus, group = "question")]
    modulus: Option<Modulus>,
    /// Print the whole number
    #[arg(long, conflicts_with = "modulus")]
    exact: bool,
    #[command(flatten)]
    settings: Settings,
    /// Print one palindromic path before each count, as D and R moves, or - if there is none
    #[arg(long, conflicts_with_all = ["words", "distinct", "limit"])]
    path: bool,
    /// List each palindrome with its exact number of paths
    #[arg(long, group = "question")]
    words: bool,
    /// List at most K palindromes of each maze
    #[arg(long, value_name = "K", value_parser = parse::positive::<usize>)]
    #[arg(requires = "words", conflicts_with_all = ["modulus", "distinct"])]
    limit: Option<usize>,
    /// Count the different palindromes
    #[arg(long, group = "question")]
    distinct: bool,
    /// Draw the maze with its count, and the share of palindromic paths through each cell or the --path
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// How to count paths
    #[arg(long, value_enum, default_value_t = Method::Layers)]
    #[arg(conflicts_with_all = ["words", "distinct"])]
    method: Method,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Write reproducible test mazes
    Generate(generate::Args),
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Method {
    /// Two walkers, layer by layer
    #[default]
    Layers,
    /// Walk every path (up to 15x15)
    Enumerate,
}

pub fn run(args: Args, context: &mut Context) -> Result<(), Failure> {
    super::heap::use_huge_pages();
    match args.command {
        None => solve(args.solve, context),
        Some(_) if args.solve != SolveArgs::default() => Err(Failure::invalid(
            "`maze generate` takes its arguments after the word; for a file, write ./generate",
        )),
        Some(Command::Generate(args)) => generate::run(&args, context),
    }
}

fn solve(args: SolveArgs, context: &mut Context) -> Result<(), Failure> {
    context.output.refuse_bfile()?;
    let chosen_modulus = args.modulus.or(args.settings.judge.map(Judge::modulus));
    let question = if args.words {
        Question::Words { limit: args.limit.unwrap_or(usize::MAX) }
    } else if args.distinct {
        Question::Distinct
    } else {
        let modulus = (!args.exact).then(|| chosen_modulus.unwrap_or(DEFAULT_MODULUS));
        let modulus_is_assumed = modulus.is_some() && chosen_modulus.is_none();
        Question::Paths(Paths {
            method: args.method,
            modulus,
            modulus_is_assumed,
            shows_one: args.path,
        })
    };
    let input = Input::new(args.files, args.settings, context.console.clone())?;
    let Some(path) = &args.svg else { return batch::run(input, question, context) };
    let inputs: Vec<_> = input.paths.iter().map(PathBuf::as_path).collect();
    let file = OutputFile::check(path, picture::KIND, &inputs, &mut context.output)?;
    draw::run(&input, question, file, context)
}
