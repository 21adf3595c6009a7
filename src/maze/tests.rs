//! Every tuned path against a plain one.

use std::collections::BTreeMap;

use dashu_int::UBig;
use fastrand::Rng;

use super::plain::for_each_palindrome;
use super::sweep::LARGEST_LAZY_MODULUS;
use super::*;
use crate::{Count, Job, Simd};

/// Cells drawn from `letters`, with A near the corners so that the walkers get going. `#` and `█`
/// are walls.
fn random(rows: usize, cols: usize, letters: &str, seed: u64) -> Maze {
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

/// The textbook recurrence on the rows of the two walkers, sharing nothing with the sweep.
fn textbook<T: Clone + From<u8>>(maze: &Maze, add: impl Fn(&T, &T) -> T) -> T {
    let (rows, cols, zero) = (maze.rows, maze.cols, T::from(0));
    let moves = rows + cols - 2;
    let cell = |row: usize, distance: usize| {
        let col = distance.checked_sub(row)?;
        maze.get(row, col).filter(|_| !maze.is_wall(row, col))
    };
    let mut ways = vec![vec![zero.clone(); rows + 1]; rows + 1];
    ways[1][rows - 1] =
        T::from(u8::from(cell(0, 0).is_some() && cell(0, 0) == cell(rows - 1, moves)));
    for step in 1..=moves / 2 {
        let lower: Vec<_> = (0..rows).map(|row| cell(row, moves - step)).collect();
        for top in (0..rows.min(step + 1)).rev() {
            let (upper, (above, here)) = (cell(top, step), ways.split_at_mut(top + 1));
            let (above, here) = (&above[top], &mut here[0]);
            for bottom in top.max((rows - 1).saturating_sub(step))..rows {
                here[bottom] = match upper.is_some() && upper == lower[bottom] {
                    true => add(
                        &add(&here[bottom], &here[bottom + 1]),
                        &add(&above[bottom], &above[bottom + 1]),
                    ),
                    false => zero.clone(),
                };
            }
        }
    }
    let met = (0..rows).flat_map(|top| &ways[top + 1][top..=top + moves % 2]);
    met.fold(zero, |sum, ways| add(&sum, ways))
}

fn modulus(value: u128) -> Modulus {
    Modulus::new(value).unwrap()
}

/// Runs `check` at each SIMD level, with 1, 2 and 7 threads.
fn everywhere(check: impl Fn(&Job, &str) + Sync) {
    for threads in [1, 2, 7] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        for simd in Simd::available() {
            pool.install(|| check(&Job::with_simd(simd), &format!("{simd}, {threads} threads")));
        }
    }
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
fn every_ring_agrees_with_the_textbook_around_every_boundary() {
    let lazy = u128::from(LARGEST_LAZY_MODULUS);
    let moduli = [
        1,
        2,
        5_201_314,
        lazy,
        lazy + 1,
        1_000_000_007,
        1 << 31,
        (1 << 31) + 1,
        (1 << 64) - 59,
        1 << 64,
    ];
    let sides = [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 97];
    let cases: Vec<_> = (0..3 * sides.len())
        .map(|seed| {
            let side = sides[seed / 3];
            let longer = side + Rng::with_seed(seed as u64).usize(1..80);
            let (rows, cols) = [(side, side), (side, longer), (longer, side)][seed % 3];
            let maze = random(
                rows,
                cols,
                ["A", "AAAAAAAAAB", "AAB", "AAAAAAAAAAAB#█"][seed % 4],
                seed as u64,
            );
            (Count(textbook::<UBig>(&maze, |a, b| a + b)), maze)
        })
        .collect();
    assert!(cases.iter().filter(|(exact, _)| exact.to_u128().is_none()).count() >= 3);
    everywhere(|job, setting| {
        for (seed, (exact, maze)) in cases.iter().enumerate() {
            assert_eq!(count(maze, job).as_ref(), Ok(exact), "seed {seed}, {setting}");
            // One residue of a maze this small is never shared, so one pool is enough.
            for modulus in
                moduli.map(modulus).into_iter().filter(|_| rayon::current_num_threads() == 1)
            {
                let expected = Ok(modulus.residue(exact));
                assert_eq!(
                    residue(maze, modulus, job),
                    expected,
                    "seed {seed}, modulo {modulus}, {setting}"
                );
            }
        }
    });
}

#[test]
fn mazes_that_threads_share_agree_with_the_textbook() {
    let moduli = [5_201_314, 1_000_000_007];
    let product = moduli[0] * moduli[1];
    let shapes = [(380, 380, "AAAAB"), (257, 470, "AAAAAAAAA#"), (330, 261, "AB")];
    for (seed, (rows, cols, letters)) in (1..).zip(shapes) {
        let maze = random(rows, cols, letters, seed);
        let expected: u64 =
            textbook(&maze, |a, b| if a + b < product { a + b } else { a + b - product });
        assert_ne!(expected, 0, "seed {seed}");
        everywhere(|job, setting| {
            for value in [moduli[0], moduli[1], product] {
                let found = residue(&maze, modulus(value.into()), job);
                assert_eq!(found, Ok(expected % value), "seed {seed}, modulo {value}, {setting}");
            }
        });
    }
}

/// Counts stay alive along a few corridors only, so strips are ragged, and some are empty.
#[test]
fn sparse_mazes_agree_with_the_textbook() {
    for seed in 0..8 {
        let mut rng = Rng::with_seed(seed);
        let (rows, cols) = (rng.usize(130..220), rng.usize(130..220));
        let mut maze = random(rows, cols, "BCDEFGHIJKLMNOPQRSTUVWXYZ", seed);
        for bias in [0.02, 0.98, rng.f64(), rng.f64()] {
            let (mut row, mut col) = (0, 0);
            while row < rows {
                maze.codes[row * cols + col] = b'A';
                let goes_right = col + 1 < cols && (row + 1 == rows || rng.f64() < bias);
                *(if goes_right { &mut col } else { &mut row }) += 1;
            }
        }
        let expected = textbook::<u64>(&maze, |a, b| a.wrapping_add(*b));
        assert_ne!(expected, 0, "seed {seed}");
        everywhere(|job, setting| {
            assert_eq!(
                residue(&maze, modulus(1 << 64), job),
                Ok(expected),
                "seed {seed}, {setting}"
            );
            let lazy = residue(&maze, modulus(1 << 22), job);
            assert_eq!(lazy, Ok(expected % (1 << 22)), "seed {seed}, {setting}");
        });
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
fn tall_layers_take_long_rounds_and_are_split_on_one_thread_too() {
    // A lone B is on no palindrome, so it takes away exactly the paths through it.
    let (side, row, col) = (1100, 400, 430);
    let mut maze = uniform(side, side);
    maze.codes[row * side + col] = b'B';
    let blocked = all_paths(row + 1, col + 1).0 * all_paths(side - row, side - col).0;
    let expected = DEFAULT_MODULUS.residue(&Count(all_paths(side, side).0 - blocked));
    for threads in [1, 7] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_eq!(pool.install(|| residue(&maze, DEFAULT_MODULUS, &Job::new())), Ok(expected));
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
