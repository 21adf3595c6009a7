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

/// What the steps of a batch have in common, and so the words of each. The first is its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// The first term, and then each further one and its multiple.
    Sum { terms: u8 },
    /// A line, its factor, and any line to add.
    Scale { adds: bool },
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
pub struct Ratios(pub Mutex<Vec<Ratio>>);

impl Ratios {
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

impl Program {
    pub fn new(circuit: &Circuit, ratios: &Ratios) -> Self {
        let steps = steps::list(circuit);
        let mut uses = vec![0u32; steps.len()];
        steps.iter().flat_map(Step::operands).for_each(|step| uses[step as usize] += 1);
        let homes = steps.iter().map(|step| match step.work {
            Work::Input(place) => (Space::Input, place),
            _ => (Space::Output, step.output.unwrap_or(0)),
        });
        let (mut program, mut homes, mut free) =
            (Self::default(), Vec::from_iter(homes), Vec::new());
        for (at, shape) in in_batches(&steps) {
            // The slot that was read last is the likeliest to be in the cache.
            for operand in steps[at].operands().map(|step| step as usize) {
                uses[operand] -= 1;
                free.extend(
                    Some(homes[operand]).filter(|it| it.0 == Space::Slot && uses[operand] == 0),
                );
            }
            if steps[at].output.is_none() {
                homes[at] = free.pop().unwrap_or((Space::Slot, program.reach(Space::Slot)));
            }
            let start = program.words.len();
            program.push(homes[at]);
            program.push_work(&steps[at].work, &homes, ratios);
            let words = (program.words.len() - start) as u32;
            match program.batches.last_mut() {
                Some((last, count)) if *last == shape => *count += words,
                _ => program.batches.push((shape, words)),
            }
        }
        program.words.shrink_to_fit();
        program
    }

    fn push_work(&mut self, work: &Work, homes: &[(Space, usize)], ratios: &Ratios) {
        match *work {
            Work::Input(_) => {}
            Work::Sum(ref terms) => {
                for (at, &(term, multiple)) in terms.iter().enumerate() {
                    self.push(homes[term as usize]);
                    // Twice over, because a broadcast of 32 bits is only a load.
                    self.words.extend((at > 0).then(|| u32::from(multiple as u16) * 0x1_0001));
                }
            }
            Work::Scale(term, factor, added) => {
                self.push(homes[term as usize]);
                self.push((Space::Factor, ratios.number(factor)));
                added.into_iter().for_each(|term| self.push(homes[term as usize]));
            }
        }
    }

    fn push(&mut self, (space, at): (Space, usize)) {
        self.reach[space as usize] = self.reach(space).max(at + 1);
        let size = if space == Space::Factor { size_of::<Factor>() } else { size_of::<Line>() };
        self.words.push((at * size + space as usize).try_into().expect("no vector reaches 4 GiB"));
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
