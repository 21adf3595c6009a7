//! The step from one layer to its neighbour, for the solvers that take a layer at a time.
//!
//! Each walker stays in its place or moves on by one, so a pair is linked to a square of four pairs
//! in the next layer, and to another in the layer before. The sweep does the same sums in
//! vectors, in its own order.

/// What a layer holds for some neighbouring places k of one row.
pub(super) trait Ways: Copy + Default {
    fn plus(self, other: Self) -> Self;

    /// The ways at each place k + 1, given the item that follows this one.
    fn onward(self, next: Self) -> Self {
        next
    }
}

impl Ways for f64 {
    fn plus(self, other: Self) -> Self {
        self + other
    }
}

/// Whether there is any way at all, for 64 places.
#[derive(Clone, Copy, Default)]
pub(super) struct Any(pub u64);

impl Ways for Any {
    fn plus(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    fn onward(self, next: Self) -> Self {
        Self(self.0 >> 1 | next.0 << (u64::BITS - 1))
    }
}

/// For each place k, the sum over k and k + 1 of two rows. It has one item less than they do.
#[inline]
pub(super) fn squares<T: Ways>(
    [upper, lower]: [impl Iterator<Item = T>; 2],
) -> impl Iterator<Item = T> {
    let mut columns = upper.zip(lower).map(|(upper, lower)| upper.plus(lower));
    let mut here = columns.next().unwrap_or_default();
    columns.map(move |next| {
        let here = std::mem::replace(&mut here, next);
        here.plus(here.onward(next))
    })
}
