//! `gridcount go table` and `gridcount go estimate`.

use super::{parsed, published};
use crate::common::{assert_fails, gridcount, run, stdout};

#[test]
fn tables_in_each_format() {
    assert_eq!(
        stdout("go table 2..3"),
        "2\t2\t57\t0.703703703703704\n3\t3\t12675\t0.643956713915562\n"
    );
    assert_eq!(stdout("go table 1..3 --format bfile"), "1 1\n2 57\n3 12675\n");
    assert_eq!(stdout("go table 1..4 --rows 3 --format bfile"), "1 15\n2 489\n3 12675\n4 321689\n");
    assert_eq!(stdout("go table 1..4 --format csv").lines().count(), 5);
    assert_eq!(parsed("go table 8..8 --rows 7")["count"], published::count(7, 8));
}

#[test]
fn two_way_tables_and_residues() {
    let lines = stdout("go table 1..3 --rows 2..3 --modulus 100");
    assert_eq!(lines, "2\t1\t5\n2\t2\t57\n2\t3\t89\n3\t1\t15\n3\t2\t89\n3\t3\t75\n");
    assert_eq!(parsed("go table 3 --modulus 100"), parsed("go 3 --modulus 100"));
}

#[test]
fn a_long_term_of_a_bfile_gets_one_warning() {
    let run = run(&mut gridcount("go table 2250..2270 --rows 1 --format bfile"));
    let first_long =
        run.stdout.lines().map(|it| it.split_once(' ').unwrap()).find(|it| it.1.len() > 1000);
    assert!(run.stderr.starts_with(&format!("warning: term {} has over", first_long.unwrap().0)));
    assert_eq!(run.stderr.lines().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_table_that_is_made_in_parts_equals_the_plain_one() {
    for table in ["table 8..19 --rows 8", "table 1..8"] {
        let expected = stdout(&format!("go {table}"));
        let in_folder = |folder: &tempfile::TempDir| {
            format!("go {table} --checkpoint {}", folder.path().display())
        };
        let folder = tempfile::tempdir().unwrap();
        for part in 1..=3 {
            assert_eq!(stdout(&format!("{} --part {part}/3", in_folder(&folder))), "");
        }
        assert_eq!(stdout(&format!("{} --memory 1K", in_folder(&folder))), expected, "{table}");
    }
}

#[test]
fn ratios_outlive_floats() {
    let ratio = |cols| {
        let line = stdout(&format!("go table {cols} --rows 5"));
        let (mantissa, exponent) =
            line.trim().rsplit('\t').next().unwrap().split_once('e').unwrap();
        mantissa.parse::<f64>().unwrap().log10() + exponent.parse::<f64>().unwrap()
    };
    let published = published::count(5, 100);
    let expected = published[..15].parse::<f64>().unwrap().log10() + (published.len() - 15) as f64
        - 500.0 * 3f64.log10();
    // Each further column multiplies the ratio by the same factor.
    let (at_1000, at_2000) = (ratio(1000), ratio(2000));
    assert!((at_1000 - 0.9 * (at_2000 - at_1000) - expected).abs() < 1e-9);
}

#[test]
fn a_plot_has_labelled_axes_and_a_dot_for_each_board() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("share.svg");
    assert_eq!(run(gridcount("go table 1..6 --plot").arg(&path)).status, Some(0));
    let svg = std::fs::read_to_string(&path).unwrap();
    assert_eq!(svg.matches("<circle").count(), 6);
    assert!(svg.contains("N, for a board of N × N") && svg.contains("legal positions / 3^(N·N)"));
    assert_fails(&format!("go table 1..6 --plot {}", folder.path().display()), 1, "cannot write");
}

#[test]
fn an_estimate_as_json() {
    let estimate = parsed("go estimate 10x19 --largest 8");
    let value: f64 = estimate["estimate"].as_str().unwrap().parse().unwrap();
    let error = (value / published::count(10, 19).parse::<f64>().unwrap() - 1.0).abs();
    assert!(error <= estimate["relative_error"].as_f64().unwrap(), "{estimate}");
}

#[test]
fn the_default_estimate_is_tight_and_says_what_it_is() {
    let run = run(&mut gridcount("go estimate 19 --constants"));
    assert!(run.stderr.contains("conjecture"));
    let lines: Vec<&str> = run.stdout.lines().collect();
    assert!(
        lines[0].starts_with("2.081682")
            && lines[0].contains("e170 (estimate, relative error below")
    );
    assert!(lines[0].ends_with("e-8)"), "{}", lines[0]);
    assert!(
        lines[1].starts_with("A = 8.50639") || lines[1].starts_with("A = 8.50640"),
        "{}",
        lines[1]
    );
    assert!(lines[3].starts_with("L = 2.97573419"), "{}", lines[3]);
}

#[test]
fn any_largest_board_may_be_allowed() {
    assert_eq!(
        stdout("go estimate 5x100 --largest 1e9"),
        stdout("go estimate 5x100 --largest 100")
    );
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_leaves_no_report_or_plot_unwritten() {
    let folder = tempfile::tempdir().unwrap();
    let script = "gridcount go table 1..300 --rows 6 --report r.json --plot p.svg | head -1; grep -c cols r.json; grep -c '</svg>' p.svg";
    let run = crate::common::shell(&format!("cd {}; {script}", folder.path().display()));
    assert_eq!(run.stdout.lines().skip(1).collect::<Vec<_>>(), ["300", "1"], "{}", run.stderr);
}

#[test]
fn a_recurrence_has_the_published_order_and_gives_the_table() {
    // The orders are Tromp and Farnebäck's.
    for (width, order) in (1..).zip([3, 7, 19, 57]) {
        let numbers = |args: String, column| -> Vec<dashu_int::IBig> {
            stdout(&args)
                .lines()
                .map(|it| it.split('\t').nth(column).unwrap().parse().unwrap())
                .collect()
        };
        let coefficients = numbers(format!("go recurrence {width}"), 0);
        let counts = numbers(format!("go table 1..300 --rows {width}"), 2);
        assert_eq!(coefficients.len(), order);
        for window in counts.windows(order + 1) {
            let terms = coefficients.iter().zip(window[..order].iter().rev());
            assert_eq!(terms.map(|(a, b)| a * b).sum::<dashu_int::IBig>(), window[order]);
        }
    }
}
