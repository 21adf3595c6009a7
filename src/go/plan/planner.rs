//! Planning one subject. Each method offers the ways that it has, and the fastest that fits is
//! taken, unless the folder holds work on another.

use std::sync::Arc;

use super::choice::Geometries;
use super::costs::{Cost, EDGE_BYTES, POINT_BYTES};
use super::resources::Resources;
use super::task::{Agenda, Goal, Start, Task, Term, Way, Work};
use crate::go::liberties::{Itinerary, Tally};
use crate::go::question::{Motion, Subject, Symmetry};
use crate::go::residues::fresh_prime;
use crate::go::store::{Keeping, Manifest, Shelf};
use crate::go::{Error, Method, Options};
use crate::{Count, Job, Modulus};

/// Up to this many points, an exact count is quicker than two residues.
const SHORT_BOARD: u64 = 500;

pub const CORNERED_BOARDS: &str =
    "corners count one board at a time, whose sides differ by 1 at most and are up to 21";

#[derive(Clone, Copy)]
pub struct Planner<'a> {
    pub subject: &'a Subject,
    pub options: &'a Options,
    pub resources: Resources,
    pub shelf: &'a Shelf<'a>,
    pub geometries: &'a Geometries,
    pub job: &'a Job,
    /// Whether it is for a run, which has no use for the details of a plan that cannot fit.
    pub must_fit: bool,
}

/// A way that has not been worked out in full, because it may have a million tasks.
pub struct Offer<'a> {
    pub method: Method,
    /// Of its largest task.
    pub cost: Cost,
    pub seconds: f64,
    pub is_started: bool,
    pub way: Box<dyn FnOnce() -> Result<Way, Error> + 'a>,
}

impl From<Way> for Offer<'_> {
    fn from(way: Way) -> Self {
        let cost = way.left().map(|it| it.cost).max_by_key(|it| it.memory).unwrap_or_default();
        let Way { method, is_started, .. } = way;
        Self { method, cost, seconds: way.seconds_left(), is_started, way: Box::new(|| Ok(way)) }
    }
}

impl<'a> Planner<'a> {
    pub fn agenda(self) -> Result<Agenda, Error> {
        let mut terms = Vec::new();
        for modulus in self.moduli() {
            for (symmetry, alike) in self.subject.symmetries() {
                terms.push(self.term(Goal { symmetry, modulus, is_check: false }, alike)?);
            }
        }
        let is_divided = |it: &Term| matches!(it.count.method, Method::Residues | Method::Corners);
        if self.subject.part.is_some() {
            terms.retain(is_divided);
        }
        if terms.is_empty() {
            return Err(Error::InvalidOptions(
                "only a sweep or a count by corners divides into parts",
            ));
        }
        Ok(Agenda { subject: self.subject.clone(), terms })
    }

    /// What to count modulo, so that Burnside's sum is known modulo the modulus times the size of
    /// the group: that product, or else its odd part and its power of two, or else nothing.
    fn moduli(self) -> Vec<Option<Modulus>> {
        let Some(modulus) = self.options.modulus else { return vec![None] };
        let product = modulus.get() * u128::from(self.subject.group_size());
        let twos = product.trailing_zeros();
        match [product, product >> twos, 1 << twos].map(|it| Modulus::new(it).ok()) {
            [None, odd @ Some(_), even @ Some(_)]
                if self.subject.positions.points() > SHORT_BOARD =>
            {
                vec![odd, even]
            }
            [product, ..] => vec![product],
        }
    }

    fn term(self, goal: Goal, alike: u8) -> Result<Term, Error> {
        let count = match (goal.symmetry, &self.subject.given) {
            (Symmetry { motion: Motion::Identity, swaps: true }, _) => {
                self.known(Method::Evident, 1.into())
            }
            (Symmetry::IDENTITY, Some(given)) => self.known(Method::Given, given.clone()),
            _ => self.count(goal)?,
        };
        let is_checked = self.options.verify && count.method != Method::Evident;
        let check = match is_checked {
            true => Some(self.check(goal, count.method)?),
            false => (count.method == Method::Given).then(|| self.finished(goal)).flatten(),
        };
        let manifest = Manifest { method: count.method, primes: self.primes(goal) };
        Ok(Term { goal, alike, manifest, count, check })
    }

