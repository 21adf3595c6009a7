//! The order in which the join meets the states of its two sides.

use super::signs::{Partition, SignTable, Signs};
use super::states::States;

/// A state, as one of the two sums meets it.
#[derive(Clone, Copy)]
pub struct Term {
    pub state: u32,
    /// Of the colour that it is not sorted by.
    pub partition: Partition,
}

/// Some states, in runs that have one partition of one colour.
pub struct Sorted {
    pub partitions: Vec<Partition>,
    pub lens: Vec<u32>,
    terms: Vec<Term>,
}

impl Sorted {
    fn new(states: &States, colour: usize) -> Self {
        let mut order: Vec<u32> = (0..states.list.len() as u32).collect();
        let partition = |state: u32, colour: usize| states.list[state as usize].partitions[colour];
        order.sort_by_key(|&it| partition(it, colour));
        let runs = order.chunk_by(|&a, &b| partition(a, colour) == partition(b, colour));
        let (partitions, lens) = runs.map(|it| (partition(it[0], colour), it.len() as u32)).unzip();
        let term = |state| Term { state, partition: partition(state, 1 - colour) };
        Self { partitions, lens, terms: order.into_iter().map(term).collect() }
    }

    pub fn states(&self) -> usize {
        self.terms.len()
    }

    #[inline(always)]
    pub fn terms(&self) -> impl Iterator<Item = &[Term]> {
        let mut rest = self.terms.as_slice();
        self.lens.iter().map(move |&len| rest.split_off(..len as usize).unwrap_or_default())
    }
}

/// The order in which the two colours' signs are applied.
pub struct Order<'a> {
    pub signs: [&'a SignTable; 2],
    /// By the first colour, and by the second.
    pub x: Sorted,
    pub y: Sorted,
}

impl<'a> Order<'a> {
    pub fn new(xs: &States, ys: &States, signs: &'a Signs) -> Self {
        let [first, second] = if xs.stones[0] <= xs.stones[1] { [0, 1] } else { [1, 0] };
        Self {
            signs: [first, second].map(|colour| signs.table(xs.stones[colour])),
            x: Sorted::new(xs, first),
            y: Sorted::new(ys, second),
        }
    }
}
