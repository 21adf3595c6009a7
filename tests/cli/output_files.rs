//! What `--svg`, `--report` and `--plot` may replace, and what spreadsheets make of CSV.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use tempfile::TempDir;

use crate::common::{Run, gridcount, run, shell};

const MAZE: &str = "AB\nBA\n";
/// Each command ends with the option that names its file.
const WRITERS: [&str; 3] = ["maze m --svg", "go 2 --report", "go table 1..2 --plot"];

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::write(folder.0.path().join("m"), MAZE).unwrap();
        folder
    }

    fn run(&self, script: &str) -> Run {
        shell(&format!("cd '{}' && {script}", self.0.path().display()))
    }

    #[track_caller]
    fn succeeds(&self, script: &str) -> String {
        let run = self.run(script);
        assert_eq!(run.status, Some(0), "{script}: {}", run.stderr);
        run.stdout
    }

    #[track_caller]
    fn refuses(&self, script: &str, cause: &str) {
        let run = self.run(script);
        assert_eq!((run.status, &*run.stdout), (Some(2), ""), "{script}: {}", run.stderr);
        assert!(run.stderr.contains(cause), "{script}: {}", run.stderr);
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

#[test]
fn an_output_replaces_only_its_own_kind_or_an_empty_file() {
    for writer in WRITERS {
        let folder = Folder::new();
        folder.succeeds(&format!("touch out && chmod 640 out && gridcount {writer} out"));
        folder.succeeds(&format!("gridcount {writer} out"));
        let mode = fs::metadata(folder.0.path().join("out")).unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o640);

        folder.succeeds("cat out out > twice && cat out m > log && echo '{}' > json");
        let before = folder.succeeds("cat *");
        for other in WRITERS.iter().filter(|&&other| other != writer) {
            folder.refuses(&format!("gridcount {other} out"), "did not write, out");
        }
        for name in ["m", "twice", "log", "json"] {
            folder.refuses(&format!("gridcount {writer} {name}"), "would replace");
        }
        assert_eq!(folder.succeeds("cat *"), before);
    }
}

#[test]
fn an_input_is_never_replaced() {
    let folder = Folder::new();
    folder.succeeds("cp m n && ln m hard && ln -s m soft && touch empty");
    folder.refuses("gridcount maze --svg m n", "did not write");
    for script in ["m < m", "hard m", "soft ./m", "empty empty", "/dev/stdout m >> m"] {
        folder.refuses(&format!("gridcount maze --svg {script}"), "would replace the input");
    }
    assert_eq!(folder.read("m"), MAZE);
}

#[test]
fn standard_output_is_written_to_and_not_replaced() {
    for writer in WRITERS {
        let folder = Folder::new();
        folder.succeeds(&format!("echo kept > log && gridcount {writer} /dev/stdout >> log"));
        folder.succeeds(&format!("gridcount -q {writer} /dev/stderr 2>> log"));
        let log = folder.read("log");
        assert!(log.starts_with("kept\n"), "{log}");
        assert_eq!(log.matches("<svg ").count() + log.matches("\"command\"").count(), 2, "{log}");

        // The document is all of standard output, so it is an earlier output of its kind.
        let results = folder.succeeds(&format!("gridcount -q {writer} - 2>&1 > out"));
        assert!(!folder.read("out").is_empty() && !folder.0.path().join("-").exists());
        assert_eq!(folder.succeeds(&format!("gridcount {writer} out")), results);
    }
}

#[test]
fn two_outputs_do_not_share_a_path() {
    let folder = Folder::new();
    folder.succeeds("ln -s new link");
    for (plot, report) in [("new", "./new"), ("link", "new"), ("-", "-"), ("-", "/dev/stdout")] {
        let script = format!("gridcount go table 1..2 --plot {plot} --report {report}");
        folder.refuses(&script, "name the same file");
    }
    folder.refuses("gridcount go 2 --report new --checkpoint new", "name the same file");
    folder.succeeds("gridcount go 2 --report link && test -L link && test -s new");
}

#[test]
fn text_in_csv_is_never_a_formula() {
    let folder = Folder::new();
    for (name, cell) in [
        ("=1+1", "'=1+1"),
        ("\n=1+1", "\"'\n'=1+1\""),
        ("＝1+1", "'＝1+1"),
        (" @a", "' @a"),
        ("a;=1+1", "a;'=1+1"),
        ("a\t-1", "a\t'-1"),
        ("a;\"+1", "\"a;'\"\"+1\""),
        ("a-b;c", "a-b;c"),
    ] {
        fs::write(folder.0.path().join(name), MAZE).unwrap();
        let mut command = gridcount("maze --exact --format csv");
        let table = run(command.arg(name).current_dir(folder.0.path())).stdout;
        assert_eq!(table, format!("file,case,rows,cols,count\n{cell},1,2,2,2\n"));
    }
}
