//! The count by corners at its plainest, in exact fractions: the trace of four matrices.

use num_rational::Ratio;
use num_traits::Zero;

use super::height::{Height, Link, Point};

pub type Fraction = Ratio<i128>;

/// Each point from the centre outwards, and how it meets the next.
pub type Arm = Vec<(Point, Link)>;

/// Every arm with `length` points beyond `centre`.
pub fn arms(centre: Point, length: usize) -> Vec<Arm> {
    let onward = centre.neighbours().filter(|&(_, next)| (next == Point::EDGE) == (length == 0));
    let arms = onward.flat_map(|(link, next)| {
        let rests = if length == 0 { vec![Arm::new()] } else { arms(next, length - 1) };
        rests.into_iter().map(move |rest| [vec![(centre, link)], rest].concat())
    });
    arms.collect()
}

/// Every point that so many others may lie between it and the edge.
pub fn centres(length: usize) -> Vec<Point> {
    let outer = if length == 0 { vec![Point::EDGE] } else { centres(length - 1) };
    let mut points: Vec<_> = outer.iter().flat_map(|it| it.neighbours()).map(|it| it.1).collect();
    points.retain(|&point| point != Point::EDGE);
    points.sort_unstable();
    points.dedup();
    points
}

/// Of an arm's points and edges, but not its centre.
pub fn weight(arm: &Arm) -> Fraction {
    let steps = arm.windows(2).map(|pair| (pair[1].0.weight(), pair[0].0.edge(pair[0].1)));
    steps.map(|(point, edge)| Fraction::new(point.into(), edge.into())).product()
}

/// The sum over the plaquettes and edges between two arms side by side, whose first points meet by
/// `rung`.
fn between(left: &[(Point, Link)], right: &[(Point, Link)], rung: Link) -> Fraction {
    let ((p, up_left), (q, up_right)) = (left[0], right[0]);
    let fits = |&gap: &Height| {
        q.is_beside(gap) && [rung, up_left, up_right].iter().all(|link| link.admits(gap))
    };
    let rest = |gap| match (left.get(1), right.get(1)) {
        (Some(&(p, _)), Some(&(q, _))) => p.link(q, gap).map_or(Fraction::zero(), |rung| {
            between(&left[1..], &right[1..], rung) / i128::from(p.edge(rung))
        }),
        _ => 1.into(),
    };
    p.gaps().filter(fits).map(|gap| rest(gap) * i128::from(gap.ground())).sum()
}

/// The sum over the quarter of the board between `base` and each arm of `length` at its centre.
/// It goes column by column, from the edge of the board inwards.
fn corner(base: &[(Point, Link)], length: usize) -> Vec<Fraction> {
    let (foot, rung) = base[0];
    let columns = arms(foot, length).into_iter();
    let Some(&(outer_foot, _)) = base.get(1) else {
        let floor = Height::FLOOR;
        let is_level = |arm: Arm| arm.iter().all(|it| it.0.is_beside(floor) && it.1.admits(floor));
        return columns.map(|arm| i128::from(is_level(arm)).into()).collect();
    };
    let outer: Vec<_> =
        arms(outer_foot, length).into_iter().zip(corner(&base[1..], length)).collect();
    let sum =
        |arm: Arm| outer.iter().map(|(it, sum)| sum * weight(it) * between(&arm, it, rung)).sum();
    columns.map(sum).collect()
}

/// The sum over a corner for each of `lengths` in turn, from `start` to each arm of the last length.
pub fn turned(start: &Arm, lengths: &[usize]) -> Vec<Fraction> {
    let (centre, mut sums) = (start[0].0, corner(start, lengths[0]));
    for pair in lengths.windows(2) {
        let (old, new) = (arms(centre, pair[0]), arms(centre, pair[1]));
        let weighted: Vec<_> = old.iter().zip(sums).map(|(arm, sum)| sum * weight(arm)).collect();
        let sum = |arm: &Arm| corner(arm, pair[0]).iter().zip(&weighted).map(|(a, b)| a * b).sum();
        sums = new.iter().map(sum).collect();
    }
    sums
}

/// Goes round the centre through arms of these lengths, from each arm of the last back to itself,
/// or to its negative. Four arms make a board, and one or two a board that is glued into a cone.
pub fn trace(lengths: &[usize], swaps: bool) -> Fraction {
    let length = lengths[lengths.len() - 1];
    let mut total = Fraction::zero();
    for centre in centres(length) {
        let arms = arms(centre, length);
        for start in &arms {
            let negative = start.iter().map(|(point, link)| (point.swapped(), link.swapped()));
            let end = if swaps { negative.collect() } else { start.clone() };
            if let Some(at) = arms.iter().position(|arm| *arm == end) {
                total += turned(start, lengths)[at] * weight(start) * i128::from(centre.weight());
            }
        }
    }
    total
}
