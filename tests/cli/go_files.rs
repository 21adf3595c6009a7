//! `--graph`, `--graph-format` and `--diagram`.

use crate::common::{Run, assert_fails, gridcount, run};

fn piped(args: &str, input: &str) -> Run {
    run(gridcount(&format!("go {args}")).write_stdin(input))
}

#[test]
fn each_graph_gets_an_answer_and_a_note_says_what_was_read() {
    let triangle = piped("--graph -", "a: b c\nb: c\nd:\n");
    assert_eq!(triangle.stdout, "19\n");
    assert_eq!(triangle.stderr, "note: standard input: read 4 points and 3 edges\n");
    let three = piped("--graph -", "@\nA_\nBw\n");
    assert_eq!(three.stdout, "1\n5\n19\n");
    assert!(three.stderr.contains("read 6 points and 4 edges in 3 graphs"), "{}", three.stderr);
}

#[test]
fn the_formats_that_an_error_advises_give_the_answer() {
    for (input, expected) in [
        ("4 2\n1 2\n2 3\n", &["15\n", "41\n"][..]),
        ("left right\na b\nb c\n", &["75\n"]),
        ("1 2 3\n2 3 1\n", &["15\n", "19\n"]),
        ("(1, 2)\n(2, 3)\n", &["15\n"]),
        ("a-b\nb-c\n", &[]),
    ] {
        let refusal = piped("--graph -", input);
        assert_eq!((refusal.status, &*refusal.stdout), (Some(2), ""), "{input}");
        let advice = refusal.stderr.split(';').filter_map(|part| part.split_once(", give "));
        let followed = advice.map(|(_, args)| piped(&format!("--graph - {args}"), input).stdout);
        assert_eq!(Vec::from_iter(followed), expected, "{}", refusal.stderr);
    }
    assert_fails("go 3 --graph-format edges", 2, "--graph");
    assert_fails("go --diagram - --graph-format edges", 2, "--graph");
}

#[test]
fn a_size_is_never_a_difference() {
    for args in [
        "go 9-5",
        "go estimate 9-5",
        "go table 1..9-5",
        "maze generate --size 9-5",
        "lattice table 9-5",
    ] {
        assert_fails(args, 2, "not a sum or a difference");
    }
}
