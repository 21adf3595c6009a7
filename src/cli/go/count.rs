//! `gridcount go SIZE`, or a board from a file: one question.

use gridcount::Count;
use gridcount::go::{self, Answer, Board, Options, Question};

use super::ask::{self, Asking, Method};
use super::record::{Record, Size};
use super::variant::{self, clash};
use super::{input, parse_board};
use crate::cli::output::{Format, Output};
use crate::cli::{Context, Failure};

#[derive(clap::Args, Default, PartialEq)]
#[group(skip)]
pub struct Args {
    /// The board: N for N×N, or ROWSxCOLS
    #[arg(value_name = "SIZE", value_parser = parse_board, allow_negative_numbers = true)]
    #[arg(required_unless_present_any = ["diagram", "graph"])]
    board: Option<Board>,
    #[command(flatten)]
    variant: variant::Args,
    /// Take this as the plain count, and count only the other symmetries
    #[arg(long, value_name = "COUNT", value_parser = parse_count, requires = "up_to")]
    given: Option<Count>,
    /// Give a count for each number of stones
    #[arg(long, value_enum, value_name = "WHAT")]
    by: Option<By>,
    #[command(flatten)]
    input: input::Args,
    #[command(flatten)]
    pub ask: ask::Args,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
enum By {
    Stones,
}

/// A long number is often printed in groups, or over several lines.
fn parse_count(text: &str) -> Result<Count, String> {
    let digits = text.replace(|it: char| it.is_whitespace() || matches!(it, ',' | '_'), "");
    digits.parse().map_err(|_| "expected the exact count, with all its digits".to_owned())
}

pub fn run(args: &Args, options: Options, context: &mut Context) -> Result<(), Failure> {
    let only_placed = args.input.given().or(args.by.map(|_| "--by")).or(args.variant.only_placed());
    args.ask.check(only_placed)?;
    if let Some(option) = only_placed.filter(|_| args.given.is_some()) {
        return Err(clash("--given", option));
    }
    // A count by stones is a sequence, and no other is.
    if args.by.is_none() {
        context.output.refuse_bfile()?;
    }
    if args.ask.method == Some(Method::Enumerate) {
        return match (args.board, only_placed.or(args.variant.given()), args.ask.long.given()) {
            (Some(board), None, None) => enumerate(board, &args.ask, context),
            (_, Some(option), _) => Err(clash(option, "--method enumerate")),
            (.., option) => Err(Failure::invalid(format!(
                "--method enumerate takes no {}",
                option.unwrap_or("file")
            ))),
        };
    }

    let console = context.console.clone();
    let boards = match (args.board, args.input.given()) {
        (Some(board), _) => vec![args.variant.on_board(board)?],
        (_, Some(option)) => args.variant.on_file(option, || args.input.boards(&console))?,
        _ => unreachable!("clap requires a size or a file"),
    };
    if boards.iter().any(|it| it.points() == 0) {
        console.note("warning: the board has no points, so its one position is the empty one");
    }
    let size = Size::of(args.board, boards.last().map_or(0, |it| it.points()));
    let question = args.by.iter().fold(Question::from(boards), |it, By::Stones| it.by_stones());
    let question = args.given.clone().into_iter().try_fold(question, Question::given)?;
    let print = &mut |answer: &Answer, output: &mut Output| {
        if answer.given.is_some() {
            console
                .note("this rests on the plain count that was given, which was not counted here");
        }
        Record::all(answer, args.ask.modulus).try_for_each(|record| print(&record, output))
    };
    let label = args.board.map_or_else(|| "go".to_owned(), |board| format!("go {board}"));
    let asking = Asking { question, size, label, input: args.input.path(), is_kept: false, print };
    args.ask.run(asking, options, context).map(drop)
}

fn enumerate(board: Board, args: &ask::Args, context: &mut Context) -> Result<(), Failure> {
    let Context { job, console, output, .. } = context;
    let count = console.watch(
        &format!("go {board}"),
        || Some(job.progress()),
        || go::enumerate(board, job),
    )?;
    let count = args.modulus.map(|modulus| modulus.residue(&count).into()).unwrap_or(count);
    print(&Record::of_board(board, &count, args.modulus), output)
}

fn print(record: &Record, output: &mut Output) -> Result<(), Failure> {
    let separator = if output.format() == Format::Bfile { ' ' } else { '\t' };
    let stones = record.stones.map_or_else(String::new, |it| format!("{it}{separator}"));
    output.record(format_args!("{stones}{}", record.count), &record.fields())
}
