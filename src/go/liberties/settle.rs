//! Taking out of a board what its fixed points decide, so that they do not widen the frontier.
//!
//! An empty point goes, and so does a fixed string beside one: all that is left of them is the
//! liberty that they pass on. Any other fixed string becomes a single point.

use super::{Colour, Network, Point};

/// The board that remains, and the number of stones that went.
pub fn settle(network: &Network) -> (Network, usize) {
    let fixed = |point: u32| network.point(point).fixed();
    let mut points: Vec<Point> = Vec::new();
    let mut settled_stones = 0;
    // What each point becomes, and whether with the opposite colour.
    let mut images: Vec<Option<(u32, bool)>> = vec![None; network.len()];
    let mut seen = vec![false; network.len()];
    for first in network.numbers() {
        if seen[first as usize] || fixed(first) == Some(Colour::Empty) {
            continue;
        }
        let string = fixed_string(network, first, &mut seen);
        let weight: u32 = string.iter().map(|&point| network.point(point).weight).sum();
        let mut around = string.iter().flat_map(|&point| network.neighbours(point));
        if fixed(first).is_some() && around.any(|point| fixed(point) == Some(Colour::Empty)) {
            settled_stones += weight as usize;
            continue;
        }
        for &point in &string {
            images[point as usize] = Some((points.len() as u32, fixed(point) != fixed(first)));
        }
        points.push(Point { weight, ..network.point(first) });
    }

    let mut edges = Vec::new();
    for from in network.numbers() {
        let Some((image, swapped)) = images[from as usize] else { continue };
        for link in network.links(from) {
            match (fixed(from), fixed(link.to), images[link.to as usize]) {
                (Some(_), Some(_), _) => {}
                (None, Some(gone), None) => {
                    let point = &mut points[image as usize];
                    point.safe = point.safe | link.joins.partners(gone);
                }
                (_, _, Some((other, other_swapped))) if from < link.to => {
                    edges.push((image, other, link.joins.twisted(swapped != other_swapped)));
                }
                _ => {}
            }
        }
    }
    (Network::new(points, edges.into_iter()), settled_stones)
}

/// `first` and, if it is a fixed stone, the fixed stones that it is joined to.
fn fixed_string(network: &Network, first: u32, seen: &mut [bool]) -> Vec<u32> {
    let mut string = vec![first];
    seen[first as usize] = true;
    let mut next = 0;
    while let Some(&point) = string.get(next) {
        next += 1;
        let Some(colour) = network.point(point).fixed() else { break };
        for link in network.links(point) {
            let other = network.point(link.to).fixed();
            if other.is_some_and(|other| link.joins.partners(colour).has(other))
                && !std::mem::replace(&mut seen[link.to as usize], true)
            {
                string.push(link.to);
            }
        }
    }
    string
}