    /// The way by which the folder holds the count already, if it does.
    fn finished(self, goal: Goal) -> Option<Way> {
        self.shelf.manifest(&goal.stem(self.subject))?;
        self.count(goal).ok().filter(|way| way.left().next().is_none())
    }

    fn count(self, goal: Goal) -> Result<Way, Error> {
        let mut offers = self.sweeps(goal);
        offers.extend(self.powering(goal));
        offers.extend(self.corners(goal, false)?);
        let is_wanted = |method| self.is_wanted(goal, method);
        let is_last_resort = !offers.iter().any(|it| is_wanted(it.method));
        if is_last_resort
            && goal.symmetry == Symmetry::IDENTITY
            && !is_wanted(Method::Liberties)
            && self.subject.part.is_none()
        {
            return Err(Error::InvalidOptions(match self.method() {
                Some(Method::Corners) => CORNERED_BOARDS,
                _ => "powering is for single boards that are at most 9 wide",
            }));
        }
        if is_last_resort || self.shelf.has_work(&self.placing_stem(goal)) {
            offers.push(self.placing(goal)?.into());
        } else if goal.symmetry.motion == Motion::QuarterTurn && self.subject.part.is_none() {
            // A quarter of a board may be placed before the corners have built their programs.
            offers.extend(self.placing(goal).map(Offer::from));
        }

        // The work that is nearest its end is worth most. The manifest settles a tie.
        let recorded = self.shelf.manifest(&goal.stem(self.subject)).map(|it| it.method);
        let started = offers.iter().filter(|it| it.is_started);
        let saved = started.min_by_key(|it| (it.seconds.to_bits(), Some(it.method) != recorded));
        let saved = saved.map(|it| (it.method, it.seconds));
        match saved {
            Some((method, _))
                if is_wanted(method) || is_last_resort && method == Method::Liberties =>
            {
                offers.retain(|it| it.is_started && it.method == method);
            }
            Some((method, seconds)) if seconds > 0.0 => {
                return Err(Error::ResumeNeedsMethod { path: self.shelf.location(), method });
            }
            _ => offers.retain(|it| {
                is_wanted(it.method) || is_last_resort && it.method == Method::Liberties
            }),
        }
        // A check comes before its count, so it may be all that is saved.
        let keeps_check = |method| self.check(goal, method).is_ok_and(|it| it.is_started);
        if let Some(method) = recorded.filter(|_| saved.is_none() && self.options.verify)
            && offers.iter().any(|it| it.method != method)
            && keeps_check(method)
        {
            offers.retain(|it| keeps_check(it.method));
            if offers.is_empty() {
                return Err(Error::ResumeNeedsMethod { path: self.shelf.location(), method });
            }
        }
        self.best(offers)
    }

    /// A route on which a fault in the count's own would not repeat.
    fn check(self, goal: Goal, counted_by: Method) -> Result<Way, Error> {
        let is_exact = matches!(counted_by, Method::Residues | Method::Corners | Method::Given);
        let goal = Goal { modulus: goal.modulus.filter(|_| !is_exact), is_check: true, ..goal };
        let by_corners = counted_by == Method::Corners;
        let mut offers = if by_corners { Vec::new() } else { self.sweeps(goal) };
        // Corners check modulo a prime of their own, which says nothing of a residue.
        if goal.modulus.is_none() && (by_corners || goal.symmetry == Symmetry::IDENTITY) {
            let sweeps_only = self.method() == Some(Method::Sweep) && !offers.is_empty();
            offers.extend(self.corners(goal, by_corners)?.filter(|_| !sweeps_only));
        }
        if offers.is_empty() { self.placing(goal) } else { self.best(offers) }
    }

    /// Work that is started, or else the fastest that fits, or else what comes nearest.
    fn best(self, offers: Vec<Offer>) -> Result<Way, Error> {
        let rank = |it: &Offer| {
            let shortfall = if it.is_started { (0, 0) } else { self.resources.shortfall(&it.cost) };
            (!it.is_started, shortfall, it.seconds.to_bits())
        };
        (offers.into_iter().min_by_key(rank).expect("some method always offers").way)()
    }

