//! The results, as a table in text or markdown, or as records.

use std::fmt::Display;

use super::compare::{Change, Row};
use super::record::Record;
use crate::cli::output::Field::{self, Bare, Missing, Text};
use crate::cli::output::{Format, Output};
use crate::cli::{Failure, units};

/// Which of the optional figures are shown.
#[derive(Clone, Copy)]
pub struct Columns {
    pub scaling: bool,
    pub plain: bool,
    pub compared: bool,
}

/// A title, and below it a cell for each row, all of one width.
struct Column {
    is_number: bool,
    cells: Vec<String>,
}

pub fn print(rows: &[Row], shown: Columns, output: &mut Output) -> Result<(), Failure> {
    let is_markdown = match output.format() {
        Format::Text => false,
        Format::Markdown => true,
        _ => return rows.iter().try_for_each(|row| print_record(row, shown, output)),
    };
    let escape = if is_markdown { escape_markdown } else { str::to_owned };
    let mut lines = vec![escape(&origin(rows[0].new)), String::new()];
    if let Some(old) = rows.iter().find_map(|row| row.old) {
        lines.extend([format!("Old: {}", escape(&origin(old))), String::new()]);
    }
    let columns = columns(rows, shown, escape);
    for line in 0..=rows.len() {
        let cells: Vec<_> = columns.iter().map(|column| &*column.cells[line]).collect();
        lines.push(match is_markdown {
            true => format!("| {} |", cells.join(" | ")),
            false => cells.join("  ").trim_end().to_owned(),
        });
        if is_markdown && line == 0 {
            let rules = columns.iter().map(|it| if it.is_number { " ---: |" } else { " --- |" });
            lines.push(format!("|{}", String::from_iter(rules)));
        }
    }
    output.record(lines.join("\n"), &[])
}

/// The program and the machine that made a record.
pub fn origin(Record { version, machine, .. }: &Record) -> String {
    let text = |key: &str| machine[key].as_str().unwrap_or("unknown");
    let version = version.as_deref().unwrap_or("of an unknown version");
    let Some(cores) = machine["cores"].as_u64() else { return format!("gridcount {version}") };
    let memory = machine["memory_bytes"].as_u64().map_or_else(|| "unknown".into(), units::bytes);
    let (cpu, system, simd) = (text("cpu"), text("system"), text("simd"));
    format!("gridcount {version} on {cpu}: cores {cores}, memory {memory}, {system}, simd {simd}")
}

fn columns(rows: &[Row], shown: Columns, escape: fn(&str) -> String) -> Vec<Column> {
    let column = |title: &str, is_number, cell: fn(&Row) -> Option<String>| {
        let cells = rows.iter().map(|row| cell(row).map_or_else(|| "-".into(), |it| escape(&it)));
        let cells: Vec<_> = [title.to_owned()].into_iter().chain(cells).collect();
        let width = cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0).min(60);
        let pad = |it| if is_number { format!("{it:>width$}") } else { format!("{it:<width$}") };
        Column { is_number, cells: cells.into_iter().map(pad).collect() }
    };
    let mut columns = vec![
        column("job", false, |row| Some(row.new.name.clone())),
        column("threads", true, |row| Some(row.new.threads.to_string())),
        column("time", true, |row| Some(time(row.new.timing.seconds))),
        column("spread", true, |row| Some(format!("±{:.0}%", 100.0 * row.new.timing.spread))),
        column("rate", true, |row| {
            Some(format!("{:.2e} {}", row.new.rate?, row.new.unit.as_ref()?))
        }),
        column("memory", true, |row| row.new.peak_bytes.map(units::bytes)),
    ];
    if shown.scaling {
        columns.push(column("speed-up", true, |row| Some(format!("{:.2}", row.speedup()?))));
    }
    if shown.plain {
        columns.push(column("plain", true, |row| row.new.plain_seconds.map(time)));
        columns.push(column("ratio", true, |row| Some(format!("{:.1}", row.plain_ratio()?))));
    }
    if shown.compared {
        columns.push(column("old", true, |row| Some(time(row.old?.timing.seconds))));
        columns.push(column("new / old", false, comparison));
    }
    columns.push(column("checked by", false, |row| row.new.check.clone()));
    columns
}

fn comparison(row: &Row) -> Option<String> {
    let change = match row.change()? {
        Change::Faster => "faster",
        Change::WithinNoise => "within noise",
        Change::Slower => "slower",
    };
    Some(format!("{:.2} {change}{}", row.ratio()?, row.old_threads_note()))
}

fn time(seconds: f64) -> String {
    match seconds {
        ..1e-4 => format!("{:.1} µs", 1e6 * seconds),
        ..0.1 => format!("{:.2} ms", 1000.0 * seconds),
        ..1.0 => format!("{:.0} ms", 1000.0 * seconds),
        _ => format!("{seconds:.2} s"),
    }
}

fn escape_markdown(text: &str) -> String {
    let escaped = |it: char| "\\`*_~[]<>|&".contains(it).then_some('\\').into_iter().chain([it]);
    text.replace(char::is_control, " ").chars().flat_map(escaped).collect()
}

fn print_record(row: &Row, shown: Columns, output: &mut Output) -> Result<(), Failure> {
    let (new, is_checked) = (row.new, row.new.check.is_some());
    let (speedup, plain_ratio, ratio) = (row.speedup(), row.plain_ratio(), row.ratio());
    let (old_threads, old_seconds) = row.old.map(|old| (old.threads, old.timing.seconds)).unzip();
    let within_noise = row.change().map(|change| change == Change::WithinNoise);
    let mut fields = vec![
        ("name", Text(&new.name)),
        ("threads", Bare(&new.threads)),
        ("seconds", Bare(&new.timing.seconds)),
        ("spread", Bare(&new.timing.spread)),
        ("runs", bare(&new.runs)),
        ("rate", bare(&new.rate)),
        ("unit", text(&new.unit)),
        ("peak_bytes", bare(&new.peak_bytes)),
        ("checked", Bare(&is_checked)),
        ("check", text(&new.check)),
    ];
    if shown.scaling {
        fields.push(("speedup", bare(&speedup)));
    }
    if shown.plain {
        fields.push(("plain_seconds", bare(&new.plain_seconds)));
        fields.push(("plain_ratio", bare(&plain_ratio)));
    }
    if shown.compared {
        fields.push(("old_threads", bare(&old_threads)));
        fields.push(("old_seconds", bare(&old_seconds)));
        fields.push(("ratio", bare(&ratio)));
        fields.push(("within_noise", bare(&within_noise)));
    }
    fields.extend([("version", text(&new.version)), ("machine", Bare(&new.machine))]);
    output.record("", &fields)
}

fn bare(value: &Option<impl Display>) -> Field<'_> {
    value.as_ref().map_or(Missing, |value| Bare(value))
}

fn text(value: &Option<String>) -> Field<'_> {
    value.as_deref().map_or(Missing, Text)
}
