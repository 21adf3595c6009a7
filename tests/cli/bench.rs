//! `gridcount bench`, on its smallest jobs. `cargo test --bench suite` runs and checks them all.

use serde_json::{Value, json};

use crate::common::{assert_fails, gridcount, run, stdout};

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
    assert_eq!((&record["old_threads"], &record["within_noise"]), (&json!(8), &json!(true)));
    assert_eq!(record["ratio"], record["seconds"]);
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
