//! What a leg does to the part of the vector that is in memory, wherever the rest is.

use std::sync::OnceLock;

use dashu_int::IBig;

use super::arithmetic::Numbers;
use super::blueprint::Blueprint;
use super::ending::{Close, Join, Joining};
use super::passes::{Stretch, Sweeper};
use super::route::{Ending, Position, Route, Visit};
use super::tables::{Side, Tables, digit_bits};
use super::vector::{Slab, View, bring_in, clear};
use crate::Job;

/// Everything that serves every sweep of an engine, besides the vector.
pub struct Worker {
    pub sweeper: Sweeper,
    pub join: OnceLock<Join>,
    pub close: OnceLock<Close>,
    /// The planes above these have never been written, so they are still zero.
    pub dirty_planes: usize,
    /// The planes that have been brought in ahead of their use.
    pub present_planes: usize,
}

/// One leg of a route.
pub struct Course<'a> {
    pub blueprint: &'a Blueprint,
    pub tables: &'a Tables,
    pub route: Route,
    pub from: Position,
    pub to: Position,
    pub job: &'a Job,
}

impl Course<'_> {
    /// The planes that hold counts before the leg, and after it.
    pub fn planes(&self) -> [usize; 2] {
        [self.from, self.to].map(|it| self.route.planes_at(it))
    }

    fn numbers(&self) -> Numbers {
        Numbers::new(
            self.blueprint.layout().entry,
            self.route.modulus,
            digit_bits(self.route.cut.width()),
        )
    }

    /// The length of the board that the leg counts, if it counts one.
    fn length(&self) -> u64 {
        self.route.shortest + self.from.counted
    }
}

impl Worker {
    /// Returns the slab's share of a count, or zero if no board ends in this visit.
    pub fn visit(&mut self, course: &Course, visit: Visit, slab: &mut Slab) -> IBig {
        let Course { tables, route, from, to, job, .. } = *course;
        let ([old, new], plane_len) = (course.planes(), slab.placement.plane_len);
        let dirty = self.dirty_planes.clamp(old, new);
        clear(&mut slab.lines[old * plane_len..dirty * plane_len]);
        // All that the next count needs comes at once, so that ranks wait for each other's pages
        // only once. A table that is stopped early never takes the rest.
        let present = self.present_planes.max(self.dirty_planes);
        let needed = route.planes_for(course.length()).max(new);
        if present < needed {
            bring_in(&mut slab.lines[present * plane_len..needed * plane_len], job);
            self.present_planes = needed;
        }
        self.dirty_planes = self.dirty_planes.max(new);

        let stretch = |passes, rested| Stretch { route, numbers: course.numbers(), passes, rested };
        if !visit.ends {
            self.sweeper.sweep(tables, &stretch(from.passes..to.passes, from.resting), slab, job);
            return IBig::ZERO;
        }
        let level = from.passes + u64::from(visit.follows);
        self.sweeper.sweep(tables, &stretch(from.passes..level, from.resting), slab, job);
        let share = self.end(course, slab, route.planes(level, to.resting));
        self.sweeper.sweep(tables, &stretch(level..to.passes, to.resting), slab, job);
        share
    }

    /// Some patches' share of the count of an even length. Each comes with the patch that mirrors it.
    pub fn half_turn(&self, course: &Course, patches: &[[&View; 2]]) -> IBig {
        self.join(course, patches, course.from.resting.other())
    }

    fn end(&self, course: &Course, slab: &Slab, planes: usize) -> IBig {
        if course.route.ending == Ending::Close {
            let close = self.close.get_or_init(|| Close::new(course.tables));
            return close.count(course.tables, course.numbers(), slab, planes, course.job);
        }
        let view = |index| slab.placement.view(index, slab.lines, planes);
        let views: Vec<_> = (0..slab.placement.len()).map(view).collect();
        self.join(course, &views.iter().map(|view| [view; 2]).collect::<Vec<_>>(), slab.resting)
    }

    fn join(&self, course: &Course, patches: &[[&View; 2]], in_lanes: Side) -> IBig {
        let Course { blueprint, tables, route, job, .. } = *course;
        let (length, ranks) = (course.length(), blueprint.layout().ranks());
        let joining = Joining {
            tables,
            numbers: course.numbers(),
            entry_bits: route.joined_bits(length),
            turned: length.is_multiple_of(2),
            in_lanes,
            threads: blueprint.threads(),
            job,
            units: blueprint.ending_work(route, length) * ranks as f64,
        };
        self.join.get_or_init(|| Join::new(route.cut)).count(&joining, patches)
    }
}
