//! A board's count on its way: the product of the components behind it, and the one in hand.

use super::budget::Budget;
use super::run::{Placing, Workspace};
use super::tally::Counts;
use super::{Component, Itinerary};
use crate::go::Error;
use crate::go::record::{Decoder, Encoder, Flaw};
use crate::go::stepper::{Pause, Payload, Saved, Standing, Stepper, Value};
use crate::{Count, Job};

/// A step is a stage of a frontier, or a whole tree.
pub struct Counter<'a> {
    itinerary: &'a Itinerary,
    space: Workspace,
    /// The components that are behind it, and their points.
    done: usize,
    points: u64,
    product: Counts,
    placing: Option<Placing<'a>>,
    has_given: bool,
}

impl<'a> Counter<'a> {
    /// The process has `taken` bytes, and stays under `limit`.
    pub fn new(itinerary: &'a Itinerary, limit: u64, taken: u64) -> Self {
        let (space, product) = (Workspace::new(Budget::new(limit, taken)), Vec::new());
        Self { itinerary, space, done: 0, points: 0, product, placing: None, has_given: false }
    }

    /// Goes on with the component in hand, and gives its counts if that was its last step.
    fn step(&mut self, job: &Job) -> Result<Option<Counts>, Error> {
        let order = match &self.itinerary.components[self.done] {
            Component::Tree(tree) => return Ok(Some(vec![tree.count(job)?])),
            Component::Order(order) => order,
        };
        let placing = match self.placing.take() {
            Some(placing) => placing,
            None => Placing::start(order, &self.space)?,
        };
        let placing = placing.advance(self.itinerary.tally, &self.space, job)?;
        if placing.placed() == order.len() {
            return placing.total(self.itinerary.tally, &self.space).map(Some);
        }
        self.placing = Some(placing);
        Ok(None)
    }
}

impl Stepper for Counter<'_> {
    fn advance(&mut self, job: &Job, _: &Pause) -> Result<Option<Value>, Flaw> {
        let Itinerary { tally, components, .. } = self.itinerary;
        if let Some(component) = components.get(self.done)
            && let Some(factor) = self.step(job)?
        {
            self.product = tally.multiply(&self.product, &factor, job).map_err(Error::from)?;
            (self.done, self.points) = (self.done + 1, self.points + component.len() as u64);
        }
        self.has_given = self.done == components.len();
        Ok(self.has_given.then(|| {
            self.product.resize(self.product.len().max(1), 0u8.into());
            self.product.drain(..).map(Count).collect()
        }))
    }

    fn standing(&self) -> Standing {
        let placed = self.placing.as_ref().map_or(0, Placing::placed);
        Standing { steps: self.points + placed as u64, boards: self.has_given.into() }
    }

    fn work_done(&self) -> f64 {
        let behind: f64 = self.itinerary.components[..self.done].iter().map(Component::work).sum();
        behind + self.placing.as_ref().map_or(0.0, Placing::work_done)
    }

    fn restart(&mut self) -> Result<(), Error> {
        self.product = self.itinerary.tally.one_position(self.itinerary.settled_stones);
        (self.done, self.points, self.placing) = (0, 0, None);
        self.space.clear();
        Ok(())
    }

    fn save(&mut self) -> Payload<'_> {
        let mut head = Encoder::default();
        head.bytes(&Encoder::counts(&self.product.iter().cloned().map(Count).collect::<Vec<_>>()));
        [head.0.into()].into_iter().chain(self.placing.iter_mut().flat_map(Placing::save)).collect()
    }

    fn load(&mut self, Saved { mut file, steps, .. }: Saved) -> Result<u64, Flaw> {
        self.restart()?;
        let len = file.number()?;
        let product = Decoder(&file.take(len)?).counts().unwrap_or_default();
        self.product = product.into_iter().map(|it| it.0).collect();
        for component in &self.itinerary.components {
            let placed = (steps - self.points) as usize;
            if placed < component.len() {
                if let (Component::Order(order), 1..) = (component, placed) {
                    self.placing = Some(Placing::load(order, placed, &mut file, &self.space)?);
                }
                break;
            }
            (self.done, self.points) = (self.done + 1, self.points + component.len() as u64);
        }
        file.finish().map(|()| 0)
    }
}
