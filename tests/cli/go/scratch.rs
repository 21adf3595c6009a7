//! A vector on disk, with real kills and really damaged files.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::process::Child;
use std::sync::LazyLock;
use std::time::Duration;

use tempfile::{TempDir, tempdir};

use super::checkpoint::{contents, files, signal, start};
use super::{least_memory, parsed};
use crate::common::{Run, assert_fails, gridcount, run, shell, stdout};

/// The smallest board whose vector outweighs what the disk needs besides.
const COUNT: &str = "12 --modulus 32003";

/// Just too little for the vector.
static MEMORY: LazyLock<u64> = LazyLock::new(|| least_memory(COUNT) - 1);
static EXPECTED: LazyLock<String> = LazyLock::new(|| stdout(&format!("go {COUNT}")));

fn args(folder: &TempDir) -> String {
    format!("go {COUNT} --method sweep --memory {} --scratch {}", *MEMORY, folder.path().display())
}

fn file(folder: &TempDir, name: &str) -> PathBuf {
    folder.path().join(format!("gridcount.mod-32003.{name}"))
}

/// The passes before the leg in hand, and its finished rounds, read as the manual describes.
fn progress(folder: &TempDir) -> [u64; 2] {
    let map = fs::read(file(folder, "map")).unwrap_or(vec![0; 104]);
    [48, 96].map(|at| u64::from_le_bytes(map[at..at + 8].try_into().unwrap()))
}

fn run_past(folder: &TempDir, mark: [u64; 2], options: &str) -> Child {
    let mut child = start(&format!("{} {options}", args(folder)));
    while progress(folder) <= mark && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_micros(500));
    }
    child
}

fn killed_past(mark: [u64; 2]) -> TempDir {
    let folder = tempdir().unwrap();
    let mut child = run_past(&folder, mark, "");
    child.kill().and_then(|()| child.wait()).unwrap();
    folder
}

#[track_caller]
fn finish(folder: &TempDir) -> Run {
    let run = run(&mut gridcount(&args(folder)));
    assert_eq!(run.stdout, *EXPECTED, "{}", run.stderr);
    run
}

#[test]
fn kills_and_signals_lose_little_and_only_small_files_are_left() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    fs::write(file(&folder, "vector"), "mine too").unwrap();
    for (mark, name, threads) in [([0, 3], "KILL", 1), ([2, 7], "TERM", 3), ([4, 2], "KILL", 2)] {
        let before = progress(&folder);
        let child = run_past(&folder, mark.max(before), &format!("-t {threads}"));
        signal(name, child.id());
        let output = child.wait_with_output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(stderr.contains("resuming from"), before != [0, 0], "{stderr}");
        assert_eq!(output.status.code(), (name == "TERM").then_some(130), "{stderr}");
        assert!(progress(&folder) > before && !stderr.contains("warning"), "{stderr}");
    }
    let plan = parsed(&format!("{} --dry-run", args(&folder)));
    assert_eq!(plan["scratch_bytes"], fs::metadata(file(&folder, "vector")).unwrap().len());
    assert!(finish(&folder).stderr.contains("resuming from"));
    let left = contents(&folder);
    assert!(left.values().all(|bytes| bytes.len() < 200));
    assert!(["mine", "mine too"].iter().all(|text| left.values().any(|it| it == text.as_bytes())));
}

