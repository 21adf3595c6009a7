//! Arms: straight lines of points that end at the edge of the board, and their order in a vector.
//!
//! Arms are in the order of their points from the inner end, so those that begin alike are one
//! *run* of a vector, and no table needs a row for each arm.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::height::{Height, Link, Point};

/// The arms of a run that go on to one neighbour.
#[derive(Clone, Debug)]
pub struct Branch {
    pub link: Link,
    pub point: Point,
    /// Where they are within that run.
    pub lines: Range<usize>,
}

/// The arms that start at any of some points beside one plaquette, a run for each.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fan {
    pub length: usize,
    pub gap: Height,
    pub firsts: Vec<Point>,
}

/// The branches of every run of arms, up to some length.
pub struct Arms(Vec<FxHashMap<Point, Vec<Branch>>>);

impl Arms {
    pub fn up_to(longest: usize) -> Self {
        let mut arms = Self(vec![FxHashMap::from_iter([(Point::EDGE, Vec::new())])]);
        for length in 1..=longest {
            let shorter = arms.starts(length - 1);
            let inward = shorter.iter().flat_map(|point| point.neighbours());
            let mut runs = FxHashMap::default();
            for (_, first) in inward.filter(|&(_, first)| first != Point::EDGE) {
                runs.entry(first).or_insert_with(|| arms.list_branches(length, first));
            }
            arms.0.push(runs);
        }
        arms
    }

    fn list_branches(&self, length: usize, first: Point) -> Vec<Branch> {
        let mut end = 0;
        let branches = first.neighbours().map(|(link, point)| {
            let start = end;
            end += self.count(length - 1, point);
            Branch { link, point, lines: start..end }
        });
        branches.filter(|branch| !branch.lines.is_empty()).collect()
    }

    /// The points that an arm of `length` points may start at.
    pub fn starts(&self, length: usize) -> Vec<Point> {
        let mut points: Vec<_> =
            self.0.get(length).into_iter().flat_map(|it| it.keys()).copied().collect();
        points.sort_unstable();
        points
    }

    pub fn branches(&self, length: usize, first: Point) -> &[Branch] {
        self.0[length].get(&first).map_or(&[], Vec::as_slice)
    }

    pub fn count(&self, length: usize, first: Point) -> usize {
        match self.branches(length, first).last() {
            Some(last) => last.lines.end,
            None => usize::from(length == 0 && first == Point::EDGE),
        }
    }

    /// The branches of a run that a plaquette of height `gap` may lie along.
    pub fn along(
        &self,
        length: usize,
        first: Point,
        gap: Height,
    ) -> impl Iterator<Item = &Branch> + Clone {
        let is_beside = first.is_beside(gap);
        self.branches(length, first).iter().filter(move |it| is_beside && it.link.admits(gap))
    }

    /// Every arm that starts beside `gap`.
    pub fn whole_fan(&self, length: usize, gap: Height) -> Fan {
        let firsts = gap.points().filter(|&first| self.count(length, first) > 0).collect();
        Fan { length, gap, firsts }
    }

    pub fn runs<'a>(&'a self, fan: &'a Fan) -> impl Iterator<Item = (Point, Range<usize>)> + 'a {
        fan.firsts.iter().scan(0, |end, &first| {
            let start = *end;
            *end += self.count(fan.length, first);
            Some((first, start..*end))
        })
    }

    pub fn run(&self, fan: &Fan, first: Point) -> Option<Range<usize>> {
        self.runs(fan).find(|&(point, _)| point == first).map(|(_, lines)| lines)
    }

    /// The lines of the whole fans of these gaps.
    pub fn beside(&self, length: usize, gaps: impl IntoIterator<Item = Height>) -> usize {
        gaps.into_iter().flat_map(Height::points).map(|first| self.count(length, first)).sum()
    }

    pub fn lines(&self, fan: &Fan) -> usize {
        fan.firsts.iter().map(|&first| self.count(fan.length, first)).sum()
    }
}
