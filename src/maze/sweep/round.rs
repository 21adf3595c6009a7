//! A *round* is the run of layers between two forks. This is its plan: which pairs to compute,
//! and how to share them out.

use std::ops::Range;

use super::shape::Shape;
use crate::maze::walk::Walk;

pub(super) const MAX_LAYERS: usize = 64;

/// An item for each layer of a round.
pub(super) type ByLayer<T> = [T; MAX_LAYERS];

pub(super) struct Round<'a> {
    pub walk: &'a Walk<'a>,
    pub shape: Shape,
    /// The first layer's step, which is at least 1.
    pub first_step: usize,
    pub layers: usize,
    /// For each strip, the places j from which a count above zero may reach it.
    pub sources: &'a [Range<usize>],
}

impl Round<'_> {
    /// The step that has been reached after so many of the round's layers.
    fn step_after(&self, layers: usize) -> usize {
        self.first_step + layers - 1
    }

    /// The places j at which a strip may have a count in the band, from when `layers.start` layers
    /// are done to when `layers.end` are.
    fn places(&self, strip: usize, layers: Range<usize>) -> Range<usize> {
        let (sources, width) = (&self.sources[strip], self.shape.width());
        let (first_k, reached) = (strip * width, self.walk.places(self.step_after(layers.end)));
        if sources.is_empty() || first_k >= reached {
            return 0..0;
        }
        let band = self.walk.band(self.step_after(layers.start));
        let in_band = band.start.saturating_sub(first_k + width - 1)..band.end - first_k;
        overlap(&in_band, &(sources.start..reached.min(sources.end + layers.end)))
    }

    /// The places j that a strip may have left after the round.
    pub fn outcome(&self, strip: usize) -> Range<usize> {
        self.places(strip, self.layers..self.layers)
    }

    /// The places j, in whole tiles, that a block computes in a strip to get its `own` right.
    pub fn extent(&self, strip: usize, own: &Range<usize>) -> Range<usize> {
        let needed = own.start.saturating_sub(self.layers)..own.end;
        let places = overlap(&self.places(strip, 0..self.layers), &needed);
        if places.is_empty() {
            return 0..0;
        }
        let rows = self.shape.rows;
        places.start - places.start % rows..places.end.next_multiple_of(rows)
    }

    /// The hull of a block's extents.
    pub fn span(&self, own: &Range<usize>) -> Range<usize> {
        (0..self.sources.len()).map(|strip| self.extent(strip, own)).fold(0..0, hull)
    }

    /// The layers to compute for a strip's tile from each place j. Before them the walkers cannot
    /// have got to it. After them it is outside the band, or too far above `first_own` to matter.
    #[inline]
    pub fn layers_in(&self, strip: usize, first_own: usize) -> impl Fn(usize) -> Range<usize> {
        let (&Self { shape, first_step, layers, .. }, walk) = (self, *self.walk);
        let (first_k, last_k) = (strip * shape.width(), (strip + 1) * shape.width() - 1);
        let layer = move |step: usize| step.saturating_sub(first_step);
        move |j| {
            let last_j = j + shape.rows - 1;
            // One layer more hands its last counts in the band to its neighbours.
            let departure = layer(walk.last_step_in_band(last_j + last_k) + 2);
            let useful = (layers + 1).saturating_sub(first_own.saturating_sub(last_j).max(1));
            layer(j.max(first_k))..departure.min(useful)
        }
    }

    /// How many rows of strips a typical layer computes above place `end`.
    pub fn rows_above(&self, end: usize) -> usize {
        let middle = self.layers / 2;
        let rows = |strip| overlap(&self.places(strip, middle..middle), &(0..end)).len();
        (0..self.sources.len()).map(rows).sum()
    }

    /// The place j at which part `part` of `parts` equally costly ones starts.
    pub fn cut(&self, part: usize, parts: usize) -> usize {
        let (mut low, mut high) = (0, self.walk.height);
        if part == 0 || part == parts {
            return if part == 0 { low } else { high };
        }
        let target = self.rows_above(high) * part / parts;
        while low < high {
            let middle = low.midpoint(high);
            (low, high) =
                if self.rows_above(middle) < target { (middle + 1, high) } else { (low, middle) };
        }
        // The part below repeats half a round of places on average, so this one takes on half that.
        (low + self.layers / 4).min(self.walk.height)
    }
}

/// What two ranges share. If that is nothing, its start equals its end.
pub(super) fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    let start = a.start.max(b.start);
    start..a.end.min(b.end).max(start)
}

/// The shortest range that holds both.
pub(super) fn hull(a: Range<usize>, b: Range<usize>) -> Range<usize> {
    match (a.is_empty(), b.is_empty()) {
        (true, _) => b,
        (_, true) => a,
        _ => a.start.min(b.start)..a.end.max(b.end),
    }
}
