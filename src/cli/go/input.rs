//! `--graph` and `--diagram`: boards that come from a file.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use gridcount::go::{self, GraphFormat, Positions, ReadError};

use crate::cli::{Console, Failure, source};

#[derive(clap::Args, Default, PartialEq)]
#[group(skip)]
pub struct Args {
    /// Count the ways to fill in this diagram: ? is open, . empty, X black, O white, _ no point
    #[arg(long, value_name = "FILE", conflicts_with_all = ["board", "graph"])]
    diagram: Option<PathBuf>,
    /// Count on this graph, or on each graph of a graph6 file
    #[arg(long, value_name = "FILE", conflicts_with = "board")]
    graph: Option<PathBuf>,
    /// How the graph is written [default: auto]
    #[arg(long, value_enum, value_name = "FORMAT", requires = "graph")]
    #[arg(conflicts_with_all = ["board", "diagram"])]
    graph_format: Option<FormatArg>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum FormatArg {
    /// What the first line proves, or Matrix Market; refused where there are two readings
    Auto,
    /// Two names a line, or one for a lone point; further fields are ignored
    Edges,
    /// POINTS EDGES, then edges between points numbered from 0 or from 1
    Sized,
    /// A point and then its neighbours, with or without a colon
    Adjacency,
    /// A JSON or Python list of pairs
    Pairs,
    /// A graph a line, and an answer for each
    Graph6,
    /// A `p edge` line, then `e` lines
    Dimacs,
}

impl FormatArg {
    fn given(self) -> Option<GraphFormat> {
        match self {
            Self::Auto => None,
            Self::Edges => Some(GraphFormat::Edges),
            Self::Sized => Some(GraphFormat::Sized),
            Self::Adjacency => Some(GraphFormat::Adjacency),
            Self::Pairs => Some(GraphFormat::Pairs),
            Self::Graph6 => Some(GraphFormat::Graph6),
            Self::Dimacs => Some(GraphFormat::Dimacs),
        }
    }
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
        if self.diagram.is_some() {
            let board = Positions::read_diagram(source::open(path, "a diagram", console)?);
            return Ok(vec![board.map_err(|error| unread(path, &error))?]);
        }
        let (source, format) = (source::open(path, "a graph", console)?, self.graph_format);
        let graphs = go::read_graphs(source, format.and_then(FormatArg::given))
            .map_err(|error| unread(path, &error))?;
        let counted =
            |count: u64, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let points = counted(graphs.iter().map(|graph| graph.positions.points()).sum(), "point");
        let edges = counted(graphs.iter().map(|graph| graph.edges as u64).sum(), "edge");
        let many =
            if graphs.len() > 1 { format!(" in {} graphs", graphs.len()) } else { String::new() };
        console.remark(format_args!("{}: read {points} and {edges}{many}", source::name(path)));
        Ok(graphs.into_iter().map(|graph| graph.positions).collect())
    }
}

fn unread(path: &Path, error: &ReadError) -> Failure {
    let mut message = format!("{}: {error}", source::name(path));
    if let ReadError::Invalid { fault, .. } = error {
        for &(condition, format) in fault.advice() {
            let arg = FormatArg::value_variants().iter().find(|arg| arg.given() == Some(format));
            let name = arg.and_then(ValueEnum::to_possible_value).expect("each format has a name");
            message += &format!("; if {condition}, give --graph-format {}", name.get_name());
        }
    }
    match error {
        ReadError::Io(cause) => source::io_failure(cause.kind(), message),
        _ => Failure::invalid(message),
    }
}
