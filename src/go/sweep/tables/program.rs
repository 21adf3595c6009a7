//! A circuit, scheduled to stay in cache.
//!
//! ```text
//! for each section, and each window of its steps
//!     for each chunk of neighbourhoods           a few hundred registers, of one line each
//!         for each step in the window
//!             export, then sum, then import      in runs of one shape, so branches are predicted
//! ```
//!
//! A sum takes over the register of a value that has just died, so a pass runs in place.

use bitcode::{Decode, Encode};

use super::circuit::{self, Circuit, Moment, Term, Value};
use crate::aligned::CACHE_LINE;
use crate::go::sweep::word::{Channel, Kind};

/// The place of a register or of a line in the outbox, in the units of 8 bytes that x86 can scale.
pub type Operand = u32;
const OPERANDS_PER_LINE: u32 = 8;

/// A chunk takes whole neighbourhoods until it has this many instructions. Fewer would fit the
/// cache better, but make runs too short.
const CHUNK_INSTRUCTIONS: usize = 750;

#[inline(always)]
pub fn bytes(operand: Operand) -> usize {
    operand as usize * (CACHE_LINE / OPERANDS_PER_LINE as usize)
}

/// What each instruction of a run does, and its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub enum Shape {
    /// Register, outbox line.
    Export,
    /// The result register, then the registers to add, then those to subtract.
    Sum { plus: u8, minus: u8 },
    /// Register, line in the feeding band's outbox.
    Import(Channel),
}

#[derive(Clone, Copy, Debug, Encode, Decode)]
struct Run {
    shape: Shape,
    operands: u32,
}

/// The instructions for one kind of the centre point, or for all of them.
#[derive(Encode, Decode)]
pub struct Section {
    pub centre: Option<Kind>,
    runs: Vec<Run>,
    operands: Vec<Operand>,
    results: Vec<Operand>,
}

/// Beforehand, slot `i` of the panel is in register `i`, and the next register is zero.
///
/// Every register that a program names is below `registers()`, and every line that it exports is
/// below `exports()`. The kernel relies on that, so the fields are private, and a program that
/// comes from another rank is run only if it [is sound](Self::is_sound).
#[derive(Encode, Decode)]
pub struct Program {
    sections: Vec<Section>,
    registers: usize,
    exports: usize,
    /// For each channel, one more than the last line imported through it.
    imports: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Instruction {
    moment: Moment,
    shape: Shape,
    /// Among the circuit's exports or sums.
    index: u32,
}

impl Section {
    /// Each run's shape and operands.
    #[inline(always)]
    pub fn runs(&self) -> impl Iterator<Item = (Shape, &[Operand])> {
        let mut rest = self.operands.as_slice();
        self.runs.iter().map(move |run| {
            let operands;
            (operands, rest) = rest.split_at(run.operands as usize);
            (run.shape, operands)
        })
    }

    /// The registers that hold its slots afterwards or, if a later section goes on, the values that
    /// it hands over.
    pub fn results(&self) -> &[Operand] {
        &self.results
    }
}

impl Program {
    pub fn schedule(circuit: &Circuit) -> Self {
        let mut writer = Writer::new(circuit);
        let mut chunk = Vec::new();
        for section in &circuit.sections {
            let mut instructions = instructions(circuit, section);
            let place = |it: &Instruction| (it.moment.window, it.moment.neighbourhood);
            instructions.sort_by_key(place);
            for neighbourhood in instructions.chunk_by(|a, b| place(a) == place(b)) {
                let new_window =
                    chunk.first().is_some_and(|it| place(it).0 != place(&neighbourhood[0]).0);
                if new_window || chunk.len() >= CHUNK_INSTRUCTIONS {
                    writer.write(&mut chunk);
                }
                chunk.extend(neighbourhood);
            }
            writer.write(&mut chunk);
            writer.end_section(section);
        }
        writer.program
    }

    /// Whether every operand is a whole line within its buffer.
    pub fn is_sound(&self) -> bool {
        let below = |lines: usize| {
            move |&it: &Operand| it % OPERANDS_PER_LINE == 0 && bytes(it) / CACHE_LINE < lines
        };
        let is_sound = |(shape, operands): (Shape, &[Operand])| {
            let [even, odd] = match shape {
                Shape::Export => [self.registers, self.exports],
                Shape::Import(channel) => [self.registers, self.imports(channel)],
                Shape::Sum { .. } => [self.registers; 2],
            };
            operands.iter().step_by(2).all(below(even))
                && operands.iter().skip(1).step_by(2).all(below(odd))
        };
        self.sections.iter().all(|it| {
            it.runs.iter().map(|run| run.operands as usize).sum::<usize>() == it.operands.len()
                && it.runs().all(is_sound)
                && it.results.iter().all(below(self.registers))
        })
    }

    pub fn sections(&self) -> &[Section] {
        &self.sections
    }

    pub fn registers(&self) -> usize {
        self.registers
    }

    pub fn exports(&self) -> usize {
        self.exports
    }

