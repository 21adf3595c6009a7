//! The inner loops of the join: Σ x(s) · sign(s, t) · y(t), with a pair of colourings in each lane.
//!
//! ```text
//! gather x and y, and −y beside y, so that a sign only chooses where to read
//! for each partition a of the first colour among the s
//!     for each partition b of the second colour among the t
//!         across[b] ← Σ sign(a, first(t)) · y(t) over the t with second(t) = b
//!     for each s with first(s) = a
//!         glued(s) ← Σ sign(second(s), b) · across[b]
//! total ← total + Σ x(s) · glued(s), digit by digit
//! ```

use std::collections::BTreeMap;

use dashu_int::IBig;
use fearless_simd::prelude::*;

use super::digits::{Cutting, Entries};
use super::gather::{Batch, Factor, LONGEST_SIDE};
use super::order::Order;
use super::signs::Signs;
use super::single::Single;
use crate::Job;
use crate::go::sweep::arithmetic::{Arithmetic, Lanes, Numbers, with_lanes};
use crate::go::sweep::vector::{Line, discard};

/// Columns (digits, or further pairs) that share each look-up of a sign.
const COLUMNS: usize = 4;
/// What a batch aims to take of each buffer. With more, the products of digits could overflow.
pub const BATCH_LINES: usize = 2048;

/// A thread's buffers, and its running total.
pub struct Gluer {
    numbers: Numbers,
    lanes: usize,
    entries: Entries,
    x: Vec<Line>,
    /// Then −y.
    y: Vec<Line>,
    glued: Vec<Line>,
    /// For each b, some columns and then their negatives.
    across: Vec<Line>,
    single: Single,
    /// By the bits of a digit, then by digit: sums of low and of high halves, which cannot overflow.
    totals: BTreeMap<usize, Vec<[i128; 2]>>,
}

impl Gluer {
    pub fn new(numbers: Numbers, lanes: usize, entries: Entries) -> Self {
        let [x, y, glued, across] = Default::default();
        let (single, totals) = Default::default();
        Self { numbers, lanes, entries, x, y, glued, across, single, totals }
    }

    /// Adds `weight` times the join of `y` with `x`, or else with itself, over groups with these
    /// numbers of colourings.
    pub fn add(
        &mut self,
        x: Option<&Factor>,
        y: &Factor,
        [lefts, rights]: [usize; 2],
        weight: i128,
        signs: &Signs,
        job: &Job,
    ) {
        let (xs, ys) = (&x.unwrap_or(y).states, &y.states);
        if xs.list.is_empty() || ys.list.is_empty() {
            return;
        }
        let order = Order::new(xs, ys, signs);
        let states = xs.list.len().max(ys.list.len());
        let columns = (BATCH_LINES / states).max(COLUMNS);
        let cutting = Cutting::new(self.entries, states, states * columns * self.lanes);
        // Batches are as square as can be, so that a cache line is used up whichever way it lies.
        let pairs = (columns / cutting.places).max(1) * self.lanes;
        let wide = rights.min(pairs / lefts.min(self.lanes)).min(LONGEST_SIDE);
        let tall = lefts.min(pairs / wide).min(LONGEST_SIDE);
        for left in (0..lefts).step_by(tall) {
            for right in (0..rights).step_by(wide).take_while(|_| !job.is_cancelled()) {
                let colourings = [left..lefts.min(left + tall), right..rights.min(right + wide)];
                let lines = (colourings[0].len() * colourings[1].len()).div_ceil(self.lanes);
                let batch = Batch { colourings, cutting, lines };
                with_lanes!(self.numbers, job.simd(), lanes => {
                    self.add_batch(lanes, x, y, &order, &batch, weight);
                });
            }
        }
    }

    pub fn finish(mut self) -> IBig {
        [&mut self.x, &mut self.y, &mut self.glued].into_iter().for_each(|it| discard(it));
        let total = |(&bits, digits): (&usize, &Vec<[i128; 2]>)| {
            digits.iter().rev().fold(IBig::ZERO, |total, &[low, high]| {
                (total << bits) + (IBig::from(high) << 64) + low
            })
        };
        self.totals.iter().map(total).sum()
    }

