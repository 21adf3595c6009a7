//! The plain version that tests, benchmarks and the fuzzer all check against. It uses only what a
//! maze makes public, and so shares nothing with the solvers.

use super::Maze;

/// The number of palindromic paths, by the recurrence on the rows of the two walkers.
pub fn textbook<T: Clone + From<u8>>(maze: &Maze, add: impl Fn(&T, &T) -> T) -> T {
    let (rows, cols, zero) = (maze.rows(), maze.cols(), T::from(0));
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
