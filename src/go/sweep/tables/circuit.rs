//! A whole pass over one stack's words, as a circuit of sums.
//!
//! Each step gives every new word the sum of the old words that lead to it. Most of those sums are
//! not new: a stone that is not claimed gets whatever an empty point gets and a little more, and a
//! claimed stone below its like is a plain copy. So words only name *values*, and each value is
//! computed once.
//!
//! A step that merges two open blocks changes the stack. The old stack *exports* its value, and the
//! new one *imports* it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::half::Half;
use super::order::{Phase, Step};
use crate::go::sweep::word::{Channel, Colour, Effect, Kind, Outcome, Stack, Word};
use crate::parallel;

/// The slots of the panel, then zero, then the sums.
pub type Value = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Term {
    Plus(Value),
    Minus(Value),
    /// A line that the deeper stack behind this channel exports.
    Import(Channel, u32),
}

/// When a sum or an export is needed, within its section.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub window: u8,
    pub neighbourhood: u32,
    /// Whatever it reads is from an earlier round. A step has two.
    pub round: u8,
}

pub struct Sum {
    pub moment: Moment,
    pub terms: Range<u32>,
}

pub struct Section {
    pub centre: Option<Kind>,
    pub sums: Range<usize>,
    pub exports: Range<usize>,
    /// The values of its slots afterwards or, if a later section goes on, those that it hands over.
    pub results: Vec<Value>,
}

#[derive(Default)]
pub struct Circuit {
    pub inputs: u32,
    pub sections: Vec<Section>,
    pub sums: Vec<Sum>,
    pub terms: Vec<Term>,
    /// The value on each line of the outbox.
    pub exports: Vec<(Moment, Value)>,
}

/// One term of a new word's sum.
type Arrow = (Word, Term);

/// One step of one section. Their order is that of the pass.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stage {
    section: u8,
    step: u8,
}

/// An arrow that leads to a shorter stack.
#[derive(Clone, Copy)]
pub struct Crossing {
    pub stack: Stack,
    pub stage: Stage,
    word: Word,
    channel: Channel,
    line: u32,
}

impl Crossing {
    /// What the same line of the outbox is, when the swapped stack has run the program.
    pub fn swapped(self) -> Self {
        let centre = Kind::ALL.get(usize::from(self.stage.section));
        let section = centre.map_or(self.stage.section, |it| it.swapped().index() as u8);
        Self {
            stack: self.stack.swapped(),
            stage: Stage { section, ..self.stage },
            word: self.word.swapped(),
            channel: self.channel.swapped(),
            line: self.line,
        }
    }
}

impl Circuit {
    /// `arrivals` are the crossings that lead to this stack, in order of stage. Those that leave it
    /// are returned.
    pub fn new(
        half: &Half,
        stack: Stack,
        phase: Phase,
        arrivals: &[Crossing],
    ) -> (Self, Vec<Crossing>) {
        let slots: Vec<_> = half.panel(stack).collect();
        let with_centre = |kind: Kind| {
            let own = half.index(stack).by_centre[kind.index()].iter(half.lanes);
            own.map(|slot| (slots[slot as usize].expect("the index lists no padding"), slot))
        };
        let blank = || Draft::new(slots.len() as u32, stack);
        let (steps, last_steps) = phase.steps(half.points);

        // The sections for the kinds of the centre share no sums, so they are drafted side by side.
        let draft = |kind: Kind| {
            let is_input = |above: &Kind| match phase {
                Phase::Lead => *above == kind,
                Phase::Follow => above.may_touch(kind),
            };
            let inputs = Kind::ALL.into_iter().filter(is_input).flat_map(with_centre).collect();
            let mut draft = blank();
            let frontier = draft.take(distinct(inputs), &steps, Some(kind), half.points, arrivals);
            let (results, handed_over) = match phase {
                Phase::Lead => (distinct_values(&frontier), frontier),
                Phase::Follow => {
                    let own = with_centre(kind).map(|(word, _)| Some(word));
                    (draft.circuit.values(frontier, own), Vec::new())
                }
            };
            draft.circuit.end_section(Some(kind), results);
            (draft, handed_over)
        };
        let parts = parallel::map(Kind::ALL, draft);
        let mut whole = blank();
        let handed_over =
            parts.into_iter().flat_map(|(part, rest)| whole.append(part, rest)).collect();
        if phase == Phase::Lead {
            let frontier = whole.take(handed_over, &last_steps, None, half.points, arrivals);
            let results = whole.circuit.values(frontier, slots.iter().copied());
            whole.circuit.end_section(None, results);
        }
        (whole.circuit, whole.departures)
    }

