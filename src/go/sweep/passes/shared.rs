//! Lines that are reached without bounds checks or borrows. Unit tests check every access.
#![allow(unsafe_code, reason = "a band's squares are scattered, so no borrow can describe them")]

use std::marker::PhantomData;

use crate::aligned::prefetch;
use crate::go::sweep::tables::{Operand, bytes};
use crate::go::sweep::vector::Line;

/// Whether the conditions of `unsafe` functions are asserted. The standard library's own debug
/// checks would triple the time to build the kernels.
pub const CHECKED: bool = cfg!(test);

/// Lines that many threads may change at once, so long as each keeps to its own.
#[derive(Clone, Copy)]
pub struct SharedLines<'a> {
    start: *mut Line,
    len: usize,
    borrow: PhantomData<&'a mut [Line]>,
}

// SAFETY: lines are plain data, and every access makes its caller vouch that it has them to itself.
unsafe impl Send for SharedLines<'_> {}
// SAFETY: as for `Send`.
unsafe impl Sync for SharedLines<'_> {}

impl<'a> SharedLines<'a> {
    pub fn new(lines: &'a mut [Line]) -> Self {
        Self { start: lines.as_mut_ptr(), len: lines.len(), borrow: PhantomData }
    }

    pub fn len(self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn skip(self, start: usize) -> Self {
        assert!(start <= self.len);
        Self { start: self.start.wrapping_add(start), len: self.len - start, ..self }
    }

    /// # Safety
    ///
    /// The lines must be in range, and nothing may change them while the result is in use.
    #[inline(always)]
    pub unsafe fn run(self, start: usize, len: usize) -> &'a [Line] {
        assert!(!CHECKED || start + len <= self.len);
        // SAFETY: the caller vouches for them.
        unsafe { std::slice::from_raw_parts(self.start.add(start), len) }
    }

    /// # Safety
    ///
    /// The lines must be in range, and nothing else may use them while the result is in use.
    #[inline(always)]
    pub unsafe fn run_mut(self, start: usize, len: usize) -> &'a mut [Line] {
        assert!(!CHECKED || start + len <= self.len);
        // SAFETY: the caller vouches for them.
        unsafe { std::slice::from_raw_parts_mut(self.start.add(start), len) }
    }

    /// # Safety
    ///
    /// The line must be in range, and nothing else may use it while the result is in use.
    #[inline(always)]
    pub unsafe fn line(self, at: Operand) -> &'a mut Line {
        assert!(!CHECKED || bytes(at) < self.len * size_of::<Line>());
        // SAFETY: the caller vouches for it.
        unsafe { &mut *self.start.byte_add(bytes(at)) }
    }

    #[inline(always)]
    pub fn prefetch(self, line: usize) {
        prefetch(self.start.wrapping_add(line));
    }

    #[inline(always)]
    pub fn prefetch_operand(self, at: Operand) {
        prefetch(self.start.wrapping_byte_add(bytes(at)));
    }
}

/// The line at `at`, in entries that need not start on a cache line.
///
/// # Safety
///
/// All its `lanes` entries must be in range.
#[inline(always)]
pub unsafe fn unaligned<T>(entries: &[T], at: Operand, lanes: usize) -> &[T] {
    assert!(!CHECKED || bytes(at) / size_of::<T>() + lanes <= entries.len());
    // SAFETY: the caller vouches for the range.
    unsafe { std::slice::from_raw_parts(entries.as_ptr().byte_add(bytes(at)), lanes) }
}
