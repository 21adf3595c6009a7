//! What is kept for each state: a number or a polynomial, exact or under a modulus.

use dashu_int::UBig;

use crate::job::Cancelled;
use crate::{Job, Modulus};

/// The positions with each number of stones, or one term for them all.
///
/// A term is zero only if it has no position, and the last is not zero. Under a modulus M the
/// others are from 1 to M, so that the most stones that a position has can still be told.
pub type Counts = Vec<UBig>;

#[derive(Clone, Copy, Debug)]
pub struct Tally {
    pub(super) by_stones: bool,
    pub(super) modulus: Option<Modulus>,
}

/// A state's count in memory: its terms in turn, each with its lowest limb first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    pub terms: usize,
    pub limbs: usize,
}

impl Shape {
    pub const WORD: Self = Self { terms: 1, limbs: 1 };

    pub fn words(self) -> usize {
        self.terms * self.limbs
    }

    /// Copies counts of this shape into a shape that is no smaller.
    pub fn widen(self, counts: &[u64], wide: Self, out: &mut [u64]) {
        out.fill(0);
        for (count, out) in counts.chunks(self.words()).zip(out.chunks_mut(wide.words())) {
            if self.limbs == wide.limbs {
                out[..count.len()].copy_from_slice(count);
            } else {
                for (term, out) in count.chunks(self.limbs).zip(out.chunks_mut(wide.limbs)) {
                    out[..term.len()].copy_from_slice(term);
                }
            }
        }
    }
}

impl Tally {
    /// The counts will be right modulo `modulus`, and may be exact.
    pub fn new(by_stones: bool, modulus: Option<Modulus>) -> Self {
        // A word cannot tell 2^64 from zero.
        let fits = |modulus: &Modulus| !by_stones || u64::try_from(modulus.get()).is_ok();
        Self { by_stones, modulus: modulus.filter(fits) }
    }

    /// Room for twice the colourings of `points` points, with up to `stones` stones.
    pub(super) fn shape(self, points: usize, stones: usize) -> Shape {
        // log2(3) is just under 317/200.
        let bits = (points as u64 * 317 / 200 + 2) as usize;
        let limbs = if self.modulus.is_some() { 1 } else { bits.div_ceil(64) };
        Shape { terms: self.term(stones) + 1, limbs }
    }

    /// The term for this many stones.
    pub(super) fn term(self, stones: usize) -> usize {
        if self.by_stones { stones } else { 0 }
    }

    pub fn one_position(self, stones: usize) -> Counts {
        let mut counts = vec![UBig::ZERO; self.term(stones)];
        counts.push(UBig::ONE);
        counts
    }

    /// Adds each of `counts`, with `stones` more stones, to the one of `sums` that is its target.
    #[inline(never)]
    pub(super) fn scatter(
        self,
        shape: Shape,
        counts: &[u64],
        stones: usize,
        targets: &[u32],
        sums: &mut [u64],
    ) {
        let shift = self.term(stones) * shape.limbs;
        match self.modulus {
            Some(modulus) => {
                // 2^64 becomes 0, which makes both cases a wrapping sum.
                let modulus = modulus.get() as u64;
                scatter(shape.words(), shift, counts, targets, sums, |sum, word, _| {
                    let room = modulus.wrapping_sub(word);
                    let (over, under) = (sum.wrapping_sub(room), sum.wrapping_add(word));
                    (std::hint::select_unpredictable(sum > room, over, under), false)
                });
            }
            None if shape.limbs == 1 => {
                scatter(shape.words(), shift, counts, targets, sums, |sum, word, _| {
                    (sum.wrapping_add(word), false)
                });
            }
            // No term overflows, so one chain of carries serves the whole polynomial.
            None => scatter(shape.words(), shift, counts, targets, sums, u64::carrying_add),
        }
    }

    /// The sum of counts that lie one after another.
    pub(super) fn total(self, shape: Shape, counts: &[u64]) -> Counts {
        let mut total = vec![UBig::ZERO; shape.terms];
        for (index, term) in counts.chunks(shape.limbs).enumerate() {
            let bytes: Vec<u8> = term.iter().flat_map(|limb| limb.to_le_bytes()).collect();
            total[index % shape.terms] += UBig::from_le_bytes(&bytes);
        }
        self.tidy(total)
    }

    pub(super) fn multiply(self, a: &Counts, b: &Counts, job: &Job) -> Result<Counts, Cancelled> {
        let mut product = vec![UBig::ZERO; a.len() + b.len()];
        for (stones, factor) in a.iter().enumerate() {
            job.check()?;
            for (sum, term) in product[stones..].iter_mut().zip(b) {
                *sum += factor * term;
            }
        }
        Ok(self.tidy(product))
    }

    fn tidy(self, mut counts: Counts) -> Counts {
        counts.truncate(counts.iter().rposition(|term| !term.is_zero()).map_or(0, |last| last + 1));
        if let Some(modulus) = self.modulus {
            for term in counts.iter_mut().filter(|term| !term.is_zero()) {
                *term = UBig::from((&*term - 1u8) % modulus.get() + 1);
            }
        }
        counts
    }
}

/// Counts of one and two words are most of all work, so they get loops of their own.
#[inline(always)]
fn scatter(
    words: usize,
    shift: usize,
    counts: &[u64],
    targets: &[u32],
    sums: &mut [u64],
    add: impl Fn(u64, u64, bool) -> (u64, bool),
) {
    match (words, shift) {
        (1, 0) => scatter_words(1, 0, counts, targets, sums, add),
        (2, 0) => scatter_words(2, 0, counts, targets, sums, add),
        _ => scatter_words(words, shift, counts, targets, sums, add),
    }
}

#[inline(always)]
fn scatter_words(
    words: usize,
    shift: usize,
    counts: &[u64],
    targets: &[u32],
    sums: &mut [u64],
    add: impl Fn(u64, u64, bool) -> (u64, bool),
) {
    for (count, &target) in counts.chunks_exact(words).zip(targets) {
        let mut carry = false;
        for (sum, &word) in sums[target as usize * words..][shift..words].iter_mut().zip(count) {
            (*sum, carry) = add(*sum, word, carry);
        }
    }
}
