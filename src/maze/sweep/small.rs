//! Mazes that are counted before tiles could be set up for them.

use crate::maze::recurrence::squares;
use crate::maze::walk::Walk;

/// The most rows and columns together.
const MAX_SIDES: usize = 28;
const MAX_HEIGHT: usize = MAX_SIDES / 2;

/// Whether [`count`] is the faster way.
pub(super) fn suits(walk: &Walk) -> bool {
    walk.height + walk.width <= MAX_SIDES
}

/// The number of palindromic paths.
pub(super) fn count(walk: &Walk) -> u64 {
    // A border of zeros stands for j = -1 and k = -1.
    let stride = walk.height + 1;
    let mut layers = vec![0; 2 * stride * stride];
    let (mut layer, mut next) = layers.split_at_mut(stride * stride);
    let mut back = [0; MAX_HEIGHT];
    let mut total = u64::from(walk.matches(0, 0, 0));
    layer[stride + 1] = total;
    for step in 1..walk.last_step() + 1 {
        if total == 0 {
            break;
        }
        let places = walk.places(step);
        walk.read_back(step, &mut back[..places]);
        total = 0;
        for j in 0..places {
            let (front, partners) = (walk.front(step, j), walk.partners(step, j));
            let rows = [j, j + 1]
                .map(|row| layer[row * stride..][partners.start..partners.end + 1].iter().copied());
            let counts = &mut next[(j + 1) * stride + 1..][partners.clone()];
            for ((count, &back), sum) in counts.iter_mut().zip(&back[partners]).zip(squares(rows)) {
                *count = sum * u64::from(back == front);
                total += *count;
            }
        }
        (layer, next) = (next, layer);
    }
    total
}
