use super::*;
use crate::maze::count;
use crate::maze::tests::random;

fn is_palindromic(path: &Path, maze: &Maze) -> bool {
    let mut cells = vec![(0, 0)];
    for step in path.moves() {
        let (row, col) = cells[cells.len() - 1];
        cells.push(if *step == Move::Down { (row + 1, col) } else { (row, col + 1) });
    }
    let letters = cells.iter().map(|&(row, col)| maze.get(row, col));
    cells.last() == Some(&(maze.rows() - 1, maze.cols() - 1))
        && letters.clone().eq(letters.rev())
        && cells.iter().all(|&(row, col)| !maze.is_wall(row, col))
}

#[test]
fn both_searches_find_a_path_just_where_there_is_one() {
    let (job, sides) = (Job::new(), [1, 2, 3, 8, 63, 64, 65, 66, 127, 130, 200]);
    let shapes = sides.into_iter().flat_map(|rows| sides.map(|cols| (rows, cols)));
    let mut found = [0; 2];
    for (seed, (rows, cols)) in (0..).zip(shapes) {
        for letters in ["A", "AAAAAB#", "AB", "AABC"] {
            let maze = random(rows, cols, letters, seed);
            let (walk, has_path) = (Walk::new(&maze), count(&maze, &job) != Ok(0.into()));
            let by_layers = layers::search(walk, &job).unwrap().map(|it| joined(&walk, &it));
            for path in [by_layers, path(&maze, &job).unwrap()] {
                assert_eq!(
                    path.map(|it| is_palindromic(&it, &maze)),
                    has_path.then_some(true),
                    "{maze}"
                );
            }
            found[usize::from(has_path)] += 1;
        }
    }
    assert!(found[0] > 100 && found[1] > 100, "{found:?}");
}
