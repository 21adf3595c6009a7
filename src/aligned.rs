//! Flat buffers that start on a cache line, straight from the operating system.
//!
//! They arrive zeroed and untouched, so room that is never used costs nothing, and threads can share
//! the work of bringing the pages in. They go back when dropped, whatever the allocator would do.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

pub(crate) const CACHE_LINE: usize = 64;

/// The system had no room for this many bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OutOfMemory(pub usize);

/// An empty vector with room for `len` items.
pub(crate) fn with_capacity<T>(len: usize) -> Result<Vec<T>, OutOfMemory> {
    let mut items = Vec::new();
    items.try_reserve_exact(len).map_err(|_| OutOfMemory(len.saturating_mul(size_of::<T>())))?;
    Ok(items)
}

pub(crate) fn filled<T: Clone>(len: usize, item: T) -> Result<Vec<T>, OutOfMemory> {
    let mut items = with_capacity(len)?;
    items.resize(len, item);
    Ok(items)
}

/// A vector of `len` zeros, for a buffer that may be too small or too brief for pages of its own.
pub(crate) fn zeros<T: Pod>(len: usize) -> Result<Vec<T>, OutOfMemory> {
    bytemuck::allocation::try_zeroed_vec(len)
        .map_err(|()| OutOfMemory(len.saturating_mul(size_of::<T>())))
}

/// A slice of `T` whose first item starts a page. By default it is empty.
#[derive(Debug, Default)]
pub(crate) struct Aligned<T>(Option<MmapMut>, PhantomData<T>);

impl<T: Pod> Aligned<T> {
    /// At least one item, and at least `len`.
    pub fn zeroed(len: usize) -> Result<Self, OutOfMemory> {
        let bytes = len.max(1).saturating_mul(size_of::<T>());
        let pages = MmapMut::map_anon(bytes).map_err(|_| OutOfMemory(bytes))?;
        // Only advice: without huge pages a count is slower, and still right.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        Ok(Self(Some(pages), PhantomData))
    }
}

impl<T: Pod> Deref for Aligned<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        self.0.as_deref().map_or(&[], bytemuck::cast_slice)
    }
}

impl<T: Pod> DerefMut for Aligned<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        self.0.as_deref_mut().map_or(&mut [], bytemuck::cast_slice_mut)
    }
}

#[inline(always)]
#[allow(unused_variables, reason = "other targets have no stable prefetch")]
#[allow(unsafe_code, reason = "the intrinsic takes a pointer")]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and every x86-64 processor has it.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
}
