//! Go: the sweep, the corner method, and the engine that tracks liberties.

#[path = "../../../go/plain/reference.rs"]
mod reference;

use dashu_int::UBig;
use gridcount::go::{self, Board, Method, Options, Positions, Topology};
use gridcount::{Count, Job, Modulus};

use super::{
    Benchmark, Check, MODEST_BYTES, Outcome, PRIME, Workload, count, full, modulus, quick,
};

const SMALL_PRIME: Modulus = modulus(1_000_000_007);

pub const ALL: &[Benchmark] = &[
    quick("go/6x6", || small(6)),
    full("go/7x7", || small(7)),
    quick("go/10x10", || sweep(10, 10, None)),
    full("go/11x11", || sweep(11, 11, None)),
    full("go/12x12", || sweep(12, 12, None)),
    full("go/12x12-residue", || sweep(12, 12, Some(SMALL_PRIME))),
    full("go/9x100", || sweep(9, 100, None)),
    quick("go/corners-8x8", || corners(8, 8)),
    full("go/corners-11x12", || corners(11, 12)),
    full("go/corners-12x12", || corners(12, 12)),
    quick("go/liberties-8x8", || liberties(8, false)),
    full("go/liberties-9x9", || liberties(9, false)),
    full("go/stones-7x7", || liberties(7, true)),
];

/// A job keeps to its method, whichever is the fastest by now.
fn by(method: Method) -> Options {
    Options::new().method(method)
}

/// With less memory than this plan takes, a count would be different work.
fn fastest_plan(board: Board, options: &Options) -> Outcome<go::Plan> {
    Ok(go::plan(board, &options.clone().memory(1 << 50), 1)?)
}

fn small(side: u32) -> Outcome<Workload> {
    let textbook = move |_: &Job| {
        let counts = reference::counts(side as usize, side as usize);
        Ok(Vec::from_iter(counts.last().map(|last| PRIME.residue(&count(last)).into())))
    };
    Ok(Workload { check: Check::Textbook(Box::new(textbook)), ..sweep(side, side, None)? })
}

fn sweep(rows: u32, cols: u32, modulus: Option<Modulus>) -> Outcome<Workload> {
    let (board, compared) = (Board::new(rows, cols)?, modulus.unwrap_or(PRIME));
    let timed = modulus.into_iter().fold(by(Method::Sweep), Options::modulus);
    let verified = by(Method::Sweep).modulus(compared).verify(true);
    let plan = fastest_plan(board, &timed)?;
    Ok(Workload {
        size: (plan.states() as f64 * f64::from(cols), "states"),
        bytes: plan.memory().max(fastest_plan(board, &verified)?.memory()),
        timed: Box::new(move |job| {
            Ok(vec![compared.residue(&go::count(board, &timed, job)?).into()])
        }),
        check: Check::By(
            "a residue by another cut",
            Box::new(move |job| Ok(vec![go::count(board, &verified, job)?])),
        ),
    })
}

fn corners(rows: u32, cols: u32) -> Outcome<Workload> {
    let board = Board::new(rows, cols)?;
    let timed = by(Method::Corners);
    let swept = by(Method::Sweep).modulus(SMALL_PRIME);
    Ok(Workload {
        size: (f64::from(rows * cols), "points"),
        bytes: fastest_plan(board, &timed)?.memory().max(fastest_plan(board, &swept)?.memory()),
        timed: Box::new(move |job| {
            Ok(vec![SMALL_PRIME.residue(&go::count(board, &timed, job)?).into()])
        }),
        check: Check::By(
            "a residue by the sweep",
            Box::new(move |job| Ok(vec![go::count(board, &swept, job)?])),
        ),
    })
}

fn liberties(side: u32, by_stones: bool) -> Outcome<Workload> {
    let board = Board::new(side, side)?;
    let positions = Positions::on_board(board, Topology::Plane).by_liberties();
    let total = |counts: Vec<Count>| {
        count(&counts.iter().map(|it| UBig::from_le_bytes(&it.to_le_bytes())).sum())
    };
    Ok(Workload {
        size: (positions.points() as f64, "points"),
        bytes: MODEST_BYTES,
        timed: Box::new(move |job| {
            Ok(vec![match by_stones {
                true => total(positions.count_by_stones(&Options::new(), job)?),
                false => positions.count(&Options::new(), job)?,
            }])
        }),
        check: Check::By(
            "the sweep",
            Box::new(move |job| Ok(vec![go::count(board, &by(Method::Sweep), job)?])),
        ),
    })
}
