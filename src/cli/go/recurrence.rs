//! `gridcount go recurrence`: the linear recurrence of a narrow strip.

use gridcount::go::{self, Options};

use crate::cli::output::Field::{Bare, Big};
use crate::cli::output::Format;
use crate::cli::{Context, Failure, parse};

const EXAMPLES: &str = "\
Examples:
  gridcount go recurrence 3                  19 coefficients, that of L(3, n-1) first
  gridcount go recurrence 5 --format bfile   numbered from 1";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The width, from 1 to 9. Each point more takes about thirty times as long
    #[arg(value_name = "W", value_parser = parse::positive::<u32>, allow_negative_numbers = true)]
    width: u32,
}

pub fn run(
    &Args { width }: &Args,
    options: &Options,
    context: &mut Context,
) -> Result<(), Failure> {
    let Context { job, console, output, .. } = context;
    let work = || go::recurrence(width, options, job);
    let found = console.watch("go recurrence", || Some(job.progress()), work)?;
    let (order, from) = (found.coefficients.len(), found.holds_from);
    console.remark(format_args!(
        "L({width}, n) is the sum of c(k) * L({width}, n-k) for k from 1 to {order}, for every n from {from} on"
    ));
    for (lag, coefficient) in (1..).zip(&found.coefficients) {
        let index =
            if output.format() == Format::Bfile { format!("{lag} ") } else { String::new() };
        output.record(
            format_args!("{index}{coefficient}"),
            &[
                ("width", Bare(&width)),
                ("lag", Bare(&lag)),
                ("coefficient", Big(coefficient)),
                ("holds_from", Bare(&from)),
            ],
        )?;
    }
    Ok(())
}
