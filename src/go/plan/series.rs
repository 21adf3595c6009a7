//! The sweeps that count one series, given what is saved already.

use std::fmt;
use std::sync::Arc;

use super::choice::{self, Choice, Moduli, Sweeps};
use super::resources::Drafter;
use crate::Modulus;
use crate::go::engine::{Blueprint, Cut, Ending, Entry, Layout, Route, level_states};
use crate::go::recurrence::Powering;
use crate::go::residues::{Primes, fresh_prime, product};
use crate::go::store::{Folder, Unfinished};
use crate::go::table::Series;
use crate::go::{Event, Part};

/// On any wider board, finding the recurrence takes longer than a million rows do.
const WIDEST_POWERED: usize = 9;
/// A product of two machine words, in lines of work.
const WORK_PER_PRODUCT: f64 = 0.04;

/// How a board is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// By one sweep, with exact digits or the modulus that was asked for.
    Sweep,
    /// By a sweep for each of several moduli, and the Chinese remainder theorem.
    Residues,
    /// By powering the recurrence that a short sweep reveals.
    Recurrence,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Sweep => "one sweep",
            Self::Residues => "residues",
            Self::Recurrence => "recurrence",
        })
    }
}

/// One sweep, whose result a checkpoint keeps.
#[derive(Clone)]
pub struct Task {
    pub route: Route,
    pub blueprint: Arc<Blueprint>,
    /// If so, the sweep goes only as far as the recurrence needs.
    pub powering: Option<Powering>,
    pub is_check: bool,
    pub is_done: bool,
    /// The disk that its vector has taken already.
    pub reserved_bytes: u64,
}

impl Task {
    /// The route that the engine takes.
    pub fn swept(&self) -> Route {
        self.powering.map_or(self.route, |powering| terms_route(self.route, powering))
    }

    /// In lines of work at a pace of 1. This is the unit of progress.
    pub fn powering_work(&self) -> f64 {
        self.powering.map_or(0.0, |it| it.products() * WORK_PER_PRODUCT)
    }

    pub fn shares_engine(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.blueprint, &other.blueprint)
    }

    pub fn work(&self) -> f64 {
        self.blueprint.work(self.swept()) + self.powering_work()
    }
}

#[derive(Clone)]
pub struct SeriesPlan {
    pub series: Series,
    pub method: Method,
    pub primes: Primes,
    /// Checks come first, so that each count is checked as soon as it is known.
    pub tasks: Vec<Task>,
    /// The engine that the count would be made on, even if no task is left.
    pub blueprint: Arc<Blueprint>,
    pub warnings: Vec<Event>,
}

/// What is asked of every series of a table.
#[derive(Clone, Copy)]
pub struct Request {
    pub modulus: Option<Modulus>,
    pub verify: bool,
    pub part: Option<Part>,
}

pub struct Planner<'a> {
    pub series: Series,
    pub request: Request,
    pub drafter: &'a Drafter,
    pub folder: Option<&'a Folder<'a>>,
}

