//! Linear maps as circuits of sums, in which no sum is made twice.
//!
//! A value is a multiple of a node, so copying and scaling are free until two values meet.

use num_traits::{One, Zero};
use rustc_hash::FxHashMap;

use super::height::Ratio;

/// A multiple of a node, which is never zero.
#[derive(Clone, Copy, Debug)]
pub struct Value {
    pub node: u32,
    pub factor: Ratio,
}

impl Value {
    pub fn times(self, factor: Ratio) -> Self {
        Self { factor: product(self.factor, factor), ..self }
    }
}

/// Most factors are ±1, which need no search for common divisors.
pub fn product(a: Ratio, b: Ratio) -> Ratio {
    let is_unit = |it: Ratio| it.numer().abs() == *it.denom();
    match is_unit(a) || is_unit(b) || a.denom() * b.denom() == 1 {
        true => Ratio::new_raw(a.numer() * b.numer(), a.denom() * b.denom()),
        false => a * b,
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Node {
    /// The line at this place of the input.
    Input(usize),
    Sum(u32, Value),
}

#[derive(Clone, Default)]
pub struct Circuit {
    /// Each depends only on those before it.
    pub nodes: Vec<Node>,
    /// By place. `None` is zero.
    pub outputs: Vec<(usize, Option<Value>)>,
}

#[derive(Default)]
pub struct Builder {
    circuit: Circuit,
    known: FxHashMap<(u32, u32, (i64, i64)), u32>,
}

impl Builder {
    pub fn input(&mut self, place: usize) -> Value {
        self.circuit.nodes.push(Node::Input(place));
        Value { node: self.circuit.nodes.len() as u32 - 1, factor: Ratio::one() }
    }

    /// Adds from the left, so sums that begin alike share that much.
    pub fn sum(&mut self, terms: impl IntoIterator<Item = Value>) -> Option<Value> {
        let mut unlike: Vec<Value> = Vec::new();
        for term in terms {
            match unlike.iter_mut().find(|like| like.node == term.node) {
                Some(like) => like.factor += term.factor,
                None => unlike.push(term),
            }
        }
        let terms = unlike.into_iter().filter(|term| !term.factor.is_zero());
        terms.fold(None, |sum, term| self.add(sum, Some(term)))
    }

    pub fn add(&mut self, a: Option<Value>, b: Option<Value>) -> Option<Value> {
        let (Some(a), Some(b)) = (a, b) else { return a.or(b) };
        if a.node == b.node {
            let factor = a.factor + b.factor;
            return (!factor.is_zero()).then_some(Value { factor, ..a });
        }
        let (a, b) = if a.node < b.node { (a, b) } else { (b, a) };
        let b = b.times(a.factor.recip());
        let nodes = &mut self.circuit.nodes;
        let node = *self.known.entry((a.node, b.node, b.factor.into_raw())).or_insert_with(|| {
            nodes.push(Node::Sum(a.node, b));
            nodes.len() as u32 - 1
        });
        Some(Value { node, factor: a.factor })
    }

    /// Applies `circuit`, whose outputs are at places from 0 on, to some values.
    pub fn apply(&mut self, circuit: &Circuit, inputs: &[Option<Value>]) -> Vec<Option<Value>> {
        let mut values: Vec<Option<Value>> = Vec::with_capacity(circuit.nodes.len());
        let get =
            |values: &[Option<Value>], it: Value| Some(values[it.node as usize]?.times(it.factor));
        for &node in &circuit.nodes {
            values.push(match node {
                Node::Input(place) => inputs[place],
                Node::Sum(a, b) => self.add(values[a as usize], get(&values, b)),
            });
        }
        let mut outputs = vec![None; circuit.outputs.len()];
        for &(place, value) in &circuit.outputs {
            outputs[place] = value.and_then(|value| get(&values, value));
        }
        outputs
    }

    pub fn finish(self, outputs: impl IntoIterator<Item = (usize, Option<Value>)>) -> Circuit {
        Circuit { outputs: outputs.into_iter().collect(), ..self.circuit }
    }
}

impl Circuit {
    /// The transposed map. It runs the circuit backwards, so copies become sums and sums copies.
    pub fn transposed(&self) -> Self {
        let mut builder = Builder::default();
        let mut uses: Vec<Vec<Value>> = vec![Vec::new(); self.nodes.len()];
        for &(place, value) in &self.outputs {
            let input = builder.input(place);
            if let Some(value) = value {
                uses[value.node as usize].push(input.times(value.factor));
            }
        }
        let mut outputs = Vec::new();
        for &node in self.nodes.iter().rev() {
            match (node, builder.sum(uses.pop().unwrap_or_default())) {
                (Node::Input(place), total) => outputs.push((place, total)),
                (Node::Sum(a, b), Some(total)) => {
                    uses[a as usize].push(total);
                    uses[b.node as usize].push(total.times(b.factor));
                }
                (Node::Sum(..), None) => {}
            }
        }
        builder.finish(outputs)
    }
}
