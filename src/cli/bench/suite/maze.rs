//! Mazes by kind and size, and reading them.

#[path = "../../../maze/tests/textbook.rs"]
mod textbook;

use gridcount::maze::{self, DEFAULT_MODULUS, Maze, Reader};
use gridcount::{Count, Job, Modulus, lattice};
use rayon::prelude::*;

use super::{Benchmark, Check, MODEST_BYTES, Outcome, PRIME, Workload, draw, full, quick};

const DENSE: &str = "AAAAAAAAAB";
const BINARY: &str = "AB";
const RANDOM: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

pub const ALL: &[Benchmark] = &[
    quick("maze/dense-500", || batch(1, 500, DENSE, DEFAULT_MODULUS)),
    full("maze/dense-500-61-bits", || batch(1, 500, DENSE, PRIME)),
    full("maze/dense-500-exact", || exact(500)),
    full("maze/16-dense-500", || batch(16, 500, DENSE, DEFAULT_MODULUS)),
    full("maze/8-binary-500", || batch(8, 500, BINARY, DEFAULT_MODULUS)),
    quick("maze/2-random-500", || batch(2, 500, RANDOM, DEFAULT_MODULUS)),
    quick("maze/uniform-1000", || uniform(1000)),
    full("maze/uniform-3000", || uniform(3000)),
    quick("maze/read-4x4", || reading(20_000, 4)),
    full("maze/distinct-24", || distinct(24)),
];

/// Cells drawn from `letters`, with A for the `clear` diagonals at each end.
fn square(seed: usize, side: usize, letters: &str, clear: usize) -> Outcome<Maze> {
    let cell = |row: usize, col: usize| {
        let letter = draw((seed * side + row) * side + col, letters.len() as u64);
        let is_clear = (row + col).min(2 * side - 2 - row - col) < clear;
        if is_clear { 'A' } else { char::from(letters.as_bytes()[letter as usize]) }
    };
    Ok(Maze::from_rows(
        (0..side).map(|row| String::from_iter((0..side).map(|col| cell(row, col)))),
    )?)
}

/// The textbook's residue, for a modulus up to 2^63.
fn plain(maze: &Maze, modulus: Modulus) -> Count {
    let modulus = modulus.get() as u64;
    textbook::textbook::<u64>(maze, |a, b| if a + b < modulus { a + b } else { a + b - modulus })
        .into()
}

/// The pairs of places that two walkers may have to visit.
fn pairs(mazes: usize, side: usize) -> (f64, &'static str) {
    ((mazes * side.pow(3) / 6) as f64, "pairs")
}

fn residues(mazes: &[Maze], modulus: Modulus, job: &Job) -> Outcome<Vec<Count>> {
    mazes.par_iter().map(|maze| Ok(maze::residue(maze, modulus, job)?.into())).collect()
}

fn batch(cases: usize, side: usize, letters: &str, modulus: Modulus) -> Outcome<Workload> {
    // Clear corners keep a count from ending at its first step.
    let mazes: Vec<_> =
        (0..cases).map(|seed| square(seed, side, letters, 6)).collect::<Outcome<_>>()?;
    let copies = mazes.clone();
    Ok(Workload {
        size: pairs(cases, side),
        bytes: MODEST_BYTES,
        timed: Box::new(move |job| residues(&mazes, modulus, job)),
        check: Check::Textbook(Box::new(move |_| {
            Ok(copies.iter().map(|maze| plain(maze, modulus)).collect())
        })),
    })
}

fn exact(side: usize) -> Outcome<Workload> {
    let maze = square(0, side, DENSE, 6)?;
    let copy = maze.clone();
    Ok(Workload {
        size: pairs(1, side),
        bytes: MODEST_BYTES,
        timed: Box::new(move |job| Ok(vec![PRIME.residue(&maze::count(&maze, job)?).into()])),
        check: Check::By("a textbook residue", Box::new(move |_| Ok(vec![plain(&copy, PRIME)]))),
    })
}

/// Every path of a uniform maze is a palindrome.
fn uniform(side: usize) -> Outcome<Workload> {
    let far = side as u64 - 1;
    let all_paths =
        move |job: &Job| Ok(vec![lattice::routes_modulo(far, far, DEFAULT_MODULUS, job)?.into()]);
    let check = Check::By("a binomial", Box::new(all_paths));
    Ok(Workload { check, ..batch(1, side, "A", DEFAULT_MODULUS)? })
}

fn reading(cases: usize, side: usize) -> Outcome<Workload> {
    let mazes: Vec<_> =
        (0..cases).map(|seed| square(seed, side, BINARY, 1)).collect::<Outcome<_>>()?;
    let text = mazes.iter().fold(format!("{cases}\n"), |text, it| text + &format!("{side}\n{it}"));
    Ok(Workload {
        size: (cases as f64, "mazes"),
        bytes: MODEST_BYTES,
        timed: Box::new(move |job| {
            let read: Vec<_> = Reader::new(text.as_bytes()).collect::<Result<_, _>>()?;
            residues(&read, DEFAULT_MODULUS, job)
        }),
        check: Check::By(
            "the textbook on the originals",
            Box::new(move |_| Ok(mazes.iter().map(|it| plain(it, DEFAULT_MODULUS)).collect())),
        ),
    })
}

fn distinct(side: usize) -> Outcome<Workload> {
    let maze = square(0, side, BINARY, 6)?;
    let words = maze::words(&maze, &Job::new())?.count() as u64;
    Ok(Workload {
        size: (words as f64, "words"),
        bytes: MODEST_BYTES,
        timed: Box::new(move |job| Ok(vec![maze::distinct(&maze, job)?])),
        check: Check::By("listing the words", Box::new(move |_| Ok(vec![words.into()]))),
    })
}
