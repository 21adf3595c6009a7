//! The two layers that a sweep keeps, and the round that leads from one to the other.

use std::ops::Range;

use super::block::Block;
use super::fork;
use super::plan::{parts, round_length, steps, work_in};
use super::ring::Ring;
use super::round::{Round, hull};
use super::shape::Shape;
use super::spare::{self, Spare};
use super::tiles::{self, Share};
use crate::Job;
use crate::maze::Error;
use crate::maze::walk::Walk;

pub(super) struct Layers<'a, R: Ring> {
    walk: &'a Walk<'a>,
    ring: R,
    job: &'a Job,
    shape: Shape,
    latest: Vec<Block<R::Word>>,
    next: Vec<Block<R::Word>>,
    /// The steps that are still to come.
    left: Range<usize>,
    sources: Vec<Range<usize>>,
}

impl<'a, R: Ring<Word: Spare>> Layers<'a, R> {
    pub fn start(walk: &'a Walk, ring: R, job: &'a Job) -> Result<Self, Error> {
        let (shape, left) = (tiles::shape::<R>(job.simd()), steps(walk));
        let [mut latest, next] = R::Word::LAYERS.take();
        Block::recycle(&mut latest, 1)[0].start(walk, left.start - 1, shape)?;
        Ok(Self { walk, ring, job, shape, latest, next, left, sources: Vec::new() })
    }

    /// Whether the walkers have met, or have all died.
    pub fn is_done(&self) -> bool {
        self.left.is_empty() || self.latest.iter().flat_map(Block::live).all(|it| it.is_empty())
    }

    /// Makes one round. It must not be done yet.
    pub fn advance(&mut self) -> Result<(), Error> {
        let Self { walk, ring, job, shape, .. } = *self;
        let first_step = self.left.start;
        let layers = round_length(walk, first_step).min(self.left.len());
        self.find_sources(layers);
        let round = Round { walk, shape, first_step, layers, sources: &self.sources };
        let parts = parts(&round);
        fork::for_each(Block::recycle(&mut self.next, parts), |part, block| {
            job.check()?;
            let own = round.cut(part, parts)..round.cut(part + 1, parts);
            Share { ring, round: &round, before: &self.latest, own }
                .compute(job.simd(), block)
                .map_err(Error::from)
        })?;
        std::mem::swap(&mut self.latest, &mut self.next);
        job.advance(work_in(walk, first_step..first_step + layers));
        self.left.start += layers;
        Ok(())
    }

    /// Makes the rounds that are left, and adds up the counts of the walkers that meet.
    pub fn finish(&mut self) -> Result<u128, Error> {
        while !self.is_done() {
            self.advance()?;
        }
        let Self { walk, ring, job, shape, .. } = *self;
        job.advance(work_in(walk, self.left.clone()));
        let middle = walk.band(walk.last_step());
        let met = self.latest.iter().flat_map(|block| block.counts_in(middle.clone(), shape));
        Ok(ring.total(met, steps(walk).len()))
    }

    /// For each strip, the places j that are alive in it or in a strip at most `reach` before it.
    fn find_sources(&mut self, reach: usize) {
        let (sources, width) = (&mut self.sources, self.shape.width());
        sources.clear();
        for block in &self.latest {
            for (strip, live) in block.live().enumerate().filter(|(_, live)| !live.is_empty()) {
                let end = ((strip + 1) * width + reach).min(self.walk.height).div_ceil(width);
                sources.resize(sources.len().max(end), 0..0);
                for places in &mut sources[strip..end] {
                    *places = hull(places.clone(), live.clone());
                }
            }
        }
    }

    /// Leaves the memory to this thread's next maze.
    pub fn recycle(self) {
        if self.walk.height <= spare::MAX_HEIGHT {
            R::Word::LAYERS.set([self.latest, self.next]);
        }
    }
}
