//! The tuned maze solvers against the textbook recurrence, and against walking every path.
#![no_main]

use gridcount::maze::{self, Maze};
use gridcount::{Job, Modulus, Simd};
use libfuzzer_sys::fuzz_target;

/// The recurrence on how many rows each walker has moved.
fn textbook(maze: &Maze, modulus: Modulus) -> u64 {
    let (rows, cols) = (maze.rows(), maze.cols());
    let moves = rows + cols - 2;
    let mut ways = vec![vec![0; rows + 1]; rows + 1];
    ways[1][1] = 1;
    for step in 0..=moves / 2 {
        for down in (0..rows.min(step + 1)).rev() {
            let front = maze.get(down, step - down).filter(|_| !maze.is_wall(down, step - down));
            for up in (0..(rows - down).min(step + 1)).rev() {
                let back =
                    (cols - 1 + up).checked_sub(step).and_then(|col| maze.get(rows - 1 - up, col));
                let sum = ways[down][up]
                    + ways[down][up + 1]
                    + ways[down + 1][up]
                    + ways[down + 1][up + 1];
                ways[down + 1][up + 1] =
                    if front.is_some() && front == back { sum % modulus.get() } else { 0 };
            }
        }
    }
    let met = (1..=rows).flat_map(|row| &ways[row][rows + 1 - row - moves % 2..=rows + 1 - row]);
    (met.sum::<u128>() % modulus.get()) as u64
}

fuzz_target!(|data: &[u8]| {
    let Some((&[rows, cols, shrink, shift], data)) = data.split_first_chunk() else { return };
    let Some((&bits, letters)) = data.split_first_chunk() else { return };
    let [rows, cols] = [rows, cols].map(|side| 1 + usize::from(side >> (1 + shrink % 5)));
    let modulus = Modulus::new(u128::from(u64::from_le_bytes(bits) >> (shift % 64)) + 1).unwrap();
    // Most bytes are A, or the walkers would seldom get far.
    let mut cells = letters.iter().cycle().map(|byte| match byte {
        ..192 => 'A',
        192..240 => 'B',
        240..250 => 'é',
        250.. => '#',
    });
    let mut row = |_| (0..cols).map(|_| cells.next().unwrap_or('A')).collect::<String>();
    let maze = Maze::from_rows((0..rows).map(&mut row)).unwrap().with_walls(['#']);

    let expected = textbook(&maze, modulus);
    for simd in Simd::available() {
        assert_eq!(maze::residue(&maze, modulus, &Job::with_simd(simd)), Ok(expected), "{simd}");
    }
    let job = Job::new();
    let count = maze::count(&maze, &job).unwrap();
    assert_eq!(modulus.residue(&count), expected);

    if rows + cols <= 16 {
        assert_eq!(maze::enumerate(&maze, &job).as_ref(), Ok(&count));
        let words: Vec<_> = maze::words(&maze, &job).unwrap().collect();
        assert!(words.is_sorted_by(|a, b| a.0 < b.0));
        assert!(words.iter().all(|(word, _)| word.chars().eq(word.chars().rev())));
        assert_eq!(
            words.iter().map(|(_, paths)| paths.to_u128()).sum::<Option<_>>(),
            count.to_u128()
        );
        assert_eq!(maze::distinct(&maze, &job), Ok((words.len() as u64).into()));
    }
});
