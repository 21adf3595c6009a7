//! `--report FILE`: the evidence for some counts, as one JSON document.

use std::path::Path;
use std::time::Instant;

use gridcount::Modulus;
use gridcount::go::{Check, Counted};
use serde_json::{Value, json};

use super::record::Record;
use crate::cli::output::Field::{Bare, Text};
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
    pub fn start(path: &Path, ranks: usize, context: &mut Context) -> Result<Self, Failure> {
        let mut machine = machine::describe(context.threads, context.job.simd());
        machine["ranks"] = ranks.into();
        Ok(Self {
            file: OutputFile::check(path, Kind::Report, &[], &mut context.output)?,
            machine,
            started: Instant::now(),
            results: Vec::new(),
        })
    }

    pub fn add(&mut self, counted: &Counted, modulus: Option<Modulus>) {
        let residue = |(modulus, residue): &(Modulus, u64)| json!({"modulus": modulus.to_string(), "residue": residue.to_string()});
        let residues: Value = counted.residues.iter().map(residue).collect();
        let checks: Value = counted.checks.iter().filter_map(describe).collect();
        let (record, method) =
            (Record::new(counted.board, &counted.count, modulus), counted.method.to_string());
        let evidence = [
            ("method", Text(&method)),
            ("exact", Bare(&counted.residues.is_empty())),
            ("residues", Bare(&residues)),
            ("checks", Bare(&checks)),
        ];
        self.results.push(json_object(&[record.fields(), evidence].concat()));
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

fn describe(check: &Check) -> Option<Value> {
    match *check {
        Check::Spare { modulus, bits, .. } => Some(json!({
            "check": "the residues combine to at most 3^(rows*cols)",
            "route": "the count's own, with spare moduli",
            "modulus": modulus.to_string(),
            "spare_bits": bits,
        })),
        Check::IndependentRoute { modulus, residue, .. } => Some(json!({
            "check": "the count has this residue",
            "route": "independent: another cut, swept to the last row, with no join",
            "modulus": modulus.to_string(),
            "residue": residue.to_string(),
        })),
        _ => None,
    }
}
