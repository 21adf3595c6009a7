//! `gridcount lattice collisions`.

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, Sign};
use gridcount::Count;
use gridcount::lattice::{self, Collision, CollisionSearch, Pair};

use super::{failure, join, tuples};
use crate::cli::output::{Field, Output};
use crate::cli::{Context, Failure, parse};

const EXAMPLES: &str = "\
Examples:
  gridcount lattice collisions --below 1e60
  gridcount lattice collisions --below 1e45 --difference 1               binomials that differ by 1
  gridcount lattice collisions --below 1e40 --pair 3,5                   C(m, 5) = C(n, 3)
  gridcount lattice collisions --below 1e20 --pair 2,3 --difference 1    C(m, 3) = C(n, 2) + 1";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Args {
    /// Look at values below V, which may be up to 1e88 for a search of every pair, or 1e70 with --difference
    #[arg(long, value_name = "V", value_parser = parse::count)]
    below: Count,
    /// Solve only C(m, L) = C(n, K), where K < L
    #[arg(long, value_name = "K,L", value_parser = pair)]
    pair: Option<Pair>,
    /// Find every two binomials that differ by D, up to 1e30; with --pair, solve C(m, L) = C(n, K) + D
    #[arg(long, value_name = "D", allow_hyphen_values = true, value_parser = parse::integer)]
    difference: Option<IBig>,
}

fn pair(text: &str) -> Result<Pair, String> {
    let (k, l) = text.split_once(',').ok_or("expected two columns, such as 3,5")?;
    Pair::new(parse::number(k)?, parse::number(l)?).map_err(|error| error.to_string())
}

pub fn run(args: Args, context: &mut Context) -> Result<(), Failure> {
    let Context { job, console, output, .. } = context;
    let difference = args.difference.unwrap_or_default();
    let amount = Count::from_le_bytes(&(&difference).unsigned_abs().to_le_bytes());
    let search = CollisionSearch::below(args.below);
    let search = match (args.pair, difference.sign()) {
        (Some(pair), Sign::Positive) => search.only(pair.plus(&amount)),
        (Some(pair), Sign::Negative) => search.only(pair.minus(&amount)),
        (None, Sign::Positive) => search.differing_by(amount),
        (None, Sign::Negative) => {
            let cause = "a negative --difference needs --pair; a positive one finds both orders";
            return Err(Failure::invalid(cause));
        }
    };
    let outcome = console.watch("sieving", || Some(job.progress()), || search.run(job));
    let found = outcome.map_err(|error| match error {
        lattice::Error::NumberTooLarge { .. } => failure("--difference", &error),
        _ => failure("--below", &error),
    })?;
    output.begin_list(if difference.is_zero() {
        &["value", "binomials"]
    } else {
        &["value", "binomials", "difference"]
    })?;
    found.iter().try_for_each(|collision| print(collision, &difference, output))?;
    output.flush()?;
    console.note(summary(&found, &search));
    Ok(())
}

fn print(collision: &Collision, difference: &IBig, output: &mut Output) -> Result<(), Failure> {
    let Collision { value, binomials, .. } = collision;
    let mut sides: Vec<String> = binomials.iter().map(|(n, k)| format!("C({n}, {k})")).collect();
    let listed =
        format!("[{}]", join(binomials.iter().map(|(n, k)| format!("[\"{n}\", {k}]")), ", "));
    let mut fields = vec![("value", Field::Big(value)), ("binomials", Field::Bare(&listed))];
    if !difference.is_zero() {
        let sign = if difference.sign() == Sign::Negative { '-' } else { '+' };
        sides[0] += &format!(" {sign} {}", difference.unsigned_abs());
        fields.push(("difference", Field::Big(difference)));
    }
    output.record(format_args!("{value} = {}", sides.join(" = ")), &fields)
}

fn summary(found: &[Collision], search: &CollisionSearch) -> String {
    let found = found.chunk_by(|a, b| a.value == b.value).count();
    let values = format!("{found} value{} below the bound", if found == 1 { "" } else { "s" });
    let settled = search.pairs_left_to_theorems();
    if settled.is_empty() {
        return format!("{values}; the search was exhaustive");
    }
    format!(
        "{values}; for (k, l) = {} the search stopped at 1e{}, and the rest relies on published theorems",
        tuples(&settled),
        CollisionSearch::SETTLED_EXPONENT,
    )
}
