//! Reading the entries of some pairs of colourings out of the vector, one pair to a lane.

use std::ops::Range;

use fearless_simd::Simd;

use super::digits::Cutting;
use super::states::{Facing, State, States};
use crate::aligned::prefetch;
use crate::go::sweep::arithmetic::{Arithmetic, Lanes};
use crate::go::sweep::tables::Side;
use crate::go::sweep::vector::Line;

/// The most colourings of either side in a batch.
pub const LONGEST_SIDE: usize = 64;
/// A state may have only a few lines, too few to keep the memory busy by themselves.
const STATES_AHEAD: usize = 4;

/// One side of the join, and the planes of the patch that holds it.
pub struct Factor<'a> {
    pub states: States<'a>,
    pub planes: &'a [&'a [Line]],
    /// The side whose words lie across the lanes of the vector's squares.
    pub in_lanes: Side,
}

impl Factor<'_> {
    /// An entry's place in a plane is the sum of an offset for its left word and one for its right.
    #[inline(always)]
    fn offsets<'a, A: Arithmetic>(
        &self,
        state: &State,
        [lefts, rights]: [&Range<usize>; 2],
        [left, right]: &'a mut [[usize; LONGEST_SIDE]; 2],
    ) -> [&'a [usize]; 2] {
        let lanes = A::LANES;
        let [left_step, right_step] =
            if self.in_lanes == Side::Left { [1, lanes] } else { [lanes, 1] };
        for (offset, &position) in left.iter_mut().zip(&state.left[lefts.clone()]) {
            let (row, within) = (position as usize / lanes, position as usize % lanes);
            *offset = (state.start + row * state.row_len) * lanes + within * left_step;
        }
        for (offset, &position) in right.iter_mut().zip(&state.right[rights.clone()]) {
            let (square, within) = (position as usize / lanes, position as usize % lanes);
            *offset = square * lanes * lanes + within * right_step;
        }
        [&left[..lefts.len()], &right[..rights.len()]]
    }

    #[inline(always)]
    fn prefetch<A: Arithmetic>(&self, offsets: [&[usize]; 2]) {
        let [across, down] = [self.in_lanes, self.in_lanes.other()].map(|it| offsets[it as usize]);
        for plane in self.planes {
            let entries = plane.as_ptr().cast::<A::Stored>();
            for in_line in across.chunk_by(|a, b| a / A::LANES == b / A::LANES) {
                down.iter().for_each(|down| prefetch(entries.wrapping_add(down + in_line[0])));
            }
        }
    }
}

/// Some colourings of the board's left points, each with some of its right points. A buffer holds
/// them state by state, then digit by digit.
pub struct Batch {
    /// Their places in their groups.
    pub colourings: [Range<usize>; 2],
    pub cutting: Cutting,
    /// The lines that one digit of one state takes.
    pub lines: usize,
}

impl Batch {
    pub fn pairs(&self) -> usize {
        self.colourings[0].len() * self.colourings[1].len()
    }

    pub fn columns(&self) -> usize {
        self.cutting.digits * self.lines
    }

    /// The lines from one state to the next. It is odd, so that states do not fight over the cache.
    pub fn stride(&self) -> usize {
        (self.cutting.places * self.lines) | 1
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
    /// Fills `into` with the true digits of entries for whole blocks. Spare lanes are zero.
    #[inline(always)]
    pub fn gather(self, from: &Factor, batch: &Batch, into: &mut [Line]) {
        // Which of the board's sides each half of this vector lies on.
        let turned = usize::from(from.states.facing == Facing::Turned);
        let colourings = [&batch.colourings[turned], &batch.colourings[1 - turned]];
        // The longer side goes along the lanes, whichever way a vector faces.
        let inner_side =
            usize::from(batch.colourings[1].len() > batch.colourings[0].len()) ^ turned;
        let mut room = [[0; LONGEST_SIDE]; 2];
        let mut later = from.states.list.iter();
        for state in later.by_ref().take(STATES_AHEAD) {
            from.prefetch::<A>(from.offsets::<A>(state, colourings, &mut room));
        }
        for (state, buffer) in from.states.list.iter().zip(into.chunks_exact_mut(batch.stride())) {
            if let Some(state) = later.next() {
                from.prefetch::<A>(from.offsets::<A>(state, colourings, &mut room));
            }
            let offsets = from.offsets::<A>(state, colourings, &mut room);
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
                self.carry(buffer, batch.lines, from.planes.len(), batch.cutting);
            }
        }
        let (stride, len) = (batch.stride(), batch.cutting.places * batch.lines);
        for &[whole, severed] in &from.states.severings {
            let (before, whole) = into.split_at_mut(whole as usize * stride);
            for (sum, line) in
                before[severed as usize * stride..][..len].iter_mut().zip(&whole[..len])
            {
                self.set(sum, self.add(self.get(sum), self.get(line)));
            }
        }
        if A::HAS_DIGITS {
            for buffer in into.chunks_exact_mut(stride) {
                self.cut(buffer, batch.lines, batch.cutting);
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
