//! `gridcount bench`: a fixed suite, timed on this machine.

mod compare;
mod plot;
mod record;
mod rounds;
mod sample;
mod suite;
mod table;
mod timing;

use std::path::{Path, PathBuf};

use super::output_file::OutputFile;
use super::{Context, Failure, source};
use record::Record;
use sample::Settings;
use table::Columns;

const PROBLEMS: [&str; 3] = ["go", "maze", "lattice"];

const EXAMPLES: &str = "\
Examples:
  gridcount bench --quick                              the smaller jobs
  gridcount bench go --scaling --plot threads.svg      Go at 1, 2, 4, ... threads
  gridcount bench maze --plain --format markdown       mazes beside the textbook method
  gridcount bench --format json > old.json
  gridcount bench --compare old.json --fail-above 1.5  fail if a job has become slow
  gridcount bench --compare old.json new.json          two earlier runs";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("drawn").args(["scaling", "compare"]).multiple(true))]
pub struct Args {
    /// What to time [default: all three]
    #[arg(value_name = "PROBLEM", value_parser = PROBLEMS)]
    problems: Vec<String>,
    #[command(flatten)]
    settings: Settings,
    /// Run only the jobs whose names contain this
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Run each job at 1, 2, 4, ... threads, and give its speed-up
    #[arg(long)]
    scaling: bool,
    /// Give each job's ratio to an earlier run of `bench --format json`. With two, time nothing
    #[arg(long, value_names = ["OLD.json", "NEW.json"], num_args = 1..=2, action = clap::ArgAction::Set)]
    compare: Vec<PathBuf>,
    /// End with status 1 if a job takes more than R times as long as in OLD.json
    #[arg(long, value_name = "R", requires = "compare", value_parser = ratio, allow_negative_numbers = true)]
    fail_above: Option<f64>,
    /// Draw the speed-ups of --scaling, or the ratios of --compare
    #[arg(long, value_name = "FILE.svg", requires = "drawn")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    request: sample::Request,
}

fn ratio(text: &str) -> Result<f64, &'static str> {
    let ratio = text.parse().ok().filter(|it: &f64| it.is_finite() && *it > 0.0);
    ratio.ok_or("give a ratio above 0, such as 1.5")
}

impl Args {
    /// Whether it leaves the counting to other processes.
    pub fn only_waits(&self) -> bool {
        self.request.sample.is_none()
    }

    /// In `--compare old.json go`, the last word is no file.
    fn problem_after_compare(&self) -> Option<&str> {
        self.compare.get(1)?.to_str().filter(|word| PROBLEMS.contains(word))
    }

    fn new_run(&self) -> Option<&Path> {
        self.compare.get(1).filter(|_| self.problem_after_compare().is_none()).map(|it| &**it)
    }

    fn chooses(&self, name: &str) -> bool {
        let problems = self.problems.iter().map(|it| &**it).chain(self.problem_after_compare());
        let mut problems = problems.peekable();
        (problems.peek().is_none() || problems.any(|it| name.starts_with(it)))
            && self.only.as_ref().is_none_or(|text| name.contains(text))
    }

    /// Refuses what does not go with two files.
    fn check_two_runs(&self) -> Result<(), Failure> {
        if self.compare.iter().all(|path| path == Path::new("-")) {
            return Err(Failure::invalid("only one of OLD and NEW can be standard input"));
        }
        let Settings { quick, plain, memory } = self.settings;
        let options = [
            ("--quick", quick),
            ("--plain", plain),
            ("--memory", memory.is_some()),
            ("--scaling", self.scaling),
        ];
        options.iter().find(|(_, is_given)| *is_given).map_or(Ok(()), |(name, _)| {
            Err(Failure::invalid(format!(
                "{name} does not go with --compare OLD NEW, which times nothing"
            )))
        })
    }

    /// The chosen jobs of an earlier run.
    fn read(&self, path: &Path, context: &Context) -> Result<Vec<Record>, Failure> {
        let mut records = record::read(path, &context.console)?;
        records.retain(|record| self.chooses(&record.name));
        Ok(records)
    }
}

pub fn run(args: &Args, context: &mut Context) -> Result<(), Failure> {
    context.output.refuse_bfile()?;
    if let Some(name) = &args.request.sample {
        let reply = sample::here(name, args.request.answer, args.settings, &context.job);
        return context.output.record(reply.map_err(Failure::failed)?, &[]);
    }
    if args.new_run().is_some() {
        args.check_two_runs()?;
    }
    let old = args.compare.first().map(|path| args.read(path, context)).transpose()?;
    let old = old.as_deref();
    let inputs: Vec<_> = args.compare.iter().map(|path| &**path).collect();
    let check = |path| OutputFile::check(path, plot::KIND, &inputs, &mut context.output);
    let plot_file = args.plot.as_deref().map(check).transpose()?;
    let new = new_run(args, old, context)?;

    if let Some(old) = old {
        compare::warn_of_unpaired(old, &new, &context.console);
    }
    let rows = compare::rows(old.unwrap_or_default(), &new);
    let columns =
        Columns { scaling: args.scaling, plain: args.settings.plain, compared: old.is_some() };
    let drawn = plot_file.map_or(Ok(()), |file| {
        file.write(plot::draw(&rows, columns)?.as_bytes(), &mut context.output)
    });
    let printed = table::print(&rows, columns, &mut context.output);
    // A closed pipe ends a run quietly, and must not open the gate.
    args.fail_above.map_or(Ok(()), |limit| compare::gate(&rows, limit)).and(drawn).and(printed)
}

/// Times the chosen jobs, or reads them from the second file of `--compare`.
fn new_run(args: &Args, old: Option<&[Record]>, context: &Context) -> Result<Vec<Record>, Failure> {
    let check_overlap = |names: &[&str]| match old {
        Some(old) if !old.iter().any(|it| names.contains(&&*it.name)) => {
            let file = source::name(&args.compare[0]);
            Err(Failure::invalid(format!("{file} has none of these jobs")))
        }
        _ => Ok(()),
    };
    let new = if let Some(path) = args.new_run() {
        args.read(path, context)?
    } else {
        let jobs = suite::all().filter(|it| it.is_quick || !args.settings.quick);
        let names: Vec<_> = jobs.map(|it| it.name).filter(|name| args.chooses(name)).collect();
        if names.is_empty() {
            let cause = "--only matches none of these jobs; names are like go/10x10";
            return Err(Failure::invalid(cause));
        }
        check_overlap(&names)?;
        let most = context.threads;
        let thread_counts = if args.scaling { suite::thread_counts(most) } else { vec![most] };
        rounds::time(&names, &thread_counts, args.settings, context)?
    };
    check_overlap(&Vec::from_iter(new.iter().map(|it| &*it.name)))?;
    Ok(new)
}
