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
        let word = |slot: u32| slots[slot as usize].expect("the index lists no padding");
        let by_centre = half.index(stack).by_centre.each_ref();
        let by_centre = by_centre.map(|slots| slots.iter(half.lanes).collect::<Vec<_>>());
        let circuit = Self { inputs: slots.len() as u32, ..Self::default() };
        let mut draft = Draft::new(circuit, stack, arrivals);
        let mut handed_over = Vec::new();
        for ((centre, steps), section) in phase.sections(half.points).into_iter().zip(0..) {
            let own = centre.map_or(&[][..], |kind| &by_centre[kind.index()]);
            let inputs = |slots: &mut dyn Iterator<Item = &u32>| {
                distinct(slots.map(|&slot| (word(slot), slot)).collect())
            };
            let mut frontier = match (phase, centre) {
                (Phase::Lead, None) => std::mem::take(&mut handed_over),
                (Phase::Lead, Some(_)) => inputs(&mut own.iter()),
                (Phase::Follow, _) => {
                    let above = Kind::ALL
                        .into_iter()
                        .filter(|it| centre.is_some_and(|centre| it.may_touch(centre)));
                    inputs(&mut above.flat_map(|kind| &by_centre[kind.index()]))
                }
            };
            let (sums, exports) = (draft.circuit.sums.len(), draft.circuit.exports.len());
            for (step, index) in steps.iter().zip(0..) {
                let only = centre.filter(|_| step.point + 1 == half.points);
                frontier = draft.place(&frontier, step, Stage { section, step: index }, only);
            }
            let circuit = &mut draft.circuit;
            let results = match (phase, centre) {
                (Phase::Lead, Some(_)) => {
                    let mut values: Vec<_> = frontier.iter().map(|&(_, value)| value).collect();
                    values.sort_unstable();
                    values.dedup();
                    handed_over.extend(frontier);
                    values
                }
                (Phase::Lead, None) => circuit.values(frontier, slots.iter().copied()),
                (Phase::Follow, _) => {
                    circuit.values(frontier, own.iter().map(|&it| Some(word(it))))
                }
            };
            let (sums, exports) = (sums..circuit.sums.len(), exports..circuit.exports.len());
            circuit.sections.push(Section { centre, sums, exports, results });
        }
        (draft.circuit, draft.departures)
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

struct Draft<'a> {
    circuit: Circuit,
    stack: Stack,
    arrivals: &'a [Crossing],
    departures: Vec<Crossing>,
}

impl<'a> Draft<'a> {
    fn new(circuit: Circuit, stack: Stack, arrivals: &'a [Crossing]) -> Self {
        Self { circuit, stack, arrivals, departures: Vec::new() }
    }

    /// Places every kind, or `only` one, under every word.
    fn place(&mut self, old: &Frontier, step: &Step, stage: Stage, only: Option<Kind>) -> Frontier {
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
        let due = self.arrivals.partition_point(|it| it.stage == stage);
        arrows.extend(
            self.arrivals
                .split_off(..due)
                .into_iter()
                .flatten()
                .map(|it| (it.word, Term::Import(it.channel, it.line))),
        );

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
