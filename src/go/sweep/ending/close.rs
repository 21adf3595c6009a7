//! Ending the board at the frontier: every block left is a finished string, and weighs −1.
//! The two cases of an open block cancel, so only the empty stack counts.

use dashu_int::IBig;
use fearless_simd::Simd;

use crate::aligned::prefetch;
use crate::go::sweep::arithmetic::{Arithmetic, Lanes, Numbers, with_lanes};
use crate::go::sweep::tables::{Band, Half, Side, Tables};
use crate::go::sweep::vector::{Line, Slab};
use crate::go::sweep::word::{Kind, Stack, Word};
use crate::{Job, parallel};

const MOST_LANES: usize = 32;
const SLOTS_AHEAD: usize = 32;

/// A panel's slots by the kind of the centre point, then by the parity of their blocks.
type Classes = [[Vec<u32>; 2]; Kind::ALL.len()];

pub struct Close {
    /// By moving side.
    classes: [Classes; 2],
}

impl Close {
    pub fn new(tables: &Tables) -> Self {
        Self { classes: Side::BOTH.map(|side| classes(tables.half(side))) }
    }

    /// A slab's share of the count, where the frontier is level.
    pub fn count(
        &self,
        tables: &Tables,
        numbers: Numbers,
        slab: &Slab,
        planes: usize,
        job: &Job,
    ) -> IBig {
        let resting = tables.half(slab.resting);
        let of_band = |band: &Band| {
            let mut squares = Vec::new();
            slab.placement.list_squares(slab.resting, band, resting.lanes, &mut squares);
            let classes = &self.classes[slab.resting.other() as usize];
            let words = resting.words(slab.owner, band);
            let mut total = IBig::ZERO;
            for plane in (0..planes).rev().take_while(|_| !job.is_cancelled()) {
                let lines = &slab.lines[plane * slab.placement.plane_len..];
                let mut sum = 0;
                for (by_parity, touching) in
                    classes.iter().zip(band.touching).filter(|it| it.1 != 0)
                {
                    let [even, odd] = by_parity.each_ref().map(|slots| {
                        with_lanes!(numbers, job.simd(), lanes => lanes.sum_slots(lines, &squares, slots))
                    });
                    let words = words.iter().flatten().enumerate();
                    for (lane, &word) in words.filter(|(lane, _)| touching >> lane & 1 == 1) {
                        let swaps = if word == Word::EMPTY { 1 } else { 2 };
                        sum += swaps * (even[lane] - odd[lane]) * (-1i128).pow(word.blocks() % 2);
                    }
                }
                total = (total << numbers.digit_bits()) + sum;
            }
            total
        };
        let tiles = resting.tiles.iter().filter(|tile| tile.owner == slab.owner);
        let bands = tiles.flat_map(|tile| &tile.bands[tile.level(0)]);
        parallel::map(bands, of_band).into_iter().sum()
    }
}

fn classes(half: &Half) -> Classes {
    let mut classes = Classes::default();
    let mut empty_seen = false;
    for (word, slot) in half.panel(Stack::EMPTY).zip(0..) {
        let Some(word) = word else { continue };
        if word != Word::EMPTY || !std::mem::replace(&mut empty_seen, true) {
            let parity = word.blocks() as usize % 2;
            classes[word.colouring.centre(half.points).index()][parity].push(slot);
        }
    }
    classes
}

impl<S: Simd, A: Arithmetic> Lanes<S, A> {
    /// The sum of some slots in each lane, by halves that cannot overflow.
    #[inline(always)]
    fn sum_slots(self, lines: &[Line], squares: &[usize], slots: &[u32]) -> [i128; MOST_LANES] {
        let line = |slot: u32| &lines[squares[slot as usize / A::LANES] + slot as usize % A::LANES];
        let (mut low, mut high) = ([0i64; MOST_LANES], [0i64; MOST_LANES]);
        for (index, &slot) in slots.iter().enumerate() {
            prefetch(line(slots.get(index + SLOTS_AHEAD).copied().unwrap_or(slot)));
            let entries: &[A::Stored] = bytemuck::must_cast_slice(std::slice::from_ref(line(slot)));
            for lane in 0..A::LANES {
                let entry: i128 = entries[lane].into();
                low[lane] += i64::from(entry as u32);
                high[lane] += (entry >> 32) as i64;
            }
        }
        std::array::from_fn(|lane| (i128::from(high[lane]) << 32) + i128::from(low[lane]))
    }
}
