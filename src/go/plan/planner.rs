//! Planning the sweeps that count one series, given what is saved already.

use std::sync::Arc;

use super::choice::{self, Choice, Moduli, Sweeps};
use super::resources::Drafter;
use super::saved::Saved;
use super::task::{Method, SeriesPlan, Task, terms_route};
use crate::Modulus;
use crate::go::Part;
use crate::go::recurrence::Powering;
use crate::go::residues::{Primes, fresh_prime, product};
use crate::go::store::Folder;
use crate::go::sweep::{Cut, Ending, Entry, Layout, Route, level_states};
use crate::go::table::Series;

/// On any wider board, finding the recurrence takes longer than a million rows do.
const WIDEST_POWERED: usize = 9;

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
        if self.request.part.is_some() {
            return choice::best(self.drafter, &[&residues]);
        }
        if self.saved().is_done(route)
            || self.saved().resumable(route, single()[0].kept).is_some()
            || Entry::Bits32.holds(modulus)
        {
            return choice::best(self.drafter, &[&single]);
        }
        if modulus.is_none() && self.saved().is_started(residues()[0]) {
            return choice::best(self.drafter, &[&residues]);
        }
        choice::best(self.drafter, &[&single, &residues])
    }

    /// Whether the count and its check would fit, if nothing were saved.
    pub fn fits(&self) -> bool {
        let choice = self.choose();
        let is_powered = self.powered(&choice).is_some();
        (self.drafter.fits(&choice.blueprint) || is_powered)
            && self.check(&choice, is_powered).is_none_or(|it| self.drafter.fits(&it.blueprint))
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
        if let Some(check) = self.check(&choice, powered.is_some()) {
            self.add_tasks(&mut plan, check, true);
        }
        if let Some(task) = powered {
            (plan.method, plan.blueprint) = (Method::Recurrence, task.blueprint.clone());
            plan.tasks.push(task);
            return plan;
        }
        if method == Method::Residues && self.request.part.is_none() {
            plan.warnings.extend(self.saved().passed_over(self.single_route()));
        }
        self.add_tasks(&mut plan, choice, false);
        plan
    }

    /// The check that was asked for, by a route on which a fault in the usual one's tables, join or
    /// arithmetic would not repeat.
    fn check(&self, count: &Choice, is_powered: bool) -> Option<Choice> {
        if !self.request.verify {
            return None;
        }
        let Sweeps { moduli, kept, .. } = count.sweeps;
        let modulus =
            self.request.modulus.filter(|_| matches!(moduli, Moduli::One(_)) || is_powered);
        let (series, cut) = (self.series, Cut::off_centre(self.series.last.width()));
        let sweeps = |moduli| vec![Sweeps { series, cut, moduli, ending: Ending::Close, kept }];
        let one = || sweeps(Moduli::One(modulus.or_else(|| Some(fresh_prime()))));
        let pair = || sweeps(Moduli::FreshPair);
        Some(if modulus.is_some() || self.saved().is_started(one()[0]) {
            choice::best(self.drafter, &[&one])
        } else if self.saved().is_started(pair()[0]) {
            choice::best(self.drafter, &[&pair])
        } else {
            choice::best(self.drafter, &[&one, &pair])
        })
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
                && !self.saved().is_done(whole)
                && self.saved().resumable(whole, sweeps.kept).is_none()
            {
                let apart: Vec<_> = group.iter().map(|&prime| route(Some(prime))).collect();
                if !usual.layout().entry.holds(whole.modulus)
                    || apart.iter().any(|&it| self.saved().has_work(it))
                {
                    plan.warnings.extend(self.saved().passed_over(whole));
                    routes = apart;
                }
            }
            for route in routes {
                let (is_done, resumed) =
                    (self.saved().is_done(route), self.saved().resumable(route, sweeps.kept));
                plan.warnings.extend(self.saved().passed_over(route).filter(|_| resumed.is_none()));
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
        if self.saved().resumable(route, 0).is_some()
            || choice.sweeps.moduli != Moduli::One(route.modulus)
                && self.saved().is_started(choice.sweeps)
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
        let layout = Layout::in_memory(Entry::usual(terms.modulus), self.drafter.resources.ranks);
        let blueprint = self.drafter.blueprint(terms, layout, powering.memory() as u64).into();
        let task = Task {
            route,
            blueprint,
            powering: Some(powering),
            is_check: false,
            is_done: self.saved().is_done(route),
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
        let kept = 32 * bytes(self.request.modulus.is_none()) + series.boards() * waiting;
        let endings =
            [Ending::Join].into_iter().chain((series.boards() > 1).then_some(Ending::Close));
        endings.map(|ending| Sweeps { series, cut, moduli, ending, kept }).collect()
    }

    fn single_route(&self) -> Route {
        self.counting(Moduli::One(None))[0].route(self.request.modulus, self.series.first.length())
    }

    fn saved(&self) -> Saved<'_> {
        Saved { folder: self.folder, drafter: self.drafter }
    }

    fn primes(&self) -> Primes {
        self.folder.map_or_else(|| Primes::for_board(self.series.last), Folder::primes)
    }
}
