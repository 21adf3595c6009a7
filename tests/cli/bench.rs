//! `gridcount bench`, on its smallest jobs. `cargo test --bench suite` runs and checks them all.

use serde_json::{Value, json};

use crate::common::{Run, assert_fails, gridcount, run, stdout};

const SMALL: &str = "bench --quick --only 6x6";

fn records(json: &str) -> Vec<Value> {
    json.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn old(name: &str, threads: usize, seconds: f64, spread: f64) -> String {
    json!({"name": name, "threads": threads, "seconds": seconds, "spread": spread}).to_string()
}

#[test]
fn a_record_has_its_figures_at_each_thread_count() {
    let found =
        records(&stdout(&format!("{SMALL} --scaling --plain -t 2 --simd scalar --format json")));
    assert_eq!(found.len(), 2);
    let number = |record: &Value, key: &str| record[key].as_f64().expect(key);
    let is_close = |a: f64, b: f64| (a / b - 1.0).abs() < 1e-9;
    for (threads, record) in (1..).zip(&found) {
        for (key, value) in [
            ("name", json!("go/6x6")),
            ("threads", json!(threads)),
            ("unit", json!("states/s")),
            ("checked", json!(true)),
            ("version", json!(env!("CARGO_PKG_VERSION"))),
        ] {
            assert_eq!(record[key], value);
        }
        assert_eq!(record["machine"]["simd"], "scalar");
        assert!(number(record, "runs") >= 3.0 && number(record, "spread") >= 0.0);
        assert!(cfg!(not(unix)) || number(record, "peak_bytes") > 1e6);
        let seconds = number(record, "seconds");
        assert!(is_close(number(record, "speedup"), number(&found[0], "seconds") / seconds));
        assert!(is_close(number(record, "plain_ratio"), number(record, "plain_seconds") / seconds));
    }
}

#[test]
fn an_earlier_run_is_compared_however_it_was_saved() {
    let compared = |input: Vec<u8>, format: &str| {
        let args = format!("{SMALL} -t 1 --compare - --format {format}");
        run(gridcount(&args).write_stdin(input)).stdout
    };
    let lines = [old("go/6x6", 1, 1e3, 0.0), old("go/6x6", 2, 1e-9, 0.0)].join("\r\n");
    let utf16 = format!("\u{feff}{lines}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let table = compared(utf16, "text");
    assert!(table.starts_with("gridcount ") && table.contains(" 0.00 faster  "), "{table}");

    let noisy = format!("\u{feff}[{}]", old("go/6x6", 8, 1.0, 100.0));
    let record = &records(&compared(noisy.into(), "json"))[0];
    assert_eq!((&record["old_threads"], &record["within_noise"]), (&json!(8), &json!(false)));
    assert_eq!(record["ratio"], record["seconds"]);
}

/// `bench --compare OLD NEW` on files of these records.
fn compare(old: &[String], new: &[String], options: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    for (name, records) in [("old.json", old), ("new.json", new)] {
        std::fs::write(folder.path().join(name), records.join("\n")).unwrap();
    }
    run(gridcount(&format!("bench --compare old.json new.json {options}")).current_dir(&folder))
}

#[test]
fn the_gate_names_slow_jobs_whatever_their_spread_and_lone_jobs_are_reported() {
    let before = ["go/a", "go/b", "maze/c", "maze/gone"].map(|name| old(name, 2, 1.0, 50.0));
    let after = [("go/a", 3.0), ("go/b", 1.5), ("maze/c", 2.0), ("maze/added", 9.0)]
        .map(|(name, seconds)| old(name, 2, seconds, 50.0));
    let run = compare(&before, &after, "--fail-above 1.5");
    assert_eq!(run.status, Some(1));
    assert_eq!(
        run.stderr,
        "warning: only in the old run: maze/gone\n\
         warning: only in the new run: maze/added\n\
         error: over --fail-above 1.5: go/a at -t 2 takes 3.00 times as long; \
         maze/c at -t 2 takes 2.00 times as long\n"
    );
    assert!(run.stdout.contains(" 3.00 slower "), "{}", run.stdout);
    for options in ["", "--fail-above 3", "--fail-above 2 maze", "--fail-above 1.5 --only /b"] {
        assert_eq!(compare(&before, &after, options).status, Some(0), "{options}");
    }
}

#[test]
fn the_gate_sets_like_threads_against_like() {
    let scaling = |serial| [old("go/a", 1, serial, 0.0), old("go/a", 4, 1.0, 0.0)];
    let status = |old: &[String], new: &[String]| compare(old, new, "--fail-above 2").status;
    assert_eq!(status(&scaling(4.0)[1..], &scaling(4.0)), Some(0));
    assert_eq!(status(&scaling(4.0), &scaling(9.0)), Some(1));
    assert_eq!(status(&[old("go/a", 8, 0.4, 0.0)], &scaling(4.0)), Some(1));
}

#[test]
fn a_timed_run_is_gated_and_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let args = format!("{SMALL} -t 2 --scaling --plot a.svg --fail-above 2 --compare - go");
    let run = run(gridcount(&args).current_dir(&folder).write_stdin(old("go/6x6", 2, 1e-9, 0.0)));
    assert_eq!(run.status, Some(1));
    assert!(run.stderr.contains("2: go/6x6 at -t 2 takes "), "{}", run.stderr);
    let svg = std::fs::read_to_string(folder.path().join("a.svg")).unwrap();
    for text in ["Speed-up over one thread", "New time over old", "go/6x6 -t 2"] {
        assert!(svg.contains(text), "{text}");
    }
}

#[test]
fn markdown_has_the_machines_and_keeps_names_as_text() {
    let record = |version, seconds| {
        let machine = json!({"cpu": "Z80", "cores": 1, "memory_bytes": 65536, "system": "cpm", "simd": "scalar"});
        [json!({
            "name": "a|<b>", "threads": 1, "seconds": seconds, "spread": 0.01, "runs": 9, "rate": 250.0,
            "unit": "states/s", "peak_bytes": 2048, "checked": true, "check": "a sum",
            "version": version, "machine": machine,
        })
        .to_string()]
    };
    let (before, after) = (record("0.1.0", 4.0), record("0.2.0", 2.0));
    let expected = r"gridcount 0.2.0 on Z80: cores 1, memory 64.0 KiB, cpm, simd scalar

Old: gridcount 0.1.0 on Z80: cores 1, memory 64.0 KiB, cpm, simd scalar

| job      | threads |   time | spread |            rate |  memory |    old | new / old   | checked by |
| --- | ---: | ---: | ---: | ---: | ---: | ---: | --- | --- |
| a\|\<b\> |       1 | 2.00 s |    ±1% | 2.50e2 states/s | 2.0 KiB | 4.00 s | 0.50 faster | a sum      |
";
    assert_eq!(compare(&before, &after, "--format markdown").stdout, expected);
    let drawn = compare(&before, &after, "--plot -").stdout;
    assert!(drawn.starts_with("<svg ") && drawn.contains("a|&lt;b&gt;"), "{drawn}");
}

#[test]
fn csv_leaves_what_was_not_measured_empty() {
    let csv = stdout("bench --quick --only liberties --plain --format csv");
    let (header, row) = csv.split_once('\n').unwrap();
    assert!(header.starts_with("name,threads,seconds,spread,"), "{header}");
    assert!(header.ends_with(",checked,check,plain_seconds,plain_ratio,version,machine"));
    assert!(row.starts_with("go/liberties-8x8,") && row.contains(",true,the sweep,,,"), "{row}");
}

#[test]
fn a_job_that_does_not_fit_is_skipped() {
    let run = run(&mut gridcount("bench --only go/11x11 --memory 20M"));
    assert_eq!((run.status, run.stdout.as_str()), (Some(1), ""));
    assert!(run.stderr.starts_with("warning: skipped go/11x11"), "{}", run.stderr);
}

#[test]
fn bad_requests_are_refused_before_any_work() {
    assert_fails("bench chess", 2, "possible values");
    assert_fails("bench maze --only 6x6", 2, "--only");
    assert_fails("bench --format bfile", 2, "bfile");
    assert_fails("bench --compare no-such.json", 2, "cannot open");
    assert_fails("bench --fail-above 2", 2, "--compare");
    assert_fails("bench --compare a.json --fail-above 10%", 2, "such as 1.5");
    assert_fails("bench --plot a.svg", 2, "--scaling");
    assert_fails("bench --scaling --plot no-such/a.svg", 1, "cannot write");
    assert_fails("bench --compare a.json b.json --quick", 2, "--quick does not go");
    assert_fails("bench --compare - -", 2, "standard input");
    assert_fails("lattice 2 2 --format markdown", 2, "is for bench");
    for (input, cause) in [
        (String::new(), "no records"),
        ("name,threads\n".to_owned(), "line 1"),
        (old("go/6x6", 1, 0.0, 0.0), "record 1 needs"),
        (old("maze/dense-500", 1, 1.0, 0.0), "none of these jobs"),
    ] {
        let run = run(gridcount("bench go --compare -").write_stdin(input));
        assert!(run.status == Some(2) && run.stderr.contains(cause), "{}", run.stderr);
    }
}
