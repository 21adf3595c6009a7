use dashu_int::UBig;
use num_traits::Signed;

use super::arms::Arms;
use super::compile::Leaves;
use super::counter::Counter;
use super::cut::Cut;
use super::height::{Point, Ratio};
use super::kernel::Kernel;
use super::lanes::{LANES, Line, Primes, REDUCED};
use super::measure::{self, Classes, Measure};
use super::tables::Tables;
use super::{Pieces, Purpose, Quantity, Sums, plain};
use crate::go::{self, Board, Error, Method, Options};
use crate::{Job, Simd};

const TURNS: [Quantity; 4] = [
    Quantity::QuarterTurn { swapped: false },
    Quantity::QuarterTurn { swapped: true },
    Quantity::HalfTurn { swapped: false },
    Quantity::HalfTurn { swapped: true },
];

fn pieces(rows: u32, cols: u32, quantity: Quantity, purpose: Purpose) -> Pieces {
    Pieces::new(Board::new(rows, cols).unwrap(), quantity, purpose).unwrap()
}

fn sums(counter: &mut Counter, list: impl IntoIterator<Item = u32>, job: &Job) -> Sums {
    counter.count(&Vec::from_iter(list), &|| false, job).unwrap().0
}

fn total(pieces: &Pieces, leaves: Leaves, budget: u64, simd: Simd) -> UBig {
    let job = Job::with_simd(simd);
    let mut counter = Counter::with_leaves(pieces, leaves, 3, budget, &job).unwrap();
    pieces.total(&sums(&mut counter, 0..pieces.len() as u32, &job)).unwrap()
}

fn plain_count(rows: u32, cols: u32) -> plain::Fraction {
    plain::trace(&[(rows - 1) / 2, (cols - 1) / 2, rows / 2, cols / 2].map(|it| it as usize), false)
}

fn swept(rows: u32, cols: u32) -> UBig {
    go::count(Board::new(rows, cols).unwrap(), &Options::new().method(Method::Sweep), &Job::new())
        .unwrap()
        .0
}

#[test]
fn the_definition_gives_the_published_counts() {
    let published =
        [(1, 1, 1), (1, 4, 41), (2, 2, 57), (2, 3, 489), (3, 3, 12_675), (3, 4, 321_689)];
    for (rows, cols, count) in published {
        assert_eq!(plain_count(rows, cols), count.into(), "{rows}x{cols}");
    }
}

#[test]
fn small_boards_agree_with_the_definition() {
    for (rows, cols) in (1..=3).flat_map(|rows| [(rows, rows), (rows, rows + 1)]).chain([(4, 4)]) {
        let expected = plain_count(rows, cols).to_string();
        let pieces = pieces(rows, cols, Quantity::All, Purpose::Count);
        for corner in [0, 1, 4] {
            let count = total(&pieces, Leaves { corner, window: 1 }, u64::MAX, Simd::default());
            assert_eq!(count.to_string(), expected, "{rows}x{cols}");
        }
    }
}

#[test]
fn turns_agree_with_the_definition() {
    for (side, (at, quantity)) in [1, 3, 5]
        .into_iter()
        .flat_map(|it| TURNS.into_iter().enumerate().map(move |turn| (it, turn)))
    {
        let expected = plain::trace(&[side as usize / 2; 2][..1 + at / 2], at % 2 == 1);
        let pieces = pieces(side, side, quantity, Purpose::Count);
        let count = total(&pieces, Leaves { corner: 0, window: 1 }, u64::MAX, Simd::default());
        assert_eq!(count.to_string(), expected.to_string(), "{side} {quantity:?}");
    }
}

#[test]
fn every_level_and_size_of_leaves_agrees_with_the_sweep() {
    for (rows, cols) in [(5, 5), (6, 6), (7, 6), (7, 8), (8, 8), (9, 9)] {
        let (count, check) =
            [Purpose::Count, Purpose::Check].map(|it| pieces(rows, cols, Quantity::All, it)).into();
        let expected = swept(rows, cols);
        for (simd, (corner, window)) in
            Simd::available().into_iter().flat_map(|it| [(it, (1, 2)), (it, (3, 1))])
        {
            let leaves = Leaves { corner, window };
            assert_eq!(total(&count, leaves, u64::MAX, simd), expected, "{rows}x{cols} {simd}");
            assert_eq!(
                total(&check, leaves, u64::MAX, simd),
                UBig::from(&expected % check.prime().get())
            );
        }
    }
}

