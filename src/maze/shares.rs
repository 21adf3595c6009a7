//! The share of palindromic paths that pass through each cell.
//!
//! The paths through a pair (j, k) are the ways to reach it times the ways to finish from it. The
//! first are found forwards and the second backwards, so the forward layers are needed in reverse
//! order. Halving the range of steps gives them while keeping only a logarithmic number.

use std::ops::Range;

use rayon::prelude::*;

use super::recurrence::squares;
use super::walk::Walk;
use super::{Error, Maze};
use crate::Job;
use crate::aligned::zeros;

/// Counts start from 2^-1000, which lets an `f64` follow them up to 2^2000 without rescaling.
const LOG2_START: i32 = -1000;
const LOG2_MAX_PATHS: f64 = 2000.0;
const MAX_CELLS: usize = 1 << 22;
const MIN_PAIRS_PER_TASK: usize = 1 << 14;

/// For each cell, row by row, the share of palindromic paths through it, from 0 to 1. Every share
/// is 0 if there is no such path.
///
/// Shares are computed in floating point, to within 10^-6. A maze with more than 2^2000 paths or
/// 2^22 cells is refused: 1000×1000 is within the limit.
pub fn shares(maze: &Maze, job: &Job) -> Result<Vec<f64>, Error> {
    let walk = Walk::new(maze);
    if walk.log2_paths() > LOG2_MAX_PATHS || maze.codes.len() > MAX_CELLS {
        let limit =
            "too large to shade: the limit is 2^2000 paths (about 1000x1000) and 2^22 cells";
        return Err(Error::TooLarge { limit });
    }
    let cells = maze.codes.len();
    let shares = bytemuck::allocation::try_zeroed_vec(cells)
        .map_err(|()| Error::OutOfMemory { bytes: cells.saturating_mul(size_of::<f64>()) })?;
    let last = walk.last_step();
    job.begin(last as u64 + 1);
    let mut pass = Pass { walk, job, shares, onward: None };
    let corners = pass.layer(0, |_, _| [2f64.powi(LOG2_START)].into_iter())?;
    pass.unwind(&corners, last)?;
    pass.shares.iter_mut().for_each(|share| *share = share.min(1.0));
    Ok(pass.shares)
}

/// A value for each pair of one step, with a border of zeros.
struct Layer {
    step: usize,
    stride: usize,
    values: Vec<f64>,
}

impl Layer {
    /// The values of row j - 1 at the places k - 1, for each of `places`.
    fn row(&self, j: usize, places: Range<usize>) -> impl Iterator<Item = f64> {
        self.values[j * self.stride..][places].iter().copied()
    }

    /// For each of `places`, the sum over the pairs (j - 1 or j, k - 1 or k).
    fn squares(&self, j: usize, places: Range<usize>) -> impl Iterator<Item = f64> {
        squares([j, j + 1].map(|j| self.row(j, places.start..places.end + 1)))
    }

    fn get(&self, j: usize, k: usize) -> f64 {
        self.values[(j + 1) * self.stride + k + 1]
    }
}

struct Pass<'a> {
    walk: Walk<'a>,
    job: &'a Job,
    shares: Vec<f64>,
    /// For the step credited last: the ways to finish from each pair, over the number of paths.
    onward: Option<Layer>,
}

impl Pass<'_> {
    /// A layer with a value at each pair in the band whose letters match. `values_of` gives those
    /// of a row j and its partners.
    fn layer<Row: Iterator<Item = f64>>(
        &self,
        step: usize,
        values_of: impl Fn(usize, Range<usize>) -> Row + Sync,
    ) -> Result<Layer, Error> {
        self.job.check()?;
        let walk = &self.walk;
        let places = walk.places(step);
        let stride = places + 2;
        let mut back = vec![0; places];
        walk.read_back(step, &mut back);
        let mut values = zeros(stride * stride)?;
        let rows = values[stride..].par_chunks_mut(stride).take(places).enumerate();
        rows.with_min_len(MIN_PAIRS_PER_TASK / stride + 1).for_each(|(j, row)| {
            let (front, partners) = (walk.front(step, j), walk.partners(step, j));
            let pairs = row[1..][partners.clone()].iter_mut().zip(&back[partners.clone()]);
            for ((pair, &back), value) in pairs.zip(values_of(j, partners)) {
                *pair = if back == front { value } else { 0.0 };
            }
        });
        Ok(Layer { step, stride, values })
    }

    fn after(&self, layer: &Layer) -> Result<Layer, Error> {
        self.layer(layer.step + 1, |j, partners| layer.squares(j, partners))
    }

    /// Credits every step from `last` back to that of `reached`.
    fn unwind(&mut self, reached: &Layer, mut last: usize) -> Result<(), Error> {
        while last > reached.step {
            let middle = (reached.step + last).div_ceil(2);
            let mut layer = self.after(reached)?;
            while layer.step < middle {
                layer = self.after(&layer)?;
            }
            self.unwind(&layer, last)?;
            last = middle - 1;
        }
        self.credit(reached)
    }

    fn credit(&mut self, reached: &Layer) -> Result<(), Error> {
        let (walk, step) = (self.walk, reached.step);
        // Pairs that were never reached are left at zero, where they cannot overflow.
        let if_reached = |(reached, value)| if reached > 0.0 { value } else { 0.0 };
        let later = |places: Range<usize>| places.start + 1..places.end + 1;
        let reached_in = |j, partners| reached.row(j + 1, later(partners));
        let onward = match &self.onward {
            Some(next) => self.layer(step, |j, partners| {
                let onward = next.squares(j + 1, later(partners.clone()));
                reached_in(j, partners).zip(onward).map(if_reached)
            })?,
            None => {
                let each = reached.values.iter().sum::<f64>().recip();
                self.layer(step, |j, partners| {
                    reached_in(j, partners).map(|ways| if_reached((ways, each)))
                })?
            }
        };
        for j in 0..walk.places(step) {
            let front = walk.front_cell(step, j);
            let mut through_front = 0.0;
            for k in walk.partners(step, j) {
                let share = reached.get(j, k) * onward.get(j, k);
                through_front += share;
                self.shares[walk.back_cell(step, k)] += share;
            }
            // This also replaces the back walker's credit for a cell on which the two meet.
            self.shares[front] = through_front;
        }
        self.onward = Some(onward);
        self.job.advance(1);
        Ok(())
    }
}
