//! Timing the suite in rounds. A round takes one sample of every job, so a slow spell of the machine
//! costs each job a sample, and no job all of its own.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde_json::Value;

use super::record::Record;
use super::sample::{self, Reply, Sample, Settings};
use super::timing::Timing;
use crate::cli::{Context, Failure, machine};

const ROUNDS: usize = 5;

/// One job on one number of threads.
struct Series<'a> {
    name: &'a str,
    threads: usize,
    samples: Vec<Sample>,
    is_skipped: bool,
}

pub fn time(
    names: &[&str],
    thread_counts: &[usize],
    settings: Settings,
    Context { job, threads, console, .. }: &Context,
) -> Result<Vec<Record>, Failure> {
    let pairs = names.iter().flat_map(|&name| thread_counts.iter().map(move |&it| (name, it)));
    let mut all: Vec<_> = pairs
        .map(|(name, threads)| Series { name, threads, samples: Vec::new(), is_skipped: false })
        .collect();
    let (done, total) = (AtomicUsize::new(0), ROUNDS * all.len());
    let work = || {
        for turn in 0..total {
            done.store(turn, Relaxed);
            let Series { name, threads, samples, is_skipped } = &mut all[turn % (total / ROUNDS)];
            if *is_skipped {
                continue;
            }
            let answer = samples.first().map(|first| first.answer);
            match sample::apart(name, *threads, answer, settings, job)? {
                Reply::Sampled(sample) => samples.push(sample),
                Reply::Skipped(cause) => {
                    console.note(format_args!("warning: skipped {name} at -t {threads}: {cause}"));
                    *is_skipped = true;
                }
            }
        }
        Ok::<_, Failure>(())
    };
    console.watch("bench", || Some(done.load(Relaxed) as f64 / total as f64), work)?;

    all.retain(|series| !series.is_skipped);
    if all.is_empty() {
        return Err(Failure::failed("no job fits in the memory available"));
    }
    let machine = machine::describe(*threads, job.simd());
    Ok(all.iter().map(|series| series.record(&machine)).collect())
}

impl Series<'_> {
    fn record(&self, machine: &Value) -> Record {
        let (first, samples) = (&self.samples[0], || self.samples.iter());
        let timing = Timing::of(&Vec::from_iter(samples().map(|it| it.seconds)));
        Record {
            name: self.name.to_owned(),
            threads: self.threads,
            timing,
            runs: Some(samples().map(|it| it.runs).sum()),
            rate: Some(first.size / timing.seconds),
            unit: Some(format!("{}/s", first.unit)),
            peak_bytes: samples().filter_map(|it| it.peak_bytes).max(),
            check: Some(first.check.clone()),
            plain_seconds: first.plain_seconds,
            version: Some(env!("CARGO_PKG_VERSION").to_owned()),
            machine: machine.clone(),
        }
    }
}
