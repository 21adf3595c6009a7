//! Numbering the different states of a step.

use std::hint::select_unpredictable;

use super::state::{self, DEAD, State};

const FREE: u32 = u32::MAX;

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

    /// `states` has room for every state to come, and two more. [`DEAD`] gets the number 0.
    #[inline(always)]
    pub fn new(table: &'a mut [u32], states: &'a mut [State]) -> Self {
        assert!(table.len().is_power_of_two() && states.len() < FREE as usize);
        table.fill(FREE);
        let mut index = Self { table, states, len: 0 };
        index.number(DEAD);
        index
    }

    pub fn len(&self) -> usize {
        self.len as usize
    }

    #[inline(always)]
    pub fn number(&mut self, state: State) -> u32 {
        let state = select_unpredictable(state & DEAD == 0, state, DEAD);
        // A free entry then reads as if it held this state.
        self.states[self.len as usize] = state;
        let mut place = (state::hash(state) >> (64 - self.table.len().trailing_zeros())) as usize;
        loop {
            let entry = &mut self.table[place];
            let number = self.len.min(*entry);
            if self.states[number as usize] == state {
                self.len += u32::from(*entry == FREE);
                *entry = number;
                return number;
            }
            place = (place + 1) & (self.table.len() - 1);
        }
    }
}