    /// The section has every sum and export since the last one.
    fn end_section(&mut self, centre: Option<Kind>, results: Vec<Value>) {
        let (sums, exports) =
            self.sections.last().map_or((0, 0), |it| (it.sums.end, it.exports.end));
        let (sums, exports) = (sums..self.sums.len(), exports..self.exports.len());
        self.sections.push(Section { centre, sums, exports, results });
    }

    pub fn zero(&self) -> Value {
        self.inputs
    }

    pub fn value_of_sum(&self, index: usize) -> Value {
        self.inputs + 1 + index as Value
    }

    pub fn terms_of(&self, sum: &Sum) -> &[Term] {
        &self.terms[sum.terms.start as usize..sum.terms.end as usize]
    }

    fn values(&self, frontier: Frontier, slots: impl Iterator<Item = Option<Word>>) -> Vec<Value> {
        let values: FxHashMap<_, _> = frontier.iter().map(|it| (it.0.packed(), it.1)).collect();
        slots
            .map(|slot| {
                slot.and_then(|it| values.get(&it.packed()).copied()).unwrap_or(self.zero())
            })
            .collect()
    }
}

/// The words after the steps so far, and their values.
type Frontier = Vec<(Word, Value)>;

/// Without the empty word's second slot.
fn distinct(mut frontier: Frontier) -> Frontier {
    let mut seen = false;
    frontier.retain(|(word, _)| *word != Word::EMPTY || !std::mem::replace(&mut seen, true));
    frontier
}

fn distinct_values(frontier: &Frontier) -> Vec<Value> {
    let mut values: Vec<_> = frontier.iter().map(|&(_, value)| value).collect();
    values.sort_unstable();
    values.dedup();
    values
}

struct Draft {
    circuit: Circuit,
    stack: Stack,
    departures: Vec<Crossing>,
}

impl Draft {
    fn new(inputs: u32, stack: Stack) -> Self {
        Self { circuit: Circuit { inputs, ..Circuit::default() }, stack, departures: Vec::new() }
    }

    /// Takes the steps of one section, in a half of so many `points`.
    fn take(
        &mut self,
        mut frontier: Frontier,
        steps: &[Step],
        centre: Option<Kind>,
        points: usize,
        arrivals: &[Crossing],
    ) -> Frontier {
        let section = centre.map_or(Kind::ALL.len(), Kind::index) as u8;
        for (step, index) in steps.iter().zip(0..) {
            let stage = Stage { section, step: index };
            let later = &arrivals[arrivals.partition_point(|it| it.stage < stage)..];
            let due = &later[..later.partition_point(|it| it.stage == stage)];
            let only = centre.filter(|_| step.point + 1 == points);
            frontier = self.place(&frontier, step, stage, only, due);
        }
        frontier
    }

    /// Adds a draft of one section, whose sums and exports get the next numbers. So do those in its
    /// `frontier`.
    fn append(&mut self, part: Self, mut frontier: Frontier) -> Frontier {
        let (whole, Self { mut circuit, mut departures, .. }) = (&mut self.circuit, part);
        let (zero, sums) = (whole.zero(), whole.sums.len() as Value);
        let renumber = |value: &mut Value| *value += if *value > zero { sums } else { 0 };
        let Section { centre, mut results, .. } = circuit.sections.remove(0);
        results.iter_mut().for_each(renumber);
        frontier.iter_mut().for_each(|(_, value)| renumber(value));
        circuit.exports.iter_mut().for_each(|(_, value)| renumber(value));
        for term in &mut circuit.terms {
            if let Term::Plus(value) | Term::Minus(value) = term {
                renumber(value);
            }
        }
        let terms = whole.terms.len() as u32;
        circuit
            .sums
            .iter_mut()
            .for_each(|it| it.terms = it.terms.start + terms..it.terms.end + terms);
        departures.iter_mut().for_each(|it| it.line += whole.exports.len() as u32);

        whole.sums.append(&mut circuit.sums);
        whole.terms.append(&mut circuit.terms);
        whole.exports.append(&mut circuit.exports);
        whole.end_section(centre, results);
        self.departures.append(&mut departures);
        frontier
    }

