//! `gridcount bench`: a fixed suite, timed on this machine.

mod earlier;
mod measure;
mod row;
mod suite;
mod timing;

use std::path::PathBuf;

use super::output::Format;
use super::{Context, Failure, machine, source};
use earlier::Earlier;
use measure::{Settings, Verdict};
use row::Row;
use suite::Benchmark;

const EXAMPLES: &str = "\
Examples:
  gridcount bench --quick               about five seconds
  gridcount bench go --scaling          Go at 1, 2, 4, ... threads
  gridcount bench maze --plain          mazes beside the textbook method
  gridcount bench --format json > old.json
  gridcount bench --compare old.json    what has changed since then";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What to time [default: all three]
    #[arg(value_name = "PROBLEM", value_parser = ["go", "maze", "lattice"])]
    problems: Vec<String>,
    #[command(flatten)]
    settings: Settings,
    /// Run each job at 1, 2, 4, ... threads, and give its speed-up
    #[arg(long)]
    scaling: bool,
    /// Give each job's ratio to an earlier run of `bench --format json`
    #[arg(long, value_name = "OLD.json")]
    compare: Option<PathBuf>,
    /// Run only the jobs whose names contain this
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Be the process that measures this job
    #[arg(long, value_name = "JOB", hide = true)]
    measure: Option<String>,
}

impl Args {
    /// Whether it leaves the counting to other processes.
    pub fn only_waits(&self) -> bool {
        self.measure.is_none()
    }

    fn chooses(&self, Benchmark { name, is_quick, .. }: &Benchmark) -> bool {
        (*is_quick || !self.settings.quick)
            && (self.problems.is_empty() || self.problems.iter().any(|it| name.starts_with(it)))
            && self.only.as_ref().is_none_or(|text| name.contains(text))
    }
}

pub fn run(args: &Args, context: &mut Context) -> Result<(), Failure> {
    context.output.refuse_bfile()?;
    if let Some(benchmark) = suite::all().find(|it| args.measure.as_deref() == Some(it.name)) {
        let reply =
            (benchmark.prepare)().and_then(|it| measure::here(&it, args.settings, &context.job));
        return context.output.record(reply.map_err(Failure::failed)?, &[]);
    }
    let names: Vec<_> = suite::all().filter(|it| args.chooses(it)).map(|it| it.name).collect();
    if names.is_empty() {
        return Err(Failure::invalid("--only matches none of these jobs; names are like go/10x10"));
    }
    let mut earlier = Vec::new();
    if let Some(path) = &args.compare {
        earlier = earlier::read(path, &context.console)?;
        if !earlier.iter().any(|it| names.contains(&it.name.as_str())) {
            return Err(Failure::invalid(format!("{} has none of these jobs", source::name(path))));
        }
    }
    time_all(&names, &earlier, args, context)
}

fn time_all(
    names: &[&str],
    earlier: &[Earlier],
    args: &Args,
    context: &mut Context,
) -> Result<(), Failure> {
    let Context { job, threads, console, output, .. } = context;
    let thread_counts = if args.scaling { suite::thread_counts(*threads) } else { vec![*threads] };
    let (machine, mut has_printed) = (machine::describe(*threads, job.simd()), false);
    for (index, &name) in names.iter().enumerate() {
        let label = format!("{name}, job {} of {}", index + 1, names.len());
        let mut serial_seconds = None;
        for &threads in &thread_counts {
            let work = || measure::apart(name, threads, args.settings, job);
            let measured = match console.watch(&label, || None, work)? {
                Verdict::Measured(measured) => measured,
                Verdict::Skipped(cause) => {
                    console.note(format_args!("warning: skipped {name} at -t {threads}: {cause}"));
                    continue;
                }
            };
            if !std::mem::replace(&mut has_printed, true) && output.format() == Format::Text {
                output.record(row::heading(args, &machine), &[])?;
            }
            serial_seconds = serial_seconds.or((threads == 1).then_some(measured.timing.seconds));
            let earlier = earlier::nearest(earlier, name, threads);
            let row = Row { name, threads, measured: &measured, serial_seconds, earlier };
            row.print(args, &machine, output)?;
            output.flush()?;
        }
    }
    if has_printed { Ok(()) } else { Err(Failure::failed("no job fits in the memory available")) }
}