impl Planner<'_> {
    /// The way to count, which work in the folder settles whatever would fit today.
    pub fn choose(&self) -> Choice {
        let modulus = self.request.modulus;
        let single = || self.counting(Moduli::One(modulus));
        let residues = || self.counting(Moduli::Primes(self.primes()));
        let route = self.single_route();
        let has_work = self.folder.is_some_and(Folder::has_work);
        if self.request.part.is_some() {
            return choice::best(self.drafter, &[&residues]);
        }
        if self.is_done(route)
            || self.resumable(route, single()[0].kept).is_some()
            || Entry::Bits32.holds(modulus)
        {
            return choice::best(self.drafter, &[&single]);
        }
        if has_work && modulus.is_none() && self.is_started(residues()[0]) {
            return choice::best(self.drafter, &[&residues]);
        }
        choice::best(self.drafter, &[&single, &residues])
    }

    /// Whether the count and its check would fit, if nothing were saved.
    pub fn fits(&self) -> bool {
        let choice = self.choose();
        let modulus =
            self.request.modulus.filter(|_| matches!(choice.sweeps.moduli, Moduli::One(_)));
        let check_fits =
            || self.drafter.fits(&self.choose_check(modulus, choice.sweeps.kept).blueprint);
        (self.drafter.fits(&choice.blueprint) || self.powered(&choice).is_some())
            && (!self.request.verify || check_fits())
    }

    pub fn plan(&self, choice: Choice) -> SeriesPlan {
        let method = if matches!(choice.sweeps.moduli, Moduli::One(_)) {
            Method::Sweep
        } else {
            Method::Residues
        };
        let (primes, blueprint) = (self.primes(), Arc::new(choice.blueprint.clone()));
        let (tasks, warnings) = Default::default();
        let mut plan =
            SeriesPlan { series: self.series, method, primes, tasks, blueprint, warnings };
        let powered = self.powered(&choice);
        if self.request.verify {
            let modulus =
                self.request.modulus.filter(|_| method == Method::Sweep || powered.is_some());
            self.add_tasks(&mut plan, self.choose_check(modulus, choice.sweeps.kept), true);
        }
        if let Some(task) = powered {
            (plan.method, plan.blueprint) = (Method::Recurrence, task.blueprint.clone());
            plan.tasks.push(task);
            return plan;
        }
        if method == Method::Residues && self.request.part.is_none() {
            plan.warnings.extend(self.passed_over(self.single_route()));
        }
        self.add_tasks(&mut plan, choice, false);
        plan
    }

    /// By a route on which a fault in the usual one's tables, join or arithmetic would not repeat.
    fn choose_check(&self, modulus: Option<Modulus>, kept: u64) -> Choice {
        let (series, cut) = (self.series, Cut::off_centre(self.series.last.width()));
        let sweeps = |moduli| vec![Sweeps { series, cut, moduli, ending: Ending::Close, kept }];
        let one = || sweeps(Moduli::One(modulus.or_else(|| Some(fresh_prime()))));
        let pair = || sweeps(Moduli::FreshPair);
        if modulus.is_some() || self.is_started(one()[0]) {
            choice::best(self.drafter, &[&one])
        } else if self.is_started(pair()[0]) {
            choice::best(self.drafter, &[&pair])
        } else {
            choice::best(self.drafter, &[&one, &pair])
        }
    }

    fn add_tasks(
        &self,
        plan: &mut SeriesPlan,
        Choice { sweeps, blueprint, .. }: Choice,
        is_check: bool,
    ) {
        let usual = Arc::new(blueprint);
        let own = |&(index, _): &(usize, _)| self.request.part.is_none_or(|part| part.has(index));
        for (_, (group, shortest)) in sweeps.groups().enumerate().filter(own) {
            let route = |modulus| sweeps.cheapest(sweeps.route(modulus, shortest), &usual);
            let whole = route((!group.is_empty()).then(|| product(&group)));
            let mut routes = vec![whole];
            if group.len() > 1
                && !self.is_done(whole)
                && self.resumable(whole, sweeps.kept).is_none()
            {
                let apart: Vec<_> = group.iter().map(|&prime| route(Some(prime))).collect();
                if !usual.layout().entry.holds(whole.modulus)
                    || apart.iter().any(|&it| self.has_work(it))
                {
                    plan.warnings.extend(self.passed_over(whole));
                    routes = apart;
                }
            }
            for route in routes {
                let (is_done, resumed) = (self.is_done(route), self.resumable(route, sweeps.kept));
                plan.warnings.extend(self.passed_over(route).filter(|_| resumed.is_none()));
                let blueprint = match resumed {
                    Some(blueprint) if blueprint.layout() != usual.layout() => Arc::new(blueprint),
                    _ => usual.clone(),
                };
                let reserved_bytes = self.folder.map_or(0, |it| it.reserved_bytes(route));
                plan.tasks.push(Task {
                    route,
                    blueprint,
                    powering: None,
                    is_check,
                    is_done,
                    reserved_bytes,
                });
            }
        }
    }

    /// The task that powers a single long board, if that beats `choice`.
    pub fn powered(&self, choice: &Choice) -> Option<Task> {
        let (route, width) = (self.single_route(), self.series.last.width());
        // The orders grow fourfold with the width, and this spares short boards from working one out.
        let is_long = width <= WIDEST_POWERED
            && route.longest >> (2 * width).saturating_sub(3) > 0
            && route.longest > 100;
        if !is_long || self.series.boards() > 1 || self.request.part.is_some() {
            return None;
        }
        if self.resumable(route, 0).is_some()
            || choice.sweeps.moduli != Moduli::One(route.modulus) && self.is_started(choice.sweeps)
        {
            return None;
        }
        let powering = Powering {
            width,
            length: route.longest,
            modulus: route.modulus,
            order: level_states(width),
        };
        let terms = terms_route(route, powering);
        let entry = if Entry::Bits32.holds(terms.modulus) { Entry::Bits32 } else { Entry::Bits64 };
        let layout = Layout::in_memory(entry, self.drafter.resources.ranks);
        let blueprint = self.drafter.blueprint(terms, layout, powering.memory() as u64).into();
        let task = Task {
            route,
            blueprint,
            powering: Some(powering),
            is_check: false,
            is_done: self.is_done(route),
            reserved_bytes: 0,
        };
        let time = choice::time(&task.blueprint, terms) + task.powering_work();
        let wins = time < choice.time || !self.drafter.fits(&choice.blueprint);
        (wins && self.drafter.fits(&task.blueprint)).then_some(task)
    }

    /// The sweeps that count with these moduli, by each ending that may be the better one.
    fn counting(&self, moduli: Moduli) -> Vec<Sweeps> {
        let (series, cut) = (self.series, Cut::middle(self.series.last.width()));
        // A count and its decimal digits, and a table's counts while they wait for others or are saved.
        let bytes = |exact: bool| if exact { 64 + series.last.points() / 5 } else { 64 };
        let waiting = match moduli {
            Moduli::One(modulus) if self.folder.is_some() => 3 * bytes(modulus.is_none()),
            Moduli::One(_) => 64 * u64::from(self.request.verify),
            _ => 24 * bytes(true),
        };
        let kept = 64 * bytes(self.request.modulus.is_none()) + series.boards() * waiting;
        let endings =
            [Ending::Join].into_iter().chain((series.boards() > 1).then_some(Ending::Close));
        endings.map(|ending| Sweeps { series, cut, moduli, ending, kept }).collect()
    }

    fn single_route(&self) -> Route {
        self.counting(Moduli::One(None))[0].route(self.request.modulus, self.series.first.length())
    }

    fn primes(&self) -> Primes {
        self.folder.map_or_else(|| Primes::for_board(self.series.last), Folder::primes)
    }

    fn is_done(&self, route: Route) -> bool {
        self.folder.is_some_and(|it| it.result(route).is_some())
    }

    fn unfinished(&self, route: Route) -> Vec<Unfinished> {
        self.folder.map_or_else(Vec::new, |it| it.unfinished(route))
    }

    fn has_work(&self, route: Route) -> bool {
        self.is_done(route) || !self.unfinished(route).is_empty()
    }

    fn is_started(&self, sweeps: Sweeps) -> bool {
        self.folder.is_some_and(Folder::has_work)
            && sweeps.groups().any(|(group, shortest)| {
                let mut moduli = group.iter().copied().chain([product(&group)]);
                moduli.any(|modulus| self.has_work(sweeps.route(Some(modulus), shortest)))
            })
    }

    /// An engine that can go on from a route's saved work, if one fits.
    fn resumable(&self, route: Route, kept: u64) -> Option<Blueprint> {
        let usable = self.unfinished(route).into_iter().find(|it| self.obstacle(it).is_none())?;
        Some(self.drafter.blueprint(route, usable.layout, kept)).filter(|it| self.drafter.fits(it))
    }

    /// The warning for a route's saved work, if it has any that will not be used.
    fn passed_over(&self, route: Route) -> Option<Event> {
        let latest = self.unfinished(route).into_iter().next().filter(|_| !self.is_done(route))?;
        Some(self.obstacle(&latest).unwrap_or(Event::PassedOver { path: latest.path }))
    }

    fn obstacle(&self, Unfinished { path, layout, within_reach }: &Unfinished) -> Option<Event> {
        let (path, ranks) = (path.clone(), if layout.on_disk { 1 } else { layout.owners });
        if !within_reach {
            return Some(Event::NoScratch { path });
        }
        (ranks != self.drafter.resources.ranks).then_some(Event::OtherRanks { path, ranks })
    }
}

fn terms_route(route: Route, powering: Powering) -> Route {
    Route {
        shortest: 1,
        longest: powering.terms(),
        modulus: powering.term_modulus(),
        ending: Ending::Close,
        ..route
    }
}
