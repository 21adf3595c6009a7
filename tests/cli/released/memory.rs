//! A `--memory` that the release accepts stays enough.

use serde_json::Value;

use crate::common::stdout;

/// The `memory_bytes` of the release's `go … -t 1 --memory 1K --dry-run`.
const LEAST: [(&str, u64); 16] = [
    ("1", 19_005_544),
    ("5", 19_116_255),
    ("6x100", 19_175_321),
    ("9", 22_616_363),
    ("10", 25_339_878),
    ("10 --verify", 34_137_254),
    ("7x2000", 19_652_518),
    ("11 --modulus 1e9+7", 49_488_035),
    ("12 --modulus 2^61-1", 95_893_844),
    ("13 --modulus 1e9+7", 368_377_497),
    ("14 --modulus 1e9+7", 1_150_856_614),
    ("15 --modulus 1e9+7", 5_046_272_515),
    ("16 --modulus 1e9+7", 20_269_274_623),
    ("11 --ranks 256", 58_098_032),
    ("11x20 --ranks 256", 65_479_453),
    ("13 --ranks 1024", 283_005_906),
];

#[test]
fn the_least_limits_of_the_release_still_fit() {
    for (board, limit) in LEAST {
        let plan = stdout(&format!("go {board} --memory {limit} --dry-run --format json"));
        assert_eq!(
            serde_json::from_str::<Value>(&plan).unwrap()["fits"],
            true,
            "go {board}: {plan}"
        );
    }
}
