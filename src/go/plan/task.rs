//! What a plan comes to. A subject's [`Agenda`] has a [`Term`] for each symmetry, each of those a
//! [`Way`] to count it and perhaps one to check it, and each way its [`Task`]s.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use super::costs::Cost;
use crate::Modulus;
use crate::go::corners::Share;
use crate::go::liberties::Itinerary;
use crate::go::question::{Subject, Symmetry};
use crate::go::recurrence::Powering;
use crate::go::stepper::Value;
use crate::go::store::{Keeping, Manifest};
use crate::go::sweep::{Blueprint, Route};
use crate::go::{Method, Part};

#[derive(Clone)]
pub struct Agenda {
    pub subject: Subject,
    pub terms: Vec<Term>,
}

/// The positions that one kind of symmetry leaves unchanged.
#[derive(Clone)]
pub struct Term {
    pub goal: Goal,
    /// How many symmetries are of that kind.
    pub alike: u8,
    pub manifest: Manifest,
    pub count: Way,
    pub check: Option<Way>,
}

/// What a way is to give.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub symmetry: Symmetry,
    /// It may give more than this asks for. A check without one chooses its own.
    pub modulus: Option<Modulus>,
    pub is_check: bool,
}

#[derive(Clone)]
pub struct Way {
    pub method: Method,
    pub tasks: Vec<Task>,
    /// Whether any of its work is saved.
    pub is_started: bool,
    /// How many parts would have work.
    pub parts: usize,
}

/// Work whose result a checkpoint keeps.
#[derive(Clone)]
pub struct Task {
    pub work: Work,
    /// What the names of its files go by.
    pub stem: String,
    /// It gives a value for the board of each of these lengths.
    pub lengths: RangeInclusive<u64>,
    /// What it counts modulo.
    pub modulus: Option<Modulus>,
    pub keeping: Keeping,
    pub cost: Cost,
    pub start: Start,
}

#[derive(Clone)]
pub enum Work {
    Sweep(Route, Arc<Blueprint>),
    /// A sweep whose counts are not answers, but go to the next task.
    Terms(Route, Arc<Blueprint>),
    Power(Powering),
    /// With the memory that is taken before any state.
    Liberties(Arc<Itinerary>, u64),
    Corners(Share, Part),
    Known(Value),
}

/// Where a task starts.
#[derive(Clone, Debug, PartialEq)]
pub enum Start {
    Afresh,
    /// From a file, which was written by so many ranks.
    Saved {
        path: PathBuf,
        ranks: usize,
        share_left: f64,
        taken_bytes: u64,
    },
    /// From a vector that is out of sight, in this scratch folder.
    Elsewhere {
        path: PathBuf,
        scratch: PathBuf,
    },
    Done,
}

impl Agenda {
    /// A check comes first, so that each count is checked as soon as it is known.
    pub fn ways(&self) -> impl Iterator<Item = &Way> {
        self.terms.iter().flat_map(|term| term.check.iter().chain([&term.count]))
    }

    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.ways().flat_map(|way| &way.tasks)
    }

    /// For a plan that will not be run: a long table's itineraries would take much memory.
    pub fn keep_only_figures(&mut self) {
        let ways = self.terms.iter_mut().flat_map(|it| it.check.iter_mut().chain([&mut it.count]));
        for task in ways.filter(|it| it.method == Method::Liberties).flat_map(|it| &mut it.tasks) {
            task.work = Work::Known(Vec::new());
        }
    }
}

impl Goal {
    /// The last word of a stem.
    pub fn arithmetic(self, modulus: Option<Modulus>) -> String {
        match modulus {
            None => "exact.".to_owned(),
            Some(modulus) if self.is_check => format!("verify-{modulus}."),
            Some(modulus) => format!("mod-{modulus}."),
        }
    }

    /// The stem of its manifest.
    pub fn stem(self, subject: &Subject) -> String {
        subject.label(self.symmetry) + &self.arithmetic(self.modulus)
    }
}

impl Way {
    pub fn left(&self) -> impl Iterator<Item = &Task> {
        self.tasks.iter().filter(|task| task.start != Start::Done)
    }

    pub fn seconds_left(&self) -> f64 {
        self.left()
            .map(|task| task.cost.seconds() * task.share_left())
            .fold(0.0, |sum, it| sum + it)
    }
}

impl Work {
    /// About how much of it is done after so many steps.
    pub fn share_after(&self, steps: u64) -> f64 {
        match self {
            Self::Sweep(route, _) | Self::Terms(route, _) => steps as f64 / route.passes() as f64,
            Self::Liberties(itinerary, _) => steps as f64 / itinerary.points() as f64,
            Self::Corners(Share { pieces, list, .. }, _) => {
                let done = list.get(..steps as usize).unwrap_or(list);
                pieces.cost_of(done) as f64 / pieces.cost_of(list) as f64
            }
            Self::Power(_) | Self::Known(_) => 0.0,
        }
    }
}

impl Task {
    pub fn boards(&self) -> u64 {
        self.lengths.end() + 1 - self.lengths.start()
    }

    pub fn share_left(&self) -> f64 {
        match self.start {
            Start::Afresh | Start::Elsewhere { .. } => 1.0,
            Start::Saved { share_left, .. } => share_left,
            Start::Done => 0.0,
        }
    }
}
