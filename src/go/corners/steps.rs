//! From a circuit to steps that 16 bits can hold.
//!
//! Loads and stores set the pace, so a sum that is seldom used melts into its users. A small whole
//! multiple costs one instruction, and any other factor four. A step adds up at most [`ROOM`]
//! reduced residues and reduces the result, so no program overflows.

use num_traits::{One, Signed};

use super::circuit::{Circuit, Node, product};
use super::height::Ratio;
use super::lanes::ROOM;

pub const MOST_TERMS: usize = 5;

/// How a line comes from those of earlier steps.
#[derive(Clone, Debug)]
pub enum Work {
    /// It is there already, at this place of the input.
    Input(usize),
    /// Whole multiples, of which the first is 1.
    Sum(Vec<(u32, i64)>),
    /// Any multiple of a step, and perhaps another step.
    Scale(u32, Ratio, Option<u32>),
}

#[derive(Clone, Debug)]
pub struct Step {
    pub work: Work,
    /// The place of the output that it goes to.
    pub output: Option<usize>,
}

impl Step {
    pub fn operands(&self) -> impl Iterator<Item = u32> {
        let (terms, others): (&[_], _) = match self.work {
            Work::Input(_) => (&[], [None; 2]),
            Work::Sum(ref terms) => (terms, [None; 2]),
            Work::Scale(a, _, b) => (&[], [Some(a), b]),
        };
        terms.iter().map(|term| term.0).chain(others.into_iter().flatten())
    }
}

pub fn list(circuit: &Circuit) -> Vec<Step> {
    let mut outputs = vec![Vec::new(); circuit.nodes.len()];
    let mut uses = vec![0; circuit.nodes.len()];
    let mut steps = Steps { list: Vec::new(), values: vec![Vec::new(); circuit.nodes.len()] };
    for &(place, value) in &circuit.outputs {
        match value {
            Some(value) => outputs[value.node as usize].push((place, value.factor)),
            None => drop(steps.push(Work::Sum(Vec::new()), Some(place))),
        }
    }
    for (at, node) in circuit.nodes.iter().enumerate().rev() {
        if let (Node::Sum(a, b), true) = (node, uses[at] + outputs[at].len() > 0) {
            uses[*a as usize] += 1;
            uses[b.node as usize] += 1;
        }
    }
    for (at, (uses, outputs)) in uses.into_iter().zip(outputs).enumerate() {
        steps.values[at] = match circuit.nodes[at] {
            _ if uses + outputs.len() == 0 => continue,
            Node::Input(place) => vec![(steps.push(Work::Input(place), None), Ratio::ONE)],
            Node::Sum(a, b) => steps.add(a as usize, b.node as usize, b.factor),
        };
        for (place, factor) in outputs {
            steps.give_out(at, factor, place);
        }
        // Melting loads each term for each use. Making it loads them once, stores, and loads that.
        let terms = steps.values[at].len();
        if uses > 1 && (uses * terms > terms + uses || whole(&steps.values[at]).is_none()) {
            steps.make(at, Ratio::ONE);
        }
    }
    steps.list
}

/// Multiples of steps, whose sum is not made yet.
type Terms = Vec<(u32, Ratio)>;

/// The terms as whole multiples of the smallest, if one step can hold them so.
fn whole(terms: &[(u32, Ratio)]) -> Option<(Vec<(u32, i64)>, Ratio)> {
    let unit = terms.iter().map(|term| term.1).min_by_key(|it| (it.abs(), it.is_negative()))?;
    let mut whole = Vec::with_capacity(terms.len());
    for &(step, factor) in terms {
        let multiple = product(factor, unit.recip());
        whole.push((step, multiple.is_integer().then(|| multiple.to_integer())?));
    }
    whole.sort_by_key(|term| term.1 != 1);
    let size: i64 = whole.iter().map(|term| term.1.abs()).sum();
    (whole.len() <= MOST_TERMS && size <= ROOM).then_some((whole, unit))
}

struct Steps {
    list: Vec<Step>,
    /// Of each node.
    values: Vec<Terms>,
}

impl Steps {
    fn push(&mut self, work: Work, output: Option<usize>) -> u32 {
        self.list.push(Step { work, output });
        self.list.len() as u32 - 1
    }

    fn add(&mut self, a: usize, b: usize, factor: Ratio) -> Terms {
        loop {
            let mut both = self.values[a].clone();
            for &(step, own) in &self.values[b] {
                match both.iter_mut().find(|like| like.0 == step) {
                    Some(like) => like.1 += product(own, factor),
                    None => both.push((step, product(own, factor))),
                }
            }
            both.retain(|term| term.1 != Ratio::ZERO);
            if both.len() <= 2 || whole(&both).is_some() {
                return both;
            }
            self.make(if self.values[a].len() > self.values[b].len() { a } else { b }, Ratio::ONE);
        }
    }

    /// Makes a node a multiple of one step, which is the node times `wanted` if that comes free.
    fn make(&mut self, node: usize, wanted: Ratio) -> (u32, Ratio) {
        let mut terms: Terms =
            self.values[node].iter().map(|it| (it.0, product(it.1, wanted))).collect();
        let (step, unit) = match (&terms[..], whole(&terms)) {
            ([], _) => (self.push(Work::Sum(Vec::new()), None), Ratio::ONE),
            (&[only], _) => only,
            (_, Some((terms, unit))) => (self.push(Work::Sum(terms), None), unit),
            (_, None) => {
                // Keeping the simpler factor makes later sums more likely to be whole.
                terms.sort_by_key(|term| {
                    (term.1.numer().abs() * term.1.denom(), term.1.is_negative())
                });
                let ((a, unit), (b, factor)) = (terms[0], terms[1]);
                (self.push(Work::Scale(b, factor / unit, Some(a)), None), unit)
            }
        };
        self.values[node] = vec![(step, product(unit, wanted.recip()))];
        (step, unit)
    }

    fn give_out(&mut self, node: usize, factor: Ratio, place: usize) {
        let (step, unit) = self.make(node, factor);
        let made = &mut self.list[step as usize];
        match (unit.is_one(), &made.work, made.output) {
            (true, Work::Sum(_) | Work::Scale(..), None) => made.output = Some(place),
            (true, ..) => drop(self.push(Work::Sum(vec![(step, 1)]), Some(place))),
            (false, ..) => drop(self.push(Work::Scale(step, unit, None), Some(place))),
        }
    }
}
