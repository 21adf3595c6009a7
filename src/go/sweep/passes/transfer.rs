//! Moving a band's entries between the vector and the kernel's registers.
#![allow(unsafe_code, reason = "results are read from registers without bounds checks")]

use fearless_simd::SimdIntElement;
use fearless_simd::prelude::*;

use super::panel::{Panel, PanelPlane, Plane};
use super::shared::SharedLines;
use crate::go::sweep::arithmetic::{Arithmetic, Lanes};
use crate::go::sweep::tables::{LaneSet, Operand, Slots};
use crate::go::sweep::vector::Line;

/// A panel's lines are far apart, so the processor has to be told which come next.
const LINES_AHEAD: usize = 32;
const SINGLES_AHEAD: usize = 12;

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
    /// Copies some slots to the registers of the same numbers, making the carries, and keeping only
    /// the `kept` lanes.
    #[inline(always)]
    pub fn load(
        self,
        panel: &Panel,
        digit: Digit,
        slots: &Slots,
        kept: LaneSet,
        registers: &mut [Line],
    ) {
        let (kept, read) = (self.only(kept), |plane| panel.read(plane, A::LANES));
        let own_bits = match digit.role {
            Role::Inner => self.arithmetic.low_digit(kept),
            Role::Top => kept,
            Role::NewTop => self.zero(),
        };
        let Some(below) = digit.below.filter(|_| A::HAS_DIGITS) else {
            return self.load_from(
                [read(digit.plane)],
                slots,
                registers,
                #[inline(always)]
                |[own]| own & own_bits,
            );
        };
        let own = if digit.role == Role::NewTop { below } else { digit.plane };
        self.load_from(
            [read(own), read(below)],
            slots,
            registers,
            #[inline(always)]
            |[own, below]| (own & own_bits) + (self.arithmetic.carry(below) & kept),
        );
    }

    #[inline(always)]
    fn load_from<const N: usize>(
        self,
        planes: [PanelPlane<false>; N],
        slots: &Slots,
        registers: &mut [Line],
        combine: impl Fn([A::Line<S>; N]) -> A::Line<S>,
    ) {
        for (index, &square) in slots.squares.iter().enumerate() {
            let later = slots
                .squares
                .get(index + LINES_AHEAD / A::LANES)
                .map_or(usize::MAX, |&it| it as usize);
            let mut squares = [&[][..]; N];
            for at in 0..N {
                planes[at].prefetch_square(later);
                squares[at] = planes[at].square(square as usize);
            }
            let registers = &mut registers[square as usize * A::LANES..][..A::LANES];
            for row in 0..A::LANES {
                let mut lines = [self.zero(); N];
                for at in 0..N {
                    lines[at] = self.get(&squares[at][row]);
                }
                self.set(&mut registers[row], combine(lines));
            }
        }
        for (index, &slot) in slots.singles.iter().enumerate() {
            let mut lines = [self.zero(); N];
            for at in 0..N {
                planes[at].prefetch_line(slots.singles.get(index + SINGLES_AHEAD));
                lines[at] = self.get(planes[at].line(slot));
            }
            self.set(&mut registers[slot as usize], combine(lines));
        }
    }

    /// # Safety
    ///
    /// Every result must be one of the `registers`.
    #[inline(always)]
    pub unsafe fn store(
        self,
        mut panel: PanelPlane<true>,
        slots: &Slots,
        results: &[Operand],
        registers: SharedLines,
    ) {
        let (in_squares, singles) = results.split_at(slots.squares.len() * A::LANES);
        for (index, (&square, results)) in
            slots.squares.iter().zip(in_squares.chunks_exact(A::LANES)).enumerate()
        {
            panel.prefetch_square(
                slots
                    .squares
                    .get(index + LINES_AHEAD / A::LANES)
                    .map_or(usize::MAX, |&it| it as usize),
            );
            for (line, &result) in panel.square_mut(square as usize).iter_mut().zip(results) {
                // SAFETY: the caller vouches for the register.
                self.set(line, self.get(unsafe { registers.line(result) }));
            }
        }
        for (&slot, &result) in slots.singles.iter().zip(singles) {
            // SAFETY: the caller vouches for the register.
            self.set(panel.line_mut(slot), self.get(unsafe { registers.line(result) }));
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
        mut panel: PanelPlane<true>,
        results: &[Operand],
        registers: SharedLines,
    ) {
        for (square, own) in results.chunks_exact(A::LANES).enumerate() {
            panel.prefetch_square(square + LINES_AHEAD / A::LANES);
            let later = square * A::LANES + LINES_AHEAD;
            for &result in results.get(later..later + A::LANES).unwrap_or_default() {
                registers.prefetch_operand(result);
            }
            // SAFETY: the caller vouches for the register.
            let line = |row: usize| &*unsafe { registers.line(own[row]) };
            self.transpose(line, panel.square_mut(square));
        }
    }

    /// Goes by blocks whose rows are the processor's own vectors. Interleaving row `i` with row
    /// `i + n/2`, log n times over, transposes n rows.
    #[inline(always)]
    fn transpose<'a>(self, line: impl Fn(usize) -> &'a Line, square: &mut [Line]) {
        type Block<S, A> = <<A as Arithmetic>::Stored as SimdIntElement>::Native<S>;
        let side = Block::<S, A>::LEN;
        let square: &mut [A::Stored] = bytemuck::must_cast_slice_mut(&mut square[..A::LANES]);
        for down in 0..A::LANES / side {
            for across in 0..A::LANES / side {
                let mut rows = [Block::<S, A>::splat(self.simd, A::Stored::default()); 32];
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
