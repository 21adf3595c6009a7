//! `gridcount maze generate`.

use std::collections::BTreeSet;

use super::answers;
use crate::common::{assert_fails, stdout};

#[test]
fn generated_mazes_are_reproducible_and_fit_their_judge() {
    let mazes =
        |seed| stdout(&format!("maze generate --size 2x5 --cases 2 --letters 3 --seed {seed}"));
    assert_eq!(mazes(1), "2\n2 5\nBCCBB\nCCBAC\n2 5\nBBBBB\nABCCC\n");
    assert_ne!(mazes(1), mazes(2));
    for (judge, size) in
        [("hdu", "40"), ("usaco", "41"), ("codeforces", "30x7"), ("codeforces", "1x8")]
    {
        let mazes =
            stdout(&format!("maze generate --size {size} --letters 26 --mirrored --judge {judge}"));
        assert_eq!(mazes.contains(char::is_lowercase), judge == "codeforces");
        assert_ne!(answers(&format!("--judge {judge} --strict"), &mazes), "0\n", "{judge} {size}");
    }
}

#[test]
fn weights_set_the_frequencies() {
    let mazes = |letters| stdout(&format!("maze generate --size 200 {letters}"));
    let dense = mazes("--weights 9,0,1");
    let [a, b, c] = ['A', 'B', 'C'].map(|letter| dense.matches(letter).count());
    // The standard deviation is 60.
    assert!(a + c == 40_000 && b == 0 && c.abs_diff(4000) < 300, "{a} {b} {c}");
    assert!(mazes("--weights 0.9,0,.1") == dense);
    assert!(mazes("--weights 1,1,1") == mazes("--letters 3"));
}

#[test]
fn each_maze_gets_a_size_from_the_range() {
    let sizes = |size| {
        let mazes = stdout(&format!("maze generate --size {size} --cases 60 --mirrored"));
        assert_eq!(answers("", &mazes).lines().filter(|&answer| answer != "0").count(), 60);
        let sizes = mazes.lines().skip(1).filter(|line| line.starts_with(char::is_numeric));
        Vec::from_iter(sizes.collect::<BTreeSet<_>>()).join(",")
    };
    assert_eq!(sizes("3..5"), "3,4,5");
    assert_eq!(sizes("1..2x2..3"), "1 2,1 3,2,2 3");
}

#[test]
fn impossible_requests_are_refused() {
    for (args, cause) in [
        ("--size 0", "at least 1"),
        ("--size 5..3", "backwards"),
        ("--size 1..1e6", "size limit"),
        ("--size 3 --letters 27", "from 1 to 26"),
        ("--size 3 --weights 0,0", "above 0"),
        ("--size 3 --weights 1,,2", "expected numbers"),
        ("--size 3 --weights 1,-2", "expected numbers"),
        ("--size 3 --weights 1,2 --letters 2", "cannot be used with"),
        ("--size 3x4 --judge usaco", "square"),
        ("--size 3 --cases 2 --judge codeforces", "one maze"),
        ("--size 1..501 --strict", "sides from 1 to 500"),
        ("--size 3 --cases 11 --strict --judge hdu", "1 to 10 mazes"),
        ("--size 3x4 --strict", "square"),
    ] {
        assert_fails(&format!("maze generate {args}"), 2, cause);
    }
}
