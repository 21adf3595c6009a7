//! What is asked: on which boards, and what to tell apart.

mod graph;
mod positions;
mod symmetry;
mod table;
mod topology;

use std::ops::RangeInclusive;

pub use graph::Graph;
pub use positions::Positions;
use positions::{Ground, check_points};
pub use symmetry::{Motion, Symmetry};
pub(super) use table::Series;
pub use table::{Part, Table};
use topology::Grid;
pub use topology::Topology;

use super::liberties::Network;
use super::record::Owner;
use super::{Board, Error};
use crate::Count;

/// Anything that [`answer`](super::answer) counts and [`plan_question`](super::plan_question) plans.
/// It is made from a [`Board`], a [`Table`], [`Positions`] or a list of those.
///
/// ```
/// use std::ops::ControlFlow;
/// use gridcount::Job;
/// use gridcount::go::{self, Board, Options, Positions, Question, Topology};
///
/// let classes = Positions::on_board(Board::new(5, 5)?, Topology::Plane).up_to_symmetry()?;
/// let question = Question::from(classes).given("414295148741".parse()?)?;
/// go::answer(&question, &Options::new().verify(true), &Job::new(), |answer| {
///     assert_eq!(answer.counts[0].to_string(), "51790408755");
///     ControlFlow::Continue(())
/// })?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Question {
    boards: Boards,
    by_stones: bool,
    pub(super) given: Option<Count>,
    pub(super) part: Option<Part>,
}

#[derive(Clone, Debug)]
enum Boards {
    /// Each is asked what the positions are, whose own board means nothing.
    Table(Table, Positions),
    List(Vec<Positions>),
}

impl Question {
    fn new(boards: Boards, part: Option<Part>) -> Self {
        Self { boards, by_stones: false, given: None, part }
    }

    /// Asks of each board in a table what `positions` asks of its own, which must be a rectangle.
    pub fn across(table: Table, positions: Positions) -> Result<Self, Error> {
        let (Ground::Board(..), part) = (&positions.ground, table.part) else {
            return Err(Error::InvalidOptions("a table is of rectangles, not of graphs"));
        };
        Ok(Self::new(Boards::Table(table, positions), part))
    }

    /// Asks for a count for each number of stones.
    #[must_use]
    pub fn by_stones(self) -> Self {
        Self { by_stones: true, ..self }
    }

    /// Only saves one share of the work, in the checkpoint, and gives no answers. The shares may run
    /// at the same time, on different machines. The whole question then combines them.
    #[must_use]
    pub fn part(self, part: Part) -> Self {
        Self { part: Some(part), ..self }
    }

    /// Whether it asks only for the plain counts of a table. Those share sweeps, and are so quick
    /// to plan that they are all planned before any is counted.
    pub(super) fn is_plain_table(&self) -> bool {
        matches!(&self.boards, Boards::Table(_, it) if it.is_plain() && !self.by_stones)
    }

    /// In the order in which they are answered.
    pub(super) fn subjects(&self) -> Box<dyn Iterator<Item = Subject> + '_> {
        match &self.boards {
            Boards::Table(table, like) if self.is_plain_table() => {
                Box::new(table.series().map(|it| self.subject(like.moved_to(it.last), Some(it))))
            }
            Boards::Table(table, like) => {
                Box::new(table.boards().map(|it| self.subject(like.moved_to(it), None)))
            }
            Boards::List(list) => Box::new(list.iter().map(|it| self.subject(it.clone(), None))),
        }
    }

    /// The one that is likely to take most, so that a refusal need not wait for the others.
    pub(super) fn largest(&self) -> Option<Subject> {
        let positions = match &self.boards {
            Boards::Table(table, like) => like.moved_to(table.largest()),
            Boards::List(list) => list.iter().max_by_key(|it| it.points())?.clone(),
        };
        Some(self.subject(positions, None))
    }

    fn subject(&self, positions: Positions, series: Option<Series>) -> Subject {
        let series = match positions.ground {
            Ground::Board(board, _) => series.or(Some(Series { first: board, last: board })),
            Ground::Graph(_) => None,
        };
        let is_alone = match &self.boards {
            Boards::Table(table, _) => table.boards().nth(1).is_none(),
            Boards::List(list) => list.len() == 1,
        };
        let Self { by_stones, given, part, .. } = self;
        Subject {
            positions,
            series,
            is_alone,
            by_stones: *by_stones,
            given: given.clone(),
            part: *part,
        }
    }
}

