//! What a run found for one job, and reading that back for `--compare`.

use std::io::BufReader;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::{Deserializer, Value};

use super::timing::Timing;
use crate::cli::{Console, Failure, source};

const HINT: &str = "--compare takes the output of `gridcount bench --format json`";

/// A file may leave out everything after `timing`.
pub struct Record {
    pub name: String,
    pub threads: usize,
    pub timing: Timing,
    pub runs: Option<u64>,
    pub rate: Option<f64>,
    pub unit: Option<String>,
    pub peak_bytes: Option<u64>,
    pub check: Option<String>,
    pub plain_seconds: Option<f64>,
    pub version: Option<String>,
    pub machine: Value,
}

/// Reads a record a line, or the array that `jq -s` makes of those. Where runs were appended to one
/// file, the last record of a job stands.
pub fn read(path: &Path, console: &Console) -> Result<Vec<Record>, Failure> {
    let (name, bytes) = (source::name(path), source::open(path, "an earlier run", console)?);
    let text = BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes));
    let (mut records, mut number) = (Vec::<Record>::new(), 0);
    for value in Deserializer::from_reader(text).into_iter::<Value>() {
        let value = value.map_err(|error| match error.io_error_kind() {
            Some(kind) => source::io_failure(kind, format!("{name}: cannot read: {error}")),
            None => Failure::invalid(format!("{name}: {error}; {HINT}")),
        })?;
        for record in value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice) {
            number += 1;
            let record = from_json(record).ok_or_else(|| {
                Failure::invalid(format!(
                    "{name}: record {number} needs a name, and numbers for threads, seconds and spread; {HINT}"
                ))
            })?;
            records.retain(|it| (&it.name, it.threads) != (&record.name, record.threads));
            records.push(record);
        }
    }
    if records.is_empty() {
        return Err(Failure::invalid(format!("{name} has no records; {HINT}")));
    }
    Ok(records)
}

fn from_json(record: &Value) -> Option<Record> {
    let text = |key: &str| record[key].as_str().map(str::to_owned);
    let number = |key: &str| record[key].as_f64();
    Some(Record {
        name: text("name").filter(|name| !name.contains(char::is_control))?,
        threads: number("threads").filter(|it| *it >= 1.0 && it.fract() == 0.0)? as usize,
        timing: Timing {
            seconds: number("seconds").filter(|it| (1e-12..1e12).contains(it))?,
            spread: number("spread").filter(|it| *it >= 0.0)?,
        },
        runs: record["runs"].as_u64(),
        rate: number("rate"),
        unit: text("unit"),
        peak_bytes: record["peak_bytes"].as_u64(),
        check: text("check"),
        plain_seconds: number("plain_seconds"),
        version: text("version"),
        machine: record["machine"].clone(),
    })
}
