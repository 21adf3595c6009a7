//! The search that cannot fail, in about the time of a count.
//!
//! A layer has a bit for each pair (j, k) that the walkers can reach. Only every 63rd is kept. On the
//! way back from the middle, the pairs that can lead to a given one fill a window of 64 by 64, so
//! the layers between two kept ones are found again at one word a row.

use std::ops::Range;

use super::Pair;
use crate::Job;
use crate::aligned::{OutOfMemory, zeros};
use crate::maze::Error;
use crate::maze::walk::Walk;

const WORD: usize = u64::BITS as usize;
const SPACING: usize = WORD - 1;

pub fn bytes(walk: &Walk) -> usize {
    let layer = (walk.height + 1) * (walk.height.div_ceil(WORD) + 1) * size_of::<u64>();
    layer.saturating_mul(walk.last_step() / SPACING + 2)
}

/// The places of the walkers on a palindromic path, step by step.
pub fn search(walk: Walk, job: &Job) -> Result<Option<Vec<Pair>>, Error> {
    Finder { walk, fronts: Vec::new(), masks: [0; 256] }.search(job)
}

/// A bit for each pair in a rectangle. Those outside the band may be stale.
#[derive(Clone)]
struct Layer {
    js: Range<usize>,
    ks: Range<usize>,
    /// A column for each 64 places k, with a word for each j. The first row and column are zeros.
    words: Vec<u64>,
}

impl Layer {
    fn new(js: Range<usize>, ks: Range<usize>) -> Result<Self, OutOfMemory> {
        let words = zeros((js.len() + 1) * (ks.len().div_ceil(WORD) + 1))?;
        Ok(Self { js, ks, words })
    }

    /// Where the word of a pair is, and its bit.
    fn place(&self, (j, k): Pair) -> (usize, usize) {
        let (row, bit) = (j - self.js.start, k - self.ks.start);
        ((bit / WORD + 1) * (self.js.len() + 1) + row + 1, bit % WORD)
    }

    fn has(&self, pair: Pair) -> bool {
        self.js.contains(&pair.0) && self.ks.contains(&pair.1) && {
            let (word, bit) = self.place(pair);
            self.words[word] >> bit & 1 == 1
        }
    }

    /// The pairs from which the walkers can come to `(j, k)` before the next kept layer.
    fn window(&self, (j, k): Pair) -> Result<Self, OutOfMemory> {
        let [js, ks] = [j, k].map(|place| place.saturating_sub(SPACING)..place + 1);
        let mut window = Self::new(js.clone(), ks.clone())?;
        for j in js {
            let ((low, shift), (high, _)) = (self.place((j, ks.start)), self.place((j, k)));
            let both = u128::from(self.words[high]) << WORD | u128::from(self.words[low]);
            let (word, _) = window.place((j, ks.start));
            window.words[word] = (both >> shift) as u64;
        }
        Ok(window)
    }
}

struct Finder<'a> {
    walk: Walk<'a>,
    /// The front walker's letters at the step in hand.
    fronts: Vec<u8>,
    /// For each letter, where the back walker reads it in the column in hand.
    masks: [u64; 256],
}

impl Finder<'_> {
    fn search(&mut self, job: &Job) -> Result<Option<Vec<Pair>>, Error> {
        let (walk, last) = (self.walk, self.walk.last_step());
        let whole = || Layer::new(0..walk.height, 0..walk.height);
        let (mut layer, mut next, mut kept) = (whole()?, whole()?, Vec::new());
        let (corners, _) = layer.place((0, 0));
        layer.words[corners] = walk.matches(0, 0, 0).into();
        for step in 0..last {
            if step.is_multiple_of(SPACING) {
                job.check()?;
                job.advance(SPACING.min(last - step) as u64);
                let mut copy = whole()?;
                copy.words.copy_from_slice(&layer.words);
                kept.push(copy);
            }
            if !self.advance(&layer, step + 1, &mut next) {
                return Ok(None);
            }
            std::mem::swap(&mut layer, &mut next);
        }
        let mut meetings =
            (0..walk.places(last)).flat_map(|j| walk.partners(last, j).map(move |k| (j, k)));
        let Some(meeting) = meetings.find(|&pair| layer.has(pair)) else { return Ok(None) };

        let mut places = vec![meeting; last + 1];
        for (index, kept) in kept.iter().enumerate().rev() {
            let steps = index * SPACING..last.min((index + 1) * SPACING);
            let mut layers = vec![kept.window(places[steps.end])?; steps.len()];
            for at in 1..layers.len() {
                let [from, to] = layers.get_disjoint_mut([at - 1, at]).expect("they differ");
                self.advance(from, steps.start + at, to);
            }
            for (step, layer) in steps.zip(&layers).rev() {
                let (j, k) = places[step + 1];
                let mut sources = [(0, 1), (1, 0), (0, 0), (1, 1)]
                    .into_iter()
                    .map(|(a, b)| (j.wrapping_sub(a), k.wrapping_sub(b)));
                places[step] = sources.find(|&pair| layer.has(pair)).expect("the pair was reached");
            }
        }
        Ok(Some(places))
    }

    /// Finds the layer of `step` from the one before, and says whether any pair may be left.
    fn advance(&mut self, from: &Layer, step: usize, to: &mut Layer) -> bool {
        let (walk, stride) = (&self.walk, from.js.len() + 1);
        let (places, band) = (walk.places(step), walk.band(step));
        let js = from.js.start..from.js.end.min(places);
        self.fronts.clear();
        self.fronts.extend(js.clone().map(|j| walk.front(step, j)));
        let (k_end, mut any) = (from.ks.end.min(places), 0);
        for k in (from.ks.start..k_end).step_by(WORD) {
            let backs = &mut [0; WORD][..WORD.min(k_end - k)];
            let first = js.start.max((band.start + 1).saturating_sub(k + backs.len()));
            let len = js.end.min(band.end - k).saturating_sub(first);
            if len == 0 {
                continue;
            }
            (k..)
                .zip(&mut *backs)
                .for_each(|(k, it)| *it = walk.maze.codes[walk.back_cell(step, k)]);
            walk.hide_walls(backs);
            (0..).zip(&*backs).for_each(|(bit, &it)| self.masks[usize::from(it)] |= 1u64 << bit);

            let (at, _) = from.place((first, k));
            let [here, before] =
                [at, at - stride].map(|at| from.words[at - 1..][..=len].array_windows());
            let rows = to.words[at..][..len].iter_mut().zip(&self.fronts[first - js.start..]);
            for ((word, &front), ([a, b], [c, d])) in rows.zip(here.zip(before)) {
                *word =
                    (a | b | (a | b) << 1 | (c | d) >> (WORD - 1)) & self.masks[usize::from(front)];
                any |= *word;
            }
            backs.iter().for_each(|&it| self.masks[usize::from(it)] = 0);
        }
        any != 0
    }
}
