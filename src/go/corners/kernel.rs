//! The loops that run programs.
//!
//! ```text
//! for each batch, whose steps are of one shape:
//!     for each step:  line[to] = line[a] + m·line[b] + n·line[c], and perhaps reduce it
//! ```
#![allow(unsafe_code, reason = "a bounds check on each operand costs as much as its sum")]

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::lanes::{Factor, LANES, Line, Primes, RECIPROCAL};
use super::program::{Program, Shape, Space};
use super::steps::MOST_TERMS;
use crate::aligned::{CACHE_LINE, prefetch};
use crate::simd::{dispatch, rounded_high_product};

/// Arithmetic modulo the primes of a line.
#[derive(Clone, Copy)]
pub struct Kernel {
    pub simd: crate::Simd,
    primes: Line,
}

/// Where each [`Space`] starts, less its number, so that an operand is also its own offset.
struct Bases([*mut u8; 4]);

impl Bases {
    #[inline(always)]
    fn prefetch(&self, operand: u32) {
        let line = self.0[operand as usize % 4].wrapping_add(operand as usize);
        (0..size_of::<Line>()).step_by(CACHE_LINE).for_each(|at| prefetch(line.wrapping_add(at)));
    }

    /// The operand must be of an item in its space.
    #[inline(always)]
    unsafe fn find<T>(&self, operand: u32) -> *mut T {
        let item = self.0[operand as usize % 4].wrapping_add(operand as usize);
        // SAFETY: an item is there. Without the hint, each load would test for null.
        unsafe { std::hint::assert_unchecked(!item.is_null()) };
        item.cast()
    }
}

impl Kernel {
    pub fn new(simd: crate::Simd, primes: &Primes) -> Self {
        Self { simd, primes: primes.line() }
    }

    /// Runs `program` `times` over, each time one line further on in `input` and `output`.
    pub fn run(
        &self,
        program: &Program,
        times: usize,
        factors: &[Factor],
        input: &[Line],
        output: &mut [Line],
        slots: &mut [Line],
    ) {
        assert!(program.reach(Space::Slot) <= slots.len());
        assert!(program.reach(Space::Factor) <= factors.len());
        let kernel = *self;
        dispatch!(self.simd, simd => for line in 0..times {
            let (input, output) = (input.get(line..).unwrap_or(&[]), output.get_mut(line..).unwrap_or(&mut []));
            assert!(program.reach(Space::Input) <= input.len());
            assert!(program.reach(Space::Output) <= output.len());
            let starts = [
                (Space::Slot, slots.as_mut_ptr().cast::<u8>()),
                (Space::Input, input.as_ptr().cast_mut().cast()),
                (Space::Output, output.as_mut_ptr().cast()),
                (Space::Factor, factors.as_ptr().cast_mut().cast()),
            ];
            let bases = Bases(starts.map(|(space, start)| start.wrapping_sub(space as usize)));
            for (shape, words) in program.batches() {
                // SAFETY: every operand is within the reach of its space, which was checked above,
                // and a program writes only slots and outputs.
                unsafe {
                    match shape {
                        Shape::Prefetch => words.iter().for_each(|&word| bases.prefetch(word)),
                        Shape::Sum { terms: 0 } => kernel.sums::<_, 1>(simd, words, &bases),
                        Shape::Sum { terms: 1 } => kernel.sums::<_, 2>(simd, words, &bases),
                        Shape::Sum { terms: 2 } => kernel.sums::<_, 4>(simd, words, &bases),
                        Shape::Sum { terms: 3 } => kernel.sums::<_, 6>(simd, words, &bases),
                        Shape::Sum { terms: 4 } => kernel.sums::<_, 8>(simd, words, &bases),
                        Shape::Sum { .. } => kernel.sums::<_, 10>(simd, words, &bases),
                        Shape::Scale { adds: false } => kernel.scales::<_, 3>(simd, words, &bases),
                        Shape::Scale { adds: true } => kernel.scales::<_, 4>(simd, words, &bases),
                    }
                }
            }
        });
    }

