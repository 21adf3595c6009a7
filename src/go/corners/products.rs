//! Exact sums of products, from residues that hold only the factors.
//!
//! Let M be the product of the primes. If y holds a number's residues, each divided by its M/p, the
//! number is Σ y·M/p − k·M, where k is the whole number nearest to Σ y/p. So a sum of products is
//! known from the dot products of those columns, which are sums of 16-bit products. Numbers are
//! collected in a *bin* for each weight that their product has.

use dashu_int::IBig;
use dashu_ratio::RBig;
use fearless_simd::Simd;
use fearless_simd::prelude::*;
use rustc_hash::FxHashMap;

use super::height::Ratio;
use super::kernel::Kernel;
use super::lanes::{Factor, LANES, Line, Primes, REDUCED, inverse, residue};
use super::measure::Measure;
use crate::go::Error;
use crate::simd::{add_products, dispatch, rounded_high_product};

/// How many numbers a bin collects before it multiplies them.
const BATCH: usize = 128;
// The narrowest vector has four sums.
const _: () = assert!(BATCH as i64 / 4 * REDUCED * REDUCED <= i32::MAX as i64);
/// Numbers are copied this many lanes at a time, whatever they need.
const WIDEST: usize = 32;
/// The bits after the point in Σ y/p. Each term is off by under 0.6 of the last, and so all of them
/// by under 1/25, which [`Primes::holding`] leaves room for.
const POINT: u32 = 9;

/// How the arms of one class are scaled, and what their product then weighs.
pub struct Class {
    pub factor: Factor,
    pub weight: RBig,
}

pub fn exact(ratio: Ratio) -> RBig {
    RBig::from_parts_signed((*ratio.numer()).into(), (*ratio.denom()).into())
}

impl Measure {
    /// What a product of two scaled sums weighs.
    pub fn of_product(self) -> RBig {
        exact(self.weight) / exact(self.scale).sqr()
    }
}

/// The Chinese remainder theorem, for the primes of a line.
pub struct Basis {
    primes: Primes,
    /// M/p for each prime but the spare, and then −M.
    columns: Vec<IBig>,
    /// What turns a residue into y. For the spare it is 1.
    inverses: Vec<i64>,
}

impl Basis {
    pub fn new(primes: &Primes) -> Self {
        let product: IBig = primes.main().iter().map(|&p| IBig::from(p)).product();
        let mut columns: Vec<_> = primes.main().iter().map(|&p| &product / p).collect();
        let inverses = columns.iter().zip(primes.main()).map(|(it, &p)| inverse(it % p, p));
        let inverses = inverses.chain([1]).collect();
        columns.push(-product);
        Self { primes: primes.clone(), columns, inverses }
    }

    /// The factor that scales each number of a line, and turns it into y.
    pub fn factor(&self, scales: impl Iterator<Item = Ratio>) -> Factor {
        let primes = self.primes.all().iter().zip(&self.inverses);
        let lanes = scales.flat_map(|it| primes.clone().map(move |(&p, by)| residue(it, p) * by));
        self.primes.factor_of(lanes)
    }

    /// One number of the sum of some lines, which is whole once it is times `scale`.
    pub fn lift(&self, lines: &[&Line], number: usize, scale: Ratio) -> Result<RBig, Error> {
        let lanes = number * self.inverses.len()..;
        let residues = lanes.map(|lane| lines.iter().map(|it| i64::from(it.0[lane])).sum::<i64>());
        let primes = self.primes.all().iter().zip(&self.inverses);
        let mut ys: Vec<_> =
            primes.zip(residues).map(|((&p, by), it)| it * by * residue(scale, p) % p).collect();
        let of_spare = ys.pop().unwrap_or(0);
        let multiple: f64 =
            ys.iter().zip(self.primes.all()).map(|(&y, &p)| y as f64 / p as f64).sum();
        ys.push(multiple.round() as i64);
        let number = self.columns.iter().zip(ys).map(|(column, y)| column * y).sum();
        Ok(self.checked(number, of_spare.into())? / exact(scale))
    }

    /// With a spare alone, the result is right only modulo that.
    fn checked(&self, number: IBig, of_spare: i128) -> Result<RBig, Error> {
        if self.primes.main().is_empty() {
            return Ok(of_spare.into());
        }
        ((&number - of_spare) % self.primes.spare() == 0)
            .then(|| number.into())
            .ok_or(Error::CheckFailed("a spare prime disagrees with the others"))
    }
}

/// One factor of each product: the sum of a few runs, line by line.
pub type Runs<'a> = Vec<&'a [Line]>;

