//! `gridcount go`.

#[cfg(unix)]
mod checkpoint;
#[cfg(unix)]
mod fixtures;
#[cfg(target_os = "linux")]
mod memory;
#[cfg(feature = "mpi")]
mod mpi;
#[cfg(unix)]
mod parts;
mod published;
mod questions;
mod report;
#[cfg(unix)]
mod resume;
#[cfg(unix)]
mod scratch;
mod table;

use gridcount::Modulus;
use serde_json::{Value, json};

use crate::common::{assert_fails, gridcount, run, stdout};

fn parsed(args: &str) -> Value {
    serde_json::from_str(&stdout(&format!("{args} --format json"))).expect("one JSON object")
}

/// The least `--memory` that a command can do with.
fn least_memory(command: &str) -> u64 {
    parsed(&format!("go {command} --method sweep --dry-run --memory 1K"))["memory_bytes"]
        .as_u64()
        .unwrap()
}

/// A `--memory` that holds a residue of the board, and not its exact digits.
fn residue_memory(size: &str) -> u64 {
    let memory = least_memory(size);
    assert_eq!(parsed(&format!("go {size} --dry-run --memory {memory}"))["method"], "residues");
    memory
}

#[test]
fn counts_are_the_published_ones() {
    for (rows, cols, count) in published::COUNTS {
        assert_eq!(stdout(&format!("go {rows}x{cols}")).trim(), *count, "{rows}x{cols}");
    }
    assert_eq!(stdout("go 10×9 --simd scalar -t 7").trim(), published::count(9, 10));
    for (board, count) in published::WIDTH_13 {
        let residue = count.parse().map(|it| Modulus::new(32_003).unwrap().residue(&it)).unwrap();
        assert_eq!(
            stdout(&format!("go {board} --method sweep --modulus 32003")),
            format!("{residue}\n")
        );
    }
    assert_eq!(stdout("go 3 --method enumerate"), "12675\n");
    assert_eq!(stdout("go 3 --method enumerate --modulus 100"), "75\n");
}

#[test]
fn formats() {
    assert_eq!(
        parsed("go 2"),
        json!({"rows": 2, "cols": 2, "count": "57", "ratio": 0.703703703703704})
    );
    assert_eq!(
        parsed("go 3x2 --modulus 100"),
        json!({"rows": 3, "cols": 2, "residue": "89", "modulus": "100"})
    );
    assert_eq!(stdout("go 1 --format csv"), "rows,cols,count,ratio\n1,1,1,0.333333333333333\n");
}

#[test]
fn bad_arguments_are_named() {
    for (args, cause) in [
        ("go 0", "at least 1"),
        ("go -3", "at least 1"),
        ("go 9x", "such as 9 or 9x13"),
        ("go 1e99", "too large"),
        ("go 1x4e9", "from 1 to 1000000"),
        ("go 5 --method enumerate", "more than 20 points"),
        ("go 3 --method enumerate --verify", "takes no --verify"),
        ("go 5 --modulus 0", "from 1 to 2^64"),
        ("go 5 --memory lots", "such as 512M"),
        ("go 5 --part 1/2", "--checkpoint"),
        ("go 5 --checkpoint unused --part 3/2", "from 1 to the number of parts"),
        (
            "go 5 --checkpoint unused --part 1/2 --verify",
            "--part of a sweep cannot be used with --verify",
        ),
        ("go recurrence 10", "from 1 to 9"),
        ("go 5 --format bfile", "sequences"),
        ("go 5 --ranks 2", "--dry-run"),
        ("go 5 --scratch unused --mpi", "'--scratch <DIR>' cannot be used with '--mpi'"),
        ("go table 1..3 --rows 1..2 --format bfile", "a range of --rows"),
        ("go table 1..3 --rows 1..2000", "1000 different numbers of rows"),
        ("go 5 table 1..3", "after the word"),
        ("go table 5..2", "backwards"),
        ("go estimate 19 --largest 2", "at least 6"),
        ("go estimate 1e6 --largest 6", "raise --largest"),
    ] {
        assert_fails(args, 2, cause);
    }
    #[cfg(not(feature = "mpi"))]
    assert_fails("go 5 --mpi", 2, "--features mpi");
}

#[test]
fn boards_that_do_not_fit_are_refused_with_advice() {
    assert_fails("go 17x19 --memory 1G", 1, "--dry-run, or try `gridcount go estimate 17x19`");
    assert_fails("go 15x19 --memory 1G", 1, "--scratch DIR");
    assert_fails("go estimate 19 --largest 17 --memory 10M", 1, "is available; lower --largest\n");
    assert_fails("go 10 --memory 1M", 1, "1.0 MiB is available");
    assert_fails("go 1000", 1, "too wide");
    assert_fails("go table 1..17 --method sweep --memory 1G", 1, "17x17 needs");
}

#[test]
fn a_dry_run_gives_the_plan() {
    let plan = |args: &str| parsed(&format!("go {args} --method sweep --dry-run -t 2"));
    let small = plan("16 --memory 12G");
    assert_eq!([&small["entry_bits"], &small["sweeps"], &small["parts"]], [16, 30, 15]);
    assert_eq!((&small["fits"], &small["least_ranks"]), (&json!(true), &json!(1)));
    assert!(
        stdout("go 16 --method sweep --dry-run --memory 4G")
            .ends_with("fewest ranks     3\nfits             no\n")
    );
    let shared = plan("16 --memory 4G --ranks 3");
    assert!(shared["fits"] == true && shared["traffic_bytes"].as_f64() > Some(1e12));
    assert_eq!(plan("3x30000")["method"], "recurrence");
    assert_eq!(parsed("go 19 --ranks 16 -t 384 --memory 256G --dry-run")["fits"], true);
}

#[test]
fn residues_and_verification_give_the_same_count() {
    let run = run(&mut gridcount(&format!("go 8x19 -t 2 --memory {}", residue_memory("8x19"))));
    assert_eq!(run.stdout.trim(), published::count(8, 19));
    let verified = crate::common::run(&mut gridcount("go 8x19 --verify"));
    assert_eq!(verified.stdout, run.stdout);
    assert!(verified.stderr.contains("verified"));
}
