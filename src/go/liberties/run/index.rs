//! Numbering the different states of a step.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u32x4};

use super::state::{LEAVING, State};
use super::step::{BATCH, repeat};

const FREE: u32 = u32::MAX;
/// Stands for every state with a captured string.
const DEAD: State = State::MAX;
/// An odd multiplier for each quarter of a state.
const MULTIPLIERS: [u32; 4] = [0x9e37_79b1, 0x85eb_ca77, 0xc2b2_ae3d, 0x27d4_eb2f];
const OTHER_HALF: [u8; 16] = [8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7];
const OTHER_QUARTER: [u8; 16] = [4, 5, 6, 7, 0, 1, 2, 3, 12, 13, 14, 15, 8, 9, 10, 11];

/// An open-addressed table of numbers, beside the list of states that they number.
///
/// Whether a state is new is anyone's guess, so that takes no branch. The table is kept nearly
/// empty, which makes the one branch that is left, for a collision, easy to predict.
pub struct Index<'a> {
    table: &'a mut [u32],
    states: &'a mut [State],
    len: u32,
}

impl<'a> Index<'a> {
    /// The size of table for the successors of `states` states.
    pub fn table_len(states: usize) -> usize {
        (6 * states + 2).next_power_of_two()
    }

    /// `states` has room for every state to come, and two more. The dead all get the number 0.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, table: &'a mut [u32], states: &'a mut [State]) -> Self {
        assert!(table.len().is_power_of_two() && states.len() < FREE as usize);
        table.fill(FREE);
        let mut index = Self { table, states, len: 0 };
        index.number(simd, &mut [DEAD; _], &mut [0]);
        index
    }

    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// Fills `numbers`, or as much of it as there are states in a batch.
    #[inline(always)]
    pub fn number<S: Simd>(&mut self, simd: S, batch: &mut [State; BATCH], numbers: &mut [u32]) {
        let places = places(simd, batch, self.table.len().trailing_zeros().min(32));
        let (table, states, mut len) = (&mut *self.table, &mut *self.states, self.len);
        let last = table.len() - 1;
        for ((state, place), number) in batch.iter().zip(&places).zip(numbers) {
            let (state, mut place) = (vector(simd, state), place[0] as usize);
            // A free entry then reads as if it held this state.
            state.store_slice(bytemuck::bytes_of_mut(&mut states[len as usize]));
            *number = loop {
                let entry = &mut table[place];
                let held = *entry;
                if vector(simd, &states[len.min(held) as usize]).simd_eq(state).all_true() {
                    *entry = len.min(held);
                    len += u32::from(held > len);
                    break *entry;
                }
                place = (place + 1) & last;
            };
        }
        self.len = len;
    }
}

#[inline(always)]
fn vector<S: Simd>(simd: S, state: &State) -> u8x16<S> {
    u8x16::from_slice(simd, bytemuck::bytes_of(state))
}

/// Makes the dead states all alike, and gives each state's hash of `bits` bits, four times over.
#[inline(always)]
fn places<S: Simd>(simd: S, batch: &mut [State; BATCH], bits: u32) -> [[u32; 4]; BATCH] {
    let (other_half, other_quarter) = (repeat(simd, &OTHER_HALF), repeat(simd, &OTHER_QUARTER));
    let multipliers = S::u32s::block_splat(u32x4::from_slice(simd, &MULTIPLIERS));
    let mut places = [[0; 4]; BATCH];
    let vectors = bytemuck::cast_slice_mut(batch).chunks_exact_mut(S::u8s::LEN);
    for (bytes, out) in vectors.zip(places.as_flattened_mut().chunks_exact_mut(S::u32s::LEN)) {
        let states = S::u8s::from_slice(simd, bytes);
        let leaving = (states | states.swizzle_dyn_within_blocks(other_half)) & LEAVING;
        let alive = S::u64s::from_bytes(leaving).simd_eq(0);
        let states = alive.select(S::u64s::from_bytes(states), S::u64s::splat(simd, u64::MAX));
        states.to_bytes().store_slice(bytes);

        let quarters = S::u32s::from_bytes(states.to_bytes());
        let hash = (quarters ^ quarters >> 13) * multipliers;
        let hash = hash + hash.swizzle_dyn_within_blocks(other_half);
        ((hash + hash.swizzle_dyn_within_blocks(other_quarter)) >> (32 - bits)).store_slice(out);
    }
    places
}