struct Bin {
    weight: RBig,
    /// The residues of the waiting numbers, and then those of their partners unless they are squared.
    waiting: Vec<i16>,
    count: usize,
    /// The dot product of each pair of columns, and last that of the spares.
    dots: Vec<i128>,
}

/// The bins of one thread, for squares or for products of two numbers.
pub struct Products<'a> {
    kernel: &'a Kernel,
    basis: &'a Basis,
    classes: &'a [Class],
    factors: usize,
    bins: Vec<Bin>,
    by_weight: FxHashMap<RBig, u32>,
    /// For each weight that the rest of a line has had, the bin of each class, once it is known.
    routes: Vec<(RBig, Vec<u32>)>,
    by_head: FxHashMap<RBig, usize>,
    columns: Vec<i16>,
}

const UNKNOWN: u32 = u32::MAX;

impl<'a> Products<'a> {
    pub fn new(kernel: &'a Kernel, basis: &'a Basis, classes: &'a [Class], factors: usize) -> Self {
        let (bins, by_weight, routes, by_head) = Default::default();
        let columns = vec![0; 3 * BATCH * basis.primes.all().len()];
        Self { kernel, basis, classes, factors, bins, by_weight, routes, by_head, columns }
    }

    /// About the memory that it has taken.
    pub fn bytes(&self) -> usize {
        let bin = self.bins.first().map_or(0, |bin| 2 * bin.waiting.len() + 16 * bin.dots.len());
        self.bins.len() * (bin + 256) + self.routes.len() * 4 * self.classes.len()
    }

    /// Adds a product for each line and each of its numbers. `heads` measures all but the arm
    /// that `classes` does, for each number.
    pub fn add(&mut self, factors: &[Runs], classes: &[u16], heads: &[Measure]) {
        const BLOCK: usize = 16;
        let head = self.basis.factor(heads.iter().map(|head| head.scale));
        let routes: Vec<_> = heads.iter().map(|head| self.route(head.of_product())).collect();
        let (kernel, lanes) = (*self.kernel, self.basis.primes.all().len());
        let side = BATCH * lanes + WIDEST;
        let mut scaled = [[Line([0; LANES]); BLOCK + 1]; 2];
        for (block, classes) in classes.chunks(BLOCK).enumerate() {
            dispatch!(kernel.simd, simd => for (runs, scaled) in factors.iter().zip(&mut scaled) {
                for (line, &class) in classes.iter().enumerate() {
                    let sum = kernel.sum(simd, runs.iter().map(|run| (&run[block * BLOCK + line], &head)));
                    scaled[line] = kernel.sum(simd, [(&sum, &self.classes[usize::from(class)].factor)].into_iter());
                }
            });
            for (number, &route) in routes.iter().enumerate() {
                for (line, &class) in classes.iter().enumerate() {
                    let bin = match self.routes[route].1[usize::from(class)] {
                        UNKNOWN => self.find_bin(route, class.into()),
                        bin => bin as usize,
                    };
                    let Bin { waiting, count, .. } = &mut self.bins[bin];
                    for (factor, scaled) in scaled[..self.factors].iter().enumerate() {
                        let from =
                            &bytemuck::must_cast_slice(scaled)[line * LANES + number * lanes..];
                        waiting[factor * side + *count * lanes..][..WIDEST]
                            .copy_from_slice(&from[..WIDEST]);
                    }
                    *count += 1;
                    if *count == BATCH {
                        self.multiply(bin);
                    }
                }
            }
        }
    }

    fn route(&mut self, head: RBig) -> usize {
        *self.by_head.entry(head).or_insert_with_key(|head| {
            self.routes.push((head.clone(), vec![UNKNOWN; self.classes.len()]));
            self.routes.len() - 1
        })
    }

    #[cold]
    fn find_bin(&mut self, route: usize, class: usize) -> usize {
        let (head, bins) = &mut self.routes[route];
        let lanes = self.basis.primes.all().len();
        let entry = self.by_weight.entry(&*head * &self.classes[class].weight);
        bins[class] = *entry.or_insert_with_key(|weight| {
            let waiting = vec![0; self.factors * (BATCH * lanes + WIDEST)];
            let dots = vec![0; lanes * (lanes + 1) / 2 + 1];
            self.bins.push(Bin { weight: weight.clone(), waiting, count: 0, dots });
            self.bins.len() as u32 - 1
        });
        bins[class] as usize
    }

