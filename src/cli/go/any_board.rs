//! `gridcount go` on other boards, and with other questions.

use gridcount::go::{Board, Options, Positions};
use gridcount::{Count, Modulus};

use super::record::format_ratio;
use super::{input, variant};
use crate::cli::output::Field::{self, Bare, Big};
use crate::cli::output::Format;
use crate::cli::{Console, Context, Failure};

#[derive(clap::Args, Default, PartialEq)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    variant: variant::Args,
    /// Give a count for each number of stones
    #[arg(long, value_enum, value_name = "WHAT")]
    by: Option<By>,
    #[command(flatten)]
    input: input::Args,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
enum By {
    Stones,
}

impl Args {
    /// The name of an option that makes this no plain count, if there is one.
    pub fn given(&self) -> Option<&'static str> {
        self.input.given().or(self.by.map(|_| "--by")).or(self.variant.given())
    }

    pub fn positions(
        &self,
        board: Option<Board>,
        console: &Console,
    ) -> Result<Vec<Positions>, Failure> {
        match (board, self.input.given()) {
            (Some(board), _) => Ok(vec![self.variant.on_board(board)?]),
            (_, Some(option)) => self.variant.on_file(option, || self.input.boards(console)),
            _ => unreachable!("clap requires a size or a file"),
        }
    }

    /// A count by stones is a sequence, and no other is.
    pub fn check_format(&self, context: &Context) -> Result<(), Failure> {
        if self.by.is_some() { Ok(()) } else { context.output.refuse_bfile() }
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
