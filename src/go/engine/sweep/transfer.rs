//! Moving a band's entries between the vector and the kernel's registers.
#![allow(unsafe_code, reason = "results are read from registers without bounds checks")]

use fearless_simd::prelude::*;

use super::panel::{Panel, Plane};
use super::shared::SharedLines;
use crate::go::engine::arithmetic::{Arithmetic, Lanes};
use crate::go::engine::tables::{LaneSet, Operand};
use crate::go::engine::vector::Line;

/// A panel's lines are far apart, so the processor has to be told which come next.
const LINES_AHEAD: usize = 32;

/// One plane's place among the digits.
#[derive(Clone, Copy)]
pub struct Digit {
    pub plane: Plane,
    /// The plane whose carry this one takes.
    pub below: Option<Plane>,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Its high bits go to the plane above.
    Inner,
    Top,
    /// A top plane that has never been written, and is better not read.
    NewTop,
}

impl<S: Simd, A: Arithmetic> Lanes<S, A> {
    /// The plane to read and the bits to keep of it, then the plane and shift for the carry.
    #[inline(always)]
    fn sources(self, digit: Digit) -> (Plane, A::Line<S>, Option<(Plane, u32)>) {
        let bits = self.arithmetic.digit_bits();
        let below = digit.below.zip(bits);
        match (digit.role, below, bits) {
            (Role::NewTop, Some((plane, _)), _) => (plane, self.zero(), below),
            (Role::Inner, _, Some(bits)) => (digit.plane, !(!self.zero() << bits), below),
            _ => (digit.plane, !self.zero(), below),
        }
    }

    /// Copies some slots to the registers of the same numbers, making the carries, and keeping only
    /// the `kept` lanes.
    #[inline(always)]
    pub fn load(
        self,
        panel: &mut Panel,
        digit: Digit,
        slots: &[u32],
        kept: LaneSet,
        registers: &mut [Line],
    ) {
        let (own, own_bits, below) = self.sources(digit);
        let (kept, own_bits) = (self.only(kept), own_bits & self.only(kept));
        for (index, &slot) in slots.iter().enumerate() {
            let later = slots.get(index + LINES_AHEAD).copied().unwrap_or(slot);
            panel.prefetch_line(own, later, A::LANES);
            let mut line = self.get(panel.line(own, slot, A::LANES)) & own_bits;
            if let Some((below, bits)) = below {
                panel.prefetch_line(below, later, A::LANES);
                line += self.get(panel.line(below, slot, A::LANES)) >> bits & kept;
            }
            self.set(&mut registers[slot as usize], line);
        }
    }

    /// As [`load`](Self::load), for every slot and lane.
    #[inline(always)]
    pub fn load_all(self, panel: &mut Panel, digit: Digit, registers: &mut [Line]) {
        let (own, own_bits, below) = self.sources(digit);
        for (square, registers) in (0..panel.squares()).zip(registers.chunks_exact_mut(A::LANES)) {
            let later = square + LINES_AHEAD / A::LANES;
            panel.prefetch_square(own, later, A::LANES);
            for (register, line) in registers.iter_mut().zip(panel.square(own, square, A::LANES)) {
                self.set(register, self.get(line) & own_bits);
            }
            if let Some((below, bits)) = below {
                panel.prefetch_square(below, later, A::LANES);
                for (register, line) in
                    registers.iter_mut().zip(panel.square(below, square, A::LANES))
                {
                    self.set(register, self.get(register) + (self.get(line) >> bits));
                }
            }
        }
    }

    /// # Safety
    ///
    /// Every result must be one of the `registers`.
    #[inline(always)]
    pub unsafe fn store(
        self,
        panel: &mut Panel,
        plane: Plane,
        slots: &[u32],
        results: &[Operand],
        registers: SharedLines,
    ) {
        for (index, (&slot, &result)) in slots.iter().zip(results).enumerate() {
            let later = slots.get(index + LINES_AHEAD).copied().unwrap_or(slot);
            panel.prefetch_line(plane, later, A::LANES);
            // SAFETY: the caller vouches for the register.
            self.set(
                panel.line(plane, slot, A::LANES),
                self.get(unsafe { registers.line(result) }),
            );
        }
    }

    /// Stores every slot, with the moving half in the lanes.
    ///
    /// # Safety
    ///
    /// Every result must be one of the `registers`.
    #[inline(always)]
    pub unsafe fn store_transposed(
        self,
        panel: &mut Panel,
        plane: Plane,
        results: &[Operand],
        registers: SharedLines,
    ) {
        for (square, own) in results.chunks_exact(A::LANES).enumerate() {
            panel.prefetch_square(plane, square + LINES_AHEAD / A::LANES, A::LANES);
            let later = results.iter().skip(square * A::LANES + LINES_AHEAD).take(A::LANES);
            later.for_each(|&result| registers.prefetch_operand(result, 0));
            // SAFETY: the caller vouches for the register.
            let line = |row: usize| &*unsafe { registers.line(own[row]) };
            self.transpose(line, panel.square(plane, square, A::LANES));
        }
    }

    /// Goes by blocks of 16 bytes a row, which fit the registers and need no shuffle across them.
    /// Interleaving row `i` with row `i + n/2`, log n times over, transposes n rows.
    #[inline(always)]
    fn transpose<'a>(self, line: impl Fn(usize) -> &'a Line, square: &mut [Line]) {
        type Block<S, A> = <<A as Arithmetic>::Line<S> as SimdBase<S>>::Block;
        const BLOCKS: usize = 4;
        let side = A::LANES / BLOCKS;
        let square: &mut [A::Stored] = bytemuck::must_cast_slice_mut(&mut square[..A::LANES]);
        for down in 0..BLOCKS {
            for across in 0..BLOCKS {
                let mut rows = [Block::<S, A>::splat(self.simd, A::Stored::default()); 8];
                for (row, block) in rows[..side].iter_mut().enumerate() {
                    let line =
                        bytemuck::must_cast_slice(std::slice::from_ref(line(down * side + row)));
                    *block = Block::<S, A>::from_slice(self.simd, &line[across * side..][..side]);
                }
                for _ in 0..side.ilog2() {
                    let old = rows;
                    for row in 0..side / 2 {
                        (rows[2 * row], rows[2 * row + 1]) =
                            old[row].interleave(old[row + side / 2]);
                    }
                }
                for (row, block) in rows[..side].iter().enumerate() {
                    let start = (across * side + row) * A::LANES + down * side;
                    block.store_slice(&mut square[start..][..side]);
                }
            }
        }
    }
}
