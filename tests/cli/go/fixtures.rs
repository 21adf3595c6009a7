//! Checkpoint folders that earlier releases wrote, which every later one must go on from.

use std::fs;
use std::path::Path;

use tempfile::{TempDir, tempdir};
use xxhash_rust::xxh3::xxh3_64;

use super::checkpoint::files;
use crate::common::{Run, gridcount, run, stdout};

pub fn copy_of(fixture: &str) -> TempDir {
    let folder = tempdir().unwrap();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(fixture);
    for file in files(&source, "") {
        fs::copy(&file, folder.path().join(file.file_name().unwrap())).unwrap();
    }
    folder
}

/// Makes every count in some files zero, under a sound checksum.
fn zero_counts(folder: &Path, ending: &str) {
    for path in files(folder, ending) {
        let mut bytes = fs::read(&path).unwrap();
        bytes.truncate(bytes.len() - 8);
        // A preamble, or the length of a count.
        let preamble = if bytes[8] == 1 { 0 } else { 8 };
        bytes[40 + preamble..].fill(0);
        let name = path.file_name().unwrap().as_encoded_bytes();
        bytes.extend(xxh3_64(&[name, &bytes].concat()).to_le_bytes());
        fs::write(path, bytes).unwrap();
    }
}

/// Starting again would give the right count too, so a vector of zeros must also give zero.
#[track_caller]
pub fn assert_resumes(fixture: &str, board: &str, launch: impl Fn(&str) -> Run) {
    let resume =
        |folder: &TempDir| launch(&format!("{board} --checkpoint {}", folder.path().display()));
    let sound = resume(&copy_of(fixture));
    assert_eq!(sound.stdout, stdout(&format!("go {board}")), "{fixture}: {}", sound.stderr);
    assert!(sound.stderr.contains("resuming from") && !sound.stderr.contains("warning"));

    let zeroed = copy_of(fixture);
    zero_counts(zeroed.path(), ".snapshot");
    assert_eq!(resume(&zeroed).stdout, "0\n", "{fixture}");
}

fn go(args: &str) -> Run {
    run(&mut gridcount(&format!("go {args}")))
}

#[test]
fn snapshots_of_format_1_are_used() {
    assert_resumes("format-1/exact", "5x20", go);
    assert_resumes("format-1/modulus-15-bits", "7x8 --modulus 32003", go);
    assert_resumes("format-1/modulus-31-bits", "7x10 --modulus 2^31-1", go);
    assert_resumes("format-1/modulus-64-bits", "6x9 --modulus 2^64-59", go);
}

#[test]
fn snapshots_and_vectors_of_format_3_are_used() {
    assert_resumes("format-3/exact", "5x22", go);
    assert_resumes("format-3/modulus-15-bits", "7x8 --modulus 32003", go);
    for (fixture, args, folder, ending) in [
        ("format-3/table", "table 5..10 --rows 5 --format bfile", "--checkpoint", ".snapshot"),
        ("format-3/disk-in-mid-join", "5x7 --modulus 32003", "--checkpoint", ".vector"),
        ("format-3/disk-in-mid-join", "5x7 --modulus 32003", "--scratch", ".vector"),
    ] {
        let resume = |copy: &TempDir| go(&format!("{args} {folder} {}", copy.path().display()));
        let (sound, expected) = (resume(&copy_of(fixture)), stdout(&format!("go {args}")));
        assert_eq!(
            (&sound.stdout, sound.stderr.lines().count()),
            (&expected, 1),
            "{}",
            sound.stderr
        );
        // The table then ends in zeros, and the vector fails its checksums.
        let zeroed = copy_of(fixture);
        zero_counts(zeroed.path(), ending);
        let zeroed = resume(&zeroed);
        assert_eq!(zeroed.stdout.ends_with("\n10 0\n"), ending == ".snapshot");
        assert_eq!(zeroed.stderr.contains("fails its checksum"), ending == ".vector");
    }
}

#[test]
fn the_other_methods_go_on_from_their_files() {
    for (fixture, board, note) in [
        ("format-3/liberties", "4x15", "resuming from"),
        ("format-3/powering", "2x3000 --modulus 1e9+7", "resuming from"),
        ("format-3/corners", "7", "resuming from"),
        ("format-3/corner-parts", "6 --memory 1K", ""),
    ] {
        let copy = copy_of(fixture);
        let run = go(&format!("{board} --checkpoint {}", copy.path().display()));
        assert_eq!(run.stdout, stdout(&format!("go {}", board.trim_end_matches("--memory 1K"))));
        assert!(run.stderr.contains(note) && !run.stderr.contains("warning"), "{}", run.stderr);
    }
}

#[test]
fn results_and_snapshots_that_go_into_a_check_are_used() {
    for (fixture, board, ending, cause) in [
        ("format-1/parts", "6x10", ".result", "the spare"),
        ("format-1/parts", "6x10", ".snapshot", "the spare"),
        ("format-3/parts", "6x10", ".result", "the spare"),
        ("format-1/verify", "5x6 --verify", ".result", "independent route"),
        ("format-1/verify", "5x6 --verify", ".snapshot", "independent route"),
    ] {
        let resume =
            |folder: &TempDir| go(&format!("{board} --checkpoint {}", folder.path().display()));
        assert_eq!(resume(&copy_of(fixture)).stdout, stdout(&format!("go {board}")), "{fixture}");
        let zeroed = copy_of(fixture);
        zero_counts(zeroed.path(), ending);
        let failed = resume(&zeroed);
        assert!(failed.status == Some(1) && failed.stderr.contains(cause), "{}", failed.stderr);
    }
}
