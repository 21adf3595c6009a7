//! Many queries, which share their tables.

mod error;
mod line;
mod read;
#[cfg(test)]
mod tests;

use super::modular::ModularCounter;
use super::routes::ExactCounter;
use super::{Error, Point};
use crate::{Count, Job, Modulus};
pub use error::QueryError;
pub use read::{QueryBlock, QueryLayout, QueryReader};

/// The answers that are in memory at once are at most this many,
const GROUP_QUERIES: usize = 1 << 16;
/// and exact ones stop at the first that passes this many digits in all.
const GROUP_DIGITS: u64 = 1 << 22;

/// One binomial coefficient.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    /// The routes to (x, y), which are C(x + y, x).
    Routes(u64, u64),
    /// C(n, k), which is 0 for k > n.
    Choose(u64, u64),
}

impl Query {
    fn point(self) -> Option<Point> {
        match self {
            Self::Routes(x, y) => Some((x, y)),
            Self::Choose(n, k) => Some((k, n.checked_sub(k)?)),
        }
    }
}

/// Answers any number of queries in bounded memory. Its tables are built when they first pay, and
/// kept for later calls.
///
/// ```
/// use gridcount::lattice::{Batch, Query};
/// use gridcount::{Count, Job, Modulus};
///
/// let mut batch = Batch::new(Some(Modulus::new(1000)?));
/// let queries = [Query::Routes(20, 20), Query::Choose(15, 5), Query::Choose(2, 3)];
/// let answers: Vec<Count> = batch.answers(&queries, &Job::new()).collect::<Result<_, _>>()?;
/// assert_eq!(answers, [820, 3, 0].map(Count::from));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Batch(Counter);

enum Counter {
    Exact(ExactCounter),
    Modular(ModularCounter),
}

impl Batch {
    /// Answers modulo `modulus`, or exactly.
    pub fn new(modulus: Option<Modulus>) -> Self {
        Self(match modulus {
            Some(modulus) => Counter::Modular(ModularCounter::new(modulus)),
            None => Counter::Exact(ExactCounter::default()),
        })
    }

    /// The modulus that it was made with.
    pub fn modulus(&self) -> Option<Modulus> {
        match &self.0 {
            Counter::Exact(_) => None,
            Counter::Modular(counter) => Some(counter.modulus()),
        }
    }

    /// The answers, in order. Each query has the limits of [`routes`](super::routes) or
    /// [`routes_modulo`](super::routes_modulo), and an error is the last item.
    ///
    /// They are worked out many at a time, and the job's progress is that of the current group.
    pub fn answers(
        &mut self,
        mut queries: &[Query],
        job: &Job,
    ) -> impl Iterator<Item = Result<Count, Error>> {
        let mut ready = Vec::new().into_iter();
        std::iter::from_fn(move || {
            if ready.len() == 0 && !queries.is_empty() {
                let rest = std::mem::take(&mut queries);
                match self.answer_group(rest, job) {
                    Ok(counts) => (queries, ready) = (&rest[counts.len()..], counts.into_iter()),
                    Err(error) => return Some(Err(error)),
                }
            }
            ready.next().map(Ok)
        })
    }

    /// Answers the first query, and as many of the next as go with it.
    fn answer_group(&mut self, queries: &[Query], job: &Job) -> Result<Vec<Count>, Error> {
        let group = &queries[..self.group_len(queries)?];
        let points: Vec<Point> = group.iter().filter_map(|query| query.point()).collect();
        Ok(match &mut self.0 {
            Counter::Exact(counter) => with_zeros(group, counter.counts(&points, job)?),
            Counter::Modular(counter) => with_zeros(group, counter.residues(&points, job)?),
        })
    }

    /// A group ends before a query that is refused, so that the earlier answers are not lost.
    fn group_len(&self, queries: &[Query]) -> Result<usize, Error> {
        let mut all_digits = 0;
        for (index, query) in queries.iter().enumerate() {
            let digits = query.point().map_or(Ok(0), |point| match &self.0 {
                Counter::Exact(_) => ExactCounter::digits(point),
                Counter::Modular(counter) => counter.check(point).map(|()| 0),
            });
            match digits {
                Ok(digits) if index < GROUP_QUERIES && all_digits < GROUP_DIGITS => {
                    all_digits += digits;
                }
                Err(error) if index == 0 => return Err(error),
                _ => return Ok(index),
            }
        }
        Ok(queries.len())
    }
}

/// The answers to `queries`, given those of the ones that have a point.
fn with_zeros(queries: &[Query], answers: Vec<impl Into<Count>>) -> Vec<Count> {
    let mut answers = answers.into_iter().map(Into::into);
    queries.iter().map(|it| it.point().and_then(|_| answers.next()).unwrap_or_default()).collect()
}
