//! The sign with which two partitions of one colour's stones meet.
//!
//! Glued together, two partitions make some number of strings, and each string weighs −1. Black
//! and white strings never mix, so the sign of two states is a black sign times a white sign, and
//! one small table for each number of stones serves every skeleton.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::go::sweep::word::{Links, Skeleton, Stack, points_of};

/// A partition's number in the table for its number of stones.
pub type Partition = u16;

/// Signs that are applied together.
pub const ROW_BLOCK: usize = 32;

pub struct SignTable {
    numbers: FxHashMap<Links, Partition>,
    /// −1 where the sign is negative and 0 elsewhere, ready to be a mask. It is symmetric.
    negative: Vec<i8>,
}

impl SignTable {
    fn new(stones: usize) -> Self {
        let patterns = Skeleton::all_black(stones).patterns().into_iter();
        let partitions: Vec<Links> =
            patterns.filter(|it| it.stack == Stack::EMPTY).map(|it| it.links).collect();
        let blocks_of = |links: &Links| {
            let firsts = points_of(((1 << stones) - 1) & !links.back);
            firsts.map(|first| links.block(first).points()).collect::<Vec<u16>>()
        };
        let blocks: Vec<Vec<u16>> = partitions.iter().map(blocks_of).collect();
        let mut negative = vec![0; blocks.len().pow(2) + ROW_BLOCK];
        negative.par_chunks_mut(blocks.len()).zip(&blocks).with_min_len(64).for_each(
            |(row, upper)| {
                let mut strings = [0; 16];
                strings[..upper.len()].copy_from_slice(upper);
                for (sign, lower) in row.iter_mut().zip(&blocks) {
                    *sign = -((count_strings(strings, lower) % 2) as i8);
                }
            },
        );
        Self { numbers: partitions.into_iter().zip(0..).collect(), negative }
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    pub fn number(&self, links: Links) -> Partition {
        self.numbers[&links]
    }

    #[inline(always)]
    pub fn row(&self, partition: Partition) -> &[i8] {
        &self.negative[usize::from(partition) * self.len()..][..self.len()]
    }

    /// Some of a row. The last block may run past its end.
    #[inline(always)]
    pub fn block(&self, partition: Partition, block: usize) -> &[i8; ROW_BLOCK] {
        let start = usize::from(partition) * self.len() + block * ROW_BLOCK;
        self.negative[start..].first_chunk().expect("the table ends with a spare block")
    }
}

/// How many strings are left once each of `blocks` has merged the strings that it touches.
fn count_strings(mut strings: [u16; 16], blocks: &[u16]) -> usize {
    for &block in blocks.iter().filter(|block| !block.is_power_of_two()) {
        let merged = strings.iter().fold(0, |all, &it| all | if it & block != 0 { it } else { 0 });
        // The string with the block's first stone becomes the merged one.
        let first = block & block.wrapping_neg();
        for string in &mut strings {
            let rest = if *string & block != 0 { 0 } else { *string };
            *string = if *string & first != 0 { merged } else { rest };
        }
    }
    strings.iter().filter(|&&string| string != 0).count()
}

pub struct Signs(Vec<SignTable>);

impl Signs {
    /// Tables for up to `stones` stones of one colour.
    pub fn new(stones: usize) -> Self {
        Self((0..=stones).map(SignTable::new).collect())
    }

    pub fn table(&self, stones: usize) -> &SignTable {
        &self.0[stones]
    }
}
