//! The options and rules that every command shares.

use crate::common::{BINARY, assert_fails, gridcount, run, stdout};

#[test]
fn every_help_ends_with_examples() {
    let go = ["go", "go table", "go estimate"];
    let lattice =
        ["lattice", "lattice table", "lattice find", "lattice puzzle", "lattice collisions"];
    for command in
        [&["", "bench", "completions", "maze", "maze generate"][..], &go, &lattice].concat()
    {
        let help = stdout(&format!("{command} --help"));
        let last = help.trim_end().rsplit("\n\n").next().unwrap();
        assert!(last.starts_with("Examples:"), "{command}: {last}");
    }
}

#[test]
fn bad_common_options_are_named() {
    assert_fails("go 3 -t 0", 2, "it must be from 1 to");
    assert_fails("go 3 -t 100000", 2, "it must be from 1 to");
    assert_fails("go 3 --simd mmx", 2, "choose from auto, scalar");
    assert_fails("go 3 --format xml", 2, "possible values");
    assert_fails("og 3", 2, "unrecognized subcommand");
}

#[test]
fn likely_mistakes_get_the_right_advice() {
    for (typed, advice) in [
        ("go tabel 1..3", "'tabel'; tip: a similar subcommand exists: 'table'"),
        ("-t 1 go --memory 1G estimat 19", "'estimate'"),
        ("lattice puzle", "'puzzle'"),
        ("maze genrate --size 3", "'generate'"),
        ("go 5 --json", "use '--format json'"),
        ("maze --csv", "use '--format csv'"),
        ("go 5 --verfy", "'--verify'"),
        ("go 5 --bogus", "unexpected argument '--bogus' found (see --help)"),
        ("go --checkpoint tabel 0", "at least 1"),
    ] {
        assert_fails(typed, 2, advice);
    }
}

#[test]
fn help_is_a_command_and_wraps() {
    for command in ["", "go", "go table", "maze generate", "bench"] {
        assert_eq!(stdout(&format!("help {command}")), stdout(&format!("{command} --help")));
    }
    assert_fails("maze help", 2, "help: cannot open");
    let narrow = run(gridcount("go --help").env("COLUMNS", "60")).stdout;
    assert!(narrow.contains("Long runs:") && narrow.lines().all(|it| it.chars().count() <= 60));
}

#[test]
fn the_long_version_adds_simd_and_mpi() {
    let short = format!("gridcount {}\n", env!("CARGO_PKG_VERSION"));
    assert_eq!(stdout("-V"), short);
    let long = stdout("--version");
    assert!(long.starts_with(&format!("{short}SIMD: scalar")), "{long}");
    assert!(long.ends_with(if cfg!(feature = "mpi") { "\nMPI: yes\n" } else { "\nMPI: no\n" }));
}

#[test]
fn only_common_options_may_come_before_a_subcommand() {
    for (command, rest, cause) in [
        ("go", "table 2..3", "after the word"),
        ("maze", "generate --size 3", "after the word"),
        ("lattice", "find 6", "do not go with a command"),
    ] {
        assert_eq!(stdout(&format!("{command} -t 1 {rest}")), stdout(&format!("{command} {rest}")));
        assert_fails(&format!("{command} --modulus 7 {rest}"), 2, cause);
    }
}

#[test]
fn time_goes_to_standard_error() {
    let run = run(&mut gridcount("--time go 3 -t 3 --simd scalar"));
    assert_eq!(run.stdout, "12675\n");
    assert!(run.stderr.starts_with("elapsed ") && run.stderr.ends_with("threads 3, simd scalar\n"));
}

