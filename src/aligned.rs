//! Flat buffers that start on a cache line.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

pub(crate) const CACHE_LINE: usize = 64;

/// The allocator had no room for this many bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OutOfMemory(pub usize);

/// An empty vector with room for `len` items.
pub(crate) fn with_capacity<T>(len: usize) -> Result<Vec<T>, OutOfMemory> {
    let mut items = Vec::new();
    items.try_reserve_exact(len).map_err(|_| OutOfMemory(len.saturating_mul(size_of::<T>())))?;
    Ok(items)
}

/// A slice of `T` whose first item starts a cache line. `T`'s size is its alignment.
#[derive(Debug, Default)]
pub(crate) struct Aligned<T> {
    items: Vec<T>,
    start: usize,
}

impl<T: Pod> Aligned<T> {
    pub fn zeroed(len: usize) -> Result<Self, OutOfMemory> {
        let spare = CACHE_LINE / size_of::<T>();
        let mut items: Vec<T> = bytemuck::allocation::try_zeroed_vec(len.saturating_add(spare))
            .map_err(|()| OutOfMemory(len.saturating_mul(size_of::<T>())))?;
        let start = items.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<T>();
        items.truncate(start + len);
        Ok(Self { items, start })
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[self.start..]
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[self.start..]
    }
}
