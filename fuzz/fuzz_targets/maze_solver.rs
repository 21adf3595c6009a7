//! The tuned maze solvers against the textbook recurrence, and against walking every path.
#![no_main]

#[path = "../../src/maze/tests/textbook.rs"]
mod textbook;

use gridcount::maze::{self, Maze};
use gridcount::{Job, Modulus, Simd};
use libfuzzer_sys::fuzz_target;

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

    let expected = textbook::textbook::<u128>(&maze, |a, b| (a + b) % modulus.get()) as u64;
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
