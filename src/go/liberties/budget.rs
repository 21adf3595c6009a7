//! Keeping count of memory, because the number of states cannot be known beforehand.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::Pod;
use memmap2::MmapMut;

use crate::go::Error;

const PAGE_BYTES: usize = 16 << 10;

pub struct Budget {
    limit: u64,
    at_first: u64,
    taken: AtomicU64,
}

impl Budget {
    /// The process has `taken` bytes of its limit already.
    pub fn new(limit: u64, taken: u64) -> Self {
        Self { limit, at_first: taken, taken: taken.into() }
    }

    pub fn afresh(&self) -> Self {
        Self::new(self.limit, self.at_first)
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
