//! One sample of one job. Each has a process of its own, so that its peak memory is its own, no other
//! has warmed its allocator, and an unlucky layout in memory spoils only this sample.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use gridcount::go::{self, Board, Options};
use gridcount::{Count, Job};
use serde_json::{Value, json};

use super::suite::{self, Check, Outcome, Route, Workload};
use super::timing::median;
use crate::cli::{Failure, machine, units};

/// What the user asks of every sample.
#[derive(clap::Args, Clone, Copy, Default)]
pub struct Settings {
    /// Take a few seconds, on the smaller jobs
    #[arg(long)]
    pub quick: bool,
    /// Also time the textbook method, on the jobs that it can finish
    #[arg(long)]
    pub plain: bool,
    /// Skip the jobs that need more memory than this [default: what is available]
    #[arg(long, value_name = "AMOUNT", value_parser = crate::cli::parse::memory)]
    pub memory: Option<u64>,
}

impl Settings {
    /// A short job is run again and again for this long.
    fn sample_length(self) -> Duration {
        Duration::from_millis(if self.quick { 40 } else { 150 })
    }
}

/// What [`apart`] tells its process.
#[derive(clap::Args)]
pub struct Request {
    /// Be the process that samples this job
    #[arg(long, value_name = "JOB", hide = true)]
    pub sample: Option<String>,
    /// The digest of an answer that has been checked already
    #[arg(long, value_name = "DIGEST", hide = true, requires = "sample")]
    pub answer: Option<u64>,
}

pub enum Reply {
    Sampled(Sample),
    /// It does not fit in memory, as the text says.
    Skipped(String),
}

pub struct Sample {
    /// The median of so many `runs`.
    pub seconds: f64,
    pub runs: u64,
    pub size: f64,
    pub unit: String,
    pub peak_bytes: Option<u64>,
    /// The answer's digest.
    pub answer: u64,
    pub check: String,
    pub plain_seconds: Option<f64>,
}

/// Starts this program again, to run [`here`].
pub fn apart(
    name: &str,
    threads: usize,
    answer: Option<u64>,
    settings: Settings,
    job: &Job,
) -> Result<Reply, Failure> {
    let failed = |cause: &dyn std::fmt::Display| Failure::failed(format!("{name}: {cause}"));
    let mut command = Command::new(std::env::current_exe().map_err(|error| failed(&error))?);
    command
        .args(["bench", "--sample", name])
        .args([format!("--threads={threads}"), format!("--simd={}", job.simd())])
        .args(answer.map(|digest| format!("--answer={digest}")))
        .args(settings.quick.then_some("--quick"))
        .args(settings.plain.then_some("--plain"))
        .args(settings.memory.map(|bytes| format!("--memory={bytes}")));
    let output = command.stdin(Stdio::null()).output().map_err(|error| failed(&error))?;
    let reply = serde_json::from_slice(&output.stdout).ok().filter(|_| output.status.success());
    reply.as_ref().and_then(read).ok_or_else(|| {
        match String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("error: ") {
            "" => failed(&format_args!("its process ended with {}", output.status)),
            cause => failed(&cause),
        }
    })
}

fn read(reply: &Value) -> Option<Reply> {
    let text = |key: &str| reply[key].as_str().map(str::to_owned);
    if let Some(cause) = text("skipped") {
        return Some(Reply::Skipped(cause));
    }
    Some(Reply::Sampled(Sample {
        seconds: reply["seconds"].as_f64()?,
        runs: reply["runs"].as_u64()?,
        size: reply["size"].as_f64()?,
        unit: text("unit")?,
        peak_bytes: reply["peak_bytes"].as_u64(),
        answer: reply["answer"].as_u64()?,
        check: text("check")?,
        plain_seconds: reply["plain_seconds"].as_f64(),
    }))
}

/// The reply that [`apart`] reads.
pub fn here(name: &str, checked: Option<u64>, settings: Settings, job: &Job) -> Outcome<Value> {
    let benchmark = suite::all().find(|it| it.name == name).ok_or("there is no such job")?;
    let workload = (benchmark.prepare)()?;
    // A plan's budget knows of control groups and `ulimit`.
    let free = go::plan(Board::new(1, 1)?, &Options::new(), 1)?.budget();
    let free = free.min(settings.memory.unwrap_or(u64::MAX));
    if workload.bytes > free {
        let (needed, free) = (units::bytes(workload.bytes), units::bytes(free));
        return Ok(json!({"skipped": format!("it may need {needed}, and {free} is available")}));
    }
    take(&workload, checked, settings, job)
}

/// The answer must be the `checked` one or, if there is none yet, the second route's.
fn take(work: &Workload, checked: Option<u64>, settings: Settings, job: &Job) -> Outcome<Value> {
    // The first run is not timed: it starts the threads and maps the memory.
    let answer = (work.timed)(job)?;
    let times = repeat(&work.timed, &answer, settings.sample_length(), job)?
        .filter(|_| checked.is_none_or(|checked| checked == digest(&answer)))
        .ok_or("wrong answer: two runs differ")?;
    let peak_bytes = machine::peak_memory();

    let mut plain_seconds = None;
    if checked.is_none() {
        let is_timed = settings.plain && matches!(work.check, Check::Textbook(_));
        let length = if is_timed { 5 * settings.sample_length() } else { Duration::ZERO };
        let times = repeat(work.check.route(), &answer, length, job)?
            .ok_or_else(|| format!("wrong answer: {} disagrees", work.check.name()))?;
        plain_seconds = is_timed.then(|| median(times));
    }
    Ok(json!({
        "runs": times.len(),
        "seconds": median(times),
        "size": work.size.0,
        "unit": work.size.1,
        "peak_bytes": peak_bytes,
        "answer": digest(&answer),
        "check": work.check.name(),
        "plain_seconds": plain_seconds,
    }))
}

fn digest(answer: &[Count]) -> u64 {
    let append =
        |seed, count: &Count| xxhash_rust::xxh3::xxh3_64_with_seed(&count.to_le_bytes(), seed);
    answer.iter().fold(0, append)
}

/// The seconds of each run, or `None` if one did not give `answer`.
fn repeat(
    route: &Route,
    answer: &[Count],
    length: Duration,
    job: &Job,
) -> Outcome<Option<Vec<f64>>> {
    let (began, mut times) = (Instant::now(), Vec::new());
    while times.is_empty() || began.elapsed() < length {
        let started = Instant::now();
        let found = route(job)?;
        times.push(started.elapsed().as_secs_f64());
        if found != answer {
            return Ok(None);
        }
    }
    Ok(Some(times))
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering};

    use super::*;

    #[test]
    fn a_wrong_answer_is_a_failure() {
        let constant = |value: u64| -> Route { Box::new(move |_| Ok(vec![value.into()])) };
        let calls = AtomicU64::new(0);
        let unsteady =
            Box::new(move |_: &Job| Ok(vec![calls.fetch_add(1, Ordering::Relaxed).into()]));
        for (timed, checked, cause) in [
            (constant(1), None, "a test disagrees"),
            (unsteady, None, "two runs differ"),
            (constant(1), Some(digest(&[0.into()])), "two runs differ"),
        ] {
            let check = Check::By("a test", constant(0));
            let workload = Workload { size: (1.0, "runs"), bytes: 0, timed, check };
            let settings = Settings { quick: true, ..Settings::default() };
            let error = take(&workload, checked, settings, &Job::new()).unwrap_err();
            assert_eq!(error.to_string(), format!("wrong answer: {cause}"));
        }
    }
}