#[test]
fn an_empty_list_has_the_csv_header_of_its_json_keys() {
    let near = "lattice collisions --pair 2,3 --difference 1 --below";
    for (empty, full) in [
        (("lattice find 0", ""), ("lattice find 6", "")),
        (("lattice puzzle --below 100", ""), ("lattice puzzle", "")),
        (("lattice collisions --below 100", ""), ("lattice collisions --below 1000", "")),
        ((&format!("{near} 5"), ""), (&format!("{near} 1e6"), "")),
        (("maze --words", "AB\nCD\n"), ("maze --words", "AB\nCA\n")),
    ] {
        let printed = |(args, input): (&str, &str), format| {
            run(gridcount(&format!("{args} --format {format}")).write_stdin(input)).stdout
        };
        let json = printed(full, "json");
        let first = json.lines().next().expect("there is a result");
        let before_colons = first.split_inclusive("\": ").filter_map(|it| it.strip_suffix("\": "));
        let keys: Vec<_> = before_colons.filter_map(|it| it.rsplit('"').next()).collect();
        assert_eq!(printed(empty, "csv"), keys.join(",") + "\n", "{empty:?}");
        assert_eq!(printed(empty, "json"), "", "{empty:?}");
        assert_eq!(printed(full, "csv").lines().count(), json.lines().count() + 1, "{full:?}");
    }
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert!(stdout(&format!("completions {shell}")).contains("checkpoint-every"), "{shell}");
    }
}

#[cfg(target_os = "linux")]
mod in_a_shell {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};

    use super::*;
    use crate::common::{let_children_hear_signals, shell};

    #[test]
    fn progress_is_reported_and_ctrl_c_ends_the_run() {
        let_children_hear_signals();
        let mut endless = Command::new(BINARY);
        endless.args(["go", "4x1000000", "--progress", "-t", "1"]).stderr(Stdio::piped());
        let mut child = endless.spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert!(lines.next().unwrap().starts_with("go 4x1000000: "));
        assert!(lines.any(|line| line.ends_with(" left")));
        shell(&format!("kill -INT {}", child.id()));
        assert_eq!(child.wait().unwrap().code(), Some(130));
    }

    #[test]
    fn at_a_terminal_ctrl_c_ends_the_run_by_the_signal_after_saving() {
        let_children_hear_signals();
        for option in ["", "--checkpoint ."] {
            let folder = tempfile::tempdir().unwrap();
            let terminal = std::fs::File::options().write(true).open("/dev/ptmx").unwrap();
            let mut endless = Command::new(BINARY);
            endless.args(format!("go table 1..30000 --rows 6 -q -t 1 {option}").split_whitespace());
            endless.current_dir(&folder).stdout(Stdio::piped()).stderr(terminal);
            let mut child = endless.spawn().unwrap();
            let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
            // The tenth board is well inside the one long sweep.
            lines.nth(9).unwrap().unwrap();
            shell(&format!("kill -INT {}", child.id()));
            lines.for_each(drop);
            assert_eq!(child.wait().unwrap().signal(), Some(2), "{option}");
            let files = shell(&format!("ls -R '{}'", folder.path().display())).stdout;
            assert_eq!(files.contains(".snapshot"), !option.is_empty(), "{files}");
        }
    }

    #[test]
    fn a_closed_pipe_is_quiet_and_a_full_device_is_not() {
        let piped = shell("gridcount go table 1..3000 --rows 3 | head -n 1");
        assert_eq!((piped.stdout.lines().count(), piped.stderr.as_str()), (1, ""));
        let full = shell("gridcount go 3 > /dev/full");
        assert!(full.status == Some(1) && full.stderr.contains("cannot write to standard output"));
    }

    #[test]
    fn absurd_input_is_refused_within_a_gigabyte() {
        for (command, status, cause) in [
            ("go 15 --method sweep", 1, "needs"),
            ("go 21", 1, "needs"),
            ("go 21x1000000", 1, "needs"),
            ("go 1000000", 1, "too wide"),
            ("go 21x1000000 --checkpoint unused", 1, "needs"),
            ("go table 1..1e6", 1, "too wide"),
            ("go estimate 21 --largest 20", 1, "needs"),
            ("go 3 --checkpoint /dev/null/folder", 1, "cannot"),
            ("maze /dev/zero", 2, "/dev/zero"),
            ("maze < /", 2, "directory"),
            ("lattice 1e18 1e18", 2, "digits"),
            ("lattice find 9^9999999999", 2, "too large"),
        ] {
            let run = shell(&format!("ulimit -v 1048576; gridcount {command}"));
            assert_eq!(
                (run.status, run.stderr.lines().count()),
                (Some(status), 1),
                "{command}: {}",
                run.stderr
            );
            assert!(run.stderr.contains(cause), "{command}: {}", run.stderr);
        }
    }
}
