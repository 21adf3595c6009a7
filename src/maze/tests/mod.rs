//! Every tuned path against a plain one.

mod sweep;
mod textbook;

use std::collections::BTreeMap;

use dashu_int::UBig;
use fastrand::Rng;

use super::plain::for_each_palindrome;
use super::*;
use crate::{Count, Job};
use textbook::textbook;

pub(super) const MOST_THREADS: usize = 7;
/// A maze with this side, and counts all over its layers, gives each of those threads work.
pub(super) const SHARED_SIDE: usize = 560;

/// Cells drawn from `letters`, with A near the corners so that the walkers get going. `#` and `█`
/// are walls.
pub(super) fn random(rows: usize, cols: usize, letters: &str, seed: u64) -> Maze {
    let (mut rng, letters) = (Rng::with_seed(seed), letters.chars().collect::<Vec<_>>());
    let calm = rows.min(cols) / 8;
    let mut cell = |row: usize, col: usize| match (row + col).min(rows + cols - 2 - row - col) {
        distance if distance <= calm => 'A',
        _ => letters[rng.usize(..letters.len())],
    };
    Maze::from_rows((0..rows).map(|row| (0..cols).map(|col| cell(row, col)).collect::<String>()))
        .unwrap()
        .with_walls(['█', '#'])
}

fn uniform(rows: usize, cols: usize) -> Maze {
    random(rows, cols, "A", 0)
}

fn modulus(value: u128) -> Modulus {
    Modulus::new(value).unwrap()
}

#[test]
fn small_mazes_agree_with_every_path() {
    let job = Job::new();
    for seed in 0..810 {
        let letters = ["AB", "AAAB", "AAÉ*", "ABC", "AAAA#", "AAAAAB#█", "A█"][seed as usize % 7];
        let (rows, cols) = (1 + seed as usize % 9, 1 + seed as usize / 9 % 9);
        let maze = random(rows, cols, letters, seed);
        let mut spelled = BTreeMap::<String, u64>::new();
        let mut visits = vec![0.0; rows * cols];
        for_each_palindrome(&maze, &job, |path| {
            let word = path.iter().map(|&cell| maze.get(cell / cols, cell % cols).unwrap());
            *spelled.entry(word.collect()).or_default() += 1;
            path.iter().for_each(|&cell| visits[cell] += 1.0);
        })
        .unwrap();
        let total: u64 = spelled.values().sum();

        assert_eq!(textbook::<u64>(&maze, |a, b| a + b), total, "seed {seed}");
        assert_eq!(count(&maze, &job), Ok(total.into()), "seed {seed}");
        assert_eq!(residue(&maze, modulus(7), &job), Ok(total % 7), "seed {seed}");
        assert_eq!(distinct(&maze, &job), Ok((spelled.len() as u64).into()), "seed {seed}");
        let spelled = spelled.into_iter().map(|(word, paths)| (word, paths.into()));
        assert!(words(&maze, &job).unwrap().eq(spelled), "seed {seed}");
        for (share, visits) in shares(&maze, &job).unwrap().into_iter().zip(visits) {
            assert!((share - visits / total.max(1) as f64).abs() < 1e-12, "seed {seed}");
        }
    }
}

#[test]
fn walls_match_nothing_not_even_each_other() {
    let paths = |rows: &[&str], walls: &str| {
        let maze = Maze::from_rows(rows).unwrap().with_walls(walls.chars());
        count(&maze, &Job::new()).unwrap().to_u128().unwrap()
    };
    for rows in [&["#"][..], &["##"], &["A#A"], &["A##A"], &["#A#"], &["A#", "#A"]] {
        assert!(paths(rows, "") > 0, "{rows:?}");
        assert_eq!(paths(rows, "#"), 0, "{rows:?}");
    }
    let rows = ["AéAA", "AAAA", "AAéA"];
    assert_eq!((paths(&rows, ""), paths(&rows, "\0\u{1}ü#"), paths(&rows, "éü")), (4, 4, 1));
    // The last code that an alphabet has.
    let last = ('一'..).nth(127).unwrap();
    let maze = Maze::from_rows([('一'..=last).collect::<String>()]).unwrap().with_walls([last]);
    assert_eq!([126, 127, 128].map(|col| maze.is_wall(0, col)), [false, true, false]);
    assert_eq!(maze.get(0, 127), Some(last));
}

fn all_paths(rows: usize, cols: usize) -> Count {
    Count((1..rows).fold(UBig::ONE, |paths, i| paths * (cols - 1 + i) / i))
}

