//! `--graph` and `--diagram`: boards that come from a file.

use std::path::{Path, PathBuf};

use gridcount::go::{Positions, ReadError};

use crate::cli::{Console, Failure, source};

#[derive(clap::Args, Default, PartialEq)]
#[group(skip)]
pub struct Args {
    /// Count the ways to fill in this diagram: ? is open, . empty, X black, O white, # no point
    #[arg(long, value_name = "FILE", conflicts_with_all = ["board", "graph"])]
    diagram: Option<PathBuf>,
    /// Count on this graph: two names a line for an edge, or one for a lone point
    #[arg(long, value_name = "FILE", conflicts_with = "board")]
    graph: Option<PathBuf>,
}

impl Args {
    /// The option that names a file, if one does.
    pub fn given(&self) -> Option<&'static str> {
        self.path().map(|_| if self.diagram.is_some() { "--diagram" } else { "--graph" })
    }

    pub fn path(&self) -> Option<&Path> {
        self.diagram.as_deref().or(self.graph.as_deref())
    }

    /// The file's boards, each of which gets an answer. Only graph6 holds more than one.
    pub fn boards(&self, console: &Console) -> Result<Vec<Positions>, Failure> {
        let Some(path) = self.path() else { return Ok(Vec::new()) };
        let board = match self.diagram {
            Some(_) => Positions::read_diagram(source::open(path, "a diagram", console)?),
            None => Positions::read_graph(source::open(path, "a graph", console)?),
        };
        Ok(vec![board.map_err(|error| unread(path, &error))?])
    }
}

fn unread(path: &Path, error: &ReadError) -> Failure {
    let message = format!("{}: {error}", source::name(path));
    match error {
        ReadError::Io(cause) => source::io_failure(cause.kind(), message),
        _ => Failure::invalid(message),
    }
}
