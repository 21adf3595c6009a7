//! Reading the entries of some pairs of colourings out of the vector, one pair to a lane.

use std::ops::Range;

use fearless_simd::Simd;

use super::states::{Facing, States};
use crate::aligned::prefetch;
use crate::go::engine::arithmetic::{Arithmetic, Lanes};
use crate::go::engine::tables::Side;
use crate::go::engine::vector::Line;

/// The most colourings of either side in a batch.
pub const LONGEST_SIDE: usize = 64;

/// One side of the join, and the planes of the patch that holds it.
pub struct Factor<'a> {
    pub states: States<'a>,
    pub planes: &'a [&'a [Line]],
    /// The side whose words lie across the lanes of the vector's squares.
    pub in_lanes: Side,
}

/// Some colourings of the board's left points, each with some of its right points. A buffer holds
/// them state by state, then digit by digit.
pub struct Batch {
    /// Their places in their groups.
    pub colourings: [Range<usize>; 2],
    pub digits: usize,
    /// The lines that one digit of one state takes.
    pub lines: usize,
}

impl Batch {
    pub fn pairs(&self) -> usize {
        self.colourings[0].len() * self.colourings[1].len()
    }

    pub fn columns(&self) -> usize {
        self.digits * self.lines
    }

    /// The lines from one state to the next. It is odd, so that states do not fight over the cache.
    pub fn stride(&self) -> usize {
        self.columns() | 1
    }

    /// One digit of each state in a buffer.
    #[inline(always)]
    pub fn digit<'a>(
        &self,
        buffer: &'a [Line],
        place: usize,
    ) -> impl Iterator<Item = &'a [Line]> + use<'a> {
        let lines = self.lines;
        buffer[place * lines..].chunks(self.stride()).map(move |state| &state[..lines])
    }
}

impl<S: Simd, A: Arithmetic> Lanes<S, A> {
    /// Fills `into` with true digits. Spare lanes are zero.
    #[inline(always)]
    pub fn gather(self, from: &Factor, batch: &Batch, into: &mut [Line]) {
        let lanes = A::LANES;
        // Which of the board's sides each half of this vector lies on.
        let turned = usize::from(from.states.facing == Facing::Turned);
        let (lefts, rights) = (&batch.colourings[turned], &batch.colourings[1 - turned]);
        let [left_step, right_step] =
            if from.in_lanes == Side::Left { [1, lanes] } else { [lanes, 1] };
        // The longer side goes along the lanes, whichever way a vector faces.
        let inner_side =
            usize::from(batch.colourings[1].len() > batch.colourings[0].len()) ^ turned;
        let mut offsets = [[0; LONGEST_SIDE]; 2];
        for (state, buffer) in from.states.list.iter().zip(into.chunks_exact_mut(batch.stride())) {
            // An entry's place is the sum of an offset for each word.
            for (offset, &position) in offsets[0].iter_mut().zip(&state.left[lefts.clone()]) {
                let (row, within) = (position as usize / lanes, position as usize % lanes);
                *offset = (state.start + row * state.row_len) * lanes + within * left_step;
            }
            for (offset, &position) in offsets[1].iter_mut().zip(&state.right[rights.clone()]) {
                let (square, within) = (position as usize / lanes, position as usize % lanes);
                *offset = square * lanes * lanes + within * right_step;
            }
            let offsets = [&offsets[0][..lefts.len()], &offsets[1][..rights.len()]];
            let (across, down) =
                (offsets[from.in_lanes as usize], offsets[from.in_lanes.other() as usize]);
            for plane in from.planes {
                let entries = plane.as_ptr().cast::<A::Stored>();
                for across in across.iter().step_by(lanes).chain(across.last()) {
                    down.iter().for_each(|down| prefetch(entries.wrapping_add(down + across)));
                }
            }
            let (inner, outer) = (offsets[inner_side], offsets[1 - inner_side]);
            for (plane, digit) in from.planes.iter().zip(buffer.chunks_exact_mut(batch.lines)) {
                digit[batch.lines - 1] = Line::ZERO;
                copy::<A::Stored>(
                    bytemuck::must_cast_slice(plane),
                    outer,
                    inner,
                    bytemuck::must_cast_slice_mut(digit),
                );
            }
            if A::HAS_DIGITS {
                self.carry(buffer, batch, from.planes.len());
            }
        }
    }

    #[inline(always)]
    fn carry(self, buffer: &mut [Line], batch: &Batch, planes: usize) {
        for line in 0..batch.lines {
            let mut rest = self.zero();
            for place in 0..batch.digits {
                let digit = &mut buffer[place * batch.lines + line];
                if place < planes {
                    rest += self.get(digit);
                }
                self.set(digit, self.arithmetic.low_digit(rest));
                rest = self.arithmetic.carry(rest);
            }
        }
    }
}

#[inline(always)]
fn copy<T: Copy>(entries: &[T], outer: &[usize], inner: &[usize], into: &mut [T]) {
    for (&outer, into) in outer.iter().zip(into.chunks_mut(inner.len())) {
        let entries = &entries[outer..];
        for (into, &inner) in into.iter_mut().zip(inner) {
            *into = entries[inner];
        }
    }
}
