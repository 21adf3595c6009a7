//! Checkpoints, with real kills and really damaged files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::{TempDir, tempdir};

use super::{parsed, published, residue_memory};
use crate::common::{BINARY, Run, assert_fails, gridcount, run, shell};

/// Two planes of digits, or ten pairs of residues.
const BOARD: &str = "8x19";

fn args(folder: &TempDir, options: &str) -> String {
    format!("go {BOARD} --checkpoint {} {options}", folder.path().display())
}

#[track_caller]
fn finish(folder: &TempDir, options: &str) -> Run {
    let run = run(&mut gridcount(&args(folder, options)));
    assert_eq!(run.stdout.trim(), published::count(8, 19), "{}", run.stderr);
    run
}

pub fn start(args: &str) -> Child {
    crate::common::let_children_hear_signals();
    let mut command = Command::new(BINARY);
    command
        .args(args.split_whitespace())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

pub fn files(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.to_string_lossy().ends_with(ending)).collect()
}

pub fn contents(folder: &TempDir) -> BTreeMap<PathBuf, Vec<u8>> {
    files(folder.path(), "")
        .into_iter()
        .map(|path| (path.clone(), fs::read(path).unwrap()))
        .collect()
}

/// Waits until `child` has written a snapshot, and says whether it is still running.
pub fn await_snapshot(child: &mut Child, folder: &Path) -> bool {
    while files(folder, ".snapshot").is_empty() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_micros(200));
    }
    child.try_wait().unwrap().is_none()
}

pub fn signal(name: &str, process: u32) {
    shell(&format!("kill -{name} {process}"));
}

/// Runs until the file size limit, in blocks of 512 bytes, stops a snapshot from being written.
fn run_out_of_disk(args: &str, blocks: u32) -> Run {
    shell(&format!("ulimit -f {blocks}; gridcount {args} --checkpoint-every 0s"))
}

/// A folder with one snapshot: there is room for one plane, and not for two.
fn with_snapshot() -> (TempDir, PathBuf) {
    let folder = tempdir().unwrap();
    let run = run_out_of_disk(&args(&folder, ""), 1000);
    assert_eq!((run.status, run.stderr.lines().count()), (Some(1), 1), "{}", run.stderr);
    assert!(run.stderr.contains("cannot write"), "{}", run.stderr);
    let [snapshot] = &files(folder.path(), ".snapshot")[..] else { panic!("{}", run.stderr) };
    let snapshot = snapshot.clone();
    (folder, snapshot)
}

#[test]
fn a_full_disk_leaves_the_last_snapshot() {
    let (folder, _) = with_snapshot();
    assert!(files(folder.path(), ".draft").is_empty());
    assert!(finish(&folder, "-t 7 --simd scalar").stderr.contains("resuming from"));
    assert!(files(folder.path(), ".snapshot").is_empty());
}

#[test]
fn signals_save_and_say_how_to_resume() {
    for name in ["INT", "TERM", "HUP"] {
        let folder = tempdir().unwrap();
        let args = format!("go 5x700 --checkpoint {}", folder.path().display());
        let mut child = start(&format!("{args} --checkpoint-every 0s"));
        assert!(await_snapshot(&mut child, folder.path()));
        signal(name, child.id());
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(130));
        assert!(String::from_utf8_lossy(&output.stderr).contains("run the same command to resume"));
        let resumed = run(&mut gridcount(&args));
        assert!(resumed.stderr.contains("resuming from"));
        assert_eq!(resumed.stdout, crate::common::stdout("go 5x700"));
    }
}

#[test]
fn a_signal_that_the_parent_ignores_is_left_alone() {
    let folder = tempdir().unwrap();
    let script = format!(
        "trap '' INT HUP; exec {BINARY} go 5x700 --checkpoint-every 0s --checkpoint {}",
        folder.path().display()
    );
    let mut child = Command::new("sh").args(["-c", &script]).stdout(Stdio::null()).spawn().unwrap();
    assert!(await_snapshot(&mut child, folder.path()));
    ["INT", "HUP"].into_iter().for_each(|name| signal(name, child.id()));
    assert!(child.wait().unwrap().success());
}

