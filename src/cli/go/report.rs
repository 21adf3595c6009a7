//! `--report FILE`: the evidence for some counts, as one JSON document.

use std::path::Path;
use std::time::Instant;

use gridcount::go::{Answer, Check, Fixed, Method};
use gridcount::{Count, Modulus};
use serde_json::{Value, json};

use super::record::{Record, Size};
use crate::cli::output::Field::{Bare, Big, Text};
use crate::cli::output::{Output, json_object};
use crate::cli::output_file::{Kind, OutputFile};
use crate::cli::{Context, Failure, machine};

pub struct Report {
    file: OutputFile,
    machine: Value,
    started: Instant,
    results: Vec<String>,
}

impl Report {
    pub fn start(
        path: &Path,
        input: Option<&Path>,
        ranks: usize,
        context: &mut Context,
    ) -> Result<Self, Failure> {
        let mut machine = machine::describe(context.threads, context.job.simd());
        machine["ranks"] = ranks.into();
        Ok(Self {
            file: OutputFile::check(path, Kind::Report, input.as_slice(), &mut context.output)?,
            machine,
            started: Instant::now(),
            results: Vec::new(),
        })
    }

    pub fn add(&mut self, answer: &Answer, modulus: Option<Modulus>) {
        let (size, counts) = (Size::of(answer.board, answer.points), strings(&answer.counts));
        let record = Record::all(answer, modulus).next().filter(|_| !answer.is_by_stones);
        let mut fields = record.as_ref().map_or_else(|| size.fields(), Record::fields);
        if answer.is_by_stones {
            fields.push(("by_stones", Bare(&counts)));
            fields.extend(modulus.as_ref().map(|it| ("modulus", Big(it))));
        }
        let evidence = match &answer.terms[..] {
            [only] => evidence(only),
            terms => burnside(terms),
        };
        fields.extend(evidence.iter().map(|(key, value)| (*key, Bare(value))));
        self.results.push(json_object(&fields));
    }

    pub fn write(self, output: &mut Output) -> Result<(), Failure> {
        let arguments = std::env::args_os().skip(1).map(|it| it.to_string_lossy().into_owned());
        let command: Value = ["gridcount".to_owned()].into_iter().chain(arguments).collect();
        let document = json_object(&[
            ("version", Text(env!("CARGO_PKG_VERSION"))),
            ("command", Bare(&command)),
            ("machine", Bare(&self.machine)),
            ("seconds", Bare(&format_args!("{:.3}", self.started.elapsed().as_secs_f64()))),
            ("results", Bare(&format_args!("[\n{}\n]", self.results.join(",\n")))),
        ]);
        self.file.write((document + "\n").as_bytes(), output)
    }
}

fn strings(counts: &[Count]) -> Value {
    counts.iter().map(Count::to_string).collect()
}

fn evidence(term: &Fixed) -> Vec<(&'static str, Value)> {
    let residue = |(modulus, residue): &(Modulus, u64)| json!({"modulus": modulus.to_string(), "residue": residue.to_string()});
    vec![
        ("method", term.method.to_string().into()),
        ("exact", term.residues.is_empty().into()),
        ("residues", term.residues.iter().map(residue).collect()),
        ("checks", term.checks.iter().filter_map(describe).collect()),
    ]
}

fn burnside(terms: &[Fixed]) -> Vec<(&'static str, Value)> {
    let term = |term: &Fixed| {
        let mut fields = vec![("symmetry", json!(term.symmetry)), ("alike", json!(term.alike))];
        fields.push(match &term.counts[..] {
            [count] => ("count", count.to_string().into()),
            counts => ("by_stones", strings(counts)),
        });
        fields.extend(term.modulus.map(|it| ("modulus", it.to_string().into())));
        fields.into_iter().chain(evidence(term)).collect::<Value>()
    };
    let check = json!({"check": "the sum over the symmetries is a multiple of their number"});
    vec![
        ("method", "symmetries".into()),
        ("exact", terms.iter().all(|it| it.modulus.is_none()).into()),
        ("residues", json!([])),
        ("checks", json!([check])),
        ("terms", terms.iter().map(term).collect()),
    ]
}

fn describe(check: &Check) -> Option<Value> {
    match *check {
        Check::Spare { modulus, bits, .. } => Some(json!({
            "check": "the residues combine to at most 3^(rows*cols)",
            "route": "the count's own, with spare moduli",
            "modulus": modulus.to_string(),
            "spare_bits": bits,
        })),
        Check::Pieces { pieces, modulus, .. } => Some(json!({
            "check": "every piece was counted once, and agrees with a spare prime",
            "route": "the count's own, with a spare prime",
            "modulus": modulus.to_string(),
            "pieces": pieces,
        })),
        Check::IndependentRoute { method, modulus, residue, .. } => Some(json!({
            "check": "the count has this residue",
            "route": match method {
                Method::Corners => "independent: corners with other leaves",
                Method::Liberties => "independent: liberties, with the points in another order",
                _ => "independent: another cut, swept to the last row, with no join",
            },
            "modulus": modulus.to_string(),
            "residue": residue.to_string(),
        })),
        _ => None,
    }
}
