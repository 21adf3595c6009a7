//! Each of the library's questions against enumeration.

use std::collections::BTreeSet;

use fastrand::Rng;
use gridcount::go::{Board, Error, Options, Positions, Topology};
use gridcount::{Count, Job, Modulus};

fn board(rows: u32, cols: u32) -> Board {
    Board::new(rows, cols).unwrap()
}

fn plane(rows: u32, cols: u32) -> Positions {
    Positions::on_board(board(rows, cols), Topology::Plane)
}

fn count(positions: &Positions) -> Count {
    positions.count(&Options::new(), &Job::new()).unwrap()
}

fn by_stones(positions: &Positions) -> Vec<Count> {
    positions.count_by_stones(&Options::new(), &Job::new()).unwrap()
}

/// Every legal way to fill in `marks`, on a board with these neighbours.
fn legal(marks: &[u8], touch: impl Fn(usize, usize) -> bool) -> Vec<Vec<u8>> {
    let mut positions = vec![marks.to_vec()];
    for point in (0..marks.len()).filter(|&point| marks[point] == b'?') {
        let fill =
            |it: Vec<u8>| b".XO".map(|mark| [&it[..point], &[mark], &it[point + 1..]].concat());
        positions = positions.into_iter().flat_map(fill).collect();
    }
    let points = 0..marks.len();
    let neighbours = |a| points.clone().filter(|&b| touch(a, b) || touch(b, a)).collect();
    let neighbours: Vec<Vec<usize>> = points.clone().map(neighbours).collect();
    positions.retain(|position| {
        let mut safe: Vec<usize> = points.clone().filter(|&it| position[it] == b'.').collect();
        let mut lacking: Vec<bool> = position.iter().map(|mark| b"XO".contains(mark)).collect();
        while let Some(from) = safe.pop() {
            for &to in &neighbours[from] {
                if lacking[to] && [b'.', position[to]].contains(&position[from]) {
                    lacking[to] = false;
                    safe.push(to);
                }
            }
        }
        !lacking.contains(&true)
    });
    positions
}

fn on_plane(cols: usize) -> impl Fn(usize, usize) -> bool {
    move |a, b| b == a + cols || (b == a + 1 && b % cols != 0)
}

#[track_caller]
fn assert_counts(positions: &Positions, expected: &[Vec<u8>]) {
    let mut counts = vec![0; 1];
    for position in expected {
        let stones = position.iter().filter(|mark| b"XO".contains(mark)).count();
        counts.resize(counts.len().max(stones + 1), 0);
        counts[stones] += 1;
    }
    assert_eq!(count(positions), Count::from(expected.len() as u64), "{positions:?}");
    let counts: Vec<Count> = counts.into_iter().map(Count::from).collect();
    assert_eq!(by_stones(positions), counts, "{positions:?}");
}

#[test]
fn random_diagrams_agree_with_enumeration() {
    let mut rng = Rng::with_seed(3);
    for round in 0..300 {
        let (rows, cols) = (rng.usize(1..=5), rng.usize(1..=5));
        let palette: &[u8] = [&b"???.XO#"[..], b"??XXO", b"??#"][round % 3];
        let mut marks: Vec<u8> = (0..rows * cols).map(|_| *rng.choice(palette).unwrap()).collect();
        marks.iter_mut().filter(|mark| **mark == b'?').skip(6).for_each(|mark| *mark = b'X');
        let text = marks.chunks(cols).collect::<Vec<_>>().join(&b'\n');
        let text = String::from_utf8(text).unwrap().replace('#', "_");
        assert_counts(
            &Positions::read_diagram(text.as_bytes()).unwrap(),
            &legal(&marks, on_plane(cols)),
        );
    }
}

#[test]
fn random_graphs_agree_with_enumeration() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..100 {
        let points = rng.u32(0..=7);
        let edges: Vec<_> =
            (0..rng.u32(0..=2 * points)).map(|_| (rng.u32(..points), rng.u32(..points))).collect();
        let expected =
            legal(&vec![b'?'; points as usize], |a, b| edges.contains(&(a as u32, b as u32)));
        assert_counts(&Positions::on_graph(points, edges).unwrap(), &expected);
    }
    assert!(matches!(Positions::on_graph(2, [(0, 2)]), Err(Error::InvalidOptions(_))));
}