    /// Places every kind, or `only` one, under every word.
    fn place(
        &mut self,
        old: &Frontier,
        step: &Step,
        stage: Stage,
        only: Option<Kind>,
        arrivals: &[Crossing],
    ) -> Frontier {
        let round = 2 * stage.step;
        let Step { point, beside, .. } = *step;
        let moment = |word: Word, round| Moment {
            window: step.window as u8,
            neighbourhood: step.neighbourhood(word.colouring),
            round,
        };
        let kinds = only.as_ref().map_or(&Kind::ALL[..], std::slice::from_ref);
        let (mut to_empty, mut arrows, mut crossings) = (Vec::new(), Vec::new(), Vec::new());
        for &(word, value) in old {
            let empty = word.place(point, beside, Kind::Empty).filter(|_| only.is_none());
            to_empty.extend(empty.map(|(new, _)| (new, Term::Plus(value))));
            for &kind in kinds.iter().filter(|kind| kind.is_claimed() || empty.is_none()) {
                match word.place(point, beside, kind) {
                    None => {}
                    Some((new, Outcome::Plain)) => arrows.push((new, Term::Plus(value))),
                    Some((new, Outcome::Finished)) => arrows.push((new, Term::Minus(value))),
                    Some((new, Outcome::Merged(at))) => {
                        let sever = Effect::Sever(at, self.stack.colour(at));
                        for (effect, new) in [(Effect::Merge(at), new), (sever, new.severed(at))] {
                            crossings.push((moment(new, round), value, effect, new));
                        }
                    }
                }
            }
        }

        // Exporter and importer both go by neighbourhood, so both cross the outbox in order.
        crossings.sort_by_key(|&(moment, ..)| moment.neighbourhood);
        let mut lines = FxHashMap::default();
        for (moment, value, effect, new) in crossings {
            let line = *lines.entry(value).or_insert_with(|| {
                self.circuit.exports.push((moment, value));
                self.circuit.exports.len() as u32 - 1
            });
            let (stack, channel) = (self.stack.after(effect), effect.channel());
            self.departures.push(Crossing { stack, stage, word: new, channel, line });
        }
        arrows.extend(arrivals.iter().map(|it| (it.word, Term::Import(it.channel, it.line))));

        let mut new = self.add_up(&to_empty, |word| moment(word, round));
        for &(word, value) in &new {
            let stone =
                |it| Word { colouring: word.colouring.with(point, Kind::Stone(it)), ..word };
            arrows.extend(Colour::BOTH.map(|colour| (stone(colour), Term::Plus(value))));
        }
        new.extend(self.add_up(&arrows, |word| moment(word, round + 1)));
        new
    }

    /// Gives each new word the value of its arrows' sum.
    fn add_up(&mut self, arrows: &[Arrow], moment: impl Fn(Word) -> Moment) -> Frontier {
        // A counting sort by word, in which `end` first counts a word's terms and then places them.
        let mut numbers = FxHashMap::with_capacity_and_hasher(arrows.len(), Default::default());
        let mut words: Vec<(Word, u32)> = Vec::new();
        let mut number = |&(word, _): &Arrow| {
            let number = *numbers.entry(word.packed()).or_insert_with(|| {
                words.push((word, 0));
                words.len() as u32 - 1
            });
            words[number as usize].1 += 1;
            number
        };
        let targets: Vec<u32> = arrows.iter().map(&mut number).collect();
        words.iter_mut().fold(0, |start, (_, end)| start + std::mem::replace(end, start));
        let mut terms = vec![Term::Plus(0); arrows.len()];
        for (&(_, term), target) in arrows.iter().zip(targets) {
            let (_, end) = &mut words[target as usize];
            terms[*end as usize] = term;
            *end += 1;
        }

        let circuit = &mut self.circuit;
        let mut known = FxHashMap::with_capacity_and_hasher(words.len(), Default::default());
        let (mut rest, mut start) = (terms.as_mut_slice(), 0);
        let value = |(word, end): (Word, u32)| {
            let len = end - std::mem::replace(&mut start, end);
            let terms = rest.split_off_mut(..len as usize).expect("each arrow has its term");
            if let [Term::Plus(copied)] = *terms {
                return (word, copied);
            }
            terms.sort_unstable();
            let (terms, moment): (&[Term], _) = (terms, moment(word));
            let index = *known.entry(terms).or_insert_with(|| {
                let start = circuit.terms.len() as u32;
                if !matches!(terms[0], Term::Plus(_)) {
                    circuit.terms.push(Term::Plus(circuit.zero()));
                }
                circuit.terms.extend(terms);
                circuit.sums.push(Sum { moment, terms: start..circuit.terms.len() as u32 });
                circuit.sums.len() - 1
            });
            let first_needed = &mut circuit.sums[index].moment.neighbourhood;
            *first_needed = moment.neighbourhood.min(*first_needed);
            (word, circuit.value_of_sum(index))
        };
        words.into_iter().map(value).collect()
    }
}
