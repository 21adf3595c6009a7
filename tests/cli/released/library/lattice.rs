use std::fmt::Debug;
use std::ops::RangeInclusive;

use gridcount::lattice::{self, Collision, CollisionSearch, Error, Pair, Points, Solution};
use gridcount::{Count, Job, Modulus};

use super::{Auto, is};

traits! {
    Collision: Auto, Clone, Debug, Eq;
    CollisionSearch: Auto, Clone, Debug;
    Error: Auto, Clone, Eq, std::error::Error;
    Pair: Auto, Clone, Debug, Eq;
    Points: Auto, Clone, Debug, Eq;
    Solution: Auto, Clone, Debug, Eq;
}

signatures! {
    lattice::find => fn(&Count, &Job) -> Result<Points, Error>;
    lattice::routes => fn(u64, u64, &Job) -> Result<Count, Error>;
    lattice::routes_modulo => fn(u64, u64, Modulus, &Job) -> Result<u64, Error>;

    CollisionSearch::SETTLED_EXPONENT => usize;
    CollisionSearch::below => fn(Count) -> CollisionSearch;
    CollisionSearch::only => fn(CollisionSearch, Pair) -> CollisionSearch;
    CollisionSearch::pairs_left_to_theorems => fn(&CollisionSearch) -> Vec<(u32, u32)>;
    CollisionSearch::run => fn(&CollisionSearch, &Job) -> Result<Vec<Collision>, Error>;

    Pair::new => fn(u32, u32) -> Result<Pair, Error>;
    Pair::plus => fn(Pair, &Count) -> Pair;
    Pair::minus => fn(Pair, &Count) -> Pair;
}

fn row(y: u64) -> impl Iterator<Item = Count> + Auto + 'static {
    lattice::row(y)
}

/// The iterator does not borrow the bound.
fn puzzle(
    below: &Count,
    points: usize,
) -> Result<impl Iterator<Item = Solution> + Auto + use<>, Error> {
    lattice::puzzle(below, points)
}

fn fields(collision: Collision, solution: Solution) {
    is::<(Count, Vec<(Count, u32)>)>((collision.value, collision.binomials));
    is::<(Count, Vec<(u64, u64)>)>((solution.value, solution.points));
    is::<RangeInclusive<u64>>(solution.sizes);
}

/// This enum is exhaustive, so it may not even gain a variant.
fn points_variants(points: Points) {
    match points {
        Points::Axes => is::<Points>(Points::Axes),
        Points::Finite(_) => is::<fn(Vec<(Count, Count)>) -> Points>(Points::Finite),
    }
}

fn error_variants(error: Error) {
    match error {
        Error::CountTooLong { digits, limit, .. } => is::<(u64, u64)>((digits, limit)),
        Error::TooManySteps { steps, limit, .. } => is::<(u128, u128)>((steps, limit)),
        Error::NumberTooLarge { exponent, .. } | Error::BoundTooLarge { exponent, .. } => {
            is::<usize>(exponent)
        }
        Error::InvalidPair { limit, .. } => is::<u32>(limit),
        _ => is::<Error>(Error::Cancelled),
    }
}
