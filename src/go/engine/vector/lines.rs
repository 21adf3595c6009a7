//! Large buffers of cache lines, straight from the operating system.
//!
//! They arrive zeroed and untouched, so threads can share the work of bringing the pages in, and
//! they go back when dropped, so the memory plan holds whatever the allocator does.

use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use memmap2::MmapMut;
use rayon::prelude::*;

use crate::Job;
use crate::aligned::{CACHE_LINE, OutOfMemory};

pub const PAGE_LINES: usize = (4 << 10) / CACHE_LINE;
const HUGE_PAGE_LINES: usize = (2 << 20) / CACHE_LINE;

/// One entry for each lane of a band.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Line([u8; CACHE_LINE]);

impl Line {
    pub const ZERO: Self = Self([0; CACHE_LINE]);
}

pub struct Lines(MmapMut);

impl Lines {
    pub fn zeroed(count: usize) -> Result<Self, OutOfMemory> {
        let bytes = count.max(1).saturating_mul(CACHE_LINE);
        let pages = MmapMut::map_anon(bytes).map_err(|_| OutOfMemory(bytes))?;
        // Only advice: without huge pages the count is slower, and still right.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        Ok(Self(pages))
    }
}

impl Deref for Lines {
    type Target = [Line];

    fn deref(&self) -> &[Line] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Lines {
    fn deref_mut(&mut self) -> &mut [Line] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

pub fn clear(lines: &mut [Line]) {
    lines.par_chunks_mut(HUGE_PAGE_LINES).for_each(bytemuck::fill_zeroes);
}

/// Brings in zeroed pages, each by one thread. In a pass every thread would reach a new page at
/// once, and the kernel would clear it once for each of them.
pub fn bring_in(fresh: &mut [Line], job: &Job) {
    let chunks = fresh.par_chunks_mut(8 * HUGE_PAGE_LINES).with_max_len(1);
    chunks.filter(|_| !job.is_cancelled()).for_each(|chunk| {
        chunk.iter_mut().step_by(PAGE_LINES).for_each(bytemuck::write_zeroes);
    });
}

#[inline(always)]
#[allow(unused_variables, reason = "other targets have no stable prefetch")]
#[allow(unsafe_code, reason = "the intrinsic takes a pointer")]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and every x86-64 processor has it.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
}
