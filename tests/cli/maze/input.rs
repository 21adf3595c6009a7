//! Lists, words, walls, notes and `--strict`.

use std::fs;

use super::{all_a, answers, assert_refuses, maze};
use crate::common::{assert_fails, gridcount, run};

const NUMBERS: &str = "[[10, 9, 100], [11, 9, 11], [100, 9, 10]]";
const MAP: &str = "3 3\n.a.\n.#a\n...\n";

fn picture(args: &str, input: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("maze.svg");
    run(gridcount(&format!("maze {args} --svg")).arg(&path).write_stdin(input));
    fs::read_to_string(path).unwrap()
}

#[test]
fn numbers_are_spelt_out_in_every_answer() {
    assert_eq!(answers("", NUMBERS), "2\n");
    assert_eq!(answers("--words", NUMBERS), "10 9 9 9 10 1\n10 11 9 11 10 1\n");
    assert_eq!(answers("--cells words", "10 9 100\n11 9 11\n100 9 10"), "2\n");
    assert_eq!(picture("", NUMBERS).matches(">100</text>").count(), 2);
}

#[test]
fn walls_go_with_every_question() {
    assert_eq!(answers("--layout rectangle", MAP), "4\n");
    for args in ["", "--exact", "--method enumerate", "--distinct", "--judge codeforces"] {
        assert_eq!(answers(&format!("--wall # {args}"), MAP), "2\n", "{args}");
    }
    assert_eq!(answers("--wall #a --words", MAP), "..... 1\n");
    assert!(picture("--wall #", MAP).contains(r##"<path fill="#4a4038" d="M1 1h1v1h-1z"/>"##));
    assert!(picture("--wall .", MAP).contains("No path is palindromic"));
    assert_fails("maze --wall Cargo.toml", 2, "name of a file");
}

#[test]
fn the_options_that_an_error_advises_give_the_answer() {
    for (given, input, expected) in [
        ("", "2\n10\n01\n", &["2\n"][..]),
        ("", "10 11 12\n11 1 11\n12 11 10\n", &["6\n"]),
        ("", r#"[["AB","BA"],["BA","AB"]]"#, &["2\n2\n", "2\n"]),
        ("", MAP, &["2\n", "4\n"]),
        ("--layout bare", NUMBERS, &["2\n"]),
        ("", "'A','B'\n'B','A'\n", &[]),
    ] {
        let refusal = maze(given, input);
        assert_eq!((refusal.status, &*refusal.stdout), (Some(2), ""), "{input}");
        let advice = refusal.stderr.split(';').filter_map(|part| part.split_once(", give "));
        let followed: Vec<_> =
            advice.map(|(_, args)| answers(&args.replace("CHARS", "#"), input)).collect();
        assert_eq!(followed, expected, "{}", refusal.stderr);
    }
}

#[test]
fn a_note_is_given_once_and_not_when_quiet() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("a", "XY\nYX\n"), ("b", "XYX\n"), ("c", "Map\n1\nA\n"), ("bad", "2\n")] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let stderr = |args| run(gridcount(args).current_dir(&folder)).stderr;
    let notes = stderr("maze a b c a b c");
    for note in ["read case", "as a title", "modulo"] {
        assert_eq!(notes.matches(note).count(), 1, "{notes}");
    }
    assert!(stderr("maze --layout bare b").contains("read case 1 as 1x3"));
    let quiet = stderr("maze -q --time a c bad");
    let starts: Vec<_> = quiet.lines().map(|line| &line[..5]).collect();
    assert_eq!(starts, ["error", "elaps"], "{quiet}");
}

#[test]
fn strict_names_the_rule_that_is_broken() {
    let eleven = format!("11\n{}", all_a(1).repeat(11));
    for (judge, input, rule) in [
        ("hdu", &*eleven, "line 1: HDU 5617 allows from 1 to 10 mazes"),
        ("hdu", "2\n1\nA\n1 2\nAA\n", "line 4: HDU 5617 wants a square"),
        ("hdu", "1\n2\nAB\nBa\n", "line 4: HDU 5617 allows only capitals, not 'a'"),
        ("usaco", &all_a(501), "sides from 1 to 500"),
        ("usaco", "2\nA B\nB A\n", "line 2: USACO palpath wants each row as one word"),
        ("usaco", "\u{feff}1\nA\n", "byte order mark"),
        ("usaco", "2\nAB\n", "wants 2 rows, not 1"),
        ("usaco", "1\nA\n;", "nothing after"),
        ("codeforces", "1 2\nAB\n", "only small letters"),
        ("codeforces", "1 501\n", "sides from 1 to 500"),
    ] {
        assert_refuses(&format!("--strict --judge {judge}"), input, rule);
    }
    assert_eq!(
        answers("--strict --judge hdu", &format!("10\n{}", all_a(2).repeat(10))),
        "2\n".repeat(10)
    );
    assert_eq!(
        answers("--strict --judge codeforces", &format!("1 500\r\n{}\r\n", "a".repeat(500))),
        "1\n"
    );
    assert_fails("maze --strict", 2, "--judge");
    assert_fails("maze --strict --judge hdu --wall #", 2, "cannot be used with");
}

#[cfg(target_os = "linux")]
#[test]
fn waiting_on_a_terminal_is_said() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    // This opens a new terminal, on which nothing is ever typed.
    let terminal = fs::File::open("/dev/ptmx").unwrap();
    let mut command = Command::new(crate::common::BINARY);
    let mut child = command.arg("maze").stdin(terminal).stderr(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(child.stderr.take().unwrap()).lines().next();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(line.unwrap().unwrap().starts_with("note: waiting for mazes from the terminal"));
}