    /// Every operand must be of an item in its space. A target may be an operand too: each vector
    /// is read before it is written, and no reference outlives either.
    #[inline(always)]
    unsafe fn sums<S: Simd, const WORDS: usize>(&self, simd: S, words: &[u32], bases: &Bases) {
        let primes = self.primes;
        for step in words.as_chunks::<WORDS>().0 {
            // SAFETY: as the caller promises.
            unsafe {
                let to = bases.find::<Line>(step[0]);
                let mut terms = [(to, S::i16s::splat(simd, 0)); MOST_TERMS];
                for term in 0..WORDS / 2 {
                    let multiple = S::u32s::splat(simd, step[2 * term + 1]).bitcast();
                    terms[term] = (bases.find(step[(2 * term).max(1)]), multiple);
                }
                for lane in (0..LANES).step_by(S::i16s::LEN) {
                    let mut sum = S::i16s::splat(simd, 0);
                    for (term, &(line, multiple)) in terms[..WORDS / 2].iter().enumerate() {
                        let x = (*line).vector(simd, lane);
                        sum += if term == 0 { x } else { x * multiple };
                    }
                    (*to).set::<S>(
                        lane,
                        if WORDS > 2 { reduce::<S>(sum, &primes, lane) } else { sum },
                    );
                }
            }
        }
    }

    /// As for [`sums`](Self::sums).
    #[inline(always)]
    unsafe fn scales<S: Simd, const WORDS: usize>(&self, simd: S, words: &[u32], bases: &Bases) {
        for step in words.as_chunks::<WORDS>().0 {
            // SAFETY: as the caller promises.
            unsafe {
                let (to, line) = (bases.find::<Line>(step[0]), bases.find::<Line>(step[1]));
                let (factor, added) =
                    (bases.find::<Factor>(step[2]), bases.find::<Line>(step[WORDS - 1]));
                for lane in (0..LANES).step_by(S::i16s::LEN) {
                    let mut sum = self.scale(simd, &*line, &*factor, lane);
                    if WORDS > 3 {
                        sum += (*added).vector(simd, lane);
                    }
                    (*to).set::<S>(lane, reduce::<S>(sum, &self.primes, lane));
                }
            }
        }
    }

    #[inline(always)]
    fn scale<S: Simd>(&self, simd: S, line: &Line, factor: &Factor, lane: usize) -> S::i16s {
        let x = line.vector(simd, lane);
        let quotient = rounded_high_product::<S>(x, factor.quotient.vector(simd, lane));
        x * factor.residue.vector(simd, lane) - quotient * self.primes.vector(simd, lane)
    }

    /// The reduced sum of up to six lines, each times a factor.
    #[inline(always)]
    pub fn sum<'a, S: Simd>(
        &self,
        simd: S,
        terms: impl Iterator<Item = (&'a Line, &'a Factor)> + Clone,
    ) -> Line {
        let mut output = Line([0; LANES]);
        for lane in (0..LANES).step_by(S::i16s::LEN) {
            let mut sum = S::i16s::splat(simd, 0);
            for (line, factor) in terms.clone() {
                sum += self.scale(simd, line, factor, lane);
            }
            output.set::<S>(lane, reduce::<S>(sum, &self.primes, lane));
        }
        output
    }

    /// [`sum`](Self::sum), line by line.
    pub fn sum_runs(&self, terms: &[(&[Line], Factor)], output: &mut [Line]) {
        dispatch!(self.simd, simd => for (at, output) in output.iter_mut().enumerate() {
            *output = self.sum(simd, terms.iter().map(|(run, factor)| (&run[at], factor)));
        });
    }
}

#[inline(always)]
fn reduce<S: Simd>(x: S::i16s, primes: &Line, lane: usize) -> S::i16s {
    let quotient = rounded_high_product::<S>(x, S::i16s::splat(x.token(), RECIPROCAL));
    x - quotient * primes.vector(x.token(), lane)
}

impl Line {
    #[inline(always)]
    fn set<S: Simd>(&mut self, lane: usize, vector: S::i16s) {
        vector.store_slice(&mut self.0[lane..][..S::i16s::LEN]);
    }

    #[inline(always)]
    fn vector<S: Simd>(&self, simd: S, lane: usize) -> S::i16s {
        S::i16s::from_slice(simd, &self.0[lane..][..S::i16s::LEN])
    }
}
