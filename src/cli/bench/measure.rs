//! Timing and checking one benchmark. Each has a process of its own, so that its peak memory is its
//! own and no other has warmed its allocator.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use gridcount::go::{self, Board, Options};
use gridcount::{Count, Job};
use serde_json::{Value, json};

use super::suite::{Check, Outcome, Route, Workload};
use super::timing::Timing;
use crate::cli::{Failure, machine, units};

const LEAST_RUNS: usize = 3;

pub enum Verdict {
    Measured(Measurement),
    /// It does not fit in memory, as the text says.
    Skipped(String),
}

pub struct Measurement {
    pub timing: Timing,
    pub runs: u64,
    pub rate: f64,
    pub unit: String,
    pub peak_bytes: Option<u64>,
    pub check: String,
    pub plain_seconds: Option<f64>,
}

/// What a benchmark's process is told.
#[derive(clap::Args, Clone, Copy, Default)]
pub struct Settings {
    /// Take about five seconds, on the smaller jobs
    #[arg(long)]
    pub quick: bool,
    /// Also time the textbook method, on the jobs that it can finish
    #[arg(long)]
    pub plain: bool,
    /// Skip the jobs that need more memory than this [default: what is available]
    #[arg(long, value_name = "AMOUNT", value_parser = crate::cli::parse::memory)]
    memory: Option<u64>,
}

/// Starts this program again, to run [`here`].
pub fn apart(
    name: &str,
    threads: usize,
    settings: Settings,
    job: &Job,
) -> Result<Verdict, Failure> {
    let failed = |cause: &dyn std::fmt::Display| Failure::failed(format!("{name}: {cause}"));
    let mut command = Command::new(std::env::current_exe().map_err(|error| failed(&error))?);
    command
        .args(["bench", "--measure", name])
        .args([format!("--threads={threads}"), format!("--simd={}", job.simd())])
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

fn read(reply: &Value) -> Option<Verdict> {
    let text = |key: &str| reply[key].as_str().map(str::to_owned);
    if let Some(cause) = text("skipped") {
        return Some(Verdict::Skipped(cause));
    }
    Some(Verdict::Measured(Measurement {
        timing: Timing::from_json(reply)?,
        runs: reply["runs"].as_u64()?,
        rate: reply["rate"].as_f64()?,
        unit: text("unit")?,
        peak_bytes: reply["peak_bytes"].as_u64(),
        check: text("check")?,
        plain_seconds: reply["plain_seconds"].as_f64(),
    }))
}

/// The reply that [`apart`] reads.
pub fn here(workload: &Workload, settings: Settings, job: &Job) -> Outcome<Value> {
    // A plan's budget knows of control groups and `ulimit`.
    let free = go::plan(Board::new(1, 1)?, &Options::new(), 1)?.budget();
    let free = free.min(settings.memory.unwrap_or(u64::MAX));
    if workload.bytes > free {
        let (needed, free) = (units::bytes(workload.bytes), units::bytes(free));
        return Ok(json!({"skipped": format!("it may need {needed}, and {free} is available")}));
    }
    let allowance = Duration::from_millis(if settings.quick { 250 } else { 1200 });
    // The first run is not timed: it starts the threads and maps the memory.
    let answer = (workload.timed)(job)?;
    let times = repeat(&workload.timed, &answer, LEAST_RUNS, allowance, job)?
        .ok_or("wrong answer: two runs differ")?;
    let peak_bytes = machine::peak_memory();

    let (check, is_timed) = (&workload.check, matches!(workload.check, Check::Textbook(_)));
    let is_timed = is_timed && settings.plain;
    let allowance = if is_timed { allowance } else { Duration::ZERO };
    let check_times = repeat(check.route(), &answer, 1, allowance, job)?
        .ok_or_else(|| format!("wrong answer: {} disagrees", check.name()))?;

    let (timing, (size, unit)) = (Timing::of(&times), workload.size);
    Ok(json!({
        "seconds": timing.seconds,
        "spread": timing.spread,
        "runs": times.len(),
        "rate": size / timing.seconds,
        "unit": format!("{unit}/s"),
        "peak_bytes": peak_bytes,
        "check": check.name(),
        "plain_seconds": is_timed.then(|| Timing::of(&check_times).seconds),
    }))
}

/// The seconds of each run, or `None` if one did not give `answer`.
fn repeat(
    route: &Route,
    answer: &[Count],
    least_runs: usize,
    allowance: Duration,
    job: &Job,
) -> Outcome<Option<Vec<f64>>> {
    let (began, mut times) = (Instant::now(), Vec::new());
    while times.len() < least_runs || began.elapsed() < allowance {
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
        for (timed, cause) in [(constant(1), "a test disagrees"), (unsteady, "two runs differ")] {
            let check = Check::By("a test", constant(0));
            let workload = Workload { size: (1.0, "runs"), bytes: 0, timed, check };
            let settings = Settings { quick: true, ..Settings::default() };
            let error = here(&workload, settings, &Job::new()).unwrap_err();
            assert_eq!(error.to_string(), format!("wrong answer: {cause}"));
        }
    }
}
