//! `gridcount lattice`.

mod batch;

use serde_json::{Value, json};

use crate::common::{assert_fails, gridcount, run, stdout};

/// C(104, 39) = C(103, 40).
const LARGE_COLLISION: &str = "61218182743304701891431482520";

fn lattice(args: &str) -> String {
    stdout(&format!("lattice {args}"))
}

fn objects(args: &str) -> Vec<Value> {
    let text = lattice(&format!("--format json {args}"));
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn routes_are_exact_or_modular() {
    for point in ["1 5", "5 1", "2 2"] {
        assert_eq!(lattice(point), "6\n");
    }
    assert_eq!(lattice("0 0"), "1\n");
    assert_eq!(lattice("20 20 --modulus 1000"), "820\n");
    assert_eq!(lattice("1e18 1e18 --modulus 2^46"), "25237714370560\n");
    assert_eq!(lattice("20 20 --format csv"), "x,y,count\n20,20,137846528820\n");
    let residue =
        json!({"x": 20, "y": 20, "residue": "137846528820", "modulus": "18446744073709551616"});
    assert_eq!(objects("20 20 --modulus 2^64"), [residue]);
    let far = json!({"x": 1, "y": "18446744073709551615", "count": "18446744073709551616"});
    assert_eq!(objects("1 2^64-1"), [far]);
}

#[test]
fn a_million_by_a_million_has_digits_that_match_its_residue() {
    let count = lattice("1000000 1000000");
    let digits = count.trim_end().bytes().map(|digit| u64::from(digit - b'0'));
    assert_eq!(digits.len(), 602_057);
    let residue = digits.fold(0, |sum, digit| (10 * sum + digit) % 1_000_000_007);
    assert_eq!(lattice("1e6 1e6 --modulus 1e9+7"), format!("{residue}\n"));
}

#[test]
fn the_table_is_aligned_and_its_mark_survives_a_pipe() {
    assert_eq!(lattice("table 0"), "1\n");
    assert_eq!(lattice("table 3"), "1 4 10 20\n1 3  6 10\n1 2  3  4\n1 1  1  1\n");
    let marked = [" 1  4 [10] 20", " 1  3   6 [10]", " 1  2   3   4", " 1  1   1   1", ""];
    assert_eq!(lattice("table 3 --highlight 10"), marked.join("\n"));
    assert_eq!(lattice("table 1 --format csv"), "x,y,count\n0,1,1\n1,1,2\n0,0,1\n1,0,1\n");
    let cell = json!({"x": 1, "y": 1, "count": "2", "highlighted": true});
    assert_eq!(objects("table 1 --highlight 2")[1], cell);
}

#[test]
fn find_lists_every_point() {
    let points = "1 3002\n2 76\n5 10\n6 8\n8 6\n10 5\n76 2\n3002 1\n";
    assert_eq!(lattice("find 3003"), points);
    assert_eq!(objects("find 2"), [json!({"x": "1", "y": "1"})]);
    assert_eq!(lattice("find 0"), "");
    assert!(lattice("find 1").starts_with("every point on the axes"));
    assert_eq!(objects("find 1"), [json!({"axes": true})]);
}

#[test]
fn the_puzzle_has_one_solution_then_another() {
    assert_eq!(lattice("puzzle"), "3003 for N = 10 at (5, 10), (6, 8), (8, 6), (10, 5)\n");
    assert_eq!(lattice("puzzle --below 3003"), "");
    let points = [[39, 65], [40, 63], [63, 40], [65, 39]];
    let second = json!({"value": LARGE_COLLISION, "points": points, "sizes": [65, 78]});
    assert_eq!(objects("puzzle --below 1e30")[1..], [second]);
    assert_eq!(
        lattice("puzzle --below 7 --points 1"),
        "2 for N = 1..2 at (1, 1)\n6 for N = 2..4 at (2, 2)\n"
    );
}

#[test]
fn collisions_are_the_published_ones_and_say_what_they_rely_on() {
    let run = run(&mut gridcount("lattice collisions --below 1e40"));
    let expected = format!(
        "120 = C(16, 2) = C(10, 3)\n\
         210 = C(21, 2) = C(10, 4)\n\
         1540 = C(56, 2) = C(22, 3)\n\
         3003 = C(78, 2) = C(15, 5) = C(14, 6)\n\
         7140 = C(120, 2) = C(36, 3)\n\
         11628 = C(153, 2) = C(19, 5)\n\
         24310 = C(221, 2) = C(17, 8)\n\
         {LARGE_COLLISION} = C(104, 39) = C(103, 40)\n"
    );
    assert_eq!((run.status, run.stdout), (Some(0), expected));
    assert!(run.stderr.contains("(4, 8) the search stopped at 1e30"), "{}", run.stderr);
    assert!(run.stderr.contains("theorems"), "{}", run.stderr);
    let first = json!({"value": "120", "binomials": [["16", 2], ["10", 3]]});
    assert_eq!(objects("collisions --below 210"), [first]);
}

#[test]
fn one_pair_gives_near_collisions_and_huge_ones() {
    let near = lattice("collisions --below 1e20 --pair 2,3 --difference 1");
    assert!(near.ends_with(" = C(160403633, 2) + 1 = C(425779, 3)\n"), "{near}");
    let below = lattice("collisions --below 100 --pair 2,3 --difference -1e0");
    assert_eq!(below, "20 = C(7, 2) - 1 = C(6, 3)\n35 = C(9, 2) - 1 = C(7, 3)\n");
    let huge = lattice("collisions --below 1e400 --pair 272,273");
    assert_eq!(huge, format!("{} = C(714, 272) = C(713, 273)\n", lattice("272 442").trim_end()));
}

/// OEIS A298472.
#[test]
fn binomials_that_differ_by_one_are_the_published_ones() {
    let published = "21 36 56 253 496 561 1771 2926 3655 5985 26335 2895621 2919736 6471003 \
                     21474181 48792381 346700278 402073903 1260501229261 12864662659597529";
    let found = objects("collisions --below 1e30 --difference 1");
    let values: Vec<_> = found.iter().map(|it| it["value"].as_str().unwrap()).collect();
    assert_eq!(values.join(" "), published);
    let first = json!({"value": "21", "binomials": [["6", 3], ["7", 2]], "difference": "1"});
    assert_eq!(found[0], first);
    assert_eq!(lattice("collisions --below 11 --difference 4"), "10 = C(4, 2) + 4 = C(5, 2)\n");
}

#[test]
fn bad_input_is_refused_in_one_line() {
    for (args, cause) in [
        ("", "<X> <Y>"),
        ("5", "<Y>"),
        ("-1 5", "negative"),
        ("2^64 1", "too large"),
        ("1e9 1e9", "digits"),
        ("1e18 1e18 --modulus 2^61-1", "multiplications"),
        ("2 2 --modulus 0", "from 1 to 2^64"),
        ("2 2 --format bfile", "bfile"),
        ("--modulus 7 table 3", "do not go with a command"),
        ("--modulus 7 batch", "after the word batch"),
        ("batch --judge library-checker --modulus 7", "cannot be used with"),
        ("batch --format bfile", "bfile"),
        ("batch no-such-file", "no-such-file: cannot open"),
        ("table 1001", "from 0 to 1000"),
        ("find -6", "negative"),
        ("find 1e10000+1", "up to 1e10000"),
        ("puzzle --below 1e1001", "up to 1e1000"),
        ("puzzle --points 0", "at least 1"),
        ("collisions", "--below"),
        ("collisions --below 1e89", "up to 1e88"),
        ("collisions --below 1e99999", "up to 1e88"),
        ("collisions --below 1e60 --pair 2,3 --difference 1", "up to 1e53"),
        ("collisions --below 1e9 --pair 5,3", "k < l"),
        ("collisions --below 1e9 --pair 1,3", "2 <= k"),
        ("collisions --below 1e9 --pair 3", "such as 3,5"),
        ("collisions --below 1e9 --difference -1", "--pair"),
        ("collisions --below 1e71 --difference 1", "up to 1e70"),
        ("collisions --below 1e40 --difference 1e30+1", "--difference: the number is too large"),
        ("collisions --below 1e9 --pair 3,5 --difference -1e100001", "--difference"),
    ] {
        assert_fails(&format!("lattice {args}"), 2, cause);
    }
}
