//! `gridcount maze`.

mod batch;
mod generate;
mod input;

use std::fs;

use serde_json::{Value, json};

use crate::common::{Run, assert_fails, gridcount, run};

const SAMPLE: &str = "1 4 ABCD BEFE CDEB GCBA";

fn maze(args: &str, input: &str) -> Run {
    run(gridcount(&format!("maze {args}")).write_stdin(input))
}

#[track_caller]
fn answers(args: &str, input: &str) -> String {
    let run = maze(args, input);
    assert_eq!(run.status, Some(0), "`{args}` said: {}", run.stderr);
    run.stdout
}

#[track_caller]
fn assert_refuses(args: &str, input: &str, cause: &str) {
    let run = maze(args, input);
    assert_eq!(
        (run.status, &*run.stdout, run.stderr.lines().count()),
        (Some(2), "", 1),
        "{}",
        run.stderr
    );
    assert!(run.stderr.contains(cause), "`{args}` said: {}", run.stderr);
}

fn all_a(side: usize) -> String {
    format!("{side}\n") + &("A".repeat(side) + "\n").repeat(side)
}

#[test]
fn the_sample_answers_every_question() {
    for args in ["", "-", "--exact", "--method enumerate", "--judge hdu", "-t 1 --simd scalar"] {
        let run = maze(args, SAMPLE);
        assert_eq!((run.status, &*run.stdout, &*run.stderr), (Some(0), "12\n", ""), "{args}");
    }
    assert_eq!(answers("--modulus 5 --method enumerate", SAMPLE), "2\n");
    assert_eq!(answers("--distinct", SAMPLE), "4\n");
    assert_eq!(answers("--words", SAMPLE), "ABCDCBA 1\nABCGCBA 1\nABEDEBA 4\nABEFEBA 6\n");
}

#[test]
fn the_modulus_is_chosen_or_mentioned() {
    let (square, exact) = (all_a(26), 126_410_606_437_752_u64);
    let assumed = maze("", &square);
    assert_eq!(assumed.stdout, format!("{}\n", exact % 5_201_314));
    assert!(assumed.stderr.contains("modulo 5201314") && assumed.stderr.lines().count() == 1);
    for (args, expected) in [
        ("--judge usaco", exact % 1_000_000_007),
        ("--judge usaco --modulus 1000", 752),
        ("--judge usaco --exact", exact),
        ("--modulus 2^64", exact),
        ("--modulus 1", 0),
    ] {
        let run = maze(args, &square);
        assert_eq!((run.stdout, &*run.stderr), (format!("{expected}\n"), ""), "{args}");
    }
    assert_eq!(answers("--judge codeforces", "3 4\naaab\nbaaa\nabba\n"), "3\n");
}

#[test]
fn a_cut_list_says_so() {
    let two = "2\n2\nAB\nCA\n1\nZ\n";
    let cut = maze("--words --limit 1", two);
    assert_eq!(cut.stdout, "ABA 1\n\nZ 1\n");
    assert!(cut.stderr.contains("case 1 has more") && cut.stderr.lines().count() == 1);
    assert_eq!(maze("--words --limit 2", two).stderr, "");
}

#[test]
fn what_was_assumed_is_said() {
    assert!(maze("", "Sample\n1\n1\nA\n").stderr.contains("skipped line 1 as a title"));
    assert!(maze("--exact", "XYZ\nYYX\n").stderr.contains("read case 1 as 2x3"));
    assert!(maze("", "X,Y\nY,X\n,\nX,Y\nY,X\n").stderr.contains("empty row starts another maze"));
}

#[test]
fn bad_input_names_its_place_and_mend() {
    assert_refuses("", "2\nAb\nBa\n", "--letter-case");
    assert_eq!(answers("--letter-case fold", "2\nAb\nBa\n"), "2\n");
    assert_eq!(answers("--letter-case keep", "2\nAb\nBa\n"), "0\n");
    assert_refuses("", "1 3 ABA", "--layout");
    assert_eq!(answers("--layout rectangle", "1 3 ABA"), "1\n");
    assert_refuses("--exact --method enumerate", &all_a(16), "case 1: too many paths");

    let run = maze("", "3\n1\nA\n2\nAB\nB\n");
    assert_eq!((run.status, &*run.stdout), (Some(2), "1\n"));
    assert!(run.stderr.starts_with("error: standard input: case 2, line 6:"), "{}", run.stderr);
}

