//! Intervals between neighbouring fractions.

/// p / q, with q > 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fraction {
    pub p: i64,
    pub q: i64,
}

/// From one fraction up to its neighbour, which is 1 / (q q′) away.
#[derive(Clone, Copy, Debug)]
pub struct Gap(pub Fraction, pub Fraction);

impl Fraction {
    #[inline(always)]
    pub fn value(self) -> f64 {
        self.p as f64 / self.q as f64
    }
}

impl Gap {
    /// The gaps that the fractions with denominators up to `order` leave in this one, from the left.
    /// The order is at least each end's denominator, and below 2^31.
    #[inline(always)]
    pub fn split(self, order: i64) -> impl Iterator<Item = Self> {
        // A fraction's neighbours on the right differ by multiples of it. Take the nearest.
        let nearest = move |from: Fraction, any: Fraction| {
            let times = i64::from((order - any.q) as u32 / from.q as u32);
            Self(from, Fraction { p: any.p + times * from.p, q: any.q + times * from.q })
        };
        std::iter::successors(Some(nearest(self.0, self.1)), move |&Self(left, right)| {
            (right != self.1).then(|| nearest(right, Fraction { p: -left.p, q: -left.q }))
        })
    }
}
