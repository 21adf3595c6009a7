//! Large buffers of cache lines. They are not on the heap, so the memory plan holds whatever the
//! allocator does.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use crate::Job;
use crate::aligned::{Aligned, CACHE_LINE};

pub const PAGE_LINES: usize = (4 << 10) / CACHE_LINE;
const HUGE_PAGE_LINES: usize = (2 << 20) / CACHE_LINE;

/// One entry for each lane of a band.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Line([u8; CACHE_LINE]);

impl Line {
    pub const ZERO: Self = Self([0; CACHE_LINE]);
}

pub type Lines = Aligned<Line>;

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
