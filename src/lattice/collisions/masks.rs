//! Bit masks that test a block of rows m, m + stride, m + 2 stride, ... at once.
//!
//! A mask joins two or three congruences, and its bit i says whether they admit i × stride. Its
//! period is odd and coprime to the stride, so every m is 8 × offset × stride for some offset
//! modulo the period: the bits for a block start on a whole byte, and need no shifting.
//!
//! ```text
//! for each block:
//!     offsets = (base + step) mod periods         one vector sum for all masks
//!     bits = AND of the first masks, each read at its offset
//!     if any bit is left, which is rare: AND the other masks, and report what is left then
//! ```

use fearless_simd::{Simd, SimdBase, SimdMask, u64x8};
use num_modular::ModularUnaryOps;

use super::residues::Rated;
use crate::sort;

const MASKS: usize = 16;
const VECTOR_BYTES: usize = 64;
const BLOCK_VECTORS: usize = 4;
const BLOCK_BYTES: usize = BLOCK_VECTORS * VECTOR_BYTES;
pub const BLOCK_BITS: u64 = 8 * BLOCK_BYTES as u64;

/// A longer mask joins more congruences, but the masks then crowd the second-level cache.
const MAX_PERIOD: u64 = 1 << 15;
/// Masks are applied without a test until a block is expected to have this many bits left.
const BITS_LEFT_AT_TEST: f64 = 0.15;

/// A byte offset within each mask.
pub type Offsets = [u32; MASKS];

pub struct Masks {
    /// Each mask's period, then enough of its repeats to read a block from any offset.
    bytes: Vec<u8>,
    starts: Offsets,
    periods: Offsets,
    /// How far the offsets move when m grows by one.
    rates: Offsets,
    /// How many masks come before the first test for an empty block.
    depth: usize,
}

impl Masks {
    pub fn new(ranked: &[Rated], stride: u64) -> Self {
        let groups = group(ranked, stride);
        let zeros = [0; MASKS];
        let mut masks =
            Self { bytes: Vec::new(), starts: zeros, periods: zeros, rates: zeros, depth: 0 };
        let mut bits_left = BLOCK_BITS as f64;
        for (index, group) in groups.iter().enumerate() {
            let period: u64 = group.iter().map(Rated::period).product();
            let start = masks.bytes.len();
            masks.bytes.resize(start + period as usize + BLOCK_BYTES, u8::MAX);
            group.iter().for_each(|member| strike(&mut masks.bytes[start..], member, stride));
            masks.starts[index] = start as u32;
            masks.periods[index] = period as u32;
            // Only an empty group, whose offset stays at zero, has no inverse.
            masks.rates[index] = (8 * stride).invm(&period).unwrap_or(0) as u32;
            masks.depth += usize::from(bits_left > BITS_LEFT_AT_TEST);
            bits_left *= density(group);
        }
        masks
    }

    /// Where the block that starts at m is. The offsets of a sum are the sums of the offsets.
    pub fn offsets(&self, m: i64) -> Offsets {
        std::array::from_fn(|index| {
            let period = i64::from(self.periods[index]);
            (m.rem_euclid(period) * i64::from(self.rates[index]) % period) as u32
        })
    }

    /// Sieves the block at `base` plus each of `steps`. Gives each surviving step and bit.
    #[inline(always)]
    pub fn sweep<S: Simd>(&self, simd: S, base: &Offsets, steps: &[Offsets]) -> Vec<(usize, u64)> {
        let mut survivors = Vec::new();
        let bytes = self.bytes.as_slice();
        for (step_index, step) in steps.iter().enumerate() {
            let mut places = self.starts;
            for index in 0..MASKS {
                let sum = base[index].wrapping_add(step[index]);
                let offset = sum.min(sum.wrapping_sub(self.periods[index]));
                places[index] = places[index].wrapping_add(offset);
            }
            let (first, others) = places.split_at(self.depth);
            let mut block = Block([u64x8::splat(simd, u64::MAX); BLOCK_VECTORS]);
            block.apply(bytes, first);
            if block.is_empty() {
                continue;
            }
            block.apply(bytes, others);
            if !block.is_empty() {
                report(block.0.map(SimdBase::to_array), step_index, &mut survivors);
            }
        }
        survivors
    }
}

struct Block<S: Simd>([u64x8<S>; BLOCK_VECTORS]);

impl<S: Simd> Block<S> {
    #[inline(always)]
    fn apply(&mut self, bytes: &[u8], places: &[u32]) {
        for &place in places {
            let mask = &bytes[place as usize..place as usize + BLOCK_BYTES];
            for index in 0..BLOCK_VECTORS {
                let words =
                    bytemuck::pod_read_unaligned(&mask[index * VECTOR_BYTES..][..VECTOR_BYTES]);
                self.0[index] &= u64x8::load_array(self.0[index].simd, words);
            }
        }
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        let mut union = self.0[0];
        for index in 1..BLOCK_VECTORS {
            union |= self.0[index];
        }
        union.simd_eq(0).all_true()
    }
}

#[cold]
fn report(block: [[u64; 8]; BLOCK_VECTORS], step: usize, survivors: &mut Vec<(usize, u64)>) {
    for (index, &word) in (0..).zip(block.as_flattened()) {
        let mut bits = u64::from_le(word);
        while bits != 0 {
            survivors.push((step, 64 * index + u64::from(bits.trailing_zeros())));
            bits &= bits - 1;
        }
    }
}

/// Shares out the best congruences that the wheel has left, with the strictest group first.
fn group<'a>(ranked: &[Rated<'a>], stride: u64) -> [Vec<Rated<'a>>; MASKS] {
    let mut free = ranked.to_vec();
    free.retain(|rated| rated.is_coprime_to(2 * stride));
    let mut groups = std::array::from_fn(|_| {
        let (mut group, mut period) = (Vec::new(), 1);
        // The best that is left, then the strictest that still fit beside it.
        let mut next = free.first().copied();
        while let Some(member) = next {
            free.retain(|rated| rated.is_coprime_to(member.period()));
            period *= member.period();
            group.push(member);
            let fitting = free.iter().filter(|rated| period * rated.period() <= MAX_PERIOD);
            next = fitting.min_by(|a, b| a.density().total_cmp(&b.density())).copied();
        }
        group
    });
    sort::by(&mut groups, |a, b| density(a).total_cmp(&density(b)));
    groups
}

fn density(group: &[Rated]) -> f64 {
    group.iter().map(Rated::density).product()
}

/// Clears each bit i of `mask` for which `member` rejects i × stride.
fn strike(mask: &mut [u8], member: &Rated, stride: u64) {
    let period = member.period();
    let admits = |bit: u64| u8::from(member.congruence.admits(bit * (stride % period)));
    let byte = |index: u64| (0..8).fold(0, |byte, bit| byte | admits(8 * index + bit) << bit);
    let pattern: Vec<u8> = (0..period).map(byte).collect();
    for repeat in mask.chunks_mut(pattern.len()) {
        repeat.iter_mut().zip(&pattern).for_each(|(byte, kept)| *byte &= kept);
    }
}
