//! `--dry-run`: the plan for a question.

use gridcount::go::{self, Error, Options, Question};

use super::errors::{of_count, tell};
use super::record::Size;
use crate::cli::output::Field::{Bare, Big, Text};
use crate::cli::{Context, Failure, units};

pub fn run(
    question: &Question,
    size: Size,
    options: &Options,
    ranks: Option<usize>,
    context: &mut Context,
) -> Result<(), Failure> {
    context.output.refuse_bfile()?;
    let each = if ranks.is_some() { " for each rank" } else { "" };
    let plan =
        go::plan_question(question, options, ranks.unwrap_or(1), &context.job).map_err(of_count)?;
    plan.warnings().iter().for_each(|event| tell(&context.console, event));
    match plan.require_fit() {
        // The lines below tell of that.
        Ok(()) | Err(Error::NotEnoughMemory { .. } | Error::FrontierTooLarge { .. }) => {}
        Err(obstacle) => context.console.note(format_args!("warning: {}", of_count(obstacle))),
    }
    let methods = plan.methods();
    let each_method: Vec<_> =
        methods.iter().map(|(symmetry, method)| format!("{symmetry}: {method}")).collect();
    let (method, threads, least_ranks) =
        (plan.method().to_string(), plan.threads(), plan.least_ranks());
    let seconds = plan.estimate_time(&context.job)?.as_secs_f64();
    let core_seconds = seconds * (threads * ranks.unwrap_or(1)) as f64;
    let (on_disk, is_cluster) = (plan.scratch_bytes() > 0, ranks.is_some() || !plan.fits());

    let lines = [
        ("board", true, size.to_string()),
        ("states", true, plan.states().to_string()),
        ("method", true, method.clone()),
        ("symmetries", methods.len() > 1, each_method.join(&format!("\n{:17}", ""))),
        ("sweeps", true, plan.sweeps().to_string()),
        ("useful parts", true, plan.parts().to_string()),
        ("memory", true, units::bytes(plan.memory()) + each),
        ("available", true, units::bytes(plan.budget()) + each),
        ("checkpoint disk", true, units::bytes(plan.checkpoint_bytes())),
        ("threads", true, format!("{threads}{each}")),
        ("estimated time", true, units::duration(seconds)),
        ("entries", true, format!("{} bits", plan.entry_bits())),
        ("sweeps done", plan.done_sweeps() > 0, plan.done_sweeps().to_string()),
        ("sweeps left", plan.done_sweeps() > 0, (plan.sweeps() - plan.done_sweeps()).to_string()),
        ("scratch disk", on_disk, units::bytes(plan.scratch_bytes())),
        ("written to it", on_disk, units::bytes(plan.written_bytes())),
        ("traffic", ranks.is_some(), units::bytes(plan.traffic_bytes())),
        ("core-hours", ranks.is_some(), format!("{:.1}", core_seconds / 3600.0)),
        (
            "fewest ranks",
            is_cluster,
            least_ranks.map_or("over 1024".to_owned(), |it| it.to_string()),
        ),
        ("fits", true, if plan.fits() { "yes" } else { "no" }.to_owned()),
    ];
    let shown =
        lines.iter().filter(|line| line.1).map(|(name, _, value)| format!("{name:17}{value}"));
    context.output.record(
        shown.collect::<Vec<_>>().join("\n"),
        &[
            &size.fields()[..],
            &[
                ("states", Big(&plan.states())),
                ("method", Text(&method)),
                ("sweeps", Bare(&plan.sweeps())),
                ("parts", Bare(&plan.parts())),
                ("memory_bytes", Bare(&plan.memory())),
                ("available_bytes", Bare(&plan.budget())),
                ("checkpoint_bytes", Bare(&plan.checkpoint_bytes())),
                ("ranks", Bare(&ranks.unwrap_or(1))),
                ("threads", Bare(&threads)),
                ("seconds", Bare(&format_args!("{seconds:.3}"))),
                ("fits", Bare(&plan.fits())),
                ("entry_bits", Bare(&plan.entry_bits())),
                ("scratch_bytes", Bare(&plan.scratch_bytes())),
                ("written_bytes", Bare(&plan.written_bytes())),
                ("traffic_bytes", Bare(&plan.traffic_bytes())),
                ("core_seconds", Bare(&format_args!("{core_seconds:.3}"))),
                ("least_ranks", Bare(&serde_json::Value::from(least_ranks))),
                ("done_sweeps", Bare(&plan.done_sweeps())),
                ("symmetries", Text(&each_method.join(", "))),
            ],
        ]
        .concat(),
    )
}
