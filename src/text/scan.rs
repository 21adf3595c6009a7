//! Checking every byte of a long row, which is most of the work of reading it.

use std::ops::RangeInclusive;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::Simd;
use crate::simd::dispatch;

/// The bit that makes an ASCII letter lower case.
pub const LOWER: u8 = 0x20;

#[inline]
pub fn all_letters(text: &[u8]) -> bool {
    all_within(text, LOWER, b'a'..=b'z')
}

#[inline]
pub fn all_printable(text: &[u8]) -> bool {
    all_within(text, 0, b' '..=b'~')
}

/// Whether every byte is in `range`, once its `ignored` bits are set.
#[inline]
pub fn all_within(text: &[u8], ignored: u8, range: RangeInclusive<u8>) -> bool {
    let (first, last) = range.into_inner();
    match text.last_chunk() {
        None => text.iter().all(|byte| (byte | ignored).wrapping_sub(first) <= last - first),
        Some(end) => furthest(text, end, ignored, first) <= last - first,
    }
}

/// How far any byte is past `first`. The `end` overlaps the other vectors, so no bytes are left over.
fn furthest(text: &[u8], end: &[u8; 64], ignored: u8, first: u8) -> u8 {
    dispatch!(Simd::default(), simd => {
        let mut most = (u8x64::load_array_ref(simd, end) | ignored) - first;
        for bytes in text.as_chunks().0 {
            most = most.max((u8x64::load_array_ref(simd, bytes) | ignored) - first);
        }
        most.to_array().into_iter().fold(0, u8::max)
    })
}
