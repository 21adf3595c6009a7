//! A plain transfer matrix, to test the tuned one against on boards too large to enumerate.
//!
//! It shares no idea with the engine: there are no claimed stones, signs or halves. A state just
//! records which strings on the frontier still need a liberty.

use dashu_int::UBig;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Point {
    Edge,
    Empty,
    /// A stone, white or not, whose string has a liberty.
    Safe(bool),
    /// A stone whose string has none yet, and a label for that string.
    Needy(bool, u8),
}

const NEW_STRING: u8 = u8::MAX;

/// The counts for `width`×1 up to `width`×`length`.
pub fn counts(width: usize, length: usize) -> Vec<UBig> {
    let mut states = FxHashMap::from_iter([(vec![Point::Edge; width], UBig::ONE)]);
    let next_row = |_| {
        for x in 0..width {
            for (frontier, count) in std::mem::take(&mut states) {
                for stone in [None, Some(false), Some(true)] {
                    if let Some(next) = place(frontier.clone(), x, stone) {
                        *states.entry(next).or_default() += &count;
                    }
                }
            }
        }
        let legal = |frontier: &[Point]| !frontier.iter().any(|it| matches!(it, Point::Needy(..)));
        states.iter().filter(|(frontier, _)| legal(frontier)).map(|(_, count)| count).sum()
    };
    (0..length).map(next_row).collect()
}

fn place(mut frontier: Vec<Point>, x: usize, stone: Option<bool>) -> Option<Vec<Point>> {
    let neighbours = [frontier[x], if x > 0 { frontier[x - 1] } else { Point::Edge }];
    let new = match stone {
        None => Point::Empty,
        Some(white)
            if neighbours.iter().any(|it| [Point::Empty, Point::Safe(white)].contains(it)) =>
        {
            Point::Safe(white)
        }
        Some(white) => Point::Needy(white, NEW_STRING),
    };
    for neighbour in neighbours {
        let becomes = match neighbour {
            Point::Needy(white, _) if stone.is_none() => Point::Safe(white),
            Point::Needy(white, _) if stone == Some(white) => new,
            _ => continue,
        };
        frontier.iter_mut().filter(|it| **it == neighbour).for_each(|it| *it = becomes);
    }
    let covered = std::mem::replace(&mut frontier[x], new);
    if matches!(covered, Point::Needy(..)) && !frontier.contains(&covered) {
        return None;
    }
    let first_of = |point: &Point| frontier.iter().position(|it| it == point).unwrap() as u8;
    let relabel = |point: &Point| match *point {
        Point::Needy(white, _) => Point::Needy(white, first_of(point)),
        other => other,
    };
    Some(frontier.iter().map(relabel).collect())
}
