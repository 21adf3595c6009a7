//! `gridcount go estimate`: an approximate count.

use gridcount::go::{self, Approximation, Basis, Board, Options};

use super::{errors, parse_board};
use crate::cli::output::Field::{Bare, Big};
use crate::cli::{Context, Failure, parse};

const EXAMPLES: &str = "\
Examples:
  gridcount go estimate 19
  gridcount go estimate 1000 --largest 13 --constants
  gridcount go estimate 3x630";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The board: N for N×N, or ROWSxCOLS
    #[arg(value_name = "SIZE", value_parser = parse_board, allow_negative_numbers = true)]
    board: Board,
    /// The widest board to count for the fit. Each size more takes five times as long
    #[arg(long, value_name = "N", default_value = "12", value_parser = parse::positive::<u32>)]
    largest: u32,
    /// Also print the fitted constants
    #[arg(long)]
    constants: bool,
}

fn digits(number: &Approximation) -> String {
    format!("{:.*}", number.digits - 1, number.value)
}

pub fn run(args: &Args, options: &Options, context: &mut Context) -> Result<(), Failure> {
    let Context { job, console, output, .. } = context;
    output.refuse_bfile()?;
    let work = || go::estimate(args.board, args.largest, options, job);
    let estimate =
        console.watch("go estimate", || Some(job.progress()), work).map_err(errors::of_estimate)?;
    let (basis, constants) = match &estimate.basis {
        Basis::Formula { counted, constants, .. } => (
            format!(
                "the formula A·B^(m+n)·L^(m·n), which is a conjecture, fitted to exact counts up to {counted}"
            ),
            ["A", "B", "L"].into_iter().zip(*constants).collect(),
        ),
        Basis::Strip { counted, growth, .. } => {
            (format!("the growth of exact counts up to {counted}"), vec![("growth", *growth)])
        }
        _ => ("the exact count, which `gridcount go` prints in full".to_owned(), Vec::new()),
    };
    console.note(format_args!("this estimate comes from {basis}"));

    let (value, error) =
        (digits(&estimate.count), format!("{:.1e}", estimate.count.relative_error));
    let (rows, cols) = (args.board.rows(), args.board.cols());
    let mut text = format!("{value} (estimate, relative error below {error})");
    let mut fields = vec![
        ("rows", Bare(&rows)),
        ("cols", Bare(&cols)),
        ("estimate", Big(&value)),
        ("relative_error", Bare(&error)),
    ];
    let wanted = constants.iter().filter(|_| args.constants);
    let constants: Vec<_> =
        wanted.map(|(name, it)| (*name, digits(it), it.relative_error)).collect();
    for (name, value, error) in &constants {
        text += &format!("\n{name} = {value} (relative error below {error:.1e})");
        fields.push((name, Bare(value)));
    }
    output.record(text, &fields)
}
