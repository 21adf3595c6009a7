//! A board as plain lists, which is what diagrams, graphs and rectangles all come to.

use crate::go::liberties::{Joins, Network, Point};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Graph {
    pub points: Vec<Point>,
    /// They may repeat, and may join a point to itself.
    pub edges: Vec<(u32, u32)>,
}

impl Graph {
    /// Tells the saved work of one graph from another's.
    pub fn fingerprint(&self) -> u64 {
        let points = self.points.iter().map(|it| it.code()).chain([u32::MAX]);
        let words: Vec<_> = points.chain(self.edges.iter().flat_map(|&(a, b)| [a, b])).collect();
        xxhash_rust::xxh3::xxh3_64(bytemuck::cast_slice(&words))
    }

    pub fn network(&self) -> Network {
        Network::new(self.points.clone(), self.edges.iter().map(|&(a, b)| (a, b, Joins::Alike)))
    }
}
