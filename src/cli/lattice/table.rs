//! `gridcount lattice table`.

use std::io::{self, IsTerminal};

use anstream::{AutoStream, ColorChoice};
use gridcount::{Count, lattice};

use crate::cli::output::{Field, Format};
use crate::cli::{Context, Failure, parse};

/// The text of this table is already half a gigabyte.
const MAX_SIZE: u64 = 1000;
const HIGHLIGHT: &str = "\x1b[1;33m";
const PLAIN: &str = "\x1b[0m";

const EXAMPLES: &str = "\
Examples:
  gridcount lattice table 10 --highlight 3003
  gridcount lattice table 100 --format csv";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Args {
    /// The last coordinate on each axis, up to 1000
    #[arg(value_name = "N", value_parser = size)]
    size: u64,
    /// Put brackets round this value; a terminal also colours it, unless NO_COLOR is set
    #[arg(long, value_name = "V", value_parser = parse::count)]
    highlight: Option<Count>,
}

fn size(text: &str) -> Result<u64, String> {
    parse::refuse_sum(text)?;
    let size = u64::try_from(parse::integer(text)?).ok().filter(|&size| size <= MAX_SIZE);
    size.ok_or_else(|| format!("it must be from 0 to {MAX_SIZE}"))
}

pub fn run(args: &Args, context: &mut Context) -> Result<(), Failure> {
    let row = |y| lattice::row(y).take(args.size as usize + 1);
    let layout = Layout {
        widths: row(args.size).map(|count| count.to_string().len()).collect(),
        highlight: args.highlight.as_ref(),
        colour: io::stdout().is_terminal()
            && AutoStream::choice(&io::stdout()) != ColorChoice::Never,
    };
    for y in (0..=args.size).rev() {
        if context.output.format() == Format::Text {
            context.output.record(layout.line(row(y)), &[])?;
            continue;
        }
        for (x, count) in row(y).enumerate() {
            let highlighted = layout.highlight == Some(&count);
            let fields = [
                ("x", Field::Bare(&x)),
                ("y", Field::Bare(&y)),
                ("count", Field::Big(&count)),
                ("highlighted", Field::Bare(&highlighted)),
            ];
            context.output.record(&count, &fields[..3 + usize::from(args.highlight.is_some())])?;
        }
    }
    Ok(())
}

struct Layout<'a> {
    /// Digits in each column's largest count, which is its top one.
    widths: Vec<usize>,
    highlight: Option<&'a Count>,
    colour: bool,
}

impl Layout<'_> {
    fn line(&self, counts: impl Iterator<Item = Count>) -> String {
        let mut line = String::new();
        for (count, width) in counts.zip(&self.widths) {
            let digits = count.to_string();
            // With a highlight, every cell leaves room for brackets.
            let cell = match self.highlight {
                None => format!("{digits} "),
                Some(value) if *value != count => format!(" {digits} "),
                Some(_) if self.colour => format!("{HIGHLIGHT}[{digits}]{PLAIN}"),
                Some(_) => format!("[{digits}]"),
            };
            line += &" ".repeat(width - digits.len());
            line += &cell;
        }
        line.truncate(line.trim_end().len());
        line
    }
}
