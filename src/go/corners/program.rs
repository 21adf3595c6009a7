//! Steps in the order and the form that the kernel runs them in.

use std::sync::Mutex;

use super::circuit::Circuit;
use super::height::Ratio;
use super::lanes::{Factor, Line};
use super::steps::{self, Step, Work};

/// Where an operand lies. An operand is its offset there in bytes, plus this number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Slot,
    Input,
    Output,
    Factor,
}

type Home = (Space, usize);

/// Which lines of its input and output a program asks for before it needs them.
#[derive(Clone, Copy)]
pub enum Fetch {
    Nothing,
    Ahead,
    /// Those of its next run but one. Each run is a line further on.
    NextLine,
}

/// What the steps of a batch have in common, and so the words of each. The first is its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// The first term, and then each further one and its multiple.
    Sum { terms: u8 },
    /// A line, its factor, and any line to add.
    Scale { adds: bool },
    /// Nothing more.
    Prefetch,
}

impl Shape {
    fn of(step: &Step) -> Option<Self> {
        match &step.work {
            Work::Input(_) => None,
            Work::Sum(terms) => Some(Self::Sum { terms: terms.len() as u8 }),
            Work::Scale(.., added) => Some(Self::Scale { adds: added.is_some() }),
        }
    }
}

/// The factors that some programs use, each once.
#[derive(Default)]
pub struct Ratios(Mutex<Vec<Ratio>>);

impl Ratios {
    pub fn into_list(self) -> Vec<Ratio> {
        self.0.into_inner().expect("nothing panics with the lock")
    }

    fn number(&self, ratio: Ratio) -> usize {
        let mut all = self.0.lock().expect("nothing panics with the lock");
        all.iter().position(|it| it.into_raw() == ratio.into_raw()).unwrap_or_else(|| {
            all.push(ratio);
            all.len() - 1
        })
    }
}

#[derive(Default)]
pub struct Program {
    /// The shape of each batch, and how many words it has.
    batches: Vec<(Shape, u32)>,
    words: Vec<u32>,
    /// How much of each space it may touch.
    reach: [usize; 4],
}

/// How far ahead a batch looks for steps. Further gives longer batches, and more lines alive at once.
const LOOKAHEAD: usize = 200;
/// The steps between prefetches. More would ask for more lines than can be on their way at once.
const STRETCH: usize = 16;

impl Program {
    pub fn new(circuit: &Circuit, fetch: Fetch, ratios: &Ratios) -> Self {
        let steps = steps::list(circuit);
        let order = in_batches(&steps);
        let homes = find_homes(&steps, &order);
        let mut is_fetched: Vec<_> = homes.iter().map(|home| home.0 == Space::Slot).collect();
        let mut program = Self::default();
        for (number, stretch) in order.chunks(STRETCH).enumerate() {
            let (ahead, further) = match fetch {
                Fetch::Nothing => (None, 0),
                Fetch::Ahead => (order.chunks(STRETCH).nth(number + 1), 0),
                Fetch::NextLine => (Some(stretch), 2 * size_of::<Line>() as u32),
            };
            for &(at, _) in ahead.unwrap_or(&[]) {
                for step in steps[at].operands().map(|step| step as usize).chain([at]) {
                    if !std::mem::replace(&mut is_fetched[step], true) {
                        let word = program.operand(homes[step]) + further;
                        program.push(Shape::Prefetch, &[word]);
                    }
                }
            }
            for &(at, shape) in stretch {
                let words = program.words(&steps[at].work, homes[at], &homes, ratios);
                program.push(shape, &words);
            }
        }
        program.words.shrink_to_fit();
        program
    }

    fn words(&mut self, work: &Work, to: Home, homes: &[Home], ratios: &Ratios) -> Vec<u32> {
        let mut words = vec![self.operand(to)];
        match *work {
            Work::Input(_) => {}
            Work::Sum(ref terms) => {
                for (at, &(term, multiple)) in terms.iter().enumerate() {
                    words.push(self.operand(homes[term as usize]));
                    // Twice over, because a broadcast of 32 bits is only a load.
                    words.extend((at > 0).then(|| u32::from(multiple as u16) * 0x1_0001));
                }
            }
            Work::Scale(term, factor, added) => {
                words.push(self.operand(homes[term as usize]));
                words.push(self.operand((Space::Factor, ratios.number(factor))));
                words.extend(added.map(|term| self.operand(homes[term as usize])));
            }
        }
        words
    }

    fn operand(&mut self, (space, at): Home) -> u32 {
        self.reach[space as usize] = self.reach(space).max(at + 1);
        let size = if space == Space::Factor { size_of::<Factor>() } else { size_of::<Line>() };
        (at * size + space as usize).try_into().expect("no vector reaches 4 GiB")
    }

    fn push(&mut self, shape: Shape, words: &[u32]) {
        self.words.extend(words);
        match self.batches.last_mut() {
            Some((last, count)) if *last == shape => *count += words.len() as u32,
            _ => self.batches.push((shape, words.len() as u32)),
        }
    }

    #[inline(always)]
    pub fn batches(&self) -> impl Iterator<Item = (Shape, &[u32])> {
        let mut rest = &self.words[..];
        self.batches.iter().map(move |&(shape, count)| {
            let own;
            (own, rest) = rest.split_at(count as usize);
            (shape, own)
        })
    }

    pub fn reach(&self, space: Space) -> usize {
        self.reach[space as usize]
    }
}

/// Where the line of each step is.
fn find_homes(steps: &[Step], order: &[(usize, Shape)]) -> Vec<Home> {
    let mut uses = vec![0u32; steps.len()];
    steps.iter().flat_map(Step::operands).for_each(|step| uses[step as usize] += 1);
    let homes = steps.iter().map(|step| match (&step.work, step.output) {
        (&Work::Input(place), _) => (Space::Input, place),
        (_, Some(place)) => (Space::Output, place),
        (_, None) => (Space::Slot, 0),
    });
    let (mut homes, mut free, mut fresh) = (Vec::from_iter(homes), Vec::new(), 0..);
    for &(at, _) in order {
        // The slot that was read last is the likeliest to be in the cache.
        for operand in steps[at].operands().map(|step| step as usize) {
            uses[operand] -= 1;
            if let (0, (Space::Slot, slot)) = (uses[operand], homes[operand]) {
                free.push(slot);
            }
        }
        if let (Space::Slot, slot) = &mut homes[at] {
            *slot = free.pop().or_else(|| fresh.next()).unwrap_or_default();
        }
    }
    homes
}

/// The steps, nearly in their order, but with those of one shape drawn together: a change of shape
/// is a branch that the processor often guesses wrong.
fn in_batches(steps: &[Step]) -> Vec<(usize, Shape)> {
    let mut done: Vec<_> = steps.iter().map(|step| Shape::of(step).is_none()).collect();
    let mut later = steps.iter().enumerate().filter_map(|(at, step)| Some((at, Shape::of(step)?)));
    let (mut order, mut waiting) = (Vec::with_capacity(steps.len()), Vec::new());
    loop {
        waiting.extend(later.by_ref().take(LOOKAHEAD - waiting.len()));
        let Some(&(_, first)) = waiting.first() else { return order };
        waiting.retain(|&(at, shape)| {
            done[at] = shape == first && steps[at].operands().all(|step| done[step as usize]);
            order.extend(done[at].then_some((at, shape)));
            !done[at]
        });
    }
}
