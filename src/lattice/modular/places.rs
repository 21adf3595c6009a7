//! The shape of a table, and what it costs to build.

use super::power::PrimePower;

/// How a table trades its size against the time of a look-up.
#[derive(Clone, Copy)]
pub struct Limits {
    /// A table of up to this many numbers has one level. A level with more digits skips entries.
    pub entries: u64,
    /// B is the greatest power of p up to this, or else p.
    pub base: u64,
}

/// One place of n in base B.
#[derive(Clone, Copy)]
pub struct Place {
    /// B^i.
    pub span: u64,
    /// B, or at the top just enough.
    pub base: u64,
    /// In each polynomial.
    pub terms: usize,
    /// The multiplications that one block adds to the build.
    pub steps: usize,
    /// Only the digits with this many trailing zero bits have an entry.
    pub stride_bits: u32,
    pub is_top: bool,
}

impl Limits {
    pub const TUNED: Self = Self { entries: 1 << 21, base: 1 << 12 };

    /// The multiplications that it takes to build a table of F(0) to F(`last`).
    pub fn steps(self, power: &PrimePower, last: u64) -> u128 {
        self.places(power, last).map(|place| u128::from(place.base) * place.steps as u128).sum()
    }

    /// The places of that table, from the lowest.
    pub fn places(self, power: &PrimePower, last: u64) -> impl Iterator<Item = Place> {
        let PrimePower { p, exponent, .. } = *power;
        let base = if last < self.entries { last + 1 } else { p.pow(self.base.ilog(p).max(1)) };
        let mut block_terms = 2;
        let spans = std::iter::successors(Some(1u64), move |span| {
            span.checked_mul(base).filter(|&next| next <= last && base > 1)
        });
        spans.map(move |span| {
            let is_top = last / span < base;
            let terms = if is_top { 1 } else { exponent.div_ceil((span * base).ilog(p)) as usize };
            let base = if is_top { last / span + 1 } else { base };
            let steps = if (span, terms) == (1, 1) { 1 } else { terms * (terms + block_terms) };
            block_terms = terms;
            // Only within a base of up to p, so that no multiple of p lies between two entries.
            let stride = if base <= p { base.div_ceil(self.entries) } else { 1 };
            let stride_bits = stride.next_power_of_two().ilog2();
            Place { span, base, terms, steps, stride_bits, is_top }
        })
    }
}
