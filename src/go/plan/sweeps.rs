//! What the sweep offers for a plane rectangle: one sweep, residues, or powering.

use std::sync::Arc;
use std::{fs, path};

use super::choice::{Choice, Drafter, Moduli, Sweeps};
use super::costs::Cost;
use super::planner::{Offer, Planner};
use super::task::{Goal, Start, Task, Way, Work};
use crate::go::Method;
use crate::go::limits::{MAX_POWERED_WIDTH, MAX_WIDTH};
use crate::go::question::{Series, Symmetry};
use crate::go::recurrence::Powering;
use crate::go::residues::{Primes, fresh_prime, product};
use crate::go::store::{Keeping, Unfinished};
use crate::go::sweep::{Blueprint, Cut, Ending, Entry, Layout, Mark, Route, level_states};

/// No shorter board is worth powering.
const SHORTEST_POWERED: u64 = 100;

impl<'a> Planner<'a> {
    /// Each way that is started, and the best of those that are wanted.
    pub(super) fn sweeps(self, goal: Goal) -> Vec<Offer<'a>> {
        let Some(series) = self.swept(goal) else { return Vec::new() };
        let is_forced = self.subject.part.is_some() || self.method() == Some(Method::Residues);
        let all = match (goal.is_check, goal.modulus) {
            (true, None) => vec![Moduli::One(Some(fresh_prime())), Moduli::FreshPair],
            (is_check, modulus) if is_check || Entry::Bits32.holds(modulus) && !is_forced => {
                vec![Moduli::One(modulus)]
            }
            (_, modulus) => vec![Moduli::One(modulus), Moduli::Primes(self.primes(goal))],
        };
        let all = all.into_iter().map(|moduli| self.endings(goal, series, moduli));
        let (started, mut fresh): (Vec<_>, Vec<_>) =
            all.partition(|it| self.is_started(goal, it[0]));
        fresh.retain(|it| self.is_wanted(goal, method(it[0])));
        let started = started.into_iter().filter_map(|it| self.drafter().best(&[it]));
        let offer = |choice: Choice| Offer {
            method: method(choice.sweeps),
            cost: choice.cost,
            seconds: choice.seconds,
            is_started: false,
            way: Box::new(move || Ok(self.way(goal, choice, false))),
        };
        let fresh = self.drafter().best(&fresh).map(offer);
        started.map(|choice| self.way(goal, choice, true).into()).chain(fresh).collect()
    }

    /// A short sweep for the first terms, and then powering, if the board is a single long one.
    pub(super) fn powering(self, goal: Goal) -> Option<Offer<'a>> {
        let Series { last, .. } = self.swept(goal).filter(|it| it.boards() == 1)?;
        let (width, length) = (last.width(), last.length());
        // The orders grow fourfold with the width, and this spares short boards from working one out.
        let is_long = length >> (2 * width).saturating_sub(3) > 0 && length > SHORTEST_POWERED;
        let is_forced = self.method() == Some(Method::Recurrence) || self.shelf.has_any("terms.");
        if width > MAX_POWERED_WIDTH || !(is_long || is_forced) {
            return None;
        }
        let powering =
            Powering { width, length, modulus: goal.modulus, order: level_states(width) };
        let (cut, modulus, longest) =
            (Cut::middle(width), powering.term_modulus(), powering.terms());
        let route = Route { cut, shortest: 1, longest, modulus, ending: Ending::Close };
        let layout = Layout::in_memory(Entry::usual(modulus), self.resources.ranks);
        let kept = self.kept() + powering.memory() as u64;
        let blueprint = self.drafter().blueprint(route, layout, kept).into();
        let stem = format!("terms.{}", goal.arithmetic(modulus));
        let mut terms = self.sweep(stem, route, &blueprint, kept);
        if let Work::Sweep(route, blueprint) = terms.work {
            terms.cost = terms.cost.with_building(&blueprint);
            terms.work = Work::Terms(route, blueprint);
        }
        let (stem, cost) = (
            format!("power.{}", goal.arithmetic(goal.modulus)),
            Cost::of_power(powering, terms.cost, self.resources.threads, self.resources.budget),
        );
        let power = self.task(Work::Power(powering), stem, goal.modulus, cost);
        let tasks = if power.start == Start::Done { vec![power] } else { vec![terms, power] };
        let is_started = tasks.iter().any(|it| it.start != Start::Afresh);
        Some(Way { method: Method::Recurrence, tasks, is_started, parts: 1 }.into())
    }

    pub(super) fn primes(self, goal: Goal) -> Primes {
        let usual = self.subject.series.map_or(Primes::Pairs, |it| Primes::for_board(it.last));
        // Pairs do not suffice for a long board, whatever a folder may say.
        let recorded =
            self.shelf.primes(&goal.stem(self.subject)).filter(|_| usual == Primes::Pairs);
        recorded.unwrap_or(usual)
    }

    fn swept(self, goal: Goal) -> Option<Series> {
        let is_narrow = |it: &Series| it.last.width() <= MAX_WIDTH as usize;
        self.subject.rectangles().filter(|it| goal.symmetry == Symmetry::IDENTITY && is_narrow(it))
    }

    /// The sweeps with these moduli, by each ending that may be the better one. A check cuts the
    /// frontier in another place, and has no join.
    fn endings(self, goal: Goal, series: Series, moduli: Moduli) -> Vec<Sweeps> {
        // A count and its decimal digits, and a table's counts while they wait for others or are saved.
        let bytes = |exact: bool| if exact { 64 + series.last.points() / 5 } else { 64 };
        let saved = if self.options.checkpoint.is_some() { 3 } else { 0 };
        let waiting = match moduli {
            Moduli::One(modulus) => saved * bytes(modulus.is_none()),
            Moduli::FreshPair => saved * bytes(false),
            Moduli::Primes(_) => 24 * bytes(true),
        } + 4 * bytes(false) * u64::from(self.options.verify);
        let kept =
            self.kept() + 32 * bytes(self.options.modulus.is_none()) + series.boards() * waiting;
        let (cut, endings): (_, &[_]) = match (goal.is_check, series.boards()) {
            (true, _) => (Cut::off_centre(series.last.width()), &[Ending::Close]),
            (false, 1) => (Cut::middle(series.last.width()), &[Ending::Join]),
            (false, _) => (Cut::middle(series.last.width()), &[Ending::Join, Ending::Close]),
        };
        endings.iter().map(|&ending| Sweeps { series, cut, moduli, ending, kept }).collect()
    }

    fn is_started(self, goal: Goal, sweeps: Sweeps) -> bool {
        let has_work = |modulus| self.shelf.has_work(&goal.arithmetic(modulus));
        match sweeps.moduli {
            Moduli::One(modulus) => has_work(modulus),
            _ if !self.shelf.has_any(if goal.is_check { "verify-" } else { "mod-" }) => false,
            // A count that was asked for modulo one of these primes is no start on the others.
            _ => sweeps.groups().any(|(group, _)| {
                let has_work =
                    |it| has_work(it) && self.shelf.manifest(&goal.arithmetic(it)).is_none();
                group.iter().copied().chain([product(&group)]).any(|it| has_work(Some(it)))
            }),
        }
    }

    fn way(
        self,
        goal: Goal,
        Choice { sweeps, blueprint, cost, .. }: Choice,
        is_started: bool,
    ) -> Way {
        let (usual, mut tasks) = (Arc::new(blueprint), Vec::new());
        let is_hopeless = self.must_fit && !is_started && cost.memory > self.resources.budget;
        let is_own =
            |(index, _): &(usize, _)| self.subject.part.is_none_or(|part| part.has(*index));
        let groups = sweeps.groups().enumerate().filter(is_own);
        for (_, (group, shortest)) in groups.take(if is_hopeless { 1 } else { usize::MAX }) {
            let task = |modulus| {
                let route = sweeps.cheapest(sweeps.route(modulus, shortest), &usual);
                self.sweep(goal.arithmetic(modulus), route, &usual, sweeps.kept)
            };
            // A pair of primes goes on as it was begun: together, or apart.
            let whole = (!group.is_empty()).then(|| product(&group));
            let has_work = |modulus| self.shelf.has_work(&goal.arithmetic(modulus));
            let apart = || group.iter().map(|&it| task(Some(it))).collect::<Vec<_>>();
            let left = |tasks: &[Task]| {
                tasks.iter().map(Task::share_left).sum::<f64>() / tasks.len() as f64
            };
            tasks.extend(match (has_work(whole), group.iter().any(|&it| has_work(Some(it)))) {
                (true, true) => {
                    std::cmp::min_by_key(vec![task(whole)], apart(), |it| left(it).to_bits())
                }
                (false, is_begun) if is_begun || !usual.layout().entry.holds(whole) => apart(),
                _ => vec![task(whole)],
            });
        }
        if let Some(first) = tasks.iter_mut().find(|it| it.start != Start::Done) {
            first.cost = first.cost.with_building(&usual);
        }
        let parts = self.primes(goal).groups_for(sweeps.series.last);
        Way { method: method(sweeps), tasks, is_started, parts }
    }

    /// One sweep, on the `usual` engine unless it was begun on another, or with another ending.
    fn sweep(self, stem: String, route: Route, usual: &Arc<Blueprint>, kept: u64) -> Task {
        let Self { shelf, resources, options, .. } = self;
        let (lengths, modulus) = (route.shortest..=route.longest, route.modulus);
        let task = |route, blueprint: Arc<Blueprint>, scratch: Option<&_>, start| Task {
            cost: Cost::of_sweep(&blueprint, route),
            keeping: match scratch.filter(|_| blueprint.layout().on_disk) {
                Some(folder) => Keeping::OnDisk(Clone::clone(folder)),
                None => Keeping::Snapshots { ranks: resources.ranks },
            },
            work: Work::Sweep(route, blueprint),
            stem: stem.clone(),
            lengths: lengths.clone(),
            modulus,
            start,
        };
        let is_done = shelf.result(&stem, route.boards()).is_some();
        let saved = if is_done { Vec::new() } else { shelf.unfinished(&stem) };
        let known = if saved.is_empty() { 0 } else { shelf.counts(&stem).len() as u64 };
        let goes_on = |(saved, ending): (&Unfinished, Ending)| {
            let (mark, route) =
                (Mark::decode(saved.head, saved.steps, modulus)?, Route { ending, ..route });
            let is_as_named = mark.layout.ranks() == saved.ranks
                && mark.layout.on_disk == saved.scratch.is_some();
            mark.on(route, known).filter(|_| is_as_named)?;
            let blueprint = self.drafter().blueprint(route, mark.layout, kept);
            let start = Start::Saved {
                path: saved.path.clone(),
                ranks: saved.ranks,
                share_left: (1.0 - mark.passes as f64 / route.passes() as f64).max(f64::EPSILON),
                taken_bytes: shelf.taken_bytes(&stem),
            };
            let blueprint =
                if usual.serves(route, mark.layout) { usual.clone() } else { blueprint.into() };
            let task = task(route, blueprint, saved.scratch, start);
            let obstacles = (saved.ranks != resources.ranks, resources.shortfall(&task.cost).0);
            Some(((!mark.passes, obstacles, task.cost.seconds().to_bits()), task))
        };
        let is_table = self.subject.series.is_some_and(|it| it.boards() > 1);
        let may_differ = is_table && route.cut == Cut::middle(route.cut.width());
        let endings = [Ending::Join, Ending::Close]
            .map(|it| Some(it).filter(|_| may_differ || it == route.ending));
        let ways = saved
            .iter()
            .flat_map(|it| endings.into_iter().flatten().map(move |ending| (it, ending)));
        ways.filter_map(goes_on).min_by_key(|it| it.0).map(|it| it.1).unwrap_or_else(|| {
            let given = || {
                options
                    .scratch
                    .as_ref()
                    .and_then(|it| fs::canonicalize(it).or(path::absolute(it)).ok())
            };
            let start = match shelf.elsewhere(&stem) {
                _ if is_done => Start::Done,
                Some([path, scratch]) if given().as_ref() != Some(&scratch) => {
                    Start::Elsewhere { path, scratch }
                }
                _ => Start::Afresh,
            };
            task(route, usual.clone(), options.scratch.as_ref(), start)
        })
    }

    fn drafter(self) -> Drafter<'a> {
        Drafter { resources: self.resources, geometries: self.geometries }
    }
}

fn method(sweeps: Sweeps) -> Method {
    if matches!(sweeps.moduli, Moduli::One(_)) { Method::Sweep } else { Method::Residues }
}
