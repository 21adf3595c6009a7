//! Mazes by size, kind, batch, modulus, threads and SIMD level. Every timed answer is checked.

mod common;
#[path = "../src/maze/tests/textbook.rs"]
mod textbook;

use std::sync::LazyLock;
use std::time::Instant;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput, criterion_group, criterion_main};
use gridcount::maze::{self, DEFAULT_MODULUS, Maze, Reader};
use gridcount::{Job, Modulus, Simd};
use rayon::prelude::*;

const UNIFORM: &str = "A";
const DENSE: &str = "AAAAAAAAAB";
const KINDS: [(&str, &str); 4] = [
    ("uniform", UNIFORM),
    ("dense", DENSE),
    ("binary", "AB"),
    ("random", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
];

/// The maze that most groups vary one setting on, and its residue.
static STANDARD: LazyLock<(Maze, u64)> = LazyLock::new(|| solved(500, DENSE));
static LARGE: LazyLock<(Maze, u64)> = LazyLock::new(|| (square(2000, UNIFORM), all_paths(2000)));

/// Cells drawn from `letters`, with A near the corners so that no count ends at its first step.
fn square(side: usize, letters: &str) -> Maze {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut cell = |distance: usize| match distance.min(2 * side - 2 - distance) {
        ..6 => 'A',
        _ => char::from(letters.as_bytes()[rng.usize(..letters.len())]),
    };
    Maze::from_rows((0..side).map(|row| (row..row + side).map(&mut cell).collect::<String>()))
        .unwrap()
}

fn solved(side: usize, letters: &str) -> (Maze, u64) {
    let maze = square(side, letters);
    let expected = plain(&maze, DEFAULT_MODULUS);
    (maze, expected)
}

/// The textbook's residue, for a modulus up to 2^63.
fn plain(maze: &Maze, modulus: Modulus) -> u64 {
    let modulus = modulus.get() as u64;
    textbook::textbook(maze, |a, b| if a + b < modulus { a + b } else { a + b - modulus })
}

/// C(2 side - 2, side - 1), by Pascal's rule: every path of a uniform square is a palindrome.
fn all_paths(side: usize) -> u64 {
    let mut row = vec![1; side];
    for _ in 1..side {
        (1..side)
            .for_each(|col| row[col] = (row[col] + row[col - 1]) % DEFAULT_MODULUS.get() as u64);
    }
    row[side - 1]
}

/// The pairs of places that two walkers may have to visit.
fn pairs(side: usize) -> Throughput {
    Throughput::Elements((side as u64).pow(3) / 6)
}

fn group<'a>(criterion: &'a mut Criterion, name: &str) -> BenchmarkGroup<'a, WallTime> {
    let mut group = common::group(criterion, &format!("maze/{name}"));
    group.throughput(pairs(500));
    group
}

fn time_residue(bencher: &mut criterion::Bencher, (maze, expected): &(Maze, u64), job: &Job) {
    bencher.iter(|| assert_eq!(maze::residue(maze, DEFAULT_MODULUS, job), Ok(*expected)));
}

fn sizes(criterion: &mut Criterion) {
    let mut group = group(criterion, "size");
    for side in [4, 50, 500, 2000] {
        let case = LazyLock::new(|| (square(side, UNIFORM), all_paths(side)));
        group.throughput(pairs(side));
        group.bench_function(side.to_string(), |bencher| time_residue(bencher, &case, &Job::new()));
    }
}

fn kinds(criterion: &mut Criterion) {
    const BATCH: usize = 16;
    let mut group = group(criterion, "batch");
    group.throughput(Throughput::Elements(BATCH as u64));
    for (kind, letters) in KINDS {
        let case = LazyLock::new(|| solved(500, letters));
        group.bench_function(kind, |bencher| {
            let (maze, expected) = &*case;
            let check =
                |_| assert_eq!(maze::residue(maze, DEFAULT_MODULUS, &Job::new()), Ok(*expected));
            bencher.iter(|| (0..BATCH).into_par_iter().with_max_len(1).for_each(check));
        });
    }
}

fn moduli(criterion: &mut Criterion) {
    let mut group = group(criterion, "modulus");
    let job = Job::new();
    for value in [5_201_314, 100_000_007, 1_000_000_007, (1 << 61) - 1] {
        let modulus = Modulus::new(value).unwrap();
        let expected = LazyLock::new(|| plain(&STANDARD.0, modulus));
        group.bench_function(value.to_string(), |bencher| {
            let expected = Ok(*expected);
            bencher.iter(|| assert_eq!(maze::residue(&STANDARD.0, modulus, &job), expected));
        });
    }
    group.bench_function("exact", |bencher| {
        let (maze, expected) = &*STANDARD;
        bencher.iter(|| {
            assert_eq!(DEFAULT_MODULUS.residue(&maze::count(maze, &job).unwrap()), *expected)
        });
    });
}

fn threads(criterion: &mut Criterion) {
    let mut group = group(criterion, "threads");
    for (threads, pool) in common::pools() {
        for (side, case) in [(500, &STANDARD), (2000, &LARGE)] {
            group.throughput(pairs(side)).bench_function(format!("{side}/{threads}"), |bencher| {
                let (maze, expected) = &**case;
                let solve = || maze::residue(maze, DEFAULT_MODULUS, &Job::new());
                bencher.iter_custom(|iterations| {
                    pool.install(|| {
                        let started = Instant::now();
                        (0..iterations).for_each(|_| assert_eq!(solve(), Ok(*expected)));
                        started.elapsed()
                    })
                });
            });
        }
    }
}

fn levels(criterion: &mut Criterion) {
    let mut group = group(criterion, "simd");
    for simd in Simd::available() {
        let job = Job::with_simd(simd);
        group.bench_function(simd.to_string(), |bencher| time_residue(bencher, &STANDARD, &job));
    }
}

fn reading(criterion: &mut Criterion) {
    let mut group = group(criterion, "read");
    for (side, cases) in [(4, 10_000), (500, 10)] {
        let maze = square(side, "AB");
        let text = format!("{cases}\n") + &format!("{side}\n{maze}").repeat(cases);
        let right = || Reader::new(text.as_bytes()).flatten().filter(|read| *read == maze).count();
        group.throughput(Throughput::Bytes(text.len() as u64));
        group.bench_function(side.to_string(), |bencher| {
            bencher.iter(|| assert_eq!(right(), cases))
        });
    }
}

fn spelling(criterion: &mut Criterion) {
    let (maze, job) = (square(24, "AB"), Job::new());
    let (paths, mut group) = (plain(&maze, DEFAULT_MODULUS), group(criterion, "palindromes"));
    let words = maze::words(&maze, &job).unwrap().count() as u64;
    group.throughput(Throughput::Elements(words));
    group.bench_function("distinct", |bencher| {
        bencher.iter(|| assert_eq!(maze::distinct(&maze, &job), Ok(words.into())));
    });
    group.bench_function("words", |bencher| {
        let listed = || maze::words(&maze, &job).unwrap().filter_map(|(_, paths)| paths.to_u128());
        bencher.iter(|| assert_eq!(listed().sum::<u128>() % DEFAULT_MODULUS.get(), paths.into()));
    });
}

criterion_group!(benches, sizes, kinds, moduli, threads, levels, reading, spelling);
criterion_main!(benches);
