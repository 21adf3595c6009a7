//! The standard output and exit status of each released command, in each format.
//!
//! The transcripts beside this file were written by the released binary. An entry is `$ SCRIPT`,
//! then the output, then `[status N]`. A transcript's scripts run in turn in one empty folder.
//! To try them on another build, put its folder in `GRIDCOUNT_FOLDER`.
//! Status 130 takes a signal, and is pinned in `everywhere.rs`.

use std::path::Path;

use crate::common::{Run, shell};

/// Runs `script` in `folder`.
pub(super) fn run_in(folder: &Path, script: &str) -> Run {
    let other_build = r#"PATH="${GRIDCOUNT_FOLDER:+$GRIDCOUNT_FOLDER:}$PATH""#;
    shell(&format!("{other_build}; cd '{}' || exit; {script}", folder.display()))
}

fn replay(transcript: &str) {
    let folder = tempfile::tempdir().unwrap();
    let entries = transcript.strip_prefix("$ ").expect("a transcript starts with a script");
    for entry in entries.trim_end().split("\n\n$ ") {
        let (script, expected) = entry.split_once('\n').expect("a status follows each script");
        let Run { status, stdout, stderr } = run_in(folder.path(), script);
        let found = format!("{stdout}[status {}]", status.expect("no signal ends the shell"));
        assert_eq!(found, expected, "`{script}` said: {stderr}");
    }
}

#[test]
fn go_prints_what_the_release_did() {
    replay(include_str!("go.txt"));
}

#[test]
fn maze_prints_what_the_release_did() {
    replay(include_str!("maze.txt"));
}

#[test]
fn lattice_prints_what_the_release_did() {
    replay(include_str!("lattice.txt"));
}

#[test]
fn common_options_do_what_they_did_in_the_release() {
    replay(include_str!("common.txt"));
}
