//! One thread's space for taking a bucket through a stage.

use std::sync::Mutex;

use fearless_simd::Simd;

use super::index::Index;
use super::stage::Bucketing;
use super::state::State;
use super::step::{BATCH, LANES, Step};
use super::store::{Bucket, Hand, Pool, lock};
use crate::go::Error;
use crate::go::liberties::Colour;
use crate::go::liberties::budget::{Budget, Pages};
use crate::go::liberties::tally::{Shape, Tally};

/// States and their counts from row 1 on. Row 0 takes the dead, and is never read.
#[derive(Default)]
struct Rows {
    states: Pages<State>,
    counts: Pages<u64>,
}

#[derive(Default)]
pub struct Placer {
    rows: Rows,
    spare: Rows,
    /// The number of live states.
    len: usize,
    table: Pages<u32>,
    /// Where each state goes: to a row for each colour, or to a bucket.
    targets: Pages<u32>,
    /// A number for each bucket, which is zero except while bucketing.
    sizes: Pages<u32>,
    pub hand: Hand,
}

impl Placer {
    /// Takes in `bucket`, whose counts have the shape `stored`.
    pub fn load(
        &mut self,
        bucket: Bucket,
        stored: Shape,
        shape: Shape,
        pool: &Pool,
    ) -> Result<(), Error> {
        let (len, words) = (bucket.len(), shape.words());
        self.len = len;
        let states = &mut self.rows.states.first(1 + len + LANES, &pool.budget)?[1..][..len];
        let counts = &mut self.rows.counts.first((1 + len) * words, &pool.budget)?[words..];
        if stored == shape {
            bucket.empty_into(states, counts, &mut self.hand, pool);
        } else {
            let narrow = self.spare.counts.first(len * stored.words(), &pool.budget)?;
            bucket.empty_into(states, narrow, &mut self.hand, pool);
            stored.widen(narrow, shape, counts);
        }
        Ok(())
    }

    /// Places one point.
    #[inline(always)]
    pub fn advance<S: Simd>(
        &mut self,
        simd: S,
        step: &Step,
        tally: Tally,
        shape: Shape,
        budget: &Budget,
    ) -> Result<(), Error> {
        let (len, words) = (self.len, shape.words());
        let colours = Colour::ALL.into_iter().filter(|&colour| step.point.colours.has(colour));
        let targets = self.targets.first(3 * len, budget)?;
        let mut index = Index::new(
            simd,
            self.table.first(Index::table_len(len), budget)?,
            self.spare.states.first(3 * len + 2 + LANES, budget)?,
        );
        let mut successors = [[0; BATCH]; 3];
        let batches = self.rows.states[1..][..len.next_multiple_of(LANES)].chunks(BATCH);
        for (start, batch) in (0..len).step_by(BATCH).zip(batches) {
            step.apply(simd, batch, &mut successors);
            for colour in colours.clone() {
                let targets = &mut targets[colour as usize * len..][start..len];
                index.number(simd, &mut successors[colour as usize], targets);
            }
        }

        self.len = index.len() - 1;
        let sums = self.spare.counts.first(index.len() * words, budget)?;
        sums.fill(0);
        for colour in colours {
            let stones = if colour == Colour::Empty { 0 } else { step.point.weight as usize };
            let targets = &targets[colour as usize * len..][..len];
            tally.scatter(shape, &self.rows.counts[words..], stones, targets, sums);
        }
        std::mem::swap(&mut self.rows, &mut self.spare);
        Ok(())
    }

    /// Sorts the states by bucket, so that each bucket is locked once, and adds them to it.
    pub fn deal(
        &mut self,
        bucketing: Bucketing,
        shape: Shape,
        buckets: &[Mutex<Bucket>],
        pool: &Pool,
    ) -> Result<(), Error> {
        let (len, words, budget) = (self.len, shape.words(), &pool.budget);
        let states = &mut self.rows.states[1..][..len];
        let counts = &self.rows.counts[words..][..len * words];
        if let [only] = buckets {
            states.iter_mut().for_each(|state| *state = bucketing.deal(*state).0);
            return lock(only).append(states, counts, &mut self.hand, pool);
        }

        let (targets, met) = self.targets.first(2 * len, budget)?.split_at_mut(len);
        let sizes = self.sizes.first(buckets.len(), budget)?;
        let mut met_len = 0;
        for (state, target) in states.iter_mut().zip(&mut *targets) {
            (*state, *target) = bucketing.deal(*state);
            met[met_len] = *target;
            met_len += usize::from(sizes[*target as usize] == 0);
            sizes[*target as usize] += 1;
        }
        let (met, places) = (&met[..met_len], sizes);
        met.iter().fold(0, |start, &it| start + std::mem::replace(&mut places[it as usize], start));

        let sorted_states = self.spare.states.first(len, budget)?;
        let sorted_counts = self.spare.counts.first(len * words, budget)?;
        for ((&state, count), &target) in
            states.iter().zip(counts.chunks_exact(words)).zip(&*targets)
        {
            let place = places[target as usize] as usize;
            places[target as usize] += 1;
            sorted_states[place] = state;
            match *count {
                [word] => sorted_counts[place] = word,
                [low, high] => sorted_counts[2 * place..][..2].copy_from_slice(&[low, high]),
                _ => sorted_counts[place * words..][..words].copy_from_slice(count),
            }
        }
        let mut start = 0;
        for &bucket in met {
            let end = std::mem::take(&mut places[bucket as usize]) as usize;
            let counts = &sorted_counts[start * words..end * words];
            lock(&buckets[bucket as usize]).append(
                &sorted_states[start..end],
                counts,
                &mut self.hand,
                pool,
            )?;
            start = end;
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn counts(&self, shape: Shape) -> &[u64] {
        &self.rows.counts[shape.words()..][..self.len * shape.words()]
    }
}