impl From<Table> for Question {
    fn from(table: Table) -> Self {
        let (plain, part) = (Positions::on_board(table.largest(), Topology::Plane), table.part);
        Self::new(Boards::Table(table, plain), part)
    }
}

impl From<Board> for Question {
    fn from(board: Board) -> Self {
        Table::from(board).into()
    }
}

impl From<Positions> for Question {
    fn from(positions: Positions) -> Self {
        vec![positions].into()
    }
}

impl From<Vec<Positions>> for Question {
    fn from(list: Vec<Positions>) -> Self {
        Self::new(Boards::List(list), None)
    }
}

/// What is planned as one: a board, or a series of rectangles that share their sweeps.
#[derive(Clone, Debug)]
pub(super) struct Subject {
    /// On the last of the series.
    pub positions: Positions,
    /// A graph has none.
    pub series: Option<Series>,
    /// Whether it is all of its question.
    pub is_alone: bool,
    pub by_stones: bool,
    pub given: Option<Count>,
    pub part: Option<Part>,
}

impl Subject {
    /// Its boards, if they are plane rectangles whose positions are counted in all.
    pub fn rectangles(&self) -> Option<Series> {
        let is_plane = matches!(self.positions.ground, Ground::Board(_, Topology::Plane));
        self.series.filter(|_| is_plane && !self.by_stones)
    }

    /// A graph has the length 0.
    pub fn lengths(&self) -> RangeInclusive<u64> {
        self.series.map_or(0..=0, |it| it.first.length()..=it.last.length())
    }

    /// One symmetry of each kind in the group, with the number of that kind. By Burnside's lemma,
    /// the answer is the mean of the positions that each leaves unchanged.
    pub fn symmetries(&self) -> impl Iterator<Item = (Symmetry, u8)> + use<> {
        let Positions { up_to_symmetry, up_to_colour, .. } = self.positions;
        let board = self.series.filter(|_| up_to_symmetry);
        let motions = board.map_or(&[(Motion::Identity, 1)][..], |it| Motion::kinds(it.last));
        motions.iter().flat_map(move |&(motion, alike)| {
            let swaps = [false].into_iter().chain(up_to_colour.then_some(true));
            swaps.map(move |swaps| (Symmetry { motion, swaps }, alike))
        })
    }

    /// The size of the group, which is a power of two.
    pub fn group_size(&self) -> u8 {
        self.symmetries().map(|(_, alike)| alike).sum()
    }

    /// No fewer than it has.
    pub fn edges(&self) -> u64 {
        match &self.positions.ground {
            Ground::Board(board, _) => 2 * board.points(),
            Ground::Graph(graph) => graph.edges.len() as u64,
        }
    }

    /// Whether it is small enough to be made into a network.
    pub fn check_points(&self) -> Result<(), Error> {
        check_points(self.positions.points())
    }

    /// The board whose positions are those that a symmetry leaves unchanged.
    pub fn network(&self, symmetry: Symmetry) -> Network {
        match &self.positions.ground {
            &Ground::Board(board, topology) => {
                symmetry::quotient(Grid::new(board, topology), symmetry)
            }
            Ground::Graph(graph) => graph.network(),
        }
    }

    pub fn owner(&self) -> Owner {
        match &self.positions.ground {
            Ground::Board(it, _) => Owner { width: it.width() as u32, length: it.length() as u32 },
            Ground::Graph(graph) => Owner { width: 0, length: graph.fingerprint() as u32 },
        }
    }

    /// What tells these positions from the others of their owner, as words that each end in a dot.
    /// The plain count of a rectangle has none.
    pub fn label(&self, symmetry: Symmetry) -> String {
        let shape = match &self.positions.ground {
            Ground::Board(_, Topology::Plane) => None,
            Ground::Board(board, Topology::Cylinder) => Some(format!("cylinder-{}", board.cols())),
            Ground::Board(_, Topology::Torus) => Some("torus".to_owned()),
            Ground::Graph(graph) => Some(format!("graph-{:016x}", graph.fingerprint())),
        };
        let symmetry = (symmetry != Symmetry::IDENTITY).then(|| symmetry.name());
        let words = [shape, symmetry, self.by_stones.then(|| "stones".to_owned())];
        words.into_iter().flatten().map(|word| word + ".").collect()
    }
}
