//! The digits that the join multiplies. Its sums have a term for each state of a meeting, and most
//! meetings are small. So they can take wider digits than the sweep, and fewer products.

use fearless_simd::Simd;

use crate::go::sweep::arithmetic::{Arithmetic, Lanes};
use crate::go::sweep::vector::Line;

/// How the vector holds its entries. Residues have 0 for both.
#[derive(Clone, Copy)]
pub struct Entries {
    pub bits: usize,
    pub digit_bits: usize,
}

/// How one meeting cuts them.
#[derive(Clone, Copy)]
pub struct Cutting {
    entries: Entries,
    /// The room that an entry takes meanwhile, which is its digits at the sweep's width.
    pub places: usize,
    pub digits: usize,
    pub digit_bits: usize,
}

impl Cutting {
    /// For sums of so many `terms`, of which a dot product takes at most `products`.
    pub fn new(entries: Entries, terms: usize, products: usize) -> Self {
        let digits_of = |bits: usize| entries.bits.div_ceil(bits.max(1)).max(1);
        let [terms, products] = [terms, products].map(|it| it.next_power_of_two().ilog2() as usize);
        // Twice a sum must fit an `i64`, and a dot product an `i128`. The tables vouch for the
        // sweep's own width.
        let widest = (61 - terms).min((126 - terms - products) / 2);
        let places = digits_of(entries.digit_bits);
        let digit_bits = if digits_of(widest) < places { widest } else { entries.digit_bits };
        Self { entries, places, digits: digits_of(digit_bits), digit_bits }
    }
}

impl<S: Simd, A: Arithmetic> Lanes<S, A> {
    /// Spreads some `planes` over all the places, as narrow digits. Each takes so many `lines`. A
    /// negative entry becomes its complement, which adds up the same.
    #[inline(always)]
    pub fn carry(self, buffer: &mut [Line], lines: usize, planes: usize, cutting: Cutting) {
        for line in 0..lines {
            let mut rest = self.zero();
            for place in 0..cutting.places {
                let digit = &mut buffer[place * lines + line];
                if place < planes {
                    rest += self.get(digit);
                }
                self.set(digit, self.arithmetic.low_digit(rest));
                rest = self.arithmetic.carry(rest);
            }
        }
    }

    /// Turns sums of narrow digits into true digits, in place.
    #[inline(always)]
    pub fn cut(self, buffer: &mut [Line], lines: usize, cutting: Cutting) {
        self.carry(buffer, lines, cutting.places, cutting);
        if cutting.digits < cutting.places {
            self.widen(buffer, lines, cutting);
        }
    }

    /// A wide digit is made of narrow ones from its own place or above, so none is lost too soon.
    #[inline(always)]
    fn widen(self, buffer: &mut [Line], lines: usize, cutting: Cutting) {
        let (narrow, wide) = (cutting.entries.digit_bits, cutting.digit_bits);
        let mut source = 0;
        for place in 0..cutting.digits {
            let (start, into) = (place * wide, place * lines);
            if place > 0 {
                let taken = self.arithmetic.with_digit_bits(start - source * narrow);
                for line in 0..lines {
                    let rest = taken.carry(self.get(&buffer[source * lines + line]));
                    self.set(&mut buffer[into + line], rest);
                }
            }
            while source + 1 < cutting.places && (source + 1) * narrow <= start + wide {
                source += 1;
                for line in 0..lines {
                    let above = self.get(&buffer[source * lines + line]);
                    let digit =
                        self.get(&buffer[into + line]) | above << (source * narrow - start) as u32;
                    self.set(
                        &mut buffer[into + line],
                        self.arithmetic.with_digit_bits(wide).low_digit(digit),
                    );
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use dashu_int::IBig;

    use super::*;
    use crate::go::sweep::arithmetic::Digits;
    use crate::simd::dispatch;

    #[test]
    fn digits_have_the_value_of_the_planes() {
        let mut random = fastrand::Rng::with_seed(14);
        let value = |digits: &[i64], bits: usize| {
            digits.iter().rev().fold(IBig::ZERO, |value, &digit| (value << bits) + digit)
        };
        for (case, simd) in crate::Simd::available().into_iter().cycle().take(300).enumerate() {
            let (planes, digit_bits) = (1 + case % 7, random.usize(33..=52));
            let entries = Entries { bits: (planes - 1) * digit_bits + 63, digit_bits };
            let cutting = Cutting::new(entries, 1 << random.u32(..20), 1 << random.u32(3..20));
            // Lower planes may have either sign.
            let mut stored: Vec<_> = (1..planes).map(|_| random.i64(-1 << 62..1 << 62)).collect();
            stored.push(random.i64(1 << 40..1 << 62));
            let mut buffer = vec![Line::ZERO; cutting.places];
            for (line, &plane) in buffer.iter_mut().zip(&stored) {
                *line = bytemuck::must_cast([plane; 8]);
            }
            let arithmetic = Digits::new(digit_bits);
            dispatch!(simd, simd => {
                Lanes { simd, arithmetic }.carry(&mut buffer, 1, planes, cutting);
                Lanes { simd, arithmetic }.cut(&mut buffer, 1, cutting);
            });
            let digit = |&line: &Line| bytemuck::must_cast::<_, [i64; 8]>(line)[case % 8];
            let digits: Vec<_> = buffer[..cutting.digits].iter().map(digit).collect();
            assert!(digits.iter().all(|digit| digit >> cutting.digit_bits == 0));
            assert_eq!(value(&digits, cutting.digit_bits), value(&stored, digit_bits), "{simd}");
        }
    }
}