#[test]
fn small_wrapped_boards_agree_with_enumeration() {
    for (rows, cols) in
        (1..=4).flat_map(|rows| (1..=(9 / rows).min(5)).map(move |cols| (rows, cols)))
    {
        for topology in [Topology::Cylinder, Topology::Torus] {
            let around = if topology == Topology::Torus { rows * cols } else { usize::MAX };
            let touch = |a, b| b == (a + cols) % around || b == a / cols * cols + (a + 1) % cols;
            let positions = Positions::on_board(board(rows as u32, cols as u32), topology);
            assert_counts(&positions, &legal(&vec![b'?'; rows * cols], touch));
        }
    }
}

#[test]
fn classes_agree_with_enumeration() {
    for (rows, cols) in [(1, 1), (1, 2), (5, 1), (2, 2), (2, 3), (4, 2), (3, 3)] {
        let all = legal(&vec![b'?'; rows * cols], on_plane(cols));
        for (symmetry, colour) in [(true, false), (false, true), (true, true)] {
            // The bits of an element: reverse the rows, reverse the columns, transpose, swap.
            let group =
                u8::from(symmetry) * if rows == cols { 7 } else { 3 } + u8::from(colour) * 8;
            let image = |position: &[u8], element: u8| -> Vec<u8> {
                let mark = |point| {
                    let row = if element & 1 == 0 { point / cols } else { rows - 1 - point / cols };
                    let col = if element & 2 == 0 { point % cols } else { cols - 1 - point % cols };
                    match position
                        [if element & 4 == 0 { row * cols + col } else { col * cols + row }]
                    {
                        stone if stone != b'.' && element & 8 != 0 => b'X' + b'O' - stone,
                        mark => mark,
                    }
                };
                (0..rows * cols).map(mark).collect()
            };
            let least =
                |it: &Vec<u8>| (0..16).filter(|e| e & !group == 0).map(|e| image(it, e)).min();
            let classes: BTreeSet<_> = all.iter().filter_map(least).collect();
            let mut positions = plane(rows as u32, cols as u32);
            if symmetry {
                positions = positions.up_to_symmetry().unwrap();
            }
            if colour {
                positions = positions.up_to_colour().unwrap();
            }
            assert_counts(&positions, &Vec::from_iter(classes));
        }
    }
}

#[test]
fn residues_are_those_of_the_exact_counts() {
    let classes = |rows, cols| plane(rows, cols).up_to_symmetry().unwrap().up_to_colour().unwrap();
    let ring = Positions::on_board(board(2, 25), Topology::Cylinder);
    for positions in [classes(3, 4), classes(4, 4), classes(1, 501), ring] {
        let (total, terms) = (count(&positions), by_stones(&positions));
        for modulus in [1, 2, 48, 1 << 60, (1 << 61) - 1, 3 << 59, 3 << 62, (1 << 64) - 1, 1 << 64]
        {
            let modulus = Modulus::new(modulus).unwrap();
            let (options, job) = (Options::new().modulus(modulus), Job::new());
            let residue = |count| Count::from(modulus.residue(count));
            assert_eq!(positions.count(&options, &job).unwrap(), residue(&total), "{modulus}");
            let expected: Vec<Count> = terms.iter().map(residue).collect();
            assert_eq!(positions.count_by_stones(&options, &job).unwrap(), expected, "{modulus}");
        }
    }
}

#[test]
fn fixed_points_do_not_widen_the_frontier() {
    let mut rows = vec![".".repeat(40); 40];
    rows[1..39].fill(format!(".{}.", "X".repeat(38)));
    rows[20].replace_range(19..21, "??");
    // Black is safe all around, so White needs the other point empty: `OO`, `OX` and `XO` fail.
    let positions = Positions::read_diagram(rows.join("\n").as_bytes()).unwrap();
    assert_eq!(count(&positions), Count::from(6));
}

#[test]
fn a_count_reports_progress_and_can_be_cancelled() {
    let (positions, job) = (Positions::on_board(board(5, 5000), Topology::Cylinder), Job::new());
    std::thread::scope(|scope| {
        let counting = scope.spawn(|| positions.count(&Options::new(), &job));
        while job.progress() == 0.0 && !counting.is_finished() {
            std::thread::yield_now();
        }
        job.cancel();
        assert!(matches!(counting.join().unwrap(), Err(Error::Cancelled)));
    });
}
