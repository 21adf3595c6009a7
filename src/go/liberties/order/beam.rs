//! Growing an order point by point, keeping the few cheapest beginnings.

use rustc_hash::FxHashSet;

use super::Frontier;
use crate::go::liberties::Network;

/// A beginning is judged as if its frontier were to stay as it is for this many more points.
const LOOKAHEAD: f64 = 8.0;
/// Beside a point with more neighbours than this, the plain walks must do.
const LONGEST_REACH: usize = 1000;

struct Beginning {
    frontier: Frontier,
    /// The unplaced points that touch a placed one, oldest first.
    reach: Vec<u32>,
    work: f64,
    /// Tells one set of placed points from another.
    fingerprint: u64,
    /// Its last entry in the trail.
    end: u32,
}

struct Move {
    beginning: usize,
    point: u32,
    states: f64,
    score: f64,
}

/// An order of a connected board from `start`, with `breadth` beginnings kept at each point.
///
/// Each move that is weighed takes from `effort`. There is no order if that runs out, or if
/// every beginning grows too wide.
pub fn search(network: &Network, start: u32, breadth: usize, effort: &mut u64) -> Option<Vec<u32>> {
    let root = Beginning {
        frontier: Frontier::EMPTY,
        reach: vec![start],
        work: 0.0,
        fingerprint: 0,
        end: 0,
    };
    let mut beam = vec![root];
    // Each point that a beginning placed, with the entry before it.
    let mut trail: Vec<(u32, u32)> = Vec::new();
    let mut moves = Vec::new();
    let mut seen = FxHashSet::default();
    for _ in network.numbers() {
        for (index, beginning) in beam.iter().enumerate() {
            let cost = |&point: &u32| 1 + network.links(point).len() as u64 / 8;
            *effort = effort.saturating_sub(beginning.reach.iter().map(cost).sum());
            if *effort == 0 || beginning.reach.len() > LONGEST_REACH {
                return None;
            }
            // Of equal moves the newest wins, which finishes one branch before the next.
            moves.extend(beginning.reach.iter().rev().filter_map(|&point| {
                let states = beginning.frontier.after(network, point)?.threat(network);
                let score = beginning.work + LOOKAHEAD * states;
                Some(Move { beginning: index, point, states, score })
            }));
        }
        if moves.is_empty() {
            return None;
        }
        moves.sort_by(|a, b| a.score.total_cmp(&b.score));
        seen.clear();
        let fresh = |it: &Move| seen.insert(beam[it.beginning].fingerprint ^ fingerprint(it.point));
        let extend = |it: Move| {
            trail.push((it.point, beam[it.beginning].end));
            beam[it.beginning].with(network, &it, trail.len() as u32 - 1)
        };
        beam = moves.drain(..).filter(fresh).take(breadth).map(extend).collect();
    }
    let entries = std::iter::successors(Some(beam[0].end), |&entry| Some(trail[entry as usize].1));
    let mut order: Vec<u32> = entries.take(network.len()).map(|it| trail[it as usize].0).collect();
    order.reverse();
    Some(order)
}

impl Beginning {
    fn with(&self, network: &Network, &Move { point, states, .. }: &Move, end: u32) -> Self {
        let new = |to: &u32| self.frontier.slot(*to).is_none() && !self.reach.contains(to);
        let old = self.reach.iter().copied().filter(|&other| other != point);
        Self {
            frontier: self.frontier.after(network, point).expect("the move was weighed"),
            reach: old.chain(network.neighbours(point).filter(new)).collect(),
            work: self.work + states,
            fingerprint: self.fingerprint ^ fingerprint(point),
            end,
        }
    }
}

fn fingerprint(point: u32) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&point.to_le_bytes())
}
