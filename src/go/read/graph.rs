//! A graph: an edge or a lone point a line.

use std::collections::HashMap;
use std::io::Read;

use super::words::{self, Name};
use super::{Fault, MAX_EDGES, ReadError, each_line};
use crate::go::liberties::Point;
use crate::go::question::{Graph, Positions};

/// What the two columns of an edge list are usually called.
const HEADERS: [[&str; 2]; 4] =
    [["source", "target"], ["from", "to"], ["src", "dst"], ["node1", "node2"]];

#[derive(Default)]
struct Draft {
    numbers: HashMap<String, u32>,
    edges: Vec<(u32, u32)>,
    /// The first line with names, if it reads like a header and they have not come up since.
    header: Option<u64>,
    /// The first line that is one tuple. That is a point if edges join tuples, and may otherwise
    /// be an edge as Python prints it.
    lone_tuple: Option<u64>,
    edges_join_tuples: bool,
}

pub fn graph(source: impl Read) -> Result<Graph, ReadError> {
    let mut draft = Draft::default();
    each_line(source, |line, bytes| draft.add(line, words::names(bytes)?))?;
    if let Some(line) = draft.header.filter(|_| draft.numbers.len() > 2) {
        return Err(ReadError::Invalid { line, fault: Fault::HeaderOrEdge });
    }
    if let Some(line) = draft.lone_tuple.filter(|_| !draft.edges_join_tuples) {
        return Err(ReadError::Invalid { line, fault: Fault::EdgeOrPoint });
    }
    Ok(draft.finish())
}

impl Draft {
    fn add(&mut self, line: u64, names: Vec<Name>) -> Result<(), Fault> {
        let is_header = match &names[..] {
            [a, b] => {
                self.edges_join_tuples |= a.is_tuple || b.is_tuple;
                let is = |[x, y]: &[&str; 2]| {
                    a.text.eq_ignore_ascii_case(x) && b.text.eq_ignore_ascii_case(y)
                };
                self.numbers.is_empty() && HEADERS.iter().any(is)
            }
            [only] if only.is_tuple => {
                self.lone_tuple.get_or_insert(line);
                false
            }
            _ => false,
        };
        let points = names.into_iter().map(|name| self.number(name.text));
        let points = points.collect::<Result<Vec<u32>, Fault>>()?;
        if points.iter().any(|&point| point < 2) {
            self.header = is_header.then_some(line);
        }
        if let [a, b] = points[..] {
            self.edges.push((a, b));
        }
        if self.edges.len() > MAX_EDGES { Err(Fault::TooManyEdges) } else { Ok(()) }
    }

    fn number(&mut self, name: String) -> Result<u32, Fault> {
        let next = self.numbers.len() as u32;
        let number = *self.numbers.entry(name).or_insert(next);
        if u64::from(number) < Positions::MAX_POINTS {
            Ok(number)
        } else {
            Err(Fault::TooManyPoints)
        }
    }

    /// Numbers the points by name, with 9 before 10, so that the order of the lines has no effect
    /// on the time of a count.
    fn finish(mut self) -> Graph {
        let mut names: Vec<(String, u32)> = self.numbers.into_iter().collect();
        names.sort_unstable_by(|(a, _), (b, _)| (a.len(), a).cmp(&(b.len(), b)));
        let mut ranks = vec![0; names.len()];
        for (rank, &(_, number)) in names.iter().enumerate() {
            ranks[number as usize] = rank as u32;
        }
        for edge in &mut self.edges {
            let (a, b) = (ranks[edge.0 as usize], ranks[edge.1 as usize]);
            *edge = (a.min(b), a.max(b));
        }
        self.edges.sort_unstable();
        self.edges.dedup();
        Graph { points: vec![Point::OPEN; names.len()], edges: self.edges }
    }
}