#[test]
fn every_path_of_a_uniform_maze_counts() {
    let job = Job::new();
    assert_eq!(enumerate(&uniform(9, 7), &job), Ok(3003.into()));
    assert_eq!(count(&uniform(26, 26), &job), Ok(126_410_606_437_752.into()));
    let maze = uniform(500, 500);
    assert_eq!(residue(&maze, DEFAULT_MODULUS, &job), Ok(4_241_664));
    assert_eq!(residue(&maze, modulus(1_000_000_007), &job), Ok(264_223_182));
    assert!(words(&maze, &job).unwrap().eq([("A".repeat(999), all_paths(500, 500))]));
    assert_eq!(distinct(&maze, &job), Ok(1.into()));
    // The first sizes are on both sides of 2^31 and 2^64 paths.
    for (rows, cols) in
        [(17, 18), (18, 18), (34, 35), (35, 35), (150, 201), (10, 20_000), (20_000, 3)]
    {
        assert_eq!(count(&uniform(rows, cols), &job), Ok(all_paths(rows, cols)), "{rows}x{cols}");
    }
}

#[test]
fn words_of_wide_mazes_add_up_to_the_count() {
    let job = Job::new();
    for seed in 0..6 {
        let (rows, cols) = (62 + 14 * seed as usize, 130);
        let (mut maze, mut rng) = (uniform(rows, cols), Rng::with_seed(seed));
        for _ in 0..4 {
            let cell = rng.usize(1..rows * cols / 2);
            (maze.codes[cell], maze.codes[rows * cols - 1 - cell]) = (b'B', b'B');
        }
        let listed: Vec<_> = words(&maze, &job).unwrap().collect();
        assert!(listed.len() > 1 && listed.is_sorted_by(|a, b| a.0 < b.0), "seed {seed}");
        assert_eq!(distinct(&maze, &job), Ok((listed.len() as u64).into()), "seed {seed}");
        let total = Count(listed.into_iter().map(|(_, paths)| paths.0).sum());
        assert_eq!(count(&maze, &job), Ok(total), "seed {seed}");
    }
}

#[test]
fn shares_survive_counts_beyond_floating_point() {
    let (rows, cols) = (160, 5600);
    assert!(all_paths(rows, cols).0 > UBig::ONE << 1024);
    let shares = shares(&uniform(rows, cols), &Job::new()).unwrap();
    assert!((shares[cols] - (rows - 1) as f64 / (rows + cols - 2) as f64).abs() < 1e-9);
    assert!((shares.iter().sum::<f64>() - (rows + cols - 1) as f64).abs() < 1e-6);
}

#[test]
fn limits_are_refusals() {
    let job = Job::new();
    let too_large = |error: Option<Error>| matches!(error, Some(Error::TooLarge { .. }));
    let blank =
        |side| Maze { rows: side, cols: side, codes: vec![b'A'; side * side], ..Maze::empty() };
    assert!(too_large(enumerate(&blank(16), &job).err()));
    assert!(too_large(shares(&blank(1010), &job).err()));
    assert!(too_large(words(&blank(2400), &job).err()));
}

#[test]
fn jobs_report_progress_and_cancel() {
    type Solver = fn(&Maze, &Job) -> Option<Error>;
    let solvers: [(Solver, usize); 6] = [
        (|maze, job| residue(maze, DEFAULT_MODULUS, job).err(), 70),
        (|maze, job| count(maze, job).err(), 70),
        (|maze, job| enumerate(maze, job).err(), 6),
        (|maze, job| words(maze, job).err(), 70),
        (|maze, job| distinct(maze, job).err(), 70),
        (|maze, job| shares(maze, job).err(), 70),
    ];
    for (solve, side) in solvers {
        let (maze, job) = (uniform(side, side), Job::new());
        assert_eq!((solve(&maze, &job), job.progress()), (None, 1.0));
        job.cancel();
        assert_eq!(solve(&maze, &job), Some(Error::Cancelled));
    }
}

#[test]
fn rows_are_checked() {
    assert_eq!(Maze::from_rows(["AB", "A"]), Err(MazeError::Ragged));
    assert_eq!(Maze::from_rows([""; 0]), Err(MazeError::Empty));
    assert_eq!(Maze::from_rows(["A\0"]), Err(MazeError::NotACell('\0')));
    let wide = |count| Maze::from_rows([('一'..).take(count).collect::<String>()]);
    assert_eq!(wide(128).unwrap().get(0, 127), ('一'..).nth(127));
    assert_eq!(wide(129), Err(MazeError::TooManyCharacters));
    assert_eq!(Maze::from_rows(["é#", "1é"]).unwrap().to_string(), "é#\n1é\n");
}