/// Only large boards have pieces that go on for more than their centres.
#[test]
fn a_piece_is_the_same_whatever_is_kept_of_its_vectors() {
    let job = Job::new();
    for quantity in [Quantity::All].into_iter().chain(TURNS) {
        let pieces = pieces(15, 15, quantity, Purpose::Count);
        assert!(pieces.memory(1, 0) < pieces.memory(1, u64::MAX));
        let last = pieces.len() as u32 - 1;
        let [lean, roomy] = [0, u64::MAX].map(|budget| {
            sums(
                &mut Counter::new(&pieces, 1, budget, &job).unwrap(),
                [last, last - last / 8],
                &job,
            )
        });
        assert_eq!(lean, roomy, "{quantity:?}");
    }
}

#[test]
fn every_piece_must_be_counted_once() {
    let (pieces, job) = (pieces(9, 9, Quantity::All, Purpose::Count), Job::new());
    let mut counter = Counter::new(&pieces, 1, u64::MAX, &job).unwrap();
    let all: Vec<_> = (0..pieces.len() as u32).collect();
    let (mut first, done) = counter.count(&all, &|| true, &job).unwrap();
    assert_eq!(done, 1);
    let rest = sums(&mut counter, 1..all.len() as u32, &job);
    assert!(matches!(pieces.total(&rest), Err(Error::CheckFailed(_))));

    first += &rest;
    assert_eq!(pieces.total(&first).unwrap(), swept(9, 9));
    first += &sums(&mut counter, [3], &job);
    assert!(matches!(pieces.total(&first), Err(Error::CheckFailed(_))));
}

#[test]
fn the_spare_prime_sees_when_the_others_are_too_few() {
    for quantity in [Quantity::All, TURNS[0]] {
        let (mut pieces, job) = (pieces(9, 9, quantity, Purpose::Count), Job::new());
        pieces.primes = Primes::holding(10.0);
        let outcome =
            Counter::new(&pieces, 1, u64::MAX, &job).unwrap().count(&[0], &|| false, &job);
        assert!(matches!(outcome, Err(Error::CheckFailed(_))), "{quantity:?}");
    }
}

/// Checkpoints hold these, so they may change only with a new format.
#[test]
fn pieces_keep_their_numbers_and_their_sums() {
    let job = Job::new();
    let cases = [
        (9, 9, Quantity::All),
        (10, 10, Quantity::All),
        (9, 10, Quantity::All),
        (11, 11, TURNS[2]),
    ];
    let found = cases.map(|(rows, cols, quantity)| {
        let pieces = pieces(rows, cols, quantity, Purpose::Count);
        let counter = &mut Counter::new(&pieces, 1, 0, &job).unwrap();
        let sums = sums(counter, [1, pieces.len() as u32 / 2], &job);
        assert_eq!(Sums::from_value(&sums.to_value()).as_ref(), Some(&sums));
        format!("{} {}/{}", pieces.len(), sums.total.numerator(), sums.total.denominator())
    });
    let lengths: Vec<_> =
        (14..=21).map(|side| pieces(side, side, Quantity::All, Purpose::Count).len()).collect();
    assert_eq!(
        found,
        [
            "25 -8508821143913938328056455036505536/1",
            "27 27093092886711445715103362823106295512346278189/1",
            "90 -4369356475770074561355402885661766070976/1",
            "68 -431399408593134112893446592/1"
        ]
    );
    assert_eq!(lengths, [760, 760, 902, 4170, 5190, 24435, 32576, 154743]);
}