    pub(super) fn method(self) -> Option<Method> {
        self.subject.positions.by_liberties.then_some(Method::Liberties).or(self.options.method)
    }

    /// Whether the method that was asked for, or a part, allows this one.
    pub(super) fn is_wanted(self, goal: Goal, method: Method) -> bool {
        use Method::*;
        match (self.method(), self.subject.part) {
            _ if goal.is_check => true,
            (None | Some(Sweep), Some(_)) => {
                method == Residues || goal.symmetry != Symmetry::IDENTITY
            }
            (None, None) => true,
            (Some(Sweep), None) => matches!(method, Sweep | Residues | Recurrence),
            (Some(wanted), _) => method == wanted,
        }
    }

    /// What the run holds beside any one task: the MPI library, and every term's itinerary.
    pub(super) fn kept(self) -> u64 {
        let subject = self.subject;
        let is_swept = subject.rectangles().is_some() && self.method() != Some(Method::Liberties);
        let is_placed =
            |(it, _): &(Symmetry, _)| it.motion != Motion::Identity || !(it.swaps || is_swept);
        let terms = subject.symmetries().filter(is_placed).count() * self.moduli().len();
        let each = subject.positions.points() * POINT_BYTES + subject.edges() * EDGE_BYTES;
        self.resources.library_bytes + ((terms as u64 * each) << u8::from(self.options.verify))
    }

    fn known(self, method: Method, count: Count) -> Way {
        let task = self.task(Work::Known(vec![count]), String::new(), None, Cost::default());
        Way { method, tasks: vec![task], is_started: false, parts: 1 }
    }

    fn placing(self, goal: Goal) -> Result<Way, Error> {
        let Resources { threads, budget, .. } = self.resources;
        self.subject.check_points()?;
        if self.must_fit && self.kept() > budget && !self.shelf.has_work(&self.placing_stem(goal)) {
            return Err(Error::MemoryOutgrown { available: budget });
        }
        let (modulus, network) = (placing_modulus(goal), self.subject.network(goal.symmetry));
        let tally = Tally::new(self.subject.by_stones, modulus);
        let itinerary = Itinerary::new(&network, tally, goal.is_check, self.job)?;
        // A product is held beside its factors, and beside the counts of the other terms.
        let counts = (3 + self.subject.symmetries().count() as u64) * itinerary.count_bytes;
        let (cost, taken) = Cost::of_placing(&itinerary, threads, budget, self.kept() + counts);
        let (work, stem) = (Work::Liberties(Arc::new(itinerary), taken), self.placing_stem(goal));
        let is_started = self.shelf.has_work(&stem);
        let tasks = vec![self.task(work, stem, modulus, cost)];
        Ok(Way { method: Method::Liberties, tasks, is_started, parts: 1 })
    }

    fn placing_stem(self, goal: Goal) -> String {
        let label = self.subject.label(goal.symmetry);
        format!("liberties.{label}{}", goal.arithmetic(placing_modulus(goal)))
    }

    /// A task for the subject's one board, whose snapshots serve any number of ranks.
    pub(super) fn task(
        self,
        work: Work,
        stem: String,
        modulus: Option<Modulus>,
        cost: Cost,
    ) -> Task {
        let start = match self.shelf.unfinished(&stem).into_iter().next() {
            _ if self.shelf.result(&stem, 1).is_some() => Start::Done,
            Some(it) => Start::Saved {
                path: it.path,
                ranks: self.resources.ranks,
                share_left: (1.0 - work.share_after(it.steps)).max(f64::EPSILON),
                taken_bytes: self.shelf.taken_bytes(&stem),
            },
            None => Start::Afresh,
        };
        let (lengths, keeping) = (self.subject.lengths(), Keeping::Snapshots { ranks: 1 });
        Task { work, stem, lengths, modulus, keeping, cost, start }
    }
}

fn placing_modulus(goal: Goal) -> Option<Modulus> {
    goal.modulus.or_else(|| goal.is_check.then(fresh_prime))
}