    #[inline(always)]
    fn add_batch<S: Simd, A: Arithmetic>(
        &mut self,
        lanes: Lanes<S, A>,
        x: Option<&Factor>,
        y: &Factor,
        order: &Order,
        batch: &Batch,
        weight: i128,
    ) {
        let (stride, xs) = (batch.stride(), &x.unwrap_or(y).states.list);
        let ys = room(&mut self.y, 2 * y.states.list.len() * stride);
        let plus = &mut ys[..y.states.list.len() * stride];
        for (factor, buffer) in
            [(Some(y), &mut *plus), (x, room(&mut self.x, x.map_or(0, |_| xs.len() * stride)))]
        {
            if let Some(factor) = factor {
                lanes.gather(factor, batch, buffer);
                let states = factor.states.list.iter().zip(buffer.chunks_exact_mut(stride));
                for line in
                    states.filter(|it| it.0.negative).flat_map(|it| &mut it.1[..batch.columns()])
                {
                    lanes.set(line, lanes.negative(lanes.get(line)));
                }
            }
        }

        let glued = room(&mut self.glued, xs.len() * stride);
        let batch_terms = batch.lines * (order.x.partitions.len() + order.y.partitions.len());
        if batch.pairs() * Single::terms(order) < batch_terms * A::ADDITION_COST {
            self.single.glue_batch(lanes.arithmetic, order, batch, plus, glued);
        } else {
            let across = room(&mut self.across, 2 * COLUMNS * order.y.lens.len());
            lanes.glue_batch(order, batch, ys, across, glued);
        }

        // A vector joined with itself gives the same for digits (i, j) as for (j, i).
        let xs = if x.is_some() { &self.x[..] } else { &*ys };
        let Cutting { digits, digit_bits, .. } = batch.cutting;
        let total = self.totals.entry(digit_bits).or_insert_with(|| vec![[0; 2]; 2 * digits]);
        for i in 0..digits {
            for j in if x.is_some() { 0 } else { i }..digits {
                let (x_digits, glued) = (batch.digit(xs, i), batch.digit(glued, j));
                let sum = A::dot(lanes.simd, x_digits.zip(glued).map(Into::into));
                let weight = if x.is_none() && i != j { 2 * weight } else { weight };
                total[i + j].iter_mut().zip(sum).for_each(|(total, it)| *total += weight * it);
            }
        }
    }
}

/// The start of a buffer, which grows by no more than it must.
fn room(buffer: &mut Vec<Line>, len: usize) -> &mut [Line] {
    if buffer.len() < len {
        *buffer = vec![Line::ZERO; len];
    }
    &mut buffer[..len]
}

#[derive(Clone, Copy)]
struct Columns {
    first: usize,
    stride: usize,
}

impl<S: Simd, A: Arithmetic> Lanes<S, A> {
    #[inline(always)]
    fn negative(self, line: A::Line<S>) -> A::Line<S> {
        self.sub(self.zero(), line)
    }

    /// The second half of `y` is room for its negatives.
    #[inline(always)]
    fn glue_batch(
        self,
        order: &Order,
        batch: &Batch,
        y: &mut [Line],
        across: &mut [Line],
        glued: &mut [Line],
    ) {
        let (plus, minus) = y.split_at_mut(y.len() / 2);
        for (minus, plus) in minus.iter_mut().zip(plus) {
            self.set(minus, self.negative(self.get(plus)));
        }
        for first in (0..batch.columns()).step_by(COLUMNS) {
            let columns = Columns { first, stride: batch.stride() };
            match batch.columns() - first {
                1 => self.glue::<1>(order, columns, y, across, glued),
                2 => self.glue::<2>(order, columns, y, across, glued),
                3 => self.glue::<3>(order, columns, y, across, glued),
                _ => self.glue::<COLUMNS>(order, columns, y, across, glued),
            }
        }
    }

    #[inline(always)]
    fn glue<const N: usize>(
        self,
        order: &Order,
        Columns { first, stride }: Columns,
        y: &[Line],
        across: &mut [Line],
        glued: &mut [Line],
    ) {
        let to_minus = y.len() / 2;
        let y = &y[first..];
        let across =
            &mut across.as_chunks_mut::<N>().0.as_chunks_mut::<2>().0[..order.y.lens.len()];
        for (&partition, states) in order.x.partitions.iter().zip(order.x.terms()) {
            let signs = order.signs[0].row(partition);
            for ([plus, minus], terms) in across.iter_mut().zip(order.y.terms()) {
                let mut sums = [self.zero(); N];
                for term in terms {
                    let sign = signs[usize::from(term.partition)] as usize & to_minus;
                    self.add_columns(&mut sums, &y[term.state as usize * stride + sign..][..N]);
                }
                for (column, sum) in sums.into_iter().enumerate() {
                    self.set(&mut plus[column], sum);
                    self.set(&mut minus[column], self.negative(sum));
                }
            }
            for state in states {
                let signs = order.signs[1].row(state.partition);
                let mut sums = [self.zero(); N];
                for (across, &partition) in across.iter().zip(&order.y.partitions) {
                    self.add_columns(
                        &mut sums,
                        &across[signs[usize::from(partition)] as usize & 1],
                    );
                }
                let glued = &mut glued[state.state as usize * stride + first..][..N];
                for (column, sum) in sums.into_iter().enumerate() {
                    self.set(&mut glued[column], sum);
                }
            }
        }
    }

    #[inline(always)]
    fn add_columns<const N: usize>(self, sums: &mut [A::Line<S>; N], lines: &[Line]) {
        for column in 0..N {
            sums[column] = self.add(sums[column], self.get(&lines[column]));
        }
    }
}
