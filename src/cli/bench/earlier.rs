//! The records of an earlier run, for `--compare`.

use std::io::BufReader;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::{Deserializer, Value};

use super::timing::Timing;
use crate::cli::{Console, Failure, source};

const HINT: &str = "--compare takes the output of `gridcount bench --format json`";

pub struct Earlier {
    pub name: String,
    pub threads: usize,
    pub timing: Timing,
}

/// Reads a record a line, or the array that `jq -s` makes of those.
pub fn read(path: &Path, console: &Console) -> Result<Vec<Earlier>, Failure> {
    let (name, bytes) = (source::name(path), source::open(path, "an earlier run", console)?);
    let text = BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes));
    let mut records = Vec::new();
    for value in Deserializer::from_reader(text).into_iter::<Value>() {
        let value = value.map_err(|error| match error.io_error_kind() {
            Some(kind) => source::io_failure(kind, format!("{name}: cannot read: {error}")),
            None => Failure::invalid(format!("{name}: {error}; {HINT}")),
        })?;
        for record in value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice) {
            records.push(from_json(record).ok_or_else(|| {
                Failure::invalid(format!(
                    "{name}: record {} needs a name, and numbers for threads, seconds and spread; {HINT}",
                    records.len() + 1
                ))
            })?);
        }
    }
    if records.is_empty() {
        return Err(Failure::invalid(format!("{name} has no records; {HINT}")));
    }
    Ok(records)
}

fn from_json(record: &Value) -> Option<Earlier> {
    Some(Earlier {
        name: record["name"].as_str()?.to_owned(),
        threads: record["threads"].as_f64().filter(|it| *it >= 1.0 && it.fract() == 0.0)? as usize,
        timing: Timing::from_json(record)?,
    })
}

/// The job's last record on the nearest number of threads, since machines differ in cores.
pub fn nearest<'a>(records: &'a [Earlier], name: &str, threads: usize) -> Option<&'a Earlier> {
    let same_job = records.iter().rev().filter(|it| it.name == name);
    same_job.min_by_key(|it| it.threads.abs_diff(threads))
}
