//! `--report FILE`.

use std::fs;
use std::path::Path;

use dashu_int::UBig;
use serde_json::Value;
use tempfile::tempdir;

use super::{parsed, published};
use crate::common::{Run, assert_fails, run, stdout};

const RESULTS_PAGE: &str = include_str!("../../../docs/results.md");

/// Runs the manual's Python on a report.
fn recheck(report: &Path) -> Run {
    let script = RESULTS_PAGE.split("```python").nth(1).and_then(|it| it.split("```").next());
    run(assert_cmd::Command::new("python3").args(["-c", script.unwrap()]).arg(report))
}

#[test]
fn a_report_has_the_residues_of_parts_and_the_manual_combines_them() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("report.json");
    let table = format!("go table 7..8 --rows 7 --checkpoint {}", folder.path().display());
    stdout(&format!("{table} --part 1/2"));
    stdout(&format!("{table} --verify --report {}", path.display()));
    let text = fs::read_to_string(&path).unwrap();
    let report: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(report["version"], env!("CARGO_PKG_VERSION"));
    assert!(
        report["command"][2] == "table"
            && report["machine"]["cores"].is_u64()
            && report["seconds"].is_f64()
    );
    let last = &report["results"][1];
    assert!(last["count"] == published::count(7, 8) && last["exact"] == false);
    assert!(last["checks"][0]["spare_bits"].as_u64() >= Some(30));
    assert_eq!(last["checks"][1]["residue"], parsed("go 7x8 --modulus 1073741789")["residue"]);

    assert_eq!(recheck(&path).stdout, "7 7 agrees\n7 8 agrees\n");
    let residue = &last["residues"][0]["residue"];
    fs::write(&path, text.replace(&residue.to_string(), "\"1\"")).unwrap();
    assert_ne!(recheck(&path).status, Some(0));
}

/// A square's count up to symmetry alone, from the terms of its count up to colour too.
fn mean_without_swaps(terms: &[Value]) -> UBig {
    let weighed = |term: &Value| {
        term["count"].as_str().unwrap().parse::<UBig>().unwrap() * term["alike"].as_u64().unwrap()
    };
    let unswapped = terms.iter().filter(|it| !it["symmetry"].to_string().contains("swapped"));
    unswapped.map(weighed).sum::<UBig>() / 8u8
}

#[test]
fn the_values_on_the_results_page_are_those_of_its_reports() {
    let page: String = RESULTS_PAGE.split_whitespace().collect();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/reports");
    let reports: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    assert_eq!(reports.len(), page.matches("](reports/").count());
    for path in reports {
        assert_eq!(recheck(&path).status, Some(0), "{}", path.display());
        let report: Value = serde_json::from_str(&fs::read_to_string(&path).unwrap()).unwrap();
        let last = report["results"].as_array().unwrap().last().unwrap();
        let count = last["count"].as_str().unwrap();
        let (rows, cols) = (&last["rows"], &last["cols"]);
        let quoted = match last["terms"].as_array() {
            None if published::LARGE_SQUARES.contains(&count) => continue,
            None => format!("L({rows},{cols})={count}"),
            Some(terms) => format!(
                "{rows}×{cols}uptosymmetry={}{rows}×{cols}uptosymmetryandcolour={count}",
                mean_without_swaps(terms)
            ),
        };
        assert!(page.contains(&quoted), "{quoted}");
    }
}

#[test]
fn a_report_says_that_a_sweep_was_exact_and_is_replaced_only_when_complete() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("report.json");
    stdout(&format!("go 3 --report {}", path.display()));
    let text = fs::read_to_string(&path).unwrap();
    let result = &serde_json::from_str::<Value>(&text).unwrap()["results"][0];
    assert!(
        result["method"] == "one sweep" && result["exact"] == true && result["count"] == "12675"
    );

    assert_fails(&format!("go 12 --memory 1M --report {}", path.display()), 1, "needs");
    assert_eq!(fs::read_to_string(&path).unwrap(), text);
    assert_fails(&format!("go 3 --report {}", folder.path().display()), 1, "cannot write");
}
