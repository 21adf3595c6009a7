//! `--up-to` and `--topology`, which a count and a table share.

use gridcount::go::{self, Board, Positions};

use crate::cli::Failure;

#[derive(clap::Args, Default, PartialEq)]
#[group(skip)]
pub struct Args {
    /// Count classes of positions: up to symmetry, colour, or symmetry,colour
    #[arg(long, value_enum, value_name = "WHAT", value_delimiter = ',')]
    up_to: Vec<UpTo>,
    /// Which sides of the board meet
    #[arg(long, value_enum, default_value_t)]
    topology: Topology,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
enum UpTo {
    /// The rotations and reflections of a plane rectangle
    Symmetry,
    /// Swapping black and white
    #[value(alias = "color")]
    Colour,
}

#[derive(clap::ValueEnum, Clone, Copy, Default, PartialEq)]
enum Topology {
    /// None
    #[default]
    Plane,
    /// The first and last columns
    Cylinder,
    /// The first and last rows too
    Torus,
}

impl Args {
    /// The name of an option that makes this no plain count, if there is one.
    pub fn given(&self) -> Option<&'static str> {
        self.only_placed().or((!self.up_to.is_empty()).then_some("--up-to"))
    }

    /// The same, of those that only the liberties engine serves.
    pub fn only_placed(&self) -> Option<&'static str> {
        (self.topology != Topology::Plane).then_some("--topology")
    }

    pub fn on_board(&self, board: Board) -> Result<Positions, Failure> {
        let topology = match self.topology {
            Topology::Plane => go::Topology::Plane,
            Topology::Cylinder => go::Topology::Cylinder,
            Topology::Torus => go::Topology::Torus,
        };
        self.classes(Positions::on_board(board, topology), "--topology cylinder or torus")
    }

    /// `read` is the work of `option`, and is not started if that cannot go with these.
    pub fn on_file(
        &self,
        option: &str,
        read: impl FnOnce() -> Result<Vec<Positions>, Failure>,
    ) -> Result<Vec<Positions>, Failure> {
        if self.topology != Topology::Plane {
            return Err(clash("--topology", option));
        }
        if self.up_to.contains(&UpTo::Symmetry) {
            return Err(symmetry_clash(option));
        }
        read()?.into_iter().map(|positions| self.classes(positions, option)).collect()
    }

    fn classes(&self, positions: Positions, ground: &str) -> Result<Positions, Failure> {
        self.up_to.iter().try_fold(positions, |positions, up_to| match up_to {
            UpTo::Symmetry => positions.up_to_symmetry().map_err(|_| symmetry_clash(ground)),
            UpTo::Colour => positions
                .up_to_colour()
                .map_err(|_| clash("--up-to colour", "a --diagram that has X or O")),
        })
    }
}

pub fn clash(option: &str, other: &str) -> Failure {
    Failure::invalid(format!("{option} cannot be used with {other}"))
}

fn symmetry_clash(other: &str) -> Failure {
    clash("--up-to symmetry is for plane rectangles, and", other)
}
