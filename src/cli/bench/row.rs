//! One result, as a line of the table or as a record.

use serde_json::Value;

use super::Args;
use super::earlier::Earlier;
use super::measure::Measurement;
use crate::cli::output::Field::{self, Bare, Missing, Text};
use crate::cli::output::Output;
use crate::cli::{Failure, units};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct Row<'a> {
    pub name: &'a str,
    pub threads: usize,
    pub measured: &'a Measurement,
    /// The same job's time on one thread, if that was measured.
    pub serial_seconds: Option<f64>,
    pub earlier: Option<&'a Earlier>,
}

pub fn heading(args: &Args, machine: &Value) -> String {
    let text = |key: &str| machine[key].as_str().unwrap_or("unknown");
    let memory = machine["memory_bytes"].as_u64().map_or_else(|| "unknown".into(), units::bytes);
    let titles = ["job", "threads", "time", "spread", "rate", "memory"];
    format!(
        "gridcount {VERSION} on {}: cores {}, memory {memory}, {}, simd {}\n\n{}",
        text("cpu"),
        machine["cores"],
        text("system"),
        text("simd"),
        line(args, titles, ["speed-up", "plain", "ratio", "new / old"], "checked by"),
    )
}

fn line(args: &Args, cells: [&str; 6], optional: [&str; 4], check: &str) -> String {
    let [name, threads, time, spread, rate, memory] = cells;
    let [speedup, plain, plain_ratio, compared] = optional;
    let optional = [
        args.scaling.then(|| format!(" {speedup:>9}")),
        args.settings.plain.then(|| format!(" {plain:>9} {plain_ratio:>7}")),
        args.compare.as_ref().map(|_| format!("  {compared:<17}")),
    ];
    let optional: String = optional.into_iter().flatten().collect();
    format!(
        "{name:<23} {threads:>7} {time:>9} {spread:>6} {rate:>17} {memory:>10}{optional}  {check}"
    )
}

impl Row<'_> {
    pub fn print(&self, args: &Args, machine: &Value, output: &mut Output) -> Result<(), Failure> {
        let Measurement { timing, runs, rate, unit, peak_bytes, check, plain_seconds } =
            self.measured;
        let (speedup, plain_ratio) =
            (self.versus(self.serial_seconds), self.versus(*plain_seconds));
        let old_seconds = self.earlier.map(|it| it.timing.seconds);
        let old_threads = self.earlier.map(|it| it.threads);
        let ratio = old_seconds.map(|old| timing.seconds / old);
        let within_noise = self.earlier.map(|it| timing.is_within_noise_of(it.timing));

        let mut fields = vec![
            ("name", Text(self.name)),
            ("threads", Bare(&self.threads)),
            ("seconds", Bare(&timing.seconds)),
            ("spread", Bare(&timing.spread)),
            ("runs", Bare(runs)),
            ("rate", Bare(rate)),
            ("unit", Text(unit)),
            ("peak_bytes", optional(peak_bytes)),
            ("checked", Bare(&true)),
            ("check", Text(check)),
        ];
        if args.scaling {
            fields.push(("speedup", optional(&speedup)));
        }
        if args.settings.plain {
            fields.push(("plain_seconds", optional(plain_seconds)));
            fields.push(("plain_ratio", optional(&plain_ratio)));
        }
        if args.compare.is_some() {
            fields.push(("old_threads", optional(&old_threads)));
            fields.push(("old_seconds", optional(&old_seconds)));
            fields.push(("ratio", optional(&ratio)));
            fields.push(("within_noise", optional(&within_noise)));
        }
        fields.extend([("version", Text(VERSION)), ("machine", Bare(machine))]);
        output.record(self.text(args), &fields)
    }

    /// How many times as fast as `seconds` this run was.
    fn versus(&self, seconds: Option<f64>) -> Option<f64> {
        seconds.map(|seconds| seconds / self.measured.timing.seconds)
    }

    fn text(&self, args: &Args) -> String {
        let Measurement { timing, rate, unit, peak_bytes, check, plain_seconds, .. } =
            self.measured;
        let or_dash = |cell: Option<String>| cell.unwrap_or_else(|| "-".to_owned());
        let cells = [
            self.name.to_owned(),
            self.threads.to_string(),
            time(timing.seconds),
            format!("±{:.0}%", 100.0 * timing.spread),
            format!("{rate:.2e} {unit}"),
            or_dash(peak_bytes.map(units::bytes)),
        ];
        let optional = [
            self.versus(self.serial_seconds).map(|speedup| format!("{speedup:.2}")),
            plain_seconds.map(time),
            self.versus(*plain_seconds).map(|ratio| format!("{ratio:.1}")),
            self.earlier.map(|earlier| self.comparison(earlier)),
        ];
        let optional = optional.map(or_dash);
        line(args, cells.each_ref().map(|it| &**it), optional.each_ref().map(|it| &**it), check)
    }

    fn comparison(&self, earlier: &Earlier) -> String {
        let timing = self.measured.timing;
        let ratio = timing.seconds / earlier.timing.seconds;
        let verdict = match ratio < 1.0 {
            _ if timing.is_within_noise_of(earlier.timing) => "within noise",
            true => "faster",
            false => "slower",
        };
        match earlier.threads {
            threads if threads == self.threads => format!("{ratio:.2} {verdict}"),
            threads => format!("{ratio:.2} {verdict} (old: -t {threads})"),
        }
    }
}

fn optional(value: &Option<impl std::fmt::Display>) -> Field<'_> {
    value.as_ref().map_or(Missing, |value| Bare(value))
}

fn time(seconds: f64) -> String {
    match seconds {
        ..0.1 => format!("{:.2} ms", 1000.0 * seconds),
        ..1.0 => format!("{:.0} ms", 1000.0 * seconds),
        _ => format!("{seconds:.2} s"),
    }
}
