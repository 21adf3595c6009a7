//! Gluing one pair of colourings at a time, with partitions in the lanes.
//!
//! The colourings with most states have fewest of their like, so they would leave most lanes of a
//! batch empty. The sums are those of [`glue`](super::glue), in whole numbers, and a signed sum is
//! the total less twice its negative terms.

use super::gather::Batch;
use super::order::Order;
use super::signs::ROW_BLOCK;
use crate::go::sweep::arithmetic::Arithmetic;
use crate::go::sweep::vector::Line;

/// What a state costs besides its terms, in terms.
const STATE_TERMS: usize = 64;

#[derive(Default)]
pub struct Single {
    /// By state.
    y: Vec<i64>,
    glued: Vec<i64>,
    /// For each a of a block, then for each b.
    across: Vec<i64>,
}

impl Single {
    /// The terms that each state of a pair takes.
    pub fn terms(order: &Order) -> usize {
        order.signs.iter().map(|it| it.len().next_multiple_of(ROW_BLOCK)).sum::<usize>()
            + STATE_TERMS
    }

    /// Fills `glued`, but for its spare lanes.
    #[inline(always)]
    pub fn glue_batch<A: Arithmetic>(
        &mut self,
        arithmetic: A,
        order: &Order,
        batch: &Batch,
        y: &[Line],
        glued: &mut [Line],
    ) {
        let y: &[A::Stored] = bytemuck::must_cast_slice(y);
        let glued: &mut [A::Stored] = bytemuck::must_cast_slice_mut(glued);
        let stride = batch.stride() * A::LANES;
        let digits = (0..batch.cutting.digits).map(|digit| digit * batch.lines * A::LANES);
        for place in digits.flat_map(|first| first..first + batch.pairs()) {
            let sums =
                self.glue(order, y[place..].iter().step_by(stride).map(|&it| it.into() as i64));
            for (glued, &sum) in glued[place..].iter_mut().step_by(stride).zip(sums) {
                *glued = arithmetic.entry(sum);
            }
        }
    }

    /// glued(s) for each state of x, given y(t) for each state of y.
    #[inline(always)]
    fn glue(&mut self, order: &Order, y: impl Iterator<Item = i64>) -> &[i64] {
        let [first, second] = order.signs;
        self.y.clear();
        self.y.extend(y);
        self.glued.resize(order.x.states(), 0);
        // A partition that no state has adds nothing.
        self.across.clear();
        self.across.resize(ROW_BLOCK * second.len(), 0);

        let mut block = usize::MAX;
        for (&a, states) in order.x.partitions.iter().zip(order.x.terms()) {
            if std::mem::replace(&mut block, usize::from(a) / ROW_BLOCK) != block {
                for (&b, terms) in order.y.partitions.iter().zip(order.y.terms()) {
                    let (mut total, mut negative) = (0, [0; ROW_BLOCK]);
                    for term in terms {
                        let y = self.y[term.state as usize];
                        let signs = first.block(term.partition, block);
                        total += y;
                        for lane in 0..ROW_BLOCK {
                            negative[lane] += y & i64::from(signs[lane]);
                        }
                    }
                    let column = self.across[usize::from(b)..].iter_mut().step_by(second.len());
                    column.zip(negative).for_each(|(it, negative)| *it = total - 2 * negative);
                }
            }
            let across = &self.across[usize::from(a) % ROW_BLOCK * second.len()..][..second.len()];
            let total: i64 = across.iter().sum();
            for state in states {
                let terms = across.iter().zip(second.row(state.partition));
                let negative: i64 = terms.map(|(it, &sign)| it & i64::from(sign)).sum();
                self.glued[state.state as usize] = total - 2 * negative;
            }
        }
        &self.glued
    }
}

#[cfg(test)]
mod tests {
    use super::super::signs::Signs;
    use super::super::states::{Facing, State, States};
    use super::*;

    #[test]
    fn each_state_gets_the_signed_sum_of_all() {
        let (signs, mut random) = (Signs::new(6), fastrand::Rng::with_seed(14));
        let mut single = Single::default();
        // Less than a block of partitions, several, and so few states that blocks are passed over.
        for (stones, count) in [([0, 3], 5), ([5, 6], 300), ([6, 5], 3), ([4, 4], 60)] {
            let tables = stones.map(|it| signs.table(it));
            let mut state = || State {
                partitions: tables.map(|it| random.u16(..it.len() as u16)),
                negative: false,
                start: 0,
                row_len: 0,
                left: &[],
                right: &[],
            };
            let [xs, ys] = [count, count + 7].map(|count| States {
                list: (0..count).map(|_| state()).collect(),
                stones,
                ..States::new(Facing::Upright)
            });
            let y: Vec<_> = ys.list.iter().map(|_| random.i64(-1 << 50..1 << 50)).collect();
            let plain = xs.list.iter().map(|s| {
                let sign = |t: &State, colour: usize| {
                    tables[colour].row(s.partitions[colour])[usize::from(t.partitions[colour])] | 1
                };
                ys.list.iter().zip(&y).map(|(t, y)| i64::from(sign(t, 0) * sign(t, 1)) * y).sum()
            });
            let glued = single.glue(&Order::new(&xs, &ys, &signs), y.iter().copied());
            assert_eq!(glued, plain.collect::<Vec<i64>>(), "{stones:?}");
        }
    }
}
