//! The states between two stages.
//!
//! They lie in small chunks. What one stage has read, it writes the next stage's states into, so the
//! two together take little more than either.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::state::State;
use crate::go::Error;
use crate::go::liberties::budget::Budget;

const CHUNK_WORDS: usize = 512;
/// An eighth more covers a chunk's place in the lists, and the allocator's own share.
const CHUNK_BYTES: u64 = (CHUNK_WORDS * size_of::<u64>() * 9 / 8) as u64;
/// A bucket with the shortest lists.
pub const BUCKET_BYTES: u64 = 160;

/// Chunks go between a hand and the pool this many at a time.
const HANDFUL: usize = if cfg!(test) { 2 } else { 16 };

type Chunk = Box<[u64; CHUNK_WORDS]>;

/// A panic under a lock ends the count, so nothing that it spoiled is used.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Chunks are never freed, because the allocator would be slow to return them to the system.
pub struct Pool {
    pub budget: Budget,
    spare: Mutex<Vec<Chunk>>,
}

impl Pool {
    pub fn new(budget: Budget) -> Self {
        Self { budget, spare: Mutex::default() }
    }
}

/// One thread's spare chunks. It mostly fills those that it has just emptied, which are in its cache,
/// and so seldom waits for the pool's lock.
#[derive(Default)]
pub struct Hand(Vec<Chunk>);

impl Hand {
    fn take(&mut self, pool: &Pool) -> Result<Chunk, Error> {
        if self.0.is_empty() {
            let mut spare = lock(&pool.spare);
            let kept = spare.len().saturating_sub(HANDFUL);
            self.0.extend(spare.drain(kept..));
        }
        self.0.pop().map_or_else(|| fresh_chunk(&pool.budget), Ok)
    }

    fn put(&mut self, chunks: Vec<Chunk>, pool: &Pool) {
        self.0.extend(chunks);
        if self.0.len() > 3 * HANDFUL {
            let surplus = self.0.len() - 2 * HANDFUL;
            lock(&pool.spare).extend(self.0.drain(..surplus));
        }
    }
}

fn fresh_chunk(budget: &Budget) -> Result<Chunk, Error> {
    budget.take(CHUNK_BYTES)?;
    bytemuck::try_zeroed_box().map_err(|()| Error::AllocationFailed { bytes: CHUNK_BYTES })
}

/// States and their counts. A state may be there more than once.
#[derive(Default)]
pub struct Bucket {
    states: Stream,
    counts: Stream,
}

impl Bucket {
    pub fn len(&self) -> usize {
        self.states.len * size_of::<u64>() / size_of::<State>()
    }

    pub fn append(
        &mut self,
        states: &[State],
        counts: &[u64],
        hand: &mut Hand,
        pool: &Pool,
    ) -> Result<(), Error> {
        self.states.append(bytemuck::cast_slice(states), hand, pool)?;
        self.counts.append(counts, hand, pool)
    }

    /// Its states, and then their counts.
    pub fn bytes(&self) -> impl Iterator<Item = &[u8]> {
        [&self.states, &self.counts].into_iter().flat_map(|Stream { chunks, len }| {
            let starts = (0..*len).step_by(CHUNK_WORDS).zip(chunks);
            starts.map(move |(start, chunk)| {
                bytemuck::cast_slice(&chunk[..CHUNK_WORDS.min(len - start)])
            })
        })
    }

    /// Fills slices of exactly its size.
    pub fn empty_into(
        self,
        states: &mut [State],
        counts: &mut [u64],
        hand: &mut Hand,
        pool: &Pool,
    ) {
        self.states.empty_into(bytemuck::cast_slice_mut(states), hand, pool);
        self.counts.empty_into(counts, hand, pool);
    }
}

#[derive(Default)]
struct Stream {
    chunks: Vec<Chunk>,
    len: usize,
}

impl Stream {
    fn append(&mut self, mut words: &[u64], hand: &mut Hand, pool: &Pool) -> Result<(), Error> {
        while !words.is_empty() {
            let used = self.len % CHUNK_WORDS;
            if used == 0 {
                self.chunks.push(hand.take(pool)?);
            }
            let (head, rest) = words.split_at(words.len().min(CHUNK_WORDS - used));
            self.chunks[self.len / CHUNK_WORDS][used..][..head.len()].copy_from_slice(head);
            self.len += head.len();
            words = rest;
        }
        Ok(())
    }

    fn empty_into(self, out: &mut [u64], hand: &mut Hand, pool: &Pool) {
        assert_eq!(out.len(), self.len);
        for (out, chunk) in out.chunks_mut(CHUNK_WORDS).zip(&self.chunks) {
            out.copy_from_slice(&chunk[..out.len()]);
        }
        hand.put(self.chunks, pool);
    }
}
