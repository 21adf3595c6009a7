//! `--memory` is a limit, whatever the board and the threads.

use super::{least_memory, parsed};
use crate::common::{gridcount, run, shell, stdout};

/// From the line that `--time` prints.
fn peak_bytes(stderr: &str) -> f64 {
    let peak = stderr.split("peak memory ").nth(1).and_then(|it| it.split_once(" MiB"));
    peak.unwrap().0.parse::<f64>().unwrap() * f64::from(1 << 20)
}

#[test]
fn the_peak_stays_under_the_limit() {
    const SEED: u64 = 12;
    let mut random = fastrand::Rng::with_seed(SEED);
    for board in
        ["9x30", "10x11", "11x12 --modulus 32003", "10 --verify", "table 9..14 --rows 9", "3x20000"]
    {
        let (least, expected) = (least_memory(board), stdout(&format!("go {board}")));
        for threads in [random.usize(2..=16), random.usize(64..=256)] {
            let limit = least + random.u64(0..=least / 8 * threads.min(32) as u64);
            let case = format!("go {board} -t {threads} --memory {limit} --time");
            let run = run(&mut gridcount(&case));
            assert_eq!(run.stdout, expected, "seed {SEED}: {case}: {}", run.stderr);
            assert!(peak_bytes(&run.stderr) <= limit as f64, "seed {SEED}: {case}: {}", run.stderr);
        }
    }
}

#[test]
fn the_tables_of_a_check_are_gone_before_the_count() {
    let case = "11 --verify -t 1";
    let planned = parsed(&format!("go {case} --dry-run"))["memory_bytes"].as_f64().unwrap();
    let run = run(&mut gridcount(&format!("go {case} --time")));
    assert!(peak_bytes(&run.stderr) <= planned, "{}", run.stderr);
}

#[test]
fn threads_give_way_before_a_count_is_refused() {
    for case in ["go 11 -t 64 --memory 200M", "go 8 --method liberties -t 256 --memory 60M"] {
        let run = run(&mut gridcount(case));
        assert_eq!(run.status, Some(0), "{case}: {}", run.stderr);
        assert!(run.stderr.contains("no memory for more"), "{case}: {}", run.stderr);
    }
    assert_eq!(shell("ulimit -v 1000000; gridcount go 5 -t 32").stdout, "414295148741\n");
}

#[test]
fn a_higher_ulimit_leaves_more_and_every_command_ends_in_words() {
    for kind in ["-v", "-d"] {
        let mut available = 0;
        for limit in [40_000, 100_000, 900_000, 1_150_000] {
            let plan =
                shell(&format!("ulimit {kind} {limit}; gridcount go 1 --dry-run --format json"))
                    .stdout;
            let more = serde_json::from_str::<serde_json::Value>(&plan).unwrap()["available_bytes"]
                .as_u64()
                .unwrap();
            assert!(
                more > available && more + (32 << 20) > limit << 10,
                "ulimit {kind} {limit}: {plan}"
            );
            available = more;
        }
        let plan =
            shell(&format!("ulimit {kind} 33000; gridcount go 11x14 --dry-run --format json"));
        assert!(plan.stdout.contains(r#""fits": false"#), "{}", plan.stderr);
        for command in
            ["go 13 --modulus 7 --method sweep", "lattice 3e7 3e7 -t 2", "lattice 9 9 -t 64"]
        {
            let run = shell(&format!("ulimit {kind} 30000; gridcount {command}"));
            let is_told = run.stderr.starts_with("error: ") && run.stderr.lines().count() == 1;
            assert!(run.status == Some(1) && is_told, "ulimit {kind}: {command}: {}", run.stderr);
        }
    }
}
