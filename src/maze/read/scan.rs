//! Checking every byte of a long row, which is most of the work of reading it.

use std::ops::RangeInclusive;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::Simd;
use crate::simd::dispatch;

/// Whether every byte is in `range`, once its `ignored` bits are set.
#[inline]
pub(super) fn all_within(text: &[u8], ignored: u8, range: RangeInclusive<u8>) -> bool {
    let (first, last) = range.into_inner();
    let furthest = match text.len() {
        ..64 => furthest(text, ignored, first),
        _ => furthest_by_vectors(Simd::default(), text, ignored, first),
    };
    furthest <= last - first
}

/// How far any byte is past `first`. With no early exit, this vectorises.
#[inline(always)]
fn furthest(text: &[u8], ignored: u8, first: u8) -> u8 {
    text.iter().fold(0, |most, byte| most.max((byte | ignored).wrapping_sub(first)))
}

/// The last vector overlaps the one before it, so that no bytes are left over.
fn furthest_by_vectors(simd: Simd, text: &[u8], ignored: u8, first: u8) -> u8 {
    let last = text.last_chunk().expect("the text fills a vector");
    dispatch!(simd, simd => {
        let mut most = (u8x64::load_array_ref(simd, last) | ignored) - first;
        for bytes in text.as_chunks().0 {
            most = most.max((u8x64::load_array_ref(simd, bytes) | ignored) - first);
        }
        furthest(&most.to_array(), 0, 0)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_odd_byte_is_found_wherever_it_is() {
        for len in [1, 63, 64, 65, 127, 128, 200] {
            let letters: Vec<u8> = b"AZaz".iter().copied().cycle().take(len).collect();
            assert!(all_within(&letters, 0x20, b'a'..=b'z'));
            for (at, odd) in (0..len).flat_map(|at| b"\0@[`{\xc1\xff".map(|odd| (at, odd))) {
                let mut text = letters.clone();
                text[at] = odd;
                assert!(!all_within(&text, 0x20, b'a'..=b'z'), "{odd} at {at} of {len}");
                for simd in Simd::available().into_iter().filter(|_| len >= 64) {
                    let found = furthest_by_vectors(simd, &text, 0x20, b'a');
                    assert_eq!(found, furthest(&text, 0x20, b'a'), "{simd}");
                }
            }
        }
    }
}
