//! Orders that take one walk over a connected board.

use crate::go::liberties::Network;
use crate::sort;

/// Layer after layer around `starts`, which suits a long thin board.
pub fn breadth_first(network: &Network, starts: &[u32]) -> Vec<u32> {
    network.breadth_first(starts, &mut vec![false; network.len()])
}

/// A shortest path from `corner` to the nearest point with as few neighbours. On a rectangle that
/// is a short side, and the layers around it are the rows.
pub fn side(network: &Network, corner: u32) -> Vec<u32> {
    let nearest_first = breadth_first(network, &[corner]);
    let is_corner = |point: &u32| network.links(*point).len() <= network.links(corner).len();
    let other = nearest_first[1..].iter().copied().find(is_corner).unwrap_or(corner);
    let places = super::places(&nearest_first);
    let nearer = |&point: &u32| {
        network.neighbours(point).min_by_key(|&to| places[to as usize]).filter(|_| point != corner)
    };
    std::iter::successors(Some(other), nearer).collect()
}

/// Points to start from: two that are far apart, and the first.
pub fn starts(network: &Network) -> Vec<u32> {
    let farthest = |from| breadth_first(network, &[from])[network.len() - 1];
    let one_end = farthest(0);
    let mut starts = vec![one_end, farthest(one_end), 0];
    starts.sort_unstable();
    starts.dedup();
    starts
}

/// Down a depth-first tree, small branches first. On a tree of n points the frontier then stays
/// within log2(n).
pub fn small_branches_first(network: &Network, root: u32) -> Vec<u32> {
    let mut parents = vec![None; network.len()];
    let mut visits = Vec::with_capacity(network.len());
    let mut pending = vec![(root, root)];
    while let Some((point, parent)) = pending.pop() {
        if parents[point as usize].is_none() {
            parents[point as usize] = Some(parent);
            visits.push((point, parent));
            let siblings = pending.len();
            pending.extend(network.neighbours(point).map(|next| (next, point)));
            // A hub goes first, because its neighbours wait in the frontier until it is placed.
            sort::by_key(&mut pending[siblings..], |&(next, _)| network.links(next).len());
        }
    }
    let mut sizes = vec![1u32; network.len()];
    for &(point, parent) in visits[1..].iter().rev() {
        sizes[parent as usize] += sizes[point as usize];
    }

    let mut order = Vec::with_capacity(network.len());
    let mut pending = vec![root];
    while let Some(point) = pending.pop() {
        order.push(point);
        let siblings = pending.len();
        pending.extend(network.neighbours(point).filter(|&to| parents[to as usize] == Some(point)));
        sort::by_key(&mut pending[siblings..], |&child| std::cmp::Reverse(sizes[child as usize]));
    }
    order
}
