//! How wide a digit may be, so that no sum can overflow its lane.

use super::circuit::{Circuit, Term};
use super::half::Half;
use crate::go::sweep::word::Stack;

/// Bounds the sum of the absolute coefficients in any entry after a pass: the circuits are run on
/// all ones, with every term added, and every import as often as any lane is fed.
pub struct Growth {
    /// By canonical stack and channel: the most feeds of any lane, and the stack that they come from.
    feeds: Vec<Vec<(f32, usize)>>,
    /// By stack: the bounds of the lines that it exports.
    exported: Vec<Vec<f32>>,
    pub largest: f32,
}

impl Growth {
    pub fn new(moving: &Half, resting: &Half) -> Self {
        let stacks = moving.stacks().len();
        let mut feeds = vec![vec![(0f32, 0); 3 * (moving.points + 1)]; stacks];
        for stack in moving.stacks() {
            for effect in stack.effects() {
                let channel = usize::from(effect.channel().0);
                feeds[stack.after(effect).index()][channel].1 = stack.canonical().index();
            }
        }
        for band in resting.tiles.iter().flat_map(|tile| &tile.bands) {
            for same in band.feeds.chunk_by(|a, b| a.0 == b.0) {
                let fed =
                    |lane| same.iter().filter(|it| it.1.lanes >> lane & 1 == 1).count() as f32;
                let (most, _) =
                    &mut feeds[band.stack.canonical().index()][usize::from(same[0].0.0)];
                *most = (0..resting.lanes).map(fed).fold(*most, f32::max);
            }
        }
        Self { feeds, exported: vec![Vec::new(); stacks], largest: 1.0 }
    }

    /// The bounds of a circuit's results and of its exports. All deeper stacks must be recorded.
    pub fn of(&self, stack: Stack, circuit: &Circuit) -> (f32, Vec<f32>) {
        let mut bounds = vec![1f32; circuit.inputs as usize];
        bounds.push(0.0);
        for sum in &circuit.sums {
            let terms = circuit.terms_of(sum).iter().map(|term| match *term {
                Term::Plus(value) | Term::Minus(value) => bounds[value as usize],
                Term::Import(channel, line) => {
                    let (feeds, source) = self.feeds[stack.index()][usize::from(channel.0)];
                    feeds * self.exported[source][line as usize]
                }
            });
            bounds.push(terms.sum());
        }
        let results = circuit.sections.iter().flat_map(|section| &section.results);
        let largest = results.map(|&value| bounds[value as usize]).fold(0.0, f32::max);
        (largest, circuit.exports.iter().map(|&(_, value)| bounds[value as usize]).collect())
    }

    pub fn record(&mut self, stack: Stack, (largest, exported): (f32, Vec<f32>)) {
        self.largest = self.largest.max(largest);
        self.exported[stack.index()] = exported;
    }
}

/// At the seam an entry gets twice its own, that of its severed state, and a term for each way to
/// split or reopen a block of either half. A half has a run of one colour on at most every other
/// point, and the centre's run is not one of those ways.
pub fn seam_growth(moving: &Half, resting: &Half) -> f64 {
    let ways = |half: &Half| 2 * half.points.div_ceil(2).saturating_sub(1);
    (3 + ways(moving) + ways(resting)) as f64
}

/// The widest digit that fits a signed 64-bit lane after a pass, with the carry from the digit
/// below, and whose sums in the join stay under 2^60.
pub fn safe_bits(pass_growth: f64, join_growth: f64) -> u32 {
    // The hundredth of a bit covers the rounding of the bounds themselves.
    let fits = |&bits: &u32| {
        let loaded = f64::from(bits).exp2() + f64::from(63 - bits).exp2();
        (loaded * pass_growth).log2() < 62.99 && f64::from(bits) + join_growth.log2() <= 60.0
    };
    (1..63).rev().find(fits).unwrap_or(0)
}

/// The digit that a width is swept with. Plans and snapshots need it without the tables, so it is
/// a formula, which every exact sweep checks against the bound from its tables.
pub fn digit_bits(width: usize) -> u32 {
    (63 - (3 * width as u32).div_ceil(2)).min(52)
}
