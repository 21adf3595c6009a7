//! The pinned arms of a line's numbers.

use super::arms::Arms;
use super::height::{Point, Ratio};
use super::measure::Measure;
use super::pin::Pin;

/// One pinned arm, from the edge inwards as far as it has come.
#[derive(Clone, Debug)]
pub struct Arm(pub Vec<Pin>);

impl Arm {
    /// The one at `line` of a run.
    pub fn at(arms: &Arms, length: usize, mut point: Point, mut line: usize) -> Self {
        let mut pins = Vec::with_capacity(length);
        for length in (1..=length).rev() {
            let branch = arms.branches(length, point).iter().find(|it| it.lines.contains(&line));
            let branch = branch.expect("the line is within the run");
            pins.insert(0, Pin { behind: branch.link, point });
            (point, line) = (branch.point, line - branch.lines.start);
        }
        Self(pins)
    }

    /// The inverse of [`at`](Self::at).
    pub fn line(&self, arms: &Arms) -> usize {
        let starts = self.steps().zip(1..).flat_map(|((pin, outer), length)| {
            let branches = arms.branches(length, pin.point).iter();
            branches.filter(move |it| (it.link, it.point) == (pin.behind, outer))
        });
        starts.map(|branch| branch.lines.start).sum()
    }

    pub fn innermost(&self) -> Point {
        self.0.last().map_or(Point::EDGE, |pin| pin.point)
    }

    pub fn swapped_if(&self, swaps: bool) -> Self {
        Self(self.0.iter().map(|pin| pin.swapped_if(swaps)).collect())
    }

    /// Of all but its innermost point.
    pub fn measure(&self) -> Measure {
        let steps = self.steps().map(|(pin, outer)| Measure::of_step(pin.point, pin.behind, outer));
        steps.fold(Measure::ONE, |all, step| all * step)
    }

    /// Each point, with the one outside it.
    fn steps(&self) -> impl Iterator<Item = (Pin, Point)> {
        let outer = [Point::EDGE].into_iter().chain(self.0.iter().map(|pin| pin.point));
        self.0.iter().copied().zip(outer)
    }
}

/// An arm for each number of a line. They are of one length, and end at one point.
#[derive(Clone, Debug)]
pub struct Pinned(pub Vec<Arm>);

impl Pinned {
    pub fn placed(&self) -> usize {
        self.0[0].0.len()
    }

    pub fn innermost(&self) -> Point {
        self.0[0].innermost()
    }

    pub fn and(&self, pin: Pin) -> Self {
        Self(self.0.iter().map(|arm| Arm([&arm.0, &[pin][..]].concat())).collect())
    }

    /// Of each arm, times `inner`. An arm stands for its negative too, unless its `fixed` outer
    /// points have no stone.
    pub fn measures(&self, fixed: usize, inner: Measure) -> Vec<Measure> {
        let measure = |arm: &Arm| {
            let has_negative = arm.0[..fixed].iter().any(|&pin| pin != pin.swapped_if(true));
            (inner * arm.measure()).times(Ratio::from(1 + i64::from(has_negative)))
        };
        self.0.iter().map(measure).collect()
    }
}
