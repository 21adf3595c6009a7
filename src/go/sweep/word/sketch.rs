//! Counting colourings without listing them, which is all that a plan needs.

use std::collections::BTreeMap;

use super::{Colour, Kind, Skeleton};

/// What decides where a colouring is stored, and how it can go on. Sketches sort as the shelves do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sketch {
    pub skeleton: Skeleton,
    pub last: Option<Kind>,
    /// The colour of the first claimed stone, or failing that of the first stone.
    deciding: Option<Colour>,
}

impl Sketch {
    const NO_POINTS: Self = Self { skeleton: Skeleton::EMPTY, last: None, deciding: None };

    /// How many canonical colourings of `points` points have each sketch.
    pub fn census(points: usize) -> BTreeMap<Self, u64> {
        Self::extend([(Self::NO_POINTS, 1)], points)
    }

    /// The canonical colourings that are `points` longer than the given ones or their swaps.
    pub fn extend(
        canonical: impl IntoIterator<Item = (Self, u64)>,
        points: usize,
    ) -> BTreeMap<Self, u64> {
        let mut counts = BTreeMap::new();
        for (sketch, count) in canonical {
            *counts.entry(sketch).or_default() += count;
            if sketch.deciding.is_some() {
                *counts.entry(sketch.swapped()).or_default() += count;
            }
        }
        for _ in 0..points {
            for (sketch, count) in std::mem::take(&mut counts) {
                for longer in Kind::ALL.into_iter().filter_map(|kind| sketch.then(kind)) {
                    *counts.entry(longer).or_default() += count;
                }
            }
        }
        counts.retain(|sketch, _| sketch.deciding != Some(Colour::White));
        counts
    }

    fn then(self, kind: Kind) -> Option<Self> {
        let skeleton = match (self.last, kind) {
            (Some(last), _) if !last.may_touch(kind) => return None,
            (last, Kind::Claimed(colour)) if last != Some(kind) => self.skeleton.then(colour),
            _ => self.skeleton,
        };
        let deciding = skeleton.first().or(self.deciding).or(kind.colour());
        Some(Self { skeleton, last: Some(kind), deciding })
    }

    fn swapped(self) -> Self {
        Self {
            skeleton: self.skeleton.swapped(),
            last: self.last.map(Kind::swapped),
            deciding: self.deciding.map(Colour::swapped),
        }
    }
}
