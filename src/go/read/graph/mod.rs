//! Graphs: the one decision about the format, and the one builder.

mod adjacency;
mod doubts;
mod edges;
mod graph6;
mod names;
mod numbered;
mod pairs;
mod table;

use std::collections::HashMap;

use super::{Fault, MAX_EDGES, ReadError, foreign, numbered_lines};
use crate::go::liberties::Point;
use crate::go::question::{Graph, Positions};
use crate::sort;

/// How a graph is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GraphFormat {
    /// Two names a line, or one for a lone point. When it is named, further fields are ignored.
    Edges,
    /// A first line `POINTS EDGES`, then edges between points that are numbered from 0 or from 1.
    Sized,
    /// A point and then its neighbours, with or without a colon.
    Adjacency,
    /// A JSON or Python list of pairs.
    Pairs,
    /// A graph a line, in Brendan McKay's graph6.
    Graph6,
    /// A `p edge` line, then `e` lines.
    Dimacs,
}

pub fn read(text: &str, given: Option<GraphFormat>) -> Result<Vec<Graph>, ReadError> {
    foreign::refuse(text)?;
    if numbered::is_matrix_market(text) {
        return Ok(vec![numbered::matrix_market(text)?]);
    }
    let graph = match given.unwrap_or_else(|| proved_format(text)) {
        GraphFormat::Edges => edges::read(text, given.is_some()),
        GraphFormat::Sized => numbered::sized(text),
        GraphFormat::Adjacency => adjacency::read(text, given.is_some()),
        GraphFormat::Pairs => pairs::read(text, given.is_some()),
        GraphFormat::Graph6 => return graph6::read(text),
        GraphFormat::Dimacs => numbered::dimacs(text),
    };
    Ok(vec![graph?])
}

/// A size line proves nothing, since it looks like an edge.
fn proved_format(text: &str) -> GraphFormat {
    if graph6::is_proved(text) {
        GraphFormat::Graph6
    } else if numbered::is_dimacs(text) {
        GraphFormat::Dimacs
    } else if pairs::is_proved(text) {
        GraphFormat::Pairs
    } else if adjacency::is_proved(text) {
        GraphFormat::Adjacency
    } else {
        GraphFormat::Edges
    }
}

/// The lines that are neither blank nor comments, each with its number.
fn data_lines(text: &str) -> impl Iterator<Item = (u64, &str)> + Clone {
    let is_data = |line: &str| {
        let line = line.trim_start_matches(names::is_separator);
        !line.is_empty() && !line.starts_with(['#', '%'])
    };
    numbered_lines(text).filter(move |(_, line)| is_data(line))
}

/// A graph while it is read.
#[derive(Default)]
struct Draft {
    /// In the order in which they came, if the points have names.
    numbers: HashMap<String, u32>,
    edges: Vec<(u32, u32)>,
}

impl Draft {
    fn point(&mut self, name: &str) -> Result<u32, Fault> {
        if let Some(&number) = self.numbers.get(name) {
            return Ok(number);
        }
        let number = check_points(self.numbers.len() as u64 + 1)? - 1;
        self.numbers.insert(name.to_owned(), number);
        Ok(number)
    }

    fn join(&mut self, a: u32, b: u32) -> Result<(), Fault> {
        self.edges.push((a, b));
        if self.edges.len() > MAX_EDGES { Err(Fault::TooManyEdges) } else { Ok(()) }
    }

    fn join_names(&mut self, a: &str, b: &str) -> Result<(), Fault> {
        let (a, b) = (self.point(a)?, self.point(b)?);
        self.join(a, b)
    }

    /// The name of each point.
    fn names(&self) -> Vec<&str> {
        let mut names = vec![""; self.numbers.len()];
        self.numbers.iter().for_each(|(name, &point)| names[point as usize] = name);
        names
    }

    /// Numbers the points by name, with 9 before 10, so that the order of the lines has no effect
    /// on the time of a count.
    fn finish_named(mut self) -> Graph {
        let mut names: Vec<(String, u32)> = self.numbers.drain().collect();
        sort::by(&mut names, |(a, _), (b, _)| (a.len(), a).cmp(&(b.len(), b)));
        let mut ranks = vec![0; names.iter().map(|it| it.1 as usize + 1).max().unwrap_or(0)];
        for (rank, &(_, number)) in (0..).zip(&names) {
            ranks[number as usize] = rank;
        }
        self.finish(names.len() as u32, |point| ranks[point as usize])
    }

    fn finish(self, points: u32, renumber: impl Fn(u32) -> u32) -> Graph {
        let edges = self.edges.into_iter().map(|(a, b)| (renumber(a), renumber(b)));
        let mut edges: Vec<_> =
            edges.filter(|(a, b)| a != b).map(|(a, b)| (a.min(b), a.max(b))).collect();
        edges.sort_unstable();
        edges.dedup();
        Graph { points: vec![Point::OPEN; points as usize], edges }
    }
}

fn check_points(points: u64) -> Result<u32, Fault> {
    if points <= Positions::MAX_POINTS { Ok(points as u32) } else { Err(Fault::TooManyPoints) }
}
