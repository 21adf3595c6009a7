//! The sweep against the textbook, at each SIMD level and on several threads.

use super::*;
use crate::Simd;

/// Runs `check` at each SIMD level, with one, two and many threads.
fn everywhere(check: impl Fn(&Job, &str) + Sync) {
    for threads in [1, 2, MOST_THREADS] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        for simd in Simd::available() {
            pool.install(|| check(&Job::with_simd(simd), &format!("{simd}, {threads} threads")));
        }
    }
}

#[test]
fn every_ring_agrees_with_the_textbook_around_every_boundary() {
    // Folds after two layers, up to the largest; folds after one; the same with halving;
    // 32-bit lanes; 64-bit lanes.
    let moduli = [
        &[1, 2, 5_201_314, (4094 << 16) + 1][..],
        &[100_000_007, (16_382 << 16) + 1],
        &[1_000_000_007, (16_383 << 16) + 16_381],
        &[1 << 22, (1 << 31) - 40_001, 1 << 31],
        &[(1 << 31) + 1, (1 << 64) - 59, 1 << 64],
    ]
    .concat();
    let sides = [1, 2, 3, 4, 5, 7, 8, 9, 14, 15, 16, 17, 31, 32, 33, 34, 41, 63, 64, 65, 97];
    let cases: Vec<_> = (0..3 * sides.len())
        .map(|seed| {
            let side = sides[seed / 3];
            // Long enough to need tiles.
            let longer =
                side.max(70_usize.saturating_sub(side)) + Rng::with_seed(seed as u64).usize(1..60);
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
                moduli.iter().copied().map(modulus).filter(|_| rayon::current_num_threads() == 1)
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

/// Those that are counted without tiles, and the next ones up.
#[test]
fn every_small_shape_agrees_with_the_textbook() {
    // A count that wrapped around would still be right modulo a power of two.
    const ODD: u128 = (1 << 64) - 59;
    for (height, width) in (1..=33).flat_map(|side| (side..=71 - side).map(move |it| (side, it))) {
        let seed = (100 * height + width) as u64;
        let mazes = [
            uniform(height, width),
            random(height, width, "AAAAB", seed),
            random(width, height, "AAAAAAAB#", seed),
        ];
        for maze in mazes {
            let expected = Ok((textbook::<u128>(&maze, |a, b| a + b) % ODD) as u64);
            for simd in Simd::available() {
                let found = residue(&maze, modulus(ODD), &Job::with_simd(simd));
                assert_eq!(found, expected, "{}x{}, {simd}", maze.rows, maze.cols);
            }
        }
    }
}

/// So long that their sums fill the lanes, with the greatest moduli that each kind of lane takes.
#[test]
fn thin_mazes_agree_with_the_textbook() {
    for (rows, cols) in [(4, 3000), (8, 5001), (8, 5000), (9, 900), (16, 401), (17, 400)] {
        let wide = random(rows, cols, &format!("{}B", "A".repeat(2000)), 1);
        // The textbook's time grows with the square of the rows, so it is spared the tall one.
        let column = |col| (0..rows).filter_map(|row| wide.get(row, col)).collect::<String>();
        let tall = Maze::from_rows((0..cols).map(column)).unwrap();
        let exact = Count(textbook::<UBig>(&wide, |a, b| a + b));
        for edge in [1 << 31, 1 << 63] {
            assert!(rows == 4 || exact.to_u128().is_none_or(|it| it > edge), "{rows}x{cols}");
            for modulus in [edge - 1, edge, edge + 1].map(modulus) {
                for simd in Simd::available() {
                    let found = [&wide, &tall]
                        .map(|it| residue(it, modulus, &Job::with_simd(simd)).unwrap());
                    assert_eq!(
                        found,
                        [modulus.residue(&exact); 2],
                        "{rows}x{cols}, {modulus}, {simd}"
                    );
                }
            }
        }
    }
}

/// A check of `maze` against the textbook, in a folded, a narrow and a wide ring.
fn check_in_each_ring(maze: Maze) -> impl Fn(&Job, &str) + Sync {
    let moduli = [5_201_314, 1_000_000_007];
    let product = moduli[0] * moduli[1];
    let expected: u64 =
        textbook(&maze, |a, b| if a + b < product { a + b } else { a + b - product });
    assert_ne!(expected, 0);
    move |job, setting| {
        for value in [moduli[0], moduli[1], product] {
            let found = residue(&maze, modulus(value.into()), job);
            assert_eq!(
                found,
                Ok(expected % value),
                "{} rows, modulo {value}, {setting}",
                maze.rows
            );
        }
    }
}

#[test]
fn mazes_that_threads_share_agree_with_the_textbook() {
    everywhere(check_in_each_ring(random(200, 270, "AAAAAAAAA#", 2)));
    everywhere(check_in_each_ring(random(241, 200, "AAB", 3)));

    let check = check_in_each_ring(random(SHARED_SIDE, SHARED_SIDE, "AAAAAAAAAAAAAAAAAAB", 1));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(MOST_THREADS).build().unwrap();
    pool.install(|| check(&Job::new(), "every thread"));
}

/// Each layer has over a hundred masks, and the letter that keeps counts alive changes every step.
#[test]
fn mazes_of_many_letters_agree_with_the_textbook() {
    let (rows, cols, mut rng) = (290, 301, Rng::with_seed(1));
    let letters: Vec<char> = ('!'..='~').chain(('一'..).take(128)).collect();
    let mut cell = |distance: usize| {
        let step = distance.min(rows + cols - 2 - distance);
        letters[if step > 9 && rng.u8(..4) == 0 {
            rng.usize(..letters.len())
        } else {
            step % letters.len()
        }]
    };
    let maze =
        Maze::from_rows((0..rows).map(|row| (row..row + cols).map(&mut cell).collect::<String>()))
            .unwrap();
    let expected = textbook::<u64>(&maze, |a, b| (a + b) % 5_201_314);
    assert_ne!(expected, 0);
    everywhere(|job, setting| {
        assert_eq!(residue(&maze, DEFAULT_MODULUS, job), Ok(expected), "{setting}")
    });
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
            let folded = residue(&maze, modulus(1 << 16), job);
            assert_eq!(folded, Ok(expected % (1 << 16)), "seed {seed}, {setting}");
        });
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
    for threads in [1, MOST_THREADS] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_eq!(pool.install(|| residue(&maze, DEFAULT_MODULUS, &Job::new())), Ok(expected));
    }
}