    /// How many lines of a feeding band's outbox this program may read.
    pub fn imports(&self, channel: Channel) -> usize {
        self.imports.get(usize::from(channel.0)).copied().unwrap_or(0)
    }
}

fn instructions(circuit: &Circuit, section: &circuit::Section) -> Vec<Instruction> {
    let exports = section.exports.clone().map(|it| (circuit.exports[it].0, Shape::Export, it));
    let sums = section.sums.clone().map(|index| {
        let sum = &circuit.sums[index];
        let count = |is: fn(&&Term) -> bool| {
            u8::try_from(circuit.terms_of(sum).iter().filter(is).count()).expect("sums are short")
        };
        let plus = count(|term| matches!(term, Term::Plus(_)));
        let minus = count(|term| matches!(term, Term::Minus(_)));
        (sum.moment, Shape::Sum { plus, minus }, index)
    });
    let instruction = |(moment, shape, index)| Instruction { moment, shape, index: index as u32 };
    exports.chain(sums).map(instruction).collect()
}

/// Writes instructions out, and gives their values registers.
struct Writer<'a> {
    circuit: &'a Circuit,
    program: Program,
    /// Of the section in hand.
    runs: Vec<Run>,
    operands: Vec<Operand>,
    register_of: Vec<Option<u32>>,
    reads_left: Vec<u32>,
    /// The latest to be freed is on top, because it is still in cache.
    free: Vec<u32>,
}

impl<'a> Writer<'a> {
    fn new(circuit: &'a Circuit) -> Self {
        let values = circuit.value_of_sum(circuit.sums.len());
        let mut reads_left = vec![0; values as usize];
        let summed = circuit.terms.iter().filter_map(|term| match *term {
            Term::Plus(value) | Term::Minus(value) => Some(value),
            Term::Import(..) => None,
        });
        let exported = circuit.exports.iter().map(|&(_, value)| value);
        let results = circuit.sections.iter().flat_map(|section| section.results.iter().copied());
        for value in summed.chain(exported).chain(results) {
            reads_left[value as usize] += 1;
        }
        let program = Program {
            sections: Vec::new(),
            registers: circuit.zero() as usize + 1,
            exports: circuit.exports.len(),
            imports: Vec::new(),
        };
        let mut register_of: Vec<_> = (0..=circuit.zero()).map(Some).collect();
        register_of.resize(values as usize, None);
        let (runs, operands, free) = Default::default();
        Self { circuit, program, runs, operands, register_of, reads_left, free }
    }

    /// Writes and empties one chunk.
    fn write(&mut self, chunk: &mut Vec<Instruction>) {
        chunk.sort_by_key(|it| (it.moment.round, it.shape));
        let mut imports = Vec::new();
        let mut operands = Vec::new();
        for round in chunk.chunk_by(|a, b| a.moment.round == b.moment.round) {
            for &Instruction { shape, index, .. } in round {
                if shape == Shape::Export {
                    let register = self.read(self.circuit.exports[index as usize].1);
                    self.emit(shape, &[register, index]);
                    continue;
                }
                let terms = self.circuit.terms_of(&self.circuit.sums[index as usize]);
                operands.clear();
                operands.push(0);
                for term in terms {
                    if let Term::Plus(value) | Term::Minus(value) = *term {
                        operands.push(self.read(value));
                    }
                }
                let result = self.allocate(self.circuit.value_of_sum(index as usize));
                operands[0] = result;
                self.emit(shape, &operands);
                for term in terms {
                    if let Term::Import(channel, line) = *term {
                        imports.push((channel, line, result));
                    }
                }
            }
            imports.sort_unstable();
            for (channel, line, register) in imports.drain(..) {
                let reach = &mut self.program.imports;
                let channel_index = usize::from(channel.0);
                reach.resize(reach.len().max(channel_index + 1), 0);
                reach[channel_index] = reach[channel_index].max(line as usize + 1);
                self.emit(Shape::Import(channel), &[register, line]);
            }
        }
        chunk.clear();
    }

    fn register(&self, value: Value) -> u32 {
        self.register_of[value as usize].expect("a value is computed before it is read")
    }

    fn read(&mut self, value: Value) -> u32 {
        let register = self.register(value);
        self.reads_left[value as usize] -= 1;
        if self.reads_left[value as usize] == 0 {
            self.free.push(register);
        }
        register
    }

    fn allocate(&mut self, value: Value) -> u32 {
        let register = self.free.pop().unwrap_or_else(|| {
            self.program.registers += 1;
            self.program.registers as u32 - 1
        });
        self.register_of[value as usize] = Some(register);
        register
    }

    fn emit(&mut self, shape: Shape, lines: &[u32]) {
        self.operands.extend(lines.iter().map(|&line| operand(line)));
        match self.runs.last_mut() {
            Some(run) if run.shape == shape => run.operands += lines.len() as u32,
            _ => self.runs.push(Run { shape, operands: lines.len() as u32 }),
        }
    }

    fn end_section(&mut self, section: &circuit::Section) {
        let results = section.results.iter().map(|&value| operand(self.read(value))).collect();
        // Copies have no spare capacity, and leave the buffers for the next section.
        let (runs, operands) = (self.runs.drain(..).collect(), self.operands.drain(..).collect());
        self.program.sections.push(Section { centre: section.centre, runs, operands, results });
    }
}

fn operand(line: u32) -> Operand {
    line.checked_mul(OPERANDS_PER_LINE).expect("a half has far fewer than 2^29 words")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_reaches_outside_its_buffers_is_unsound() {
        let is_sound = |shape, operands: [Operand; 2], result| {
            let runs = vec![Run { shape, operands: 2 }];
            let section =
                Section { centre: None, runs, operands: operands.into(), results: vec![result] };
            Program { sections: vec![section], registers: 4, exports: 2, imports: vec![1] }
                .is_sound()
        };
        let sum = Shape::Sum { plus: 1, minus: 0 };
        for (shape, last) in [(sum, 24), (Shape::Export, 8), (Shape::Import(Channel(0)), 0)] {
            assert!(is_sound(shape, [24, last], 24) && !is_sound(shape, [24, last], 32));
            assert!(
                [[32, last], [1, last], [0, last + 8]]
                    .into_iter()
                    .all(|it| !is_sound(shape, it, 0))
            );
        }
    }
}
