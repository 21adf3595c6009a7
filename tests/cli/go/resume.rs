//! Every method, stopped at random and resumed with other threads, memory and options.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

use super::checkpoint::{contents, files, signal, start};
use super::residue_memory;
use crate::common::{gridcount, run, stdout};

const SEED: u64 = 4;
const STOPS: usize = 8;

#[derive(Clone, Debug, PartialEq, PartialOrd)]
enum Progress {
    /// The steps, and the snapshot's name.
    Snapshot(u64, String),
    /// A result that is written again has another inode.
    Result(u64),
}

/// How far each task has come, by its stem.
fn progress(folder: &Path) -> BTreeMap<String, Progress> {
    let mut tasks = BTreeMap::new();
    for path in files(folder, "") {
        let name = path.to_str().unwrap();
        let (stem, found) = match (name.strip_suffix("result"), name.split_once("pass-")) {
            (Some(stem), _) => (stem, Progress::Result(fs::metadata(&path).unwrap().ino())),
            (_, Some((stem, rest))) if name.ends_with(".snapshot") => (
                stem,
                Progress::Snapshot(
                    rest.split('.').next().unwrap().parse().unwrap(),
                    name.to_owned(),
                ),
            ),
            _ => continue,
        };
        if tasks.get(stem).is_none_or(|it| *it < found) {
            tasks.insert(stem.to_owned(), found);
        }
    }
    tasks
}

/// Returns how many tasks were taken up from a snapshot.
#[track_caller]
fn assert_nothing_is_redone(
    before: &BTreeMap<String, Progress>,
    folder: &Path,
    said: &str,
) -> usize {
    let (after, mut resumed) = (progress(folder), 0);
    assert!(!said.contains("warning"), "{said}");
    for (stem, old) in before.iter().filter(|(stem, old)| after.get(*stem) != Some(old)) {
        let Progress::Snapshot(_, name) = old else { panic!("{stem} was done again: {said}") };
        assert!(
            after.get(stem) > Some(old) && said.contains(&format!("resuming from {name}")),
            "{stem}: {said}"
        );
        resumed += 1;
    }
    resumed
}

/// The first run has `first` for options, and the others whatever comes.
fn stop_and_resume(question: &str, first: &str, random: &mut fastrand::Rng) {
    let (folder, mut resumed) = (tempfile::tempdir().unwrap(), 0);
    let command = format!("go {question} --checkpoint {}", folder.path().display());
    for stop in 0..STOPS {
        let mut pick = |options: &[&'static str]| *random.choice(options).unwrap();
        let others = [
            pick(&["-t 1", "-t 2", "-t 3"]),
            pick(&["", "--simd scalar"]),
            pick(&["", "", "--memory 1G", "--memory 40M", "--memory 10M"]),
            pick(&["", "", "--verify"]),
        ];
        let options = if stop == 0 { first.to_owned() } else { others.join(" ") };
        let (before, bytes) = (progress(folder.path()), contents(&folder));
        let mut child = start(&format!("{command} --checkpoint-every 0s {options}"));
        while progress(folder.path()) == before && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(200));
        }
        std::thread::sleep(Duration::from_micros(random.u64(0..2000)));
        match (child.try_wait().unwrap(), random.choice(["KILL", "KILL", "TERM", "HUP"]).unwrap()) {
            (Some(_), _) => {}
            (None, "KILL") => child.kill().unwrap(),
            (None, name) => signal(name, child.id()),
        }
        let output = child.wait_with_output().unwrap();
        let said = format!(
            "seed {SEED}: {question} {options}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        if output.status.code() == Some(1) {
            assert!(said.contains("of memory") && contents(&folder) == bytes, "{said}");
        }
        resumed += assert_nothing_is_redone(&before, folder.path(), &said);
    }
    let (before, last) =
        (progress(folder.path()), run(&mut gridcount(&format!("{command} --verify"))));
    resumed += assert_nothing_is_redone(&before, folder.path(), &last.stderr);
    assert_eq!(last.stdout, stdout(&format!("go {question}")), "seed {SEED}: {question}");
    let [all, results, manifests] = ["", ".result", ".plan"].map(|it| files(folder.path(), it));
    assert!(resumed > 0 && all.len() == results.len() + manifests.len(), "{question}: {all:?}");
}

#[test]
fn no_finished_work_is_done_again() {
    let tight = |question| format!("-t 1 --memory {}", residue_memory(question));
    let mut random = fastrand::Rng::with_seed(SEED);
    for (question, first) in [
        ("5x100", String::new()),
        ("8x19", tight("8x19")),
        ("8x19 --modulus 2^61-1", tight("8x19 --modulus 2^61-1")),
        ("table 8..19 --rows 8", tight("table 8..19 --rows 8")),
        ("table 1..60 --rows 4..5 --modulus 1e9+7", "--verify".to_owned()),
        ("2x3000 --modulus 1e9+7", String::new()),
        ("9x10", "--method corners".to_owned()),
        ("6x30", "--method liberties".to_owned()),
        ("7x9 --up-to symmetry,colour", String::new()),
        ("4x20 --topology cylinder --by stones", String::new()),
    ] {
        stop_and_resume(question, &first, &mut random);
    }
}
