//! Which of the work in a folder a run can use.

use super::choice::Sweeps;
use super::resources::Drafter;
use crate::go::Event;
use crate::go::residues::product;
use crate::go::store::{Folder, Unfinished};
use crate::go::sweep::{Blueprint, Route};

pub struct Saved<'a> {
    pub folder: Option<&'a Folder<'a>>,
    pub drafter: &'a Drafter,
}

impl Saved<'_> {
    pub fn is_done(&self, route: Route) -> bool {
        self.folder.is_some_and(|it| it.result(route).is_some())
    }

    fn unfinished(&self, route: Route) -> Vec<Unfinished> {
        self.folder.map_or_else(Vec::new, |it| it.unfinished(route))
    }

    pub fn has_work(&self, route: Route) -> bool {
        self.is_done(route) || !self.unfinished(route).is_empty()
    }

    pub fn is_started(&self, sweeps: Sweeps) -> bool {
        self.folder.is_some_and(Folder::has_work)
            && sweeps.groups().any(|(group, shortest)| {
                let mut moduli = group.iter().copied().chain([product(&group)]);
                moduli.any(|modulus| self.has_work(sweeps.route(Some(modulus), shortest)))
            })
    }

    /// An engine that can go on from a route's saved work, if one fits.
    pub fn resumable(&self, route: Route, kept: u64) -> Option<Blueprint> {
        let usable = self.unfinished(route).into_iter().find(|it| self.obstacle(it).is_none())?;
        Some(self.drafter.blueprint(route, usable.layout, kept)).filter(|it| self.drafter.fits(it))
    }

    /// The warning for a route's saved work, if it has any that will not be used.
    pub fn passed_over(&self, route: Route) -> Option<Event> {
        let latest = self.unfinished(route).into_iter().next().filter(|_| !self.is_done(route))?;
        Some(self.obstacle(&latest).unwrap_or(Event::PassedOver { path: latest.path }))
    }

    fn obstacle(&self, Unfinished { path, layout, within_reach }: &Unfinished) -> Option<Event> {
        let (path, ranks) = (path.clone(), layout.ranks());
        if !within_reach {
            return Some(Event::NoScratch { path });
        }
        (ranks != self.drafter.resources.ranks).then_some(Event::OtherRanks { path, ranks })
    }
}
