//! One palindromic path.
//!
//! A layer has a bit for each pair (j, k) that the walkers can reach. Only every 63rd is kept. On the
//! way back from the middle, the pairs that can lead to a given one fill a window of 64 by 64, so
//! the layers between two kept ones are found again at one word a row.

use std::fmt::{self, Write};
use std::ops::Range;

use super::walk::Walk;
use super::{Error, Maze};
use crate::Job;
use crate::aligned::OutOfMemory;

const WORD: usize = u64::BITS as usize;
const SPACING: usize = WORD - 1;
const MAX_TABLE_BYTES: usize = 512 << 20;

/// A move to a neighbouring cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// To the next row.
    Down,
    /// To the next column.
    Right,
}

/// A way from the top-left cell to the bottom-right one. It displays as `D` and `R` moves.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path(Vec<Move>);

impl Path {
    /// Its moves, in order.
    pub fn moves(&self) -> &[Move] {
        &self.0
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|&it| f.write_char(if it == Move::Down { 'D' } else { 'R' }))
    }
}

/// One palindromic path, if there is any. A maze always gives the same one.
///
/// A maze that needs over 512 MiB of tables is refused: 6000×6000 is within the limit.
///
/// ```
/// use gridcount::{Job, maze::{self, Maze}};
///
/// let path = maze::path(&Maze::from_rows(["ABX", "YBA"])?, &Job::new())?;
/// assert_eq!(path.unwrap().to_string(), "RDR");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn path(maze: &Maze, job: &Job) -> Result<Option<Path>, Error> {
    let walk = Walk::new(maze);
    let layer_bytes = (walk.height + 1) * (walk.height.div_ceil(WORD) + 1) * size_of::<u64>();
    if layer_bytes.saturating_mul(walk.last_step() / SPACING + 2) > MAX_TABLE_BYTES {
        let limit = "too large to find a path in: the limit is 512 MiB of tables (about 6000x6000)";
        return Err(Error::TooLarge { limit });
    }
    job.begin(walk.last_step() as u64 + 1);
    let mut finder = Finder { walk, fronts: Vec::new(), masks: [0; 256] };
    Ok(finder.search(job)?.map(|places| joined(&walk, &places)))
}

/// The places of the two walkers.
type Pair = (usize, usize);

/// The path on which the walkers are in these places, step by step.
fn joined(walk: &Walk, places: &[Pair]) -> Path {
    let is_upright = walk.maze.rows <= walk.maze.cols;
    let turn = |descends: bool| if descends == is_upright { Move::Down } else { Move::Right };
    let (j, k) = places[places.len() - 1];
    let middle = (!walk.ends_on_one_cell()).then_some(j + k + 1 < walk.height);
    let front = places.array_windows().map(|[from, to]| to.0 > from.0);
    let back = places.array_windows().rev().map(|[from, to]| to.1 > from.1);
    Path(front.chain(middle).chain(back).map(turn).collect())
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
        let len = (js.len() + 1) * (ks.len().div_ceil(WORD) + 1);
        let words = bytemuck::allocation::try_zeroed_vec(len).map_err(|()| OutOfMemory(8 * len))?;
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