#[test]
fn damage_anywhere_is_named_and_its_work_redone() {
    let (intact, snapshot) = with_snapshot();
    let done = tempdir().unwrap();
    finish(&done, "");
    let manifest = intact.path().join("gridcount.exact.plan");
    let result = done.path().join("gridcount.exact.result");
    for (source, file) in [(&intact, snapshot), (&intact, manifest), (&done, result)] {
        let name = file.file_name().unwrap();
        let bytes = fs::read(&file).unwrap();
        let flips = [0, 8, 16, 24, 32, 40, bytes.len() - 9, bytes.len() - 1].map(|at| {
            let mut bytes = bytes.clone();
            bytes[at] ^= 2;
            bytes
        });
        let cuts = [0, 20, bytes.len() - 1].map(|len| bytes[..len].to_vec());
        for damaged in flips.into_iter().chain(cuts) {
            let folder = tempdir().unwrap();
            for (path, bytes) in contents(source) {
                fs::write(folder.path().join(path.file_name().unwrap()), bytes).unwrap();
            }
            fs::write(folder.path().join(name), damaged).unwrap();
            let stderr = finish(&folder, "").stderr;
            assert!(
                stderr.contains("warning") && stderr.contains(name.to_str().unwrap()),
                "{stderr}"
            );
        }
    }
}

#[test]
fn a_result_under_another_name_is_not_believed() {
    let folder = tempdir().unwrap();
    assert_eq!(run(&mut gridcount(&args(&folder, "--modulus 1000"))).stdout, "829\n");
    let path = |name| folder.path().join(name);
    fs::rename(path("gridcount.mod-1000.result"), path("gridcount.exact.result")).unwrap();
    assert!(finish(&folder, "").stderr.contains("fails its checksum"));
}

#[test]
fn other_boards_and_newer_formats_are_refused_untouched() {
    let (folder, snapshot) = with_snapshot();
    let before = contents(&folder);
    assert_fails(
        &format!("go 8x20 --checkpoint {}", folder.path().display()),
        2,
        "belongs to the count of 8x19",
    );
    assert_eq!(contents(&folder), before);

    for (version, cause) in [(4u32, "newer format 4"), (2, "never released")] {
        let name = snapshot.file_name().unwrap().to_str().unwrap();
        fs::write(&snapshot, documented(version, name, (8, 19), &[])).unwrap();
        let before = contents(&folder);
        assert_fails(&args(&folder, ""), 2, cause);
        assert_eq!(contents(&folder), before);
    }
    assert_fails(&format!("go 3 --checkpoint {}", snapshot.display()), 1, "cannot list");
}

#[test]
fn files_that_are_not_ours_survive() {
    let folder = tempdir().unwrap();
    let names = [
        "notes.txt",
        "gridcount.exact.result",
        "gridcount.exact.result.draft",
        "gridcount.exact.pass-3.rank-0-of-1.snapshot",
    ];
    for name in names {
        fs::write(folder.path().join(name), format!("my {name}")).unwrap();
    }
    finish(&folder, "--checkpoint-every 0s");
    let kept = contents(&folder);
    for name in names {
        assert!(kept.values().any(|bytes| bytes == format!("my {name}").as_bytes()), "{name}");
    }
}

#[test]
fn a_second_run_cannot_share_a_sweep() {
    let (folder, _) = with_snapshot();
    let lock = fs::File::create(folder.path().join("gridcount.exact.lock")).unwrap();
    lock.lock().unwrap();
    assert_fails(&args(&folder, ""), 1, "another run holds");
    lock.unlock().unwrap();
    finish(&folder, "");
}

#[test]
fn parts_run_together_and_are_combined_without_memory() {
    let folder = tempdir().unwrap();
    let tight = format!("-t 1 --memory {}", residue_memory(BOARD));
    let part = |number: usize| {
        start(&args(&folder, &format!("--part {number}/11 {}", ["", &tight][number % 2])))
    };
    for child in (1..=11).map(part).collect::<Vec<_>>() {
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(0), 0), "{output:?}");
    }
    // Each has swept its pair of primes together or apart, as its memory allowed.
    let plan = parsed(&args(&folder, "--dry-run"));
    let results = files(folder.path(), ".result").len();
    assert_eq!([&plan["parts"], &plan["sweeps"], &plan["done_sweeps"]], [10, results, results]);
    finish(&folder, "--memory 1K");
    // A missing part is simply done by the plain command.
    fs::remove_file(&files(folder.path(), ".result")[0]).unwrap();
    finish(&folder, "--verify");
    assert!(files(folder.path(), ".result").len() > results);
}

