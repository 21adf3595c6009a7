//! A tree, from its leaves up. Its best frontier would be as wide as it is deep.
//!
//! A subtree comes to five numbers, by what its root is. They are linear in those of any one child,
//! so a path of largest children is a product of matrices. Multiplying that by halves keeps the long
//! numbers out of most products, and no point has more than log2(n) paths above it.

use std::array::from_fn;

use dashu_int::UBig;

use super::network::Link;
use super::{Colour, Joins, Network, Point, Tally};
use crate::job::Cancelled;
use crate::{Job, sort};

/// A point's share of the products, in the units of a frontier's work.
const WORK_PER_POINT: f64 = 3000.0;

/// The ways with the root empty, and then in each colour with a liberty and without one yet.
type Ways = [UBig; 5];
/// By column.
type Matrix = [Ways; 5];

const STONES: [(Colour, usize); 2] = [(Colour::Black, 1), (Colour::White, 3)];

pub struct Tree {
    pub network: Network,
    tally: Tally,
    root: u32,
}

/// A point with all its children but the largest, and the edge to that one.
type Joint = (Ways, Joins);

impl Tree {
    /// Products of polynomials would cost more than they save.
    pub fn suits(component: &Network, tally: Tally) -> bool {
        let ends: usize = component.numbers().map(|it| component.links(it).len()).sum();
        ends == 2 * (component.len() - 1) && !tally.by_stones
    }

    pub fn new(network: Network, tally: Tally, is_check: bool) -> Self {
        let root = if is_check { network.len() as u32 - 1 } else { 0 };
        Self { network, tally, root }
    }

    pub fn work(&self) -> f64 {
        self.network.len() as f64 * WORK_PER_POINT
    }

    pub fn count(&self, job: &Job) -> Result<UBig, Cancelled> {
        let network = &self.network;
        let downwards = network.breadth_first(&[self.root], &mut vec![false; network.len()]);
        // Zero until a point's children have all been seen.
        let mut sizes = vec![0u32; network.len()];
        // Each point's path of largest children, from the bottom up.
        let mut paths: Vec<Vec<Joint>> = vec![Vec::new(); network.len()];
        for &point in downwards.iter().rev() {
            job.check()?;
            let size = |to: u32| sizes[to as usize];
            let mut children: Vec<_> =
                network.links(point).iter().filter(|it| size(it.to) > 0).collect();
            sort::by_key(&mut children, |it| size(it.to));
            sizes[point as usize] = 1 + children.iter().map(|it| size(it.to)).sum::<u32>();
            let mut take = |child: u32| std::mem::take(&mut paths[child as usize]);
            let (mut path, joins) =
                children.pop().map_or((Vec::new(), Joins::Alike), |it| (take(it.to), it.joins));
            let attach =
                |own, child: &&Link| self.attach(&own, &self.climb(&take(child.to)), child.joins);
            path.push((children.iter().fold(alone(network.point(point)), attach), joins));
            paths[point as usize] = path;
        }
        let [empty, black, _, white, _] = self.climb(&paths[self.root as usize]);
        job.advance(self.work() as u64);
        Ok(empty + black + white)
    }

    /// The ways of the top of a path.
    fn climb(&self, path: &[Joint]) -> Ways {
        let (lower, upper) = match path {
            [(leaf, _)] => return leaf.clone(),
            _ => path.split_at(path.len().div_ceil(2)),
        };
        self.apply(&self.matrix(upper), &self.climb(lower))
    }

    fn matrix(&self, path: &[Joint]) -> Matrix {
        if let [(own, joins)] = path {
            return from_fn(|it| {
                self.attach(own, &from_fn(|row| u8::from(row == it).into()), *joins)
            });
        }
        let (lower, upper) = path.split_at(path.len() / 2);
        let upper = self.matrix(upper);
        self.matrix(lower).map(|column| self.apply(&upper, &column))
    }

    fn apply(&self, matrix: &Matrix, ways: &Ways) -> Ways {
        self.reduce(from_fn(|row| matrix.iter().zip(ways).map(|(it, ways)| &it[row] * ways).sum()))
    }

    fn attach(&self, own: &Ways, child: &Ways, joins: Joins) -> Ways {
        let mut both = Ways::default();
        both[0] = &own[0] * child.iter().sum::<UBig>();
        for (colour, at) in STONES {
            // The ways in which the child gives a liberty, and in which it neither gives nor dies.
            let (mut gives, mut idles) = (child[0].clone(), UBig::ZERO);
            for (other, safe) in STONES {
                let is_joined = joins.partners(colour).has(other);
                if is_joined {
                    gives += &child[safe];
                }
                idles += &child[safe + usize::from(is_joined)];
            }
            both[at] = &own[at] * (&gives + &idles) + &own[at + 1] * gives;
            both[at + 1] = &own[at + 1] * idles;
        }
        self.reduce(both)
    }

    fn reduce(&self, ways: Ways) -> Ways {
        let Some(modulus) = self.tally.modulus else { return ways };
        ways.map(|it| (it % modulus.get()).into())
    }
}

fn alone(point: Point) -> Ways {
    let mut ways = Ways::default();
    ways[0] = point.colours.has(Colour::Empty).into();
    for (colour, at) in STONES {
        ways[at + usize::from(point.needy().has(colour))] = point.colours.has(colour).into();
    }
    ways
}
