//! Large buffers of cache lines. They are not on the heap, so the memory plan holds whatever the
//! allocator does.

use bytemuck::{Pod, Zeroable};

use crate::aligned::{Aligned, CACHE_LINE};
use crate::{Job, parallel};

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
    parallel::for_each(lines.chunks_mut(HUGE_PAGE_LINES), bytemuck::fill_zeroes);
}

/// Gives some digits their spare bits back. Void entries may hold anything, so sums may wrap.
pub fn carry(below: &mut [Line], above: &mut [Line], bits: u32) {
    let [below, above] = [below, above].map(bytemuck::must_cast_slice_mut::<Line, i64>);
    for (below, above) in below.iter_mut().zip(above) {
        *above = above.wrapping_add(*below >> bits);
        *below &= (1 << bits) - 1;
    }
}

/// Brings in zeroed pages, each by one thread. In a pass every thread would reach a new page at
/// once, and the kernel would clear it once for each of them.
pub fn bring_in(fresh: &mut [Line], job: &Job) {
    parallel::for_each(fresh.chunks_mut(8 * HUGE_PAGE_LINES), |chunk| {
        if !job.is_cancelled() {
            chunk.iter_mut().step_by(PAGE_LINES).for_each(bytemuck::write_zeroes);
        }
    });
}

/// Gives back the pages of a large buffer that is done with, side by side. At the end of a count
/// one thread would do that for all, while the other cores wait.
#[allow(unsafe_code, reason = "no safe call discards pages")]
#[allow(unused_variables, reason = "other systems keep the pages until they are freed")]
pub fn discard(lines: &mut [Line]) {
    #[cfg(target_os = "linux")]
    if lines.len() >= HUGE_PAGE_LINES / 4 {
        use rustix::mm::{Advice, madvise};
        // The kernel would round a length up to a page, of which none is larger than this.
        let page = 64 * PAGE_LINES;
        let first = lines.as_ptr().align_offset(page * CACHE_LINE);
        let Some(lines) = lines.get_mut(first..) else { return };
        let whole = lines.len() - lines.len() % page;
        parallel::for_each(lines[..whole].chunks_mut(4 * HUGE_PAGE_LINES), |pages| {
            // SAFETY: these are whole pages, borrowed mutably, and the zeros that they become are lines.
            let _ = unsafe {
                madvise(pages.as_mut_ptr().cast(), size_of_val(pages), Advice::LinuxDontNeed)
            };
        });
    }
}
