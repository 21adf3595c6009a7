//! `gridcount maze`.

mod answer;
mod batch;
mod generate;
mod input;
mod judge;
mod note;
mod picture;
mod progress;
mod read_ahead;
mod settings;
mod strict;
mod task;

use std::path::PathBuf;

use gridcount::Modulus;
use gridcount::maze::DEFAULT_MODULUS;

use super::output_file::OutputFile;
use super::{Context, Failure, parse, source};
use answer::Question;
use input::Input;
use judge::Judge;
use settings::Settings;

const EXAMPLES: &str = "\
Examples:
  echo 1 4 ABCD BEFE CDEB GCBA | gridcount maze     prints 12
  gridcount maze --judge usaco palpath.in           modulo 1000000007
  gridcount maze --exact a.txt b.txt                whole numbers, for two files
  gridcount maze --wall '#' map.txt                 paths that keep off the walls
  gridcount maze --cells words numbers.txt          10 and 11 are different cells
  gridcount maze --judge hdu --strict tests/*.in    only what the judge allows
  gridcount maze --words --limit 10 maze.txt        the first ten palindromes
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
    /// Files of mazes; `-` or none reads standard input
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
    /// Draw the maze, each cell shaded by the share of palindromic paths through it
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
enum Method {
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
    let inputs: Vec<_> = args.files.iter().map(PathBuf::as_path).collect();
    let check = |path| OutputFile::check(path, picture::KIND, &inputs, &mut context.output);
    let picture = args.svg.as_deref().map(check).transpose()?;

    let chosen_modulus = args.modulus.or(args.settings.judge.map(Judge::modulus));
    let question = if args.words {
        Question::Words { limit: args.limit.unwrap_or(usize::MAX) }
    } else if args.distinct {
        Question::Distinct
    } else {
        let modulus = (!args.exact).then(|| chosen_modulus.unwrap_or(DEFAULT_MODULUS));
        Question::Paths { method: args.method, modulus }
    };
    let input = Input {
        paths: if args.files.is_empty() { vec![source::STDIN.into()] } else { args.files },
        settings: args.settings,
        modulus_is_assumed: chosen_modulus.is_none()
            && matches!(question, Question::Paths { modulus: Some(_), .. }),
        console: context.console.clone(),
    };
    match picture {
        Some(file) => draw(&input, question, file, context),
        None => batch::stream(input, question, context),
    }
}

/// Answers for the one maze of the input, and draws it.
fn draw(
    input: &Input,
    question: Question,
    file: OutputFile,
    context: &mut Context,
) -> Result<(), Failure> {
    let mut events = Vec::new();
    let mut mazes = 0;
    let read_whole = (0..input.paths.len()).all(|file| {
        input.read(file, |event| {
            mazes += usize::from(event.case().is_some());
            events.push(event);
            mazes < 2
        })
    });
    if !read_whole {
        return Err(Failure::invalid(
            "--svg draws one maze, and the input has more; give it just one",
        ));
    }
    let is_sound = !events.iter().any(|event| matches!(event, input::Event::Broken(_)));
    let job = &context.job;
    let svg = events.iter().find_map(input::Event::case).filter(|_| is_sound).map(|case| {
        let shares = context.console.watch(
            "shading",
            || Some(job.progress()),
            || gridcount::maze::shares(&case.maze, job),
        );
        shares
            .map(|shares| picture::svg(&case.maze, &shares))
            .map_err(|error| answer::failure(&input.name(case.file), case, &error))
    });
    let svg = svg.transpose()?;
    let mut events = Some(events);
    batch::answer_groups(input, |_| events.take(), question, context)?;
    svg.map_or(Ok(()), |svg| file.write(svg.as_bytes(), &mut context.output))
}
