//! Real `mpirun` jobs, on this machine only.

use std::process::{Command, Stdio};

use super::checkpoint::{await_snapshot, files, signal};
use super::{least_memory, published};
use crate::common::{BINARY, Run, run, stdout};

const SHARED_MEMORY: &str = "--mca btl self,vader";
const TCP: &str = "--mca btl self,tcp --mca btl_tcp_if_include lo";

fn mpirun(options: &str) -> Command {
    let mut command = Command::new("mpirun");
    let common = "--allow-run-as-root --oversubscribe --timeout 120 --host localhost \
                  --mca pml ob1 --mca oob_tcp_if_include lo --mca mpi_yield_when_idle 1";
    command.args(common.split_whitespace()).args(options.split_whitespace());
    command
}

fn job(ranks: usize, transport: &str, args: &str) -> Run {
    let command = mpirun(&format!("{transport} -n {ranks} {BINARY} go {args} --mpi"));
    run(&mut assert_cmd::Command::from_std(command))
}

fn messages(run: &Run) -> Vec<&str> {
    run.stderr.lines().filter(|line| line.starts_with("error:")).collect()
}

#[test]
fn any_number_of_ranks_prints_the_count_once() {
    for (ranks, transport, rows, cols) in [
        (1, SHARED_MEMORY, 9, 9),
        (2, SHARED_MEMORY, 10, 10),
        (3, TCP, 9, 10),
        (5, TCP, 8, 19),
        (5, SHARED_MEMORY, 2, 2),
    ] {
        let run = job(ranks, transport, &format!("{rows}x{cols} --verify"));
        assert_eq!(run.stdout, format!("{}\n", published::count(rows, cols)), "{}", run.stderr);
        assert_eq!(run.status, Some(0));
    }
}

#[test]
fn the_manuals_example_works() {
    let page = include_str!("../../../docs/clusters.md");
    let example = page.lines().find_map(|it| it.strip_prefix("mpirun ")).unwrap();
    let command = mpirun(&format!("{SHARED_MEMORY} {}", example.replace("gridcount", BINARY)));
    let run = run(&mut assert_cmd::Command::from_std(command));
    assert_eq!(run.stdout.trim(), published::count(11, 11), "{}", run.stderr);
}

#[test]
fn ranks_share_the_pieces_of_a_part_or_of_all() {
    let folder = tempfile::tempdir().unwrap();
    let args = format!("8 --method corners --verify --checkpoint {}", folder.path().display());
    assert_eq!(job(3, TCP, &format!("{args} --part 1/2 --checkpoint-every 0s")).status, Some(0));
    stdout(&format!("go {args} --part 2/2"));
    for args in [&args, "8 --method corners"] {
        assert_eq!(job(2, SHARED_MEMORY, args).stdout.trim(), published::count(8, 8));
    }
}

#[test]
fn ranks_of_different_builds_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let other = folder.path().join("gridcount");
    let script = format!("cp {BINARY} {0}; echo >> {0}", other.display());
    assert_eq!(crate::common::shell(&script).status, Some(0));
    let ranks =
        format!("{SHARED_MEMORY} -n 1 {BINARY} go 5 --mpi : -n 1 {} go 5 --mpi", other.display());
    let run = run(&mut assert_cmd::Command::from_std(mpirun(&ranks)));
    assert!(
        matches!(messages(&run)[..], [it] if it.contains("different builds")),
        "{}",
        run.stderr
    );
}

#[test]
fn moduli_and_memory_limits_apply_to_each_rank() {
    assert_eq!(job(3, SHARED_MEMORY, "7x8 --modulus 2^64").stdout, stdout("go 7x8 --modulus 2^64"));
    let memory = least_memory("8x19 --ranks 2");
    let run = job(2, SHARED_MEMORY, &format!("8x19 -t 1 --memory {memory}"));
    assert_eq!(run.stdout.trim(), published::count(8, 19), "{}", run.stderr);
}

#[test]
fn an_error_ends_the_job_with_one_message() {
    for (args, cause) in [
        ("12 --memory 1M", "needs"),
        ("0", "at least 1"),
        ("5 --format bfile", "sequences"),
        ("5 --checkpoint Cargo.toml", "cannot list"),
    ] {
        let run = job(3, SHARED_MEMORY, args);
        assert!(
            matches!(messages(&run)[..], [message] if message.contains(cause)),
            "{}",
            run.stderr
        );
        assert!(run.status != Some(0) && run.stdout.is_empty());
    }
    // Only the second rank is given a folder that it cannot use.
    let folder = tempfile::tempdir().unwrap();
    let rank = |folder: &str| {
        format!("-n 1 {BINARY} go 6 --mpi --checkpoint-every 0s --checkpoint {folder}")
    };
    let ranks = format!(
        "{SHARED_MEMORY} {} : {}",
        rank(folder.path().to_str().unwrap()),
        rank("Cargo.toml")
    );
    let run = run(&mut assert_cmd::Command::from_std(mpirun(&ranks)));
    assert!(
        matches!(messages(&run)[..], [message] if message.contains("Cargo.toml")),
        "{}",
        run.stderr
    );
    assert_eq!(run.status, Some(1));
}

#[test]
fn a_job_whose_rank_was_killed_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let args = format!("5x200 -t 1 --checkpoint {}", folder.path().display());
    let mut launch =
        mpirun(&format!("{SHARED_MEMORY} -n 3 {BINARY} go {args} --mpi --checkpoint-every 0s"));
    let mut launcher = launch.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    assert!(await_snapshot(&mut launcher, folder.path()));
    // Until every rank has a snapshot of the same pass.
    while !files(folder.path(), "pass-2.rank-0-of-3.snapshot").is_empty()
        || files(folder.path(), ".snapshot").len() < 3
    {
        std::thread::yield_now();
    }
    let ranks =
        Command::new("pgrep").args(["-n", "-P", &launcher.id().to_string()]).output().unwrap();
    signal("KILL", String::from_utf8_lossy(&ranks.stdout).trim().parse().unwrap());
    assert!(!launcher.wait().unwrap().success());

    let resumed = job(3, SHARED_MEMORY, &args);
    assert!(resumed.stderr.contains("resuming from"), "{}", resumed.stderr);
    assert_eq!(resumed.stdout, stdout("go 5x200"));
}

#[test]
fn residues_carry_over_to_any_number_of_ranks() {
    let folder = tempfile::tempdir().unwrap();
    let args = format!("8x19 --checkpoint {}", folder.path().display());
    assert_eq!(job(2, TCP, &format!("{args} --part 1/2")).status, Some(0));
    assert_eq!(job(5, SHARED_MEMORY, &format!("{args} --part 2/2")).status, Some(0));
    assert_eq!(
        job(3, SHARED_MEMORY, &format!("{args} --memory 1K")).stdout.trim(),
        published::count(8, 19)
    );
}

#[test]
fn a_snapshot_of_format_1_resumes_on_its_two_ranks() {
    super::fixtures::assert_resumes("format-1/two-ranks", "7x8", |args| {
        job(2, SHARED_MEMORY, args)
    });
}

#[test]
fn a_table_on_two_ranks_equals_the_plain_one() {
    let run = job(2, SHARED_MEMORY, "table 1..12 --rows 7 --verify");
    assert_eq!(run.stdout, stdout("go table 1..12 --rows 7"), "{}", run.stderr);
    let refused = job(2, SHARED_MEMORY, "table 1..3 --report /dev/null/report");
    assert!(
        matches!(messages(&refused)[..], [it] if it.contains("cannot write")),
        "{}",
        refused.stderr
    );
}
