//! The inner loops: one band of the resting half, taken through every step of the moving half.
//!
//! ```text
//! follow:  load the whole panel
//!          for each kind of centre point that the band may touch
//!              run its section, and store its slots
//! lead:    for each kind of centre point that the band may touch
//!              load its slots, without the void entries, and run its section
//!          run the last step, and store the whole panel transposed
//! ```
#![allow(unsafe_code, reason = "bounds checks on every operand would double the instructions")]

use fearless_simd::prelude::*;

use super::panel::Panel;
use super::shared::{SharedLines, unaligned};
use super::transfer::Digit;
use crate::aligned::prefetch;
use crate::go::sweep::arithmetic::{Arithmetic, Lanes};
use crate::go::sweep::tables::{
    Band, LaneSet, Operand, PanelIndex, Phase, Program, Section, Shape,
};
use crate::go::sweep::vector::Line;
use crate::go::sweep::word::Channel;

/// The program is read in order, but in bursts too short for the processor to follow.
const OPERANDS_AHEAD: usize = 512;

/// One band's turn in a pass.
pub struct Turn<'a> {
    pub phase: Phase,
    pub digit: Digit,
    pub band: &'a Band,
    pub index: &'a PanelIndex,
    pub program: &'a Program,
    pub inbox: Inbox<'a>,
}

/// What the deeper levels of the tile exported.
#[derive(Clone, Copy)]
pub struct Inbox<'a> {
    /// With a spare line at each end, for shifted reads.
    pub lines: &'a [Line],
    /// Where each band's exports start.
    pub starts: &'a [usize],
    /// The bands that wrote any. Those of the others are zero.
    pub written: &'a [bool],
}

impl<S: Simd, A: Arithmetic> Lanes<S, A> {
    #[inline(always)]
    pub fn take(self, turn: &Turn, panel: &mut Panel, registers: &mut [Line], outbox: &mut [Line]) {
        let Turn { phase, digit, band, index, program, .. } = *turn;
        assert!(registers.len() >= program.registers() && outbox.len() >= program.exports());
        registers[index.len] = Line::ZERO;
        let mut whole = (phase == Phase::Follow).then_some((&index.all, LaneSet::MAX));
        for section in program.sections() {
            let centre = section.centre.map(|kind| kind.index());
            let lanes = band.lanes_for(section.centre);
            let wanted = lanes != 0;
            let own = centre
                .filter(|_| wanted && phase == Phase::Lead)
                .map(|kind| (&index.by_centre[kind], lanes));
            if let Some((slots, kept)) = whole.take().or(own) {
                self.load(panel, digit, slots, kept, registers);
            }
            let (registers, results) = (SharedLines::new(registers), section.results());
            // SAFETY: a program names only its own registers and exports, which the buffers hold.
            unsafe {
                if wanted {
                    self.run(turn, section, registers, SharedLines::new(outbox));
                }
                match (phase, centre, wanted) {
                    (Phase::Follow, Some(kind), true) => {
                        self.store(
                            panel.write(digit.plane, A::LANES),
                            &index.by_centre[kind],
                            results,
                            registers,
                        );
                    }
                    (Phase::Lead, Some(_), false) => {
                        results.iter().for_each(|&it| self.set(registers.line(it), self.zero()));
                    }
                    (_, None, _) => self.store_transposed(
                        panel.write(digit.plane, A::LANES),
                        results,
                        registers,
                    ),
                    _ => {}
                }
            }
        }
    }

    /// # Safety
    ///
    /// The section must be one of the turn's program, and the buffers must fit that program.
    #[inline(always)]
    unsafe fn run(
        self,
        turn: &Turn,
        section: &Section,
        registers: SharedLines,
        outbox: SharedLines,
    ) {
        let wanted = turn.band.lanes_for(section.centre);
        for (shape, operands) in section.runs() {
            // SAFETY: the operands are the program's.
            unsafe {
                match shape {
                    Shape::Export => {
                        for &[register, line] in operands.as_chunks().0 {
                            self.set(outbox.line(line), self.get(registers.line(register)));
                        }
                    }
                    Shape::Import(channel) => {
                        self.import(turn, (channel, wanted), operands, registers)
                    }
                    // The common shapes get loops of their own, unrolled.
                    Shape::Sum { plus: 1, minus: 0 } => self.sum(1, 0, operands, registers),
                    Shape::Sum { plus: 1, minus: 1 } => self.sum(1, 1, operands, registers),
                    Shape::Sum { plus: 2, minus: 0 } => self.sum(2, 0, operands, registers),
                    Shape::Sum { plus: 2, minus: 1 } => self.sum(2, 1, operands, registers),
                    Shape::Sum { plus: 3, minus: 0 } => self.sum(3, 0, operands, registers),
                    Shape::Sum { plus: 3, minus: 1 } => self.sum(3, 1, operands, registers),
                    Shape::Sum { plus: 4, minus: 0 } => self.sum(4, 0, operands, registers),
                    Shape::Sum { plus: 4, minus: 1 } => self.sum(4, 1, operands, registers),
                    Shape::Sum { plus, minus } => {
                        self.sum(plus.into(), minus.into(), operands, registers)
                    }
                }
            }
        }
    }

    /// # Safety
    ///
    /// Every operand must be one of the `registers`.
    #[inline(always)]
    unsafe fn sum(
        self,
        plus: usize,
        minus: usize,
        mut operands: &[Operand],
        registers: SharedLines,
    ) {
        while let Some(instruction) = operands.split_off(..1 + plus + minus) {
            prefetch(instruction.as_ptr().wrapping_add(OPERANDS_AHEAD));
            // SAFETY: the caller vouches for the operands.
            unsafe {
                let mut sum = self.get(registers.line(instruction[1]));
                for &register in &instruction[2..1 + plus] {
                    sum = self.add(sum, self.get(registers.line(register)));
                }
                for &register in &instruction[1 + plus..] {
                    sum = self.sub(sum, self.get(registers.line(register)));
                }
                self.set(registers.line(instruction[0]), sum);
            }
        }
    }

    /// An unaligned read moves a source's lanes to where they belong, and a mask drops the rest.
    ///
    /// # Safety
    ///
    /// The operands must be those of an import through `channel`, in the turn's program.
    #[inline(always)]
    unsafe fn import(
        self,
        Turn { band, program, inbox, .. }: &Turn,
        (channel, wanted): (Channel, LaneSet),
        operands: &[Operand],
        registers: SharedLines,
    ) {
        let entries: &[A::Stored] = bytemuck::must_cast_slice(inbox.lines);
        let feeds = band.feeds[band.feeds.partition_point(|feed| feed.0 < channel)..].iter();
        for (_, link) in feeds.take_while(|feed| feed.0 == channel) {
            // A band whose lanes are all void here has left this section out.
            if link.lanes & wanted == 0 || !inbox.written[link.band as usize] {
                continue;
            }
            let start = inbox.starts[link.band as usize] * A::LANES;
            let source = &entries[start.wrapping_add_signed(link.shift.into())..];
            let (source, mask) =
                (&source[..program.imports(channel) * A::LANES], self.only(link.lanes));
            for &[register, line] in operands.as_chunks().0 {
                // SAFETY: the register is the program's, and `line` is below `imports(channel)`.
                let (register, fed) =
                    unsafe { (registers.line(register), unaligned(source, line, A::LANES)) };
                let (old, fed) =
                    (self.get(register), A::Line::<S>::from_slice(self.simd, fed) & mask);
                let new = if channel.subtracts() { self.sub(old, fed) } else { self.add(old, fed) };
                self.set(register, new);
            }
        }
    }
}