/// A file that is built from the documentation of its format.
fn documented(version: u32, name: &str, (width, length): (u32, u32), payload: &[u8]) -> Vec<u8> {
    let hash = xxhash_rust::xxh3::xxh3_64;
    let mut bytes = b"GRIDCNT\n".to_vec();
    bytes.extend([version, !version, width, length].into_iter().flat_map(u32::to_le_bytes));
    bytes.extend((payload.len() as u64).to_le_bytes());
    bytes.extend(hash(&bytes).to_le_bytes());
    bytes.extend(payload);
    bytes.extend(hash(&[name.as_bytes(), &bytes].concat()).to_le_bytes());
    bytes
}

#[test]
fn files_follow_the_documented_format() {
    let folder = tempdir().unwrap();
    run(&mut gridcount(&format!("go 3x2 --checkpoint {}", folder.path().display())));
    let count = [2, 0, 0, 0, 0, 0, 0, 0, 233, 1];
    for (name, payload) in
        [("gridcount.exact.plan", &[0, 0][..]), ("gridcount.exact.result", &count)]
    {
        assert_eq!(
            fs::read(folder.path().join(name)).unwrap(),
            documented(3, name, (2, 3), payload)
        );
    }
}

#[test]
fn a_wrong_number_with_a_right_checksum_fails_the_checks() {
    let plant = |folder: &TempDir, name: &str| {
        fs::write(folder.path().join(name), documented(1, name, (8, 19), &[7])).unwrap()
    };
    let (residues, digits) = (tempdir().unwrap(), tempdir().unwrap());
    plant(&residues, "gridcount.mod-2147483647.result");
    plant(&digits, "gridcount.exact.result");
    for (folder, options, cause) in
        [(residues, "", "the spare"), (digits, "--verify", "independent route")]
    {
        let failed = run(&mut gridcount(&args(&folder, options)));
        assert_eq!((failed.status, failed.stdout.as_str()), (Some(1), ""));
        assert!(failed.stderr.contains(cause), "{}", failed.stderr);
        // The wrong number must not come back in a run that checks less.
        assert!(!files(folder.path(), ".suspect-1").is_empty());
        finish(&folder, "");
    }
}

#[test]
fn a_snapshot_is_never_dropped_nor_left_behind() {
    let (folder, snapshot) = with_snapshot();
    let bytes = fs::read(&snapshot).unwrap();
    let tight = format!("-t 1 --memory {}", residue_memory(BOARD));
    let before = contents(&folder);
    assert_fails(&args(&folder, &tight), 1, "give it --memory");
    assert_fails(&args(&folder, "--method liberties"), 2, "an unfinished count by one sweep");
    assert_eq!(contents(&folder), before);
    assert!(finish(&folder, "").stderr.contains("resuming from"));
    // As if killed just after saving the result.
    fs::write(&snapshot, bytes).unwrap();
    finish(&folder, "");
    assert!(!snapshot.exists());
}

#[test]
fn a_check_that_is_all_that_was_saved_is_not_dropped() {
    let folder = tempdir().unwrap();
    let args = format!("go 7 --verify --checkpoint {}", folder.path().display());
    let count = run(&mut gridcount(&args)).stdout;
    fs::remove_file(folder.path().join("gridcount.exact.result")).unwrap();
    assert_fails(&format!("{args} --method corners"), 2, "an unfinished count by one sweep");
    assert_eq!(run(&mut gridcount(&args)).stdout, count);
}

#[test]
fn the_snapshot_of_other_boards_is_named_and_kept() {
    let (folder, snapshot) = with_snapshot();
    let run =
        run(&mut gridcount(&format!("go table 1..2 --checkpoint {}", folder.path().display())));
    let warning = format!("{} is kept but not used", snapshot.display());
    assert!(run.stderr.contains(&warning) && snapshot.exists(), "{}", run.stderr);
    assert!(!finish(&folder, "").stderr.contains("not used"));
}

#[test]
fn a_snapshot_of_other_ranks_is_refused_untouched() {
    let folder = super::fixtures::copy_of("format-1/two-ranks");
    let args = format!("go 7x8 --checkpoint {}", folder.path().display());
    let before = contents(&folder);
    assert!(run(&mut gridcount(&format!("{args} --dry-run"))).stderr.contains("only on 2 rank"));
    assert_fails(&args, 1, "only on 2 rank");
    assert_eq!(contents(&folder), before);
}
