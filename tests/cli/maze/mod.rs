//! `gridcount maze`.

mod generate;
mod input;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::common::{Run, assert_fails, gridcount, run, stdout};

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
fn a_bad_file_does_not_stop_the_others() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("a", "2\n1\nA\n2\nAB\nBA\n"), ("bad", "1\n2\nAB\n"), ("=b,c", SAMPLE)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let in_folder = |args| run(gridcount(args).current_dir(folder.path()));
    let text = in_folder("maze a bad =b,c");
    assert_eq!((text.status, &*text.stdout), (Some(2), "a\t1\t1\na\t2\t2\n=b,c\t1\t12\n"));
    assert!(text.stderr.starts_with("error: bad: case 1, line 3:"), "{}", text.stderr);
    let csv = in_folder("maze =b,c --format csv --exact").stdout;
    assert_eq!(csv, "file,case,rows,cols,count\n\"'=b,c\",1,4,4,12\n");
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
fn a_long_batch_keeps_its_order() {
    let mazes = stdout("maze generate --size 5x6 --cases 20000 --mirrored");
    let expected = answers("--method enumerate -t 1", &mazes);
    assert_eq!(expected.lines().filter(|&answer| answer != "0").count(), 20_000);
    for threads in [2, 7] {
        assert!(answers(&format!("-t {threads}"), &mazes) == expected, "{threads} threads");
    }
}

#[test]
fn answers_appear_while_input_is_arriving() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gridcount"));
    let mut child =
        command.arg("maze").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let mut lines = BufReader::new(output).lines();
    for (text, answer) in [("9999\n2\nAB\nBA\n", "2"), ("1\nA\n", "1")] {
        input.write_all(text.as_bytes()).unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), answer);
    }
    // With nobody reading, the run ends quietly although its input is still open. It may take more
    // than one answer, since a process that another test is starting briefly holds the pipe too.
    drop(lines);
    let has_ended = (0..1000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        input.write_all(b"1\nA\n").is_err()
    });
    assert!(has_ended, "it goes on answering");
    assert_eq!(child.wait().unwrap().code(), Some(0));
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
fn files_that_are_read_side_by_side_are_answered_in_order() {
    let folder = tempfile::tempdir().unwrap();
    let mut rng = fastrand::Rng::with_seed(5);
    let (mut names, mut expected) = (Vec::new(), String::new());
    for file in 0..41 {
        let all_a = |side: usize| format!("{side}\n{}", ("A".repeat(side) + "\n").repeat(side));
        let text = match file {
            7 => "1\n2\nAB\n".into(),
            // More than a reader may hold, so that it has to wait in the middle of a file.
            3 | 20 => format!("9000\n{}", all_a(4).repeat(9000)),
            _ => all_a(rng.usize(2..60)),
        };
        fs::write(folder.path().join(file.to_string()), &text).unwrap();
        for (case, answer) in (1..).zip(maze("-t 1", &text).stdout.lines()) {
            expected += &format!("{file}\t{case}\t{answer}\n");
        }
        names.push(file.to_string());
    }
    for threads in [1, 2, 7] {
        let run = run(gridcount(&format!("maze -t {threads}")).args(&names).current_dir(&folder));
        assert_eq!((run.status, &run.stdout), (Some(2), &expected), "{threads} threads");
        assert_eq!(run.stderr.matches("answers are modulo").count(), 1, "{}", run.stderr);
    }
}
