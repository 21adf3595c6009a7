//! Lattice routes, batches of them, and searches.

mod textbook;

use dashu_int::UBig;
use gridcount::lattice::{self, Batch, CollisionSearch, Pair, Points, Query};
use gridcount::{Count, Job, Modulus};

use super::{
    Benchmark, Check, MODEST_BYTES, Outcome, PRIME, Workload, count, draw, full, modulus, quick,
};

pub const ALL: &[Benchmark] = &[
    quick("lattice/exact-2e4", || small(20_000)),
    full("lattice/exact-1e6", || exact(1_000_000)),
    quick("lattice/residue-1e7", || residue(10_000_000)),
    quick("lattice/batch-prime", || batch_by_prime(200_000, 1_000_000)),
    full("lattice/batch-composite", || batch_by_composite(100_000)),
    full("lattice/find", || find(800, 1200)),
    full("lattice/pair-3-5", || pair(50_000_000_000)),
    full("lattice/near-1e36", || near(40_000_000)),
    quick("lattice/collisions-1e17", || collisions(17)),
    full("lattice/collisions-1e50", || collisions(50)),
];

/// The textbook search lists the binomials below ten to this power.
const LISTED_EXPONENT: u32 = 17;

fn workload(
    size: (f64, &'static str),
    timed: impl Fn(&Job) -> Outcome<Vec<Count>> + Sync + 'static,
    check: Check,
) -> Outcome<Workload> {
    Ok(Workload { size, bytes: MODEST_BYTES, timed: Box::new(timed), check })
}

/// Reading the digits back checks them too, and takes a small share of the time.
fn residue_of_digits(digits: &str) -> Vec<Count> {
    let residue = digits.as_bytes().chunks(18).fold(0, |residue, chunk| {
        let append = |number, digit: &u8| 10 * number + u128::from(digit - b'0');
        chunk.iter().fold(residue, append) % PRIME.get()
    });
    vec![(residue as u64).into()]
}

/// The count to (side, side), in decimal.
fn exact(side: u64) -> Outcome<Workload> {
    let residue = move |job: &Job| Ok(vec![lattice::routes_modulo(side, side, PRIME, job)?.into()]);
    workload(
        (side as f64 * 4f64.log10(), "digits"),
        move |job| Ok(residue_of_digits(&lattice::routes(side, side, job)?.to_string())),
        Check::By("a residue by factorials", Box::new(residue)),
    )
}

fn small(side: u64) -> Outcome<Workload> {
    let plain = move |_: &Job| Ok(residue_of_digits(&textbook::routes(side, side).to_string()));
    Ok(Workload { check: Check::Textbook(Box::new(plain)), ..exact(side)? })
}

fn residue(side: u64) -> Outcome<Workload> {
    const P: u64 = 1_000_000_007;
    workload(
        (2.0 * side as f64, "steps"),
        move |job| Ok(vec![lattice::routes_modulo(side, side, modulus(P.into()), job)?.into()]),
        Check::Textbook(Box::new(move |_| Ok(vec![textbook::residue::<P>(side, side).into()]))),
    )
}

fn points(queries: usize, far: (u64, u64)) -> impl Iterator<Item = (u64, u64)> {
    (0..queries).map(move |index| (draw(2 * index, far.0), draw(2 * index + 1, far.1)))
}

/// The tables are built anew for each run.
fn batch(queries: usize, far: (u64, u64), modulus: Modulus, check: Check) -> Outcome<Workload> {
    let queries: Vec<_> = points(queries, far).map(|(x, y)| Query::Routes(x, y)).collect();
    let size = (queries.len() as f64, "queries");
    let timed = move |job: &Job| {
        Ok(Batch::new(Some(modulus)).answers(&queries, job).collect::<Result<_, _>>()?)
    };
    workload(size, timed, check)
}

fn batch_by_prime(queries: usize, far: u64) -> Outcome<Workload> {
    const P: u64 = 998_244_353;
    let plain = move |_: &Job| {
        let routes = textbook::by_factorials::<P>(2 * far);
        Ok(points(queries, (far, far)).map(|(x, y)| routes(x, y).into()).collect())
    };
    batch(queries, (far, far), modulus(P.into()), Check::Textbook(Box::new(plain)))
}

/// One coordinate is small, or nearly every residue would be 0 and the check would say little.
fn batch_by_composite(queries: usize) -> Outcome<Workload> {
    let (far, modulus) = ((1 << 59, 32), modulus(720_720));
    let reduce = move |(x, y)| count(&(textbook::routes(x, y) % UBig::from(modulus.get())));
    let exact = move |_: &Job| Ok(points(queries, far).map(reduce).collect());
    batch(queries, far, modulus, Check::By("the exact counts", Box::new(exact)))
}

/// A search whose answer is `planted`, if it finds that among its `results`.
fn planted(
    size: (f64, &'static str),
    planted: Count,
    results: impl Fn(&Job) -> Outcome<Vec<Count>> + Sync + 'static,
) -> Outcome<Workload> {
    let expected = vec![planted.clone()];
    workload(
        size,
        move |job| Ok(results(job)?.into_iter().filter(|it| *it == planted).collect()),
        Check::By("a planted solution", Box::new(move |_| Ok(expected.clone()))),
    )
}

fn find(x: u64, y: u64) -> Outcome<Workload> {
    let value = count(&textbook::routes(x, y));
    planted((value.to_string().len() as f64, "digits"), y.into(), move |job| {
        Ok(match lattice::find(&value, job)? {
            Points::Finite(points) => points.into_iter().map(|(_, y)| y).collect(),
            Points::Axes => Vec::new(),
        })
    })
}

fn values(search: CollisionSearch) -> impl Fn(&Job) -> Outcome<Vec<Count>> {
    move |job| Ok(search.run(job)?.into_iter().map(|collision| collision.value).collect())
}

/// One equation, which is made to hold in the last of `rows` rows of the column 5.
fn pair(rows: u64) -> Outcome<Workload> {
    let value = textbook::routes(rows - 5, 5);
    // The partner is above the value, so the difference is negative and no row is skipped.
    let pair = Pair::new(3, 5)?.minus(&count(&(textbook::routes(1 << 58, 3) - &value)));
    let search = CollisionSearch::below(count(&(&value + 1u8))).only(pair);
    planted((rows as f64, "rows"), count(&value), values(search))
}

/// All columns, for the difference between C(row, 5) and a triangular number just below it.
fn near(row: u64) -> Outcome<Workload> {
    let value = u128::try_from(textbook::routes(row - 5, 5))?;
    let n = (2 * value).isqrt();
    let wide = |number: u128| count(&number.into());
    let search =
        CollisionSearch::below(wide(value + 1)).differing_by(wide(value - n * (n - 1) / 2));
    planted(((6.0 * value as f64).cbrt(), "rows"), wide(value), values(search))
}

fn collisions(exponent: u32) -> Outcome<Workload> {
    let bound = UBig::from(10u8).pow(exponent as usize);
    let search = CollisionSearch::below(count(&bound));
    let known = Box::new(move |_: &Job| {
        let listed = 10u64.pow(exponent.min(LISTED_EXPONENT));
        let family = textbook::fibonacci_collisions().take_while(|it| *it < bound);
        let later = family.filter(|it| *it >= UBig::from(listed)).map(|it| count(&it));
        Ok(textbook::collisions(listed).into_iter().map(Count::from).chain(later).collect())
    });
    let check = match exponent {
        ..=LISTED_EXPONENT => Check::Textbook(known),
        _ => Check::By("a list and a formula", known),
    };
    workload(((120.0 * 10f64.powi(exponent as i32)).powf(0.2), "rows"), values(search), check)
}
