//! One board of any shape, and which of its positions are told apart.

use std::sync::Arc;

use super::{Graph, Topology};
use crate::go::liberties::Point;
use crate::go::{Board, Error};

/// The legal positions of any board, to be counted in all or by stones.
///
/// ```
/// use gridcount::Job;
/// use gridcount::go::{Board, Options, Positions, Topology};
///
/// let (options, job) = (Options::new(), Job::new());
/// let classes = Positions::on_board(Board::new(4, 4)?, Topology::Plane).up_to_symmetry()?;
/// assert_eq!(classes.count(&options, &job)?.to_string(), "3047783");
///
/// let triangle = Positions::read_graph("a b\nb c\nc a".as_bytes())?;
/// assert_eq!(triangle.count_by_stones(&options, &job)?, [1, 6, 12].map(Into::into));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// On any board but a plane rectangle, memory can only be forecast, so a count that has begun may
/// still end in [`Error::MemoryOutgrown`].
#[derive(Clone, Debug)]
pub struct Positions {
    pub(super) ground: Ground,
    pub(super) up_to_symmetry: bool,
    pub(super) up_to_colour: bool,
    pub(in crate::go) by_liberties: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Ground {
    Board(Board, Topology),
    Graph(Arc<Graph>),
}

impl Positions {
    /// The most points that a board may have, unless [`count`](crate::go::count) can do all the work.
    pub const MAX_POINTS: u64 = crate::go::limits::MAX_POINTS;

    fn on(ground: Ground) -> Self {
        Self { ground, up_to_symmetry: false, up_to_colour: false, by_liberties: false }
    }

    /// On a rectangle, whose sides may be joined.
    pub fn on_board(board: Board, topology: Topology) -> Self {
        Self::on(Ground::Board(board, topology))
    }

    /// On a graph whose points are numbered from 0. An edge given twice counts once, and one from
    /// a point to itself not at all.
    pub fn on_graph(
        points: u32,
        edges: impl IntoIterator<Item = (u32, u32)>,
    ) -> Result<Self, Error> {
        check_points(points.into())?;
        let edges: Vec<_> = edges.into_iter().collect();
        if edges.iter().any(|&(a, b)| a.max(b) >= points) {
            return Err(Error::InvalidOptions(
                "an edge names a point that the graph does not have",
            ));
        }
        Ok(Self::of_graph(Graph { points: vec![Point::OPEN; points as usize], edges }))
    }

    pub(in crate::go) fn of_graph(graph: Graph) -> Self {
        Self::on(Ground::Graph(graph.into()))
    }

    /// Takes positions as one if a rotation or reflection turns one into the other. It is for
    /// plane rectangles.
    pub fn up_to_symmetry(self) -> Result<Self, Error> {
        match self.ground {
            Ground::Board(_, Topology::Plane) => Ok(Self { up_to_symmetry: true, ..self }),
            _ => Err(Error::InvalidOptions("counts up to symmetry are for plane rectangles")),
        }
    }

    /// Takes a position and its colour swap as one. A diagram must have no stones.
    pub fn up_to_colour(self) -> Result<Self, Error> {
        match &self.ground {
            Ground::Graph(graph) if !graph.points.iter().all(|point| point.is_even_handed()) => {
                Err(Error::InvalidOptions("counts up to colour are for diagrams without X or O"))
            }
            _ => Ok(Self { up_to_colour: true, ..self }),
        }
    }

    /// Uses the engine that tracks liberties even where the sweep would be faster. The two share
    /// no method, so each checks the other.
    #[must_use]
    pub fn by_liberties(self) -> Self {
        Self { by_liberties: true, ..self }
    }

    pub(super) fn is_plain(&self) -> bool {
        matches!(self.ground, Ground::Board(_, Topology::Plane))
            && !(self.up_to_symmetry || self.up_to_colour || self.by_liberties)
    }

    /// The same on another rectangle.
    pub(super) fn moved_to(&self, board: Board) -> Self {
        let Ground::Board(_, topology) = self.ground else { return self.clone() };
        Self { ground: Ground::Board(board, topology), ..*self }
    }

    /// The number of points on the board.
    pub fn points(&self) -> u64 {
        match &self.ground {
            Ground::Board(board, _) => u64::from(board.rows()) * u64::from(board.cols()),
            Ground::Graph(graph) => graph.points.len() as u64,
        }
    }
}

pub(super) fn check_points(points: u64) -> Result<(), Error> {
    if points > Positions::MAX_POINTS { Err(Error::TooManyPoints { points }) } else { Ok(()) }
}
