//! F(n) in a few multiplications, however large q is.
//!
//! Write n in a base B that is a power of p. Its digit d at the place B^i stands for the numbers
//! from x + 1 to x + d B^i, where x is the higher digits. Their product is a polynomial in x, and
//! since B^(i+1) divides x, all but its lowest few terms vanish modulo q. So each place has a level
//! that lists one short polynomial for each digit:
//!
//! ```text
//! block₀(x) = x + 1
//! entryᵢ[d](x) = blockᵢ(x) blockᵢ(x + Bⁱ) ... blockᵢ(x + (d - 1) Bⁱ)
//! blockᵢ₊₁ = entryᵢ[B]
//! ```
//!
//! At the top level x is 0. If that is the only one, this is the usual table of factorials.

use std::ops::Range;

use super::places::{Limits, Place};
use super::polynomial::{evaluate, multiply, shift};
use super::power::{Divisor, PrimePower};
use super::ring::{Element, Ring};
use crate::job::Cancelled;
use crate::{Job, parallel};

/// Multiplications between two looks at the job.
const TASK_STEPS: u64 = 1 << 16;

struct Level {
    place: Place,
    /// There is none at the bottom.
    by_span: Option<Divisor>,
    /// There is none at the top.
    by_base: Option<Divisor>,
    block: Vec<Element>,
    /// The polynomials, end to end. The last is the product of all the blocks.
    entries: Vec<Element>,
}

pub struct Table {
    power: PrimePower,
    levels: Vec<Level>,
    /// The greatest n that it has.
    pub last: u64,
    /// About how many multiplications a look-up takes.
    pub look_up_steps: u128,
}

impl Table {
    /// Advances the job by [`Limits::steps`].
    pub fn new(power: PrimePower, last: u64, limits: Limits, job: &Job) -> Result<Self, Cancelled> {
        let mut table = Self { power, levels: Vec::new(), last, look_up_steps: 0 };
        let mut block = vec![power.ring.one(); 2];
        for place in limits.places(&power, last) {
            let level = Level::new(&power, place, block, job)?;
            block = level.entries[level.entries.len() - place.terms..].to_vec();
            table.look_up_steps += place.terms as u128 + (1 << place.stride_bits) / 2;
            table.levels.push(level);
        }
        Ok(table)
    }

    /// F(n) for each n. Taking many at a time lets their cache misses overlap.
    pub fn get_all(&self, numbers: &[u64]) -> Vec<Element> {
        let ring = &self.power.ring;
        let mut values = vec![ring.one(); numbers.len()];
        for level in &self.levels {
            let Place { terms, stride_bits, .. } = level.place;
            if self.levels.len() == 1 {
                for (value, n) in values.iter_mut().zip(numbers) {
                    *value = level.entries[(n >> stride_bits) as usize];
                }
            } else {
                for (value, &n) in values.iter_mut().zip(numbers) {
                    let (x, digit) = level.split(n);
                    let entry = &level.entries[(digit >> stride_bits) as usize * terms..][..terms];
                    *value = ring.mul(*value, evaluate(ring, entry, x));
                }
            }
            if stride_bits > 0 {
                for (value, &n) in values.iter_mut().zip(numbers) {
                    *value = level.times_skipped(ring, *value, n);
                }
            }
        }
        values
    }
}

impl Level {
    /// Threads multiply the blocks from each entry to the next, and one pass joins them up.
    fn new(
        power: &PrimePower,
        place: Place,
        block: Vec<Element>,
        job: &Job,
    ) -> Result<Self, Cancelled> {
        let Place { base, terms, .. } = place;
        let stride = 1 << place.stride_bits;
        let mut entries = vec![Element::default(); (base.div_ceil(stride) as usize + 1) * terms];
        entries[0] = power.ring.one();
        let task_entries = TASK_STEPS.div_ceil(stride);
        let tasks = entries[terms..].chunks_mut(task_entries as usize * terms);
        parallel::try_map(tasks.enumerate(), |(task, entries)| {
            job.check()?;
            let first = task as u64 * task_entries * stride;
            let (mut digits, mut scratch) = (first..first, vec![Element::default(); terms]);
            for entry in entries.chunks_mut(terms) {
                digits = digits.end..base.min(digits.end + stride);
                place.multiply_blocks(power, &block, digits.clone(), entry, &mut scratch);
            }
            job.advance((digits.end - first) * place.steps as u64);
            Ok(())
        })?;
        let mut in_order = entries.chunks_mut(terms);
        let mut earlier = in_order.next().expect("the digit 0 has an entry");
        for entry in in_order {
            multiply(&power.ring, entry, earlier);
            earlier = entry;
        }
        let by_span = (place.span > 1).then(|| Divisor::new(place.span));
        let by_base = (!place.is_top).then(|| Divisor::new(base));
        Ok(Self { place, by_span, by_base, block, entries })
    }

    /// The number x that the higher digits of n make, and its digit at this place.
    #[inline]
    fn split(&self, n: u64) -> (u64, u64) {
        let blocks = self.by_span.map_or(n, |span| span.div_rem(n).0);
        let digit = self.by_base.map_or(blocks, |base| base.div_rem(blocks).1);
        ((blocks - digit) * self.place.span, digit)
    }

    /// Multiplies `value` by the blocks between the digit of n and the entry before it.
    #[inline]
    fn times_skipped(&self, ring: &Ring, mut value: Element, n: u64) -> Element {
        let Place { span, stride_bits, .. } = self.place;
        let (x, digit) = self.split(n);
        let skipped = digit >> stride_bits << stride_bits..digit;
        if span > 1 {
            let blocks = skipped.map(|digit| evaluate(ring, &self.block, x + digit * span));
            return blocks.fold(value, |value, block| ring.mul(value, block));
        }
        let mut term = ring.element(x + skipped.start);
        for _ in skipped {
            term = ring.add(term, ring.one());
            value = ring.mul(value, term);
        }
        value
    }
}

impl Place {
    /// Sets `product`, which starts as zero, to that of the blocks of `digits`.
    #[inline]
    fn multiply_blocks(
        &self,
        power: &PrimePower,
        block: &[Element],
        digits: Range<u64>,
        product: &mut [Element],
        scratch: &mut [Element],
    ) {
        if (self.span, self.terms) == (1, 1) {
            product[0] = power.run(digits.start, digits.end - digits.start);
            return;
        }
        product[0] = power.ring.one();
        for digit in digits.filter(|digit| self.span > 1 || !power.p_divides(digit + 1)) {
            shift(&power.ring, block, digit * self.span, scratch);
            multiply(&power.ring, product, scratch);
        }
    }
}
