//! `gridcount lattice batch`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::common::{BINARY, Run, gridcount, run};

fn batch(args: &str, input: impl Into<Vec<u8>>) -> Run {
    run(gridcount(&format!("lattice batch {args}")).write_stdin(input))
}

#[track_caller]
fn answers(args: &str, input: impl Into<Vec<u8>>) -> String {
    let run = batch(args, input);
    assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""));
    run.stdout
}

#[test]
fn each_layout_is_answered_in_each_format() {
    assert_eq!(answers("", "20 20\n\n0 0\n2 3"), "137846528820\n1\n10\n");
    assert_eq!(answers("--choose --modulus 1000", "40 20\n2 3\n"), "820\n0\n");
    assert_eq!(answers("--judge library-checker", "2 1\n4 2\n0 0\n"), "0\n0\n");
    assert_eq!(answers("--format csv", ""), "x,y,count\n");
    assert_eq!(answers("--format csv --choose", "4 2"), "n,k,count\n4,2,6\n");
    assert_eq!(
        answers("--format csv --judge library-checker", "1 5\n4 2"),
        "n,k,residue,modulus\n4,2,1,5\n"
    );
    assert_eq!(
        answers("--format json --modulus 7", "1 2^53"),
        "{\"x\": 1, \"y\": \"9007199254740992\", \"residue\": \"5\", \"modulus\": \"7\"}\n"
    );
}

#[test]
fn numbers_are_spelled_as_on_the_command_line() {
    let lines = ["1,000 1", "1,000;1", "\"1,000\",1", "1e3,1", "1_000\t1", "10^3, 2-1", "1E+03;1"];
    assert_eq!(answers("", lines.join("\r\n")), "1001\n".repeat(lines.len()));
    assert_eq!(answers("", "2,100"), "5151\n");
    let utf16 = "\u{feff}5 10\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    assert_eq!(answers("", utf16.collect::<Vec<u8>>()), "3003\n");
}

#[test]
fn a_bad_line_is_named_after_the_answers_before_it() {
    for (args, line, cause) in [
        ("", "1 two", "\"two\": expected a whole number"),
        ("", "1.000 2", "\"1.000\""),
        ("", "-1 2", "negative"),
        ("", "1e9 1e9", "digits"),
        ("--modulus 2^61-1", "1e18 1e18", "multiplications"),
    ] {
        let run = batch(args, format!("2 2\n\n{line}\n3 3\n"));
        assert_eq!((run.status, run.stdout.as_str()), (Some(2), "6\n"), "{line}");
        assert!(run.stderr.starts_with("error: standard input: line 3: "), "{}", run.stderr);
        assert!(run.stderr.contains(cause) && run.stderr.lines().count() == 1, "{}", run.stderr);
    }
}

#[test]
fn the_advice_for_a_heading_reads_the_file_as_it_was_meant() {
    assert!(batch("", "n,k\n4,2\n").stderr.ends_with("; give --choose\n"));
    assert_eq!(answers("--choose", "n,k\n4,2\n"), "6\n");
    assert!(batch("--choose", "x,y\n4,2\n").stderr.ends_with("; leave out --choose\n"));
    assert_eq!(answers("", "x,y\n4,2\n"), "15\n");
}

#[test]
fn each_file_of_a_judge_has_its_own_modulus() {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(b"1 1000\n40 20\n").unwrap();
    let mut command = gridcount("lattice batch --judge library-checker -");
    assert_eq!(run(command.arg(file.path()).write_stdin("1 100\n40 20\n")).stdout, "20\n820\n");
}

#[test]
fn an_answer_comes_before_the_next_query() {
    let mut command = Command::new(BINARY);
    command.args(["lattice", "batch"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    for (query, answer) in [("2 2\n", "6"), ("5 10\r\n", "3003")] {
        input.write_all(query.as_bytes()).unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), answer);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}