#[test]
fn damage_is_named_and_the_sweep_starts_again() {
    let flip = |path: PathBuf, step: usize| {
        let file = File::options().read(true).write(true).open(path).unwrap();
        for at in (60..file.metadata().unwrap().len()).step_by(step) {
            let mut byte = [0];
            file.read_exact_at(&mut byte, at)
                .and_then(|()| file.write_all_at(&[!byte[0]], at))
                .unwrap();
        }
    };
    let damages: [(&str, &dyn Fn(PathBuf)); 4] = [
        // Several, because some of the file is spare.
        ("vector", &|path| flip(path, 3 << 20)),
        ("vector", &|path| {
            File::options().write(true).open(path).unwrap().set_len(1 << 20).unwrap()
        }),
        ("vector", &|path| fs::remove_file(path).unwrap()),
        ("map", &|path| flip(path, 1 << 30)),
    ];
    let intact = killed_past([2, 2]);
    for (name, damage) in damages {
        let folder = tempdir().unwrap();
        for path in files(intact.path(), "") {
            fs::copy(&path, folder.path().join(path.file_name().unwrap())).unwrap();
        }
        damage(file(&folder, name));
        let stderr = finish(&folder).stderr;
        assert!(
            stderr.contains(&format!("warning: {}", file(&folder, name).display())),
            "{stderr}"
        );
    }
}

#[test]
fn a_vector_in_another_folder_is_asked_for() {
    let (scratch, saved) = (tempdir().unwrap(), tempdir().unwrap());
    let checkpoint = format!("--checkpoint {}", saved.path().display());
    let mut child = run_past(&scratch, [0, 2], &checkpoint);
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_fails(&format!("go {COUNT} {checkpoint}"), 1, "give that as --scratch");
    let resumed = run(&mut gridcount(&format!("{} {checkpoint}", args(&scratch))));
    assert!(
        resumed.stdout == *EXPECTED && resumed.stderr.contains("resuming"),
        "{}",
        resumed.stderr
    );
    assert_eq!((files(scratch.path(), "").len(), files(saved.path(), "").len()), (0, 2));
}

#[test]
fn a_second_run_and_a_full_disk_are_refused() {
    let (folder, other) = (tempdir().unwrap(), tempdir().unwrap());
    let mut first = run_past(&folder, [0, 0], "");
    signal("STOP", first.id());
    assert_fails(&format!("{} -t 1", args(&folder)), 1, "another run holds");
    assert_fails(
        &format!("{} -t 1 --checkpoint {}", args(&folder), other.path().display()),
        1,
        "another run holds",
    );
    first.kill().and_then(|()| first.wait()).unwrap();

    let folder = tempdir().unwrap();
    let full = shell(&format!("ulimit -f 1000; gridcount {}", args(&folder)));
    assert!(full.status == Some(1) && full.stderr.contains("cannot write"), "{}", full.stderr);
    assert!(files(folder.path(), ".vector").is_empty());
}

#[test]
fn the_largest_boards_fit_one_machine() {
    let folder = tempdir().unwrap();
    for (board, memory, threads, most) in [(19, "56G", 32, 1.1e12), (20, "120G", 64, 5e12)] {
        let options =
            format!("--memory {memory} -t {threads} --scratch {}", folder.path().display());
        let plan =
            parsed(&format!("go {board} --method sweep --modulus 32003 --dry-run {options}"));
        assert!(
            plan["memory_bytes"].as_u64() <= plan["available_bytes"].as_u64()
                && plan["threads"] == threads,
            "{plan}"
        );
        let [scratch, written] =
            ["scratch_bytes", "written_bytes"].map(|it| plan[it].as_f64().unwrap());
        assert!(scratch <= most && (7.0..10.0).contains(&(written / scratch)), "{plan}");
    }
    assert!(files(folder.path(), "").is_empty());
}

#[test]
fn a_check_goes_to_disk_too() {
    let folder = tempdir().unwrap();
    let memory = least_memory(&format!("{COUNT} --verify")) - 1;
    let args = format!(
        "go {COUNT} --method sweep --verify --memory {memory} --scratch {}",
        folder.path().display()
    );
    assert!(parsed(&format!("{args} --dry-run"))["scratch_bytes"].as_u64() > Some(0));
    let verified = run(&mut gridcount(&args));
    assert!(
        verified.stdout == *EXPECTED && verified.stderr.contains("verified"),
        "{}",
        verified.stderr
    );
}
