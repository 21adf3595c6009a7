//! `go --dry-run` keeps its released lines and keys, in their order. It may gain others, and its
//! estimates may change.

use serde_json::Value;

use super::output::run_in;

const LABELS: [&str; 11] = [
    "board",
    "states",
    "method",
    "sweeps",
    "useful parts",
    "memory",
    "available",
    "checkpoint disk",
    "threads",
    "estimated time",
    "fits",
];
const KEYS: [&str; 13] = [
    "rows",
    "cols",
    "states",
    "method",
    "sweeps",
    "parts",
    "memory_bytes",
    "available_bytes",
    "checkpoint_bytes",
    "ranks",
    "threads",
    "seconds",
    "fits",
];

fn plan(args: &str) -> String {
    let script = format!("gridcount go {args} --dry-run --threads 2 --memory 1G");
    let run = run_in(&std::env::temp_dir(), &script);
    assert_eq!(run.status, Some(0), "`{script}` said: {}", run.stderr);
    run.stdout
}

/// The values of the `released` names, which must come in that order among `fields`.
#[track_caller]
fn values<'a, const N: usize>(
    released: [&str; N],
    mut fields: impl Iterator<Item = (&'a str, &'a str)>,
) -> [&'a str; N] {
    released.map(|name| match fields.find(|(found, _)| *found == name) {
        Some((_, value)) => value,
        None => panic!("`{name}` is missing or out of order"),
    })
}

fn lines(text: &str) -> [&str; 11] {
    let fields = text.lines().filter_map(|line| line.split_once("  "));
    values(LABELS, fields.map(|(label, value)| (label, value.trim_start())))
}

#[test]
fn text_keeps_its_lines() {
    let text = plan("6x7");
    let [board, _, method, sweeps, _, _, available, _, threads, _, fits] = lines(&text);
    assert_eq!(
        [board, method, sweeps, available, threads, fits],
        ["6x7", "one sweep", "1", "1.0 GiB", "2", "yes"]
    );

    let text = plan("19 --ranks 4 --method sweep");
    let [board, _, method, _, _, memory, available, _, threads, _, fits] = lines(&text);
    assert_eq!([board, method, fits], ["19x19", "residues", "no"]);
    assert_eq!([available, threads], ["1.0 GiB for each rank", "2 for each rank"]);
    assert!(memory.ends_with("iB for each rank"), "{memory}");
}

#[test]
fn json_keeps_its_keys_and_their_types() {
    let text = plan("6x7 --format json");
    assert_eq!(text.lines().count(), 1);
    let places = KEYS.map(|key| text.find(&format!("\"{key}\": ")).expect(key));
    assert!(places.is_sorted(), "{text}");

    let record: Value = serde_json::from_str(&text).unwrap();
    let [
        rows,
        cols,
        states,
        method,
        sweeps,
        parts,
        memory,
        available,
        disk,
        ranks,
        threads,
        seconds,
        fits,
    ] = KEYS.map(|key| &record[key]);
    assert_eq!([rows, cols, sweeps, available, ranks, threads], [6, 7, 1, 1 << 30, 1, 2]);
    assert_eq!((method.as_str(), fits.as_bool()), (Some("one sweep"), Some(true)));
    assert!(states.as_str().is_some_and(|digits| digits.parse::<u64>().is_ok()), "{text}");
    assert!([parts, memory, disk].into_iter().all(Value::is_u64) && seconds.is_number(), "{text}");
}

#[test]
fn csv_keeps_its_columns() {
    let text = plan("6x7 --format csv");
    let [header, row] = text.lines().collect::<Vec<_>>()[..] else { panic!("{text}") };
    let [rows, cols, _, method, sweeps, _, _, available, _, ranks, threads, _, fits] =
        values(KEYS, header.split(',').zip(row.split(',')));
    assert_eq!([rows, cols, method, sweeps], ["6", "7", "one sweep", "1"]);
    assert_eq!([available, ranks, threads, fits], ["1073741824", "1", "2", "true"]);
}
