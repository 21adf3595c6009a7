//! Prefixes of palindromes, and the letters that extend them.
//!
//! Once a prefix is fixed the walkers are independent, so all that matters about it is the set of
//! places where each may be. A table of the pairs that can still finish keeps every search out of
//! dead ends.

use crate::Job;
use crate::aligned::zeros;
use crate::maze::Error;
use crate::maze::recurrence::{Any, squares};
use crate::maze::walk::Walk;

const BITS: usize = u64::BITS as usize;
const MAX_BYTES: usize = 512 << 20;
/// What a search may keep for each step, besides the table.
const BYTES_PER_STEP: usize = 256;

/// Where the walkers may be after reading a prefix: two sets of places, as bits.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Ends(Box<[u64]>);

impl Ends {
    fn nowhere(places: usize) -> Self {
        Self(vec![0; 2 * places.div_ceil(BITS)].into())
    }

    /// The empty prefix, which the corners extend.
    pub fn start() -> Self {
        Self([1, 1].into())
    }

    /// The front walker's set, and the back walker's.
    pub fn sets(&self) -> [&[u64]; 2] {
        self.0.split_at(self.0.len() / 2).into()
    }
}

pub(super) fn members(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(index, &word)| {
        let nonzero = |word: u64| (word != 0).then_some(word);
        std::iter::successors(nonzero(word), move |word| nonzero(word & (word - 1)))
            .map(move |word| index * BITS + word.trailing_zeros() as usize)
    })
}

fn insert(set: &mut [u64], place: usize) {
    set[place / BITS] |= 1 << (place % BITS);
}

fn word(set: &[u64], index: usize) -> u64 {
    set.get(index).copied().unwrap_or(0)
}

pub(super) struct Prefixes<'a> {
    pub walk: Walk<'a>,
    /// For each step and place j, the set of places k from which the pair can finish a palindrome.
    viable: Vec<u64>,
    /// Where each step starts in `viable`.
    starts: Vec<usize>,
}

impl<'a> Prefixes<'a> {
    /// Builds the table, backwards from the middle, advancing `job` by one for each step.
    pub fn new(walk: Walk<'a>, job: &Job) -> Result<Self, Error> {
        let last = walk.last_step();
        let mut starts = Vec::new();
        let mut len = 0;
        for step in 0..=last {
            starts.push(len);
            len += walk.places(step) * walk.places(step).div_ceil(BITS);
            if len * size_of::<u64>() + step * BYTES_PER_STEP > MAX_BYTES {
                let limit =
                    "too large to spell out: the limit is 512 MiB of tables (about 2300x2300)";
                return Err(Error::TooLarge { limit });
            }
        }
        let mut viable = zeros(len)?;
        let mut places_of_letter = vec![0; 256 * walk.height.div_ceil(BITS)];
        for step in (0..=last).rev() {
            job.check()?;
            let places = walk.places(step);
            let words = places.div_ceil(BITS);
            let letter_set =
                |letter: u8| usize::from(letter) * words..(usize::from(letter) + 1) * words;
            (0..places)
                .for_each(|k| insert(&mut places_of_letter[letter_set(walk.back(step, k))], k));

            let (layer, later) = viable[starts[step]..].split_at_mut(places * words);
            let later_places = walk.places(step + 1);
            let later_words = later_places.div_ceil(BITS);
            for (j, set) in layer.chunks_exact_mut(words).enumerate() {
                if step == last {
                    walk.partners(step, j).for_each(|k| insert(set, k));
                } else {
                    let rows = [j, j + 1].map(|j| {
                        let row = if j < later_places {
                            &later[j * later_words..][..later_words]
                        } else {
                            &[]
                        };
                        (0..words + 1).map(|index| Any(word(row, index)))
                    });
                    set.iter_mut().zip(squares(rows)).for_each(|(bits, any)| *bits = any.0);
                }
                let matching = &places_of_letter[letter_set(walk.front(step, j))];
                set.iter_mut().zip(matching).for_each(|(bits, matching)| *bits &= matching);
            }
            (0..places)
                .for_each(|k| places_of_letter[letter_set(walk.back(step, k))][k / BITS] = 0);
            job.advance(1);
        }
        Ok(Self { walk, viable, starts })
    }

    /// Each letter that continues a prefix of `step` letters towards a palindrome, with the places
    /// that it leads to.
    pub fn extend(&self, step: usize, ends: &Ends) -> Vec<(u8, Ends)> {
        let places = self.walk.places(step);
        let words = places.div_ceil(BITS);
        let moved = |set, index: usize| {
            let carried = index.checked_sub(1).map_or(0, |below| word(set, below) >> (BITS - 1));
            word(set, index) | word(set, index) << 1 | carried
        };
        let reach: Vec<u64> = ends
            .sets()
            .into_iter()
            .flat_map(|set| (0..words).map(move |index| moved(set, index)))
            .collect();
        let (front, back) = reach.split_at(words);

        let mut extensions: Vec<(u8, Ends)> = Vec::new();
        for j in members(front).take_while(|&j| j < places) {
            let viable = &self.viable[self.starts[step] + j * words..][..words];
            let partners = viable.iter().zip(back).map(|(viable, reached)| viable & reached);
            if partners.clone().all(|bits| bits == 0) {
                continue;
            }
            let letter = self.walk.front(step, j);
            let index =
                extensions.iter().position(|(known, _)| *known == letter).unwrap_or_else(|| {
                    extensions.push((letter, Ends::nowhere(places)));
                    extensions.len() - 1
                });
            let (front, back) = extensions[index].1.0.split_at_mut(words);
            insert(front, j);
            back.iter_mut().zip(partners).for_each(|(bits, partners)| *bits |= partners);
        }
        extensions
    }
}
