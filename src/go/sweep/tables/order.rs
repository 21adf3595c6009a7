//! The order in which a pass places the points of a half.
//!
//! A row takes two passes. One half *leads*, from the edge inwards, and the other *follows*, from
//! the centre outwards. So the moving centre point keeps the kind that it has on the level frontier
//! for all steps but one, and a pass falls into a *section* for each such kind. A band leaves out
//! the sections that its own centre points may not touch, which is about a fifth of the work.

use crate::go::sweep::word::Colouring;
use crate::sort;

/// A neighbourhood of so many points is a little more than the first-level cache holds, which costs
/// less than a further window would.
const MOST_STEPS_IN_A_WINDOW: usize = 5;
/// A section of a half this small stays in the second-level cache, where long runs gain more than
/// windows do.
const MOST_POINTS_IN_ONE_WINDOW: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Lead,
    Follow,
}

impl Phase {
    pub const BOTH: [Self; 2] = [Self::Lead, Self::Follow];

    /// In a half of `points` points, the steps of the section for each kind of the centre point. Then
    /// the leading half's last step, which mixes the kinds and has a section of its own.
    pub fn steps(self, points: usize) -> (Vec<Step>, Vec<Step>) {
        let inwards = |point: usize| (point, point.checked_sub(1));
        let outwards = |point: usize| (point, Some(point + 1).filter(|&it| it < points));
        let centre = points.saturating_sub(1);
        let (moves, last): (Vec<_>, Vec<_>) = match self {
            Self::Lead => {
                ((0..centre).map(inwards).collect(), (centre..points).map(inwards).collect())
            }
            Self::Follow => ((0..points).rev().map(outwards).collect(), Vec::new()),
        };
        (steps(&moves, points), steps(&last, points))
    }
}

/// Placing one point. The steps of a *window* are done together, on a few words at a time.
pub struct Step {
    pub point: usize,
    /// The neighbour that has moved already.
    pub beside: Option<usize>,
    pub window: usize,
    /// The points that the window leaves alone. Those next to it come last, because words that
    /// differ only there share the most values.
    outside: Vec<usize>,
}

impl Step {
    /// The kinds outside the window, as a number. Steps in one window never mix neighbourhoods.
    /// Each is next to its colour swap, so that a swapped stack's outbox is also read in order.
    pub fn neighbourhood(&self, colouring: Colouring) -> u32 {
        let [own, swapped] = [colouring, colouring.swapped()].map(|colouring| {
            self.outside.iter().fold(0, |sum, &point| 5 * sum + colouring.kind_index(point) as u32)
        });
        2 * own.min(swapped) + u32::from(own > swapped)
    }
}

fn steps(moves: &[(usize, Option<usize>)], points: usize) -> Vec<Step> {
    let windows = match points {
        ..=MOST_POINTS_IN_ONE_WINDOW => 1,
        _ => moves.len().div_ceil(MOST_STEPS_IN_A_WINDOW),
    };
    let window_of = |step: usize| step * windows / moves.len();
    let step = |(index, &(point, beside)): (usize, _)| {
        let window = window_of(index);
        let moved_in = |it: usize| moves.iter().position(|&(point, _)| point == it).map(window_of);
        let mut outside: Vec<_> = (0..points).filter(|&it| moved_in(it) != Some(window)).collect();
        sort::by_key(&mut outside, |&it| std::cmp::Reverse(it.abs_diff(point)));
        sort::by_key(&mut outside, |&it| moved_in(it).is_some_and(|it| it < window));
        Step { point, beside, window, outside }
    };
    moves.iter().enumerate().map(step).collect()
}