    fn multiply(&mut self, bin: usize) {
        let (Bin { waiting, count, dots, .. }, primes) = (&mut self.bins[bin], &self.basis.primes);
        let (lanes, squares) = (primes.all().len(), self.factors == 1);
        let mut spaces = self.columns.chunks_exact_mut(BATCH * lanes);
        let [x, y, spare] = std::array::from_fn(|_| spaces.next().expect("there are three"));
        dispatch!(self.kernel.simd, simd => {
            for (rows, columns) in waiting.chunks_exact_mut(BATCH * lanes + WIDEST).zip([&mut *x, &mut *y]) {
                rows[*count * lanes..].fill(0);
                transpose(simd, &rows[..BATCH * lanes], columns, spare);
            }
            let [x, y] = [x, y].map(|it| it.as_chunks_mut::<BATCH>().0);
            let (of_spares, mut dots) = dots.split_last_mut().expect("there is a spare");
            *of_spares += dot(simd, &x[lanes - 1], if squares { &x[lanes - 1] } else { &y[lanes - 1] });
            find_multiples(simd, x, primes.main());
            if !squares {
                find_multiples(simd, y, primes.main());
            }
            for i in 0..lanes {
                let row;
                (row, dots) = dots.split_at_mut(i + 1);
                for (j, sum) in row.iter_mut().enumerate() {
                    *sum += match squares {
                        true => 2 * dot(simd, &x[i], &x[j]),
                        false => dot(simd, &x[i], &y[j]) + dot(simd, &x[j], &y[i]),
                    };
                }
            }
        });
        *count = 0;
    }

    /// The sum of all that was added, which it then forgets.
    pub fn take(&mut self) -> Result<RBig, Error> {
        (0..self.bins.len()).for_each(|bin| self.multiply(bin));
        let columns = &self.basis.columns;
        let mut total = RBig::ZERO;
        for Bin { weight, dots, .. } in self.bins.drain(..) {
            let mut dots = dots.into_iter();
            let mut sum = IBig::ZERO;
            for (i, column) in columns.iter().enumerate() {
                let before: IBig =
                    columns[..i].iter().zip(&mut dots).map(|(it, dot)| it * dot).sum();
                sum += (before + column * (dots.next().unwrap_or(0) / 2)) * column;
            }
            total += weight * self.basis.checked(sum, dots.next().unwrap_or(0))?;
        }
        *self = Self::new(self.kernel, self.basis, self.classes, self.factors);
        Ok(total)
    }
}

/// Riffling the two halves together doubles each index, modulo the last. So seven riffles take
/// [`BATCH`] rows of any length to columns.
#[inline(always)]
fn transpose<S: Simd>(simd: S, rows: &[i16], columns: &mut [i16], spare: &mut [i16]) {
    const { assert!(BATCH.ilog2() % 2 == 1) };
    riffle(simd, rows, columns);
    for _ in 0..BATCH.ilog2() / 2 {
        riffle(simd, columns, spare);
        riffle(simd, spare, columns);
    }
}

#[inline(always)]
fn riffle<S: Simd>(simd: S, from: &[i16], to: &mut [i16]) {
    let (width, (low, high)) = (S::i16s::LEN, from.split_at(from.len() / 2));
    let halves = low.chunks_exact(width).zip(high.chunks_exact(width));
    for ((low, high), to) in halves.zip(to.chunks_exact_mut(2 * width)) {
        let (a, b) = S::i16s::from_slice(simd, low).interleave(S::i16s::from_slice(simd, high));
        a.store_slice(&mut to[..width]);
        b.store_slice(&mut to[width..]);
    }
}

/// Puts k in the spare's column.
#[inline(always)]
fn find_multiples<S: Simd>(simd: S, columns: &mut [[i16; BATCH]], primes: &[i64]) {
    let mut sums = [1 << (POINT - 1); BATCH];
    for (column, &prime) in columns.iter().zip(primes) {
        let reciprocal =
            S::i16s::splat(simd, (((1 << (15 + POINT)) + prime as u32 / 2) / prime as u32) as i16);
        for (sums, ys) in sums.chunks_exact_mut(S::i16s::LEN).zip(column.chunks_exact(S::i16s::LEN))
        {
            let term = rounded_high_product::<S>(S::i16s::from_slice(simd, ys), reciprocal);
            (S::i16s::from_slice(simd, sums) + term).store_slice(sums);
        }
    }
    columns[primes.len()] = sums.map(|sum| sum >> POINT);
}

#[inline(always)]
fn dot<S: Simd>(simd: S, x: &[i16; BATCH], y: &[i16; BATCH]) -> i128 {
    let mut sums = S::u32s::splat(simd, 0);
    for (x, y) in x.chunks_exact(S::i16s::LEN).zip(y.chunks_exact(S::i16s::LEN)) {
        sums = add_products::<S>(sums, S::i16s::from_slice(simd, x), S::i16s::from_slice(simd, y));
    }
    let (low, high) = sums.bitcast::<S::i32s>().widen();
    (low + high).reduce_sum().into()
}
