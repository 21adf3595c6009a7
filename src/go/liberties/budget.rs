//! Keeping count of memory, because the number of states cannot be known beforehand.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::Pod;
use memmap2::MmapMut;

use crate::go::Error;

/// The program itself, and what the allocator keeps to hand.
const PROCESS_BYTES: u64 = 14 << 20;
const THREAD_BYTES: u64 = 2 << 20;
const PAGE_BYTES: usize = 16 << 10;

/// What a process takes before it counts anything.
pub fn process_bytes() -> u64 {
    PROCESS_BYTES + THREAD_BYTES * rayon::current_num_threads() as u64
}

/// The threads that leave most of the memory to the states.
pub fn most_threads(memory: u64) -> usize {
    (memory.saturating_sub(PROCESS_BYTES) / (4 * THREAD_BYTES)).max(1) as usize
}

pub struct Budget {
    limit: u64,
    taken: AtomicU64,
}

impl Budget {
    pub fn new(limit: u64) -> Result<Self, Error> {
        let budget = Self { limit, taken: AtomicU64::new(0) };
        budget.take(process_bytes())?;
        Ok(budget)
    }

    pub fn limit(&self) -> u64 {
        self.limit
    }

    pub fn taken(&self) -> u64 {
        self.taken.load(Relaxed)
    }

    /// Call it before the memory is allocated.
    pub fn take(&self, bytes: u64) -> Result<(), Error> {
        let within = |taken: u64| taken.checked_add(bytes).filter(|&sum| sum <= self.limit);
        match self.taken.fetch_update(Relaxed, Relaxed, within) {
            Ok(_) => Ok(()),
            Err(_) => Err(Error::MemoryOutgrown { available: self.limit }),
        }
    }

    pub fn give_back(&self, bytes: u64) {
        self.taken.fetch_sub(bytes, Relaxed);
    }
}

/// Working space that grows. It is mapped, because an allocator might keep the outgrown space
/// resident.
#[derive(Default)]
pub struct Pages<T> {
    map: Option<MmapMut>,
    item: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    /// The first `len` items. If they were not there, all items are lost.
    pub fn first(&mut self, len: usize, budget: &Budget) -> Result<&mut [T], Error> {
        if len > self.len() {
            budget.give_back(self.map.take().map_or(0, |map| map.len() as u64));
            let bytes = ((len + len / 4) * size_of::<T>()).next_multiple_of(PAGE_BYTES);
            budget.take(bytes as u64)?;
            let refused = |_| Error::AllocationFailed { bytes: bytes as u64 };
            self.map = Some(MmapMut::map_anon(bytes).map_err(refused)?);
        }
        Ok(&mut self[..len])
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.map.as_deref().map_or(&[], bytemuck::cast_slice)
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        self.map.as_deref_mut().map_or(&mut [], bytemuck::cast_slice_mut)
    }
}
