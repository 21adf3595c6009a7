//! A point of the pinned arm, and the arms that stand on it.

use super::arms::{Arms, Branch, Fan};
use super::height::{Height, Link, Point, Ratio};

/// A point of the pinned arm, and how it meets the one before, which is further out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pin {
    pub behind: Link,
    pub point: Point,
}

/// How the arms that stand on a pin are made, from those that the last strip gave.
pub struct Pinning {
    pub fan: Fan,
    /// For each run, the plaquettes behind the pin whose arms it sums, and the factor of all.
    sources: Vec<(Vec<Height>, Ratio)>,
}

impl Pinning {
    /// The arms of `whole` as they are, each run times its `weight`.
    pub fn on_ground(whole: &Fan, weight: impl Fn(Point) -> i64) -> Self {
        let mut fan = whole.clone();
        fan.firsts.retain(|&first| weight(first) != 0);
        let sources = fan.firsts.iter().map(|&it| (vec![fan.gap], weight(it).into())).collect();
        Self { fan, sources }
    }

    /// What a run takes from the arms that have `behind` behind the pin.
    pub fn factor(&self, first: Point, behind: Height) -> Option<Ratio> {
        let (gaps, factor) = &self.sources[self.fan.firsts.iter().position(|&it| it == first)?];
        gaps.contains(&behind).then_some(*factor)
    }
}

impl Pin {
    pub fn swapped_if(self, swaps: bool) -> Self {
        if swaps {
            Self { behind: self.behind.swapped(), point: self.point.swapped() }
        } else {
            self
        }
    }

    /// The arms of `length` points with `gap` ahead, each branch times its `weight`.
    pub fn pinning(
        self,
        arms: &Arms,
        length: usize,
        gap: Height,
        weight: impl Fn(&Branch) -> i64,
    ) -> Pinning {
        let runs = arms.along(length + 1, self.point, gap).filter_map(|branch| {
            let gaps =
                self.point.gaps().filter(|&it| self.behind.admits(it) && branch.link.admits(it));
            let gaps: Vec<_> = gaps.collect();
            let factor = Ratio::new(weight(branch) * gap.ground(), self.point.edge(branch.link));
            (!gaps.is_empty() && weight(branch) != 0).then_some((branch.point, (gaps, factor)))
        });
        let (firsts, sources) = runs.unzip();
        Pinning { fan: Fan { length, gap, firsts }, sources }
    }
}
