//! A board as plain lists, which is what diagrams, graphs and rectangles all come to.

use crate::go::liberties::{Joins, Network, Point};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Graph {
    pub points: Vec<Point>,
    /// They may repeat, and may join a point to itself.
    pub edges: Vec<(u32, u32)>,
}

impl Graph {
    pub fn network(&self) -> Network {
        Network::new(self.points.clone(), self.edges.iter().map(|&(a, b)| (a, b, Joins::Alike)))
    }
}