#[test]
fn bad_arguments_are_refused() {
    for (args, cause) in [
        ("--modulus 0", "from 1 to 2^64"),
        ("--modulus -7", "from 1 to 2^64"),
        ("--modulus 7 --exact", "cannot be used with"),
        ("--words --distinct", "cannot be used with"),
        ("--words --method enumerate", "cannot be used with"),
        ("--limit 3", "--words"),
        ("--format bfile", "sequences"),
        ("no-such-maze.txt", "no-such-maze.txt: cannot open"),
    ] {
        assert_fails(&format!("maze {args}"), 2, cause);
    }
    assert_fails("maze --svg no-such-folder/maze.svg", 1, "cannot write");
}

#[test]
fn json_has_the_documented_keys() {
    let first = |args| -> Value {
        let lines = answers(&format!("--format json {args}"), "2 3\nXYZ\nYYX");
        serde_json::from_str(lines.lines().next().unwrap()).unwrap()
    };
    assert_eq!(
        first(""),
        json!({"file": "-", "case": 1, "rows": 2, "cols": 3, "residue": "2", "modulus": "5201314"})
    );
    assert_eq!(
        first("--exact"),
        json!({"file": "-", "case": 1, "rows": 2, "cols": 3, "count": "2"})
    );
    assert_eq!(first("--words")["word"], "XYYX");
}

#[test]
fn the_picture_is_of_one_maze_and_keeps_text_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("maze.svg");
    let draw = |input| run(gridcount("maze --layout bare --svg").arg(&path).write_stdin(input));
    assert_eq!(draw("<&\nx<\n\nA\n").status, Some(2));
    assert_eq!(draw("AB\nA\n").status, Some(2));
    assert!(!path.exists());

    assert_eq!(draw("<&>\nxy<\n").stdout, "0\n");
    assert!(fs::read_to_string(&path).unwrap().contains("No path is palindromic"));
    assert_eq!(draw("<&&\nxy<\n").stdout, "1\n");
    let svg = fs::read_to_string(&path).unwrap();
    assert!(svg.contains(">&#60;</text>") && svg.contains(">&#38;</text>"));
    assert!(svg.contains(r##"<path fill="#082860" d="M0 0h3v1h-3zM2 1h1v1h-1z"/>"##), "{svg}");

    let own_input = run(gridcount("maze --svg").arg(&path).arg(&path));
    assert!(own_input.stderr.contains("would replace the input"), "{}", own_input.stderr);
}

#[test]
fn a_path_comes_before_the_count() {
    let three = "3\n2 3\nABX\nYBA\n2\nAB\nCD\n1\nA\n";
    assert_eq!(answers("--path", three), "RDR 1\n- 0\n 1\n");
    assert_eq!(answers("--path --modulus 1", "3 2\nAY\nBB\nXA\n"), "DRD 0\n");
    assert_eq!(
        answers("--path --exact --format csv", three),
        "file,case,rows,cols,path,count\n-,1,2,3,RDR,1\n-,2,2,2,,0\n-,3,1,1,,1\n"
    );
    assert!(answers("--path --format json", three).contains(r#""path": null, "residue": "0""#));
    assert_fails("maze --path --words", 2, "cannot be used with");
}

#[test]
fn the_picture_states_the_count_and_shows_the_path() {
    let svg = answers("--path --svg -", "2 3\nABX\nYBA\n");
    assert!(svg.contains(">Palindromic paths: 1<") && svg.contains(">modulo 5201314<"), "{svg}");
    assert!(svg.contains(r#"d="M36 36h0h72v72h72""#), "{svg}");
    let exact = answers("--distinct --svg -", SAMPLE);
    assert!(exact.contains(">Palindromic paths: 12<") && !exact.contains("modulo"), "{exact}");
    let large = answers("--path --modulus 2 --svg -", &all_a(500));
    assert!(large.contains("stroke-linejoin") && !large.contains("No path"), "{large}");
}

#[test]
fn the_picture_in_the_manual_is_what_its_command_draws() {
    let page = include_str!("../../../docs/maze.md");
    let command = page.lines().find(|line| line.ends_with("--svg docs/maze.svg")).unwrap();
    let drawn = crate::common::shell(&command.replace("docs/maze.svg", "-"));
    assert_eq!(drawn.stdout, include_str!("../../../docs/maze.svg"));
}
