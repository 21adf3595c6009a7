//! Many mazes: from one file, from several, and from a pipe.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use super::{SAMPLE, answers, maze};
use crate::common::{gridcount, run, stdout};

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

#[test]
fn a_file_that_is_read_in_parts_gives_what_a_pipe_does() {
    let folder = tempfile::tempdir().unwrap();
    let cases = stdout("maze generate --size 2..12 --cases 3000 --mirrored");
    let is_size = |line: &str| line.parse::<u32>().is_ok();
    let bare = Vec::from_iter(cases.lines().map(|it| if is_size(it) { "" } else { it })).join("\n");
    let (early, late) = cases.split_at(cases.len() / 2);
    for (args, text, status) in [
        ("", format!("Title\n{cases}"), 0),
        ("--path", bare, 0),
        ("--judge hdu", cases.replace('A', "2"), 0),
        ("", format!("{early}.{late}"), 2),
        ("", cases.replacen("3000", "2000", 1), 2),
        ("", cases.replacen("3000", "3001", 1), 2),
    ] {
        fs::write(folder.path().join("standard input"), &text).unwrap();
        let piped = maze(args, &text);
        assert!(piped.status == Some(status) && piped.stdout.lines().count() > 1000, "{args}");
        for threads in [2, 7] {
            let mut command = gridcount(&format!("maze {args} -t {threads}"));
            let read = run(command.arg("standard input").current_dir(&folder));
            assert_eq!((read.status, &read.stderr), (piped.status, &piped.stderr));
            assert!(read.stdout == piped.stdout, "{args} -t {threads}");
        }
    }
}

#[test]
fn a_folder_stands_for_its_files() {
    let folder = tempfile::tempdir().unwrap();
    let solve = || run(gridcount("maze --exact set").current_dir(&folder));
    let set = folder.path().join("set");
    fs::create_dir_all(set.join("inner")).unwrap();
    assert!(solve().status == Some(2) && solve().stderr.contains("the folder has no files"));

    let separator = std::path::MAIN_SEPARATOR;
    fs::write(set.join("b"), SAMPLE).unwrap();
    assert_eq!(solve().stdout, format!("set{separator}b\t1\t12\n"));
    fs::write(set.join("a"), "1\nA").unwrap();
    assert_eq!(solve().stdout, format!("set{separator}a\t1\t1\nset{separator}b\t1\t12\n"));
    assert!(solve().stderr.contains("skipped what is not a file"));
}