#[test]
fn a_scaled_half_board_is_whole_and_within_its_bound() {
    let measure = |arm: &plain::Arm| {
        let outer = arm[1..].iter().map(|it| it.0).chain([Point::EDGE]);
        let steps = arm
            .iter()
            .zip(outer)
            .map(|(&(inner, link), outer)| Measure::of_step(inner, link, outer));
        steps.map(|step| step.scale).product::<Ratio>()
    };
    let (length, rows) = (3, 1);
    let bound =
        measure::bits(&Arms::up_to(length + 1), rows * (2 * length + 1), [length; 2]).exp2();
    for centre in plain::centres(length) {
        let arms = plain::arms(centre, length);
        for b in arms.iter().step_by(5) {
            for (a, half) in arms.iter().zip(plain::turned(b, &[rows, length])) {
                let scale = measure(a) * measure(b) * Measure::of_centre(centre).scale;
                let scaled = half * i128::from(*scale.numer()) / i128::from(*scale.denom());
                assert!(
                    scaled.is_integer() && scaled.abs().to_integer() as f64 <= bound + 1e-6,
                    "{a:?} {b:?}"
                );
            }
        }
    }
}

#[test]
fn six_scaled_residues_of_any_size_reduce_to_the_right_one() {
    let primes = pieces(21, 21, Quantity::All, Purpose::Count).primes;
    let mut random = fastrand::Rng::with_seed(1);
    for (simd, primes) in
        Simd::available().into_iter().flat_map(|it| [(it, primes.clone()), (it, Primes::unused())])
    {
        let lines: Vec<_> = (-REDUCED..=REDUCED).map(|x| Line([x as i16; LANES])).collect();
        let mut output = lines.clone();
        for w in [1, -1, 4095, random.i64(..1 << 40)] {
            Kernel::new(simd, &primes)
                .sum_runs(&[(&lines[..], primes.factor(w.into())); 6], &mut output);
            for (x, line) in (-REDUCED..).zip(&output) {
                for (&y, &p) in line.0.iter().zip(primes.all()) {
                    assert!(
                        i64::from(y).abs() <= REDUCED && (6 * x * (w % p) - i64::from(y)) % p == 0
                    );
                }
            }
        }
    }
}

/// Building them asserts that no prime divides a weight, that no fraction overflows and that every
/// offset fits its word.
fn assert_tables_fit(rows: u32, cols: u32, quantity: Quantity, purpose: Purpose) {
    let pieces = pieces(rows, cols, quantity, purpose);
    let Pieces { arms, cut, primes, .. } = &pieces;
    let tables = Tables::new(arms, *cut, primes, Leaves::of(purpose), Simd::default());
    assert!(tables.turning_lines <= pieces.turning_lines(), "{rows}x{cols}");
    assert!(
        primes.all().len() <= 32
            && (purpose == Purpose::Check || !primes.all().contains(&Primes::unused().spare()))
    );
}

#[test]
fn the_largest_board_keeps_to_every_bound() {
    assert_tables_fit(21, 21, Quantity::All, Purpose::Count);
    let arms = Arms::up_to(11);
    let size = |it: Measure| {
        [it.weight, it.scale].map(|it| it.numer().abs().max(*it.denom())).into_iter().max().unwrap()
    };
    assert!(Classes::of(&arms, 11).measures.into_iter().all(|it| size(it) < 1 << 30));
    for centre in arms.starts(11) {
        let steps =
            arms.branches(11, centre).iter().map(|it| Measure::of_step(centre, it.link, it.point));
        assert!(steps.map(size).max().unwrap() * size(Measure::of_centre(centre)) < 1 << 24);
    }
    assert!(Cut::new(Board::new(21, 22).unwrap(), Quantity::All).is_none());
}

#[test]
#[ignore = "it builds the tables of every board"]
fn every_board_keeps_to_every_bound() {
    for (rows, cols) in (1..=21).flat_map(|cols| [(cols, cols), (cols.max(2) - 1, cols)]) {
        let turns = TURNS.into_iter().filter(|_| rows == cols && rows % 2 == 1);
        for quantity in turns.chain([Quantity::All]) {
            assert_tables_fit(rows, cols, quantity, Purpose::Count);
            assert_tables_fit(rows, cols, quantity, Purpose::Check);
        }
    }
}
