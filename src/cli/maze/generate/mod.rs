//! `gridcount maze generate`.

mod random;

use std::io::{self, BufWriter, Write};

use gridcount::maze::{Layout, Maze};

use super::judge::Judge;
use crate::cli::output::Format;
use crate::cli::parse;
use crate::cli::{Context, Failure};
use random::{Letters, Sizes, SplitMix64};

const EXAMPLES: &str = "\
Examples:
  gridcount maze generate --size 500 --cases 10 --letters 2 --seed 1
  gridcount maze generate --size 20x30 --letters 26 --mirrored --judge codeforces
  gridcount maze generate --size 100..500 --cases 10 --weights 9,1 --strict
  gridcount maze generate --size 500 --cases 1000 | gridcount maze";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Args {
    /// N or ROWSxCOLS; from a range such as 100..500, each maze gets its own
    #[arg(long, value_parser = Sizes::parse)]
    size: Sizes,
    /// How many mazes
    #[arg(long, value_name = "T", value_parser = parse::positive::<u64>, default_value = "1")]
    cases: u64,
    /// How many different letters, from 1 to 26
    #[arg(long, value_name = "K", value_parser = Letters::parse_count, default_value = "2")]
    letters: Letters,
    /// The letters' relative frequencies, from A on, such as 9,1
    #[arg(long, value_parser = Letters::parse_weights, conflicts_with = "letters")]
    weights: Option<Letters>,
    /// The same seed gives the same mazes, on every machine and in every version
    #[arg(long, value_parser = parse::number::<u64>, default_value = "1")]
    seed: u64,
    /// Mirror the letters along a random path, so that the exact count is above zero
    #[arg(long)]
    mirrored: bool,
    /// Write this judge's layout, in lower case for Codeforces
    #[arg(long, value_enum, default_value_t = Judge::Hdu)]
    judge: Judge,
    /// Refuse what the judge's statement rules out
    #[arg(long)]
    strict: bool,
}

impl Args {
    fn check(&self) -> Result<(), String> {
        let ((rows, cols), judge) = (self.size.largest(), self.judge);
        if self.strict {
            judge.check_size(rows, cols).map_err(|rule| rule + "; lower --size")?;
            judge.check_cases(self.cases).map_err(|rule| rule + "; lower --cases")?;
            if judge.wants_squares() && !self.size.are_square() {
                return Err(judge.rule("wants square mazes; give --size N"));
            }
        }
        Maze::check_size(rows, cols).map_err(|error| format!("{error}; lower --size"))?;
        if judge.layout() != Layout::Cases && self.cases > 1 {
            return Err("this --judge takes one maze a file; leave out --cases".into());
        }
        if judge.layout() == Layout::Square && !self.size.are_square() {
            return Err("this --judge takes square mazes only; give --size N".into());
        }
        Ok(())
    }
}

pub fn run(args: &Args, context: &Context) -> Result<(), Failure> {
    if context.output.format() != Format::Text {
        return Err(Failure::invalid("mazes are written as text only; leave out --format"));
    }
    args.check().map_err(Failure::invalid)?;

    let layout = args.judge.layout();
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let mut random = SplitMix64(args.seed);
    let mut write = || {
        if layout == Layout::Cases {
            writeln!(out, "{}", args.cases)?;
        }
        for _ in 0..args.cases {
            let (rows, cols) = args.size.draw(&mut random);
            if rows == cols && layout != Layout::Rectangle {
                writeln!(out, "{rows}")?;
            } else {
                writeln!(out, "{rows} {cols}")?;
            }
            write_rows(&mut out, args, (rows, cols), &mut random)?;
        }
        out.flush()
    };
    write().map_err(Failure::from_stdout)
}

fn write_rows(
    out: &mut impl Write,
    args: &Args,
    (rows, cols): (usize, usize),
    random: &mut SplitMix64,
) -> io::Result<()> {
    let (first, letters) = (args.judge.letters().0, args.weights.as_ref().unwrap_or(&args.letters));
    let letter = |random: &mut SplitMix64| first + letters.draw(random);
    let length = rows + cols - 1;
    let half_len = if args.mirrored { length.div_ceil(2) } else { 0 };
    let half_word: Vec<u8> = (0..half_len).map(|_| letter(random)).collect();

    let mut line = vec![b'\n'; cols + 1];
    let mut col = 0;
    for row in 0..rows {
        line[..cols].fill_with(|| letter(random));
        // Each move across this row is drawn from those left, so all paths are equally likely.
        if args.mirrored {
            loop {
                let (done, left) = (row + col, length - 1 - row - col);
                line[col] = half_word[done.min(left)];
                if random.below(left as u64) as usize >= cols - 1 - col {
                    break;
                }
                col += 1;
            }
        }
        out.write_all(&line)?;
    }
    Ok(())
}
