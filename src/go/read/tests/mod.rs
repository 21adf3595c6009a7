//! Files as people save them, and as they get them wrong.

mod diagrams;
mod graphs;

use std::io;

use super::*;
use crate::text::tests::saved;

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(outcome: Result<T, ReadError>, message: &str, text: &str) {
    let error = outcome.expect_err(text).to_string();
    assert!(error.starts_with(message), "{text:?}: {error}");
}

#[test]
fn other_formats_are_refused_by_name() {
    for (text, name) in [
        ("graph g { a -- b }", "DOT"),
        ("// made by hand\nstrict digraph G\n{\na -> b\n}", "DOT"),
        ("Graph{a--b}", "DOT"),
        ("graph [\n  node [\n id 0 ]\n]", "GML"),
        ("Creator \"me\"\ngraph\n[\n]", "GML"),
        ("<?xml version=\"1.0\"?>\n<graphml>", "GraphML"),
        ("% two\n*Vertices 2\n*Edges\n1 2", "Pajek"),
        ("(;SZ[9]\n;B[aa])", "SGF"),
        (":Fa@x^", "sparse6"),
    ] {
        let errors = [None, Some(GraphFormat::Edges)].map(|it| graph::read(text, it).unwrap_err());
        for error in errors.iter().chain([&diagram::read(text).unwrap_err()]) {
            assert!(error.to_string().contains(&format!("this is {name},")), "{text}: {error}");
        }
    }
}

#[test]
fn bytes_that_are_not_text_are_refused_with_the_way_to_save_them() {
    for bytes in [&b"a b\nb \xe4\n"[..], b"\n?\0?\0", b"??\n?\xb7\n", b"[\n['\xe4', 'b']]"] {
        let error = Positions::read_graph(bytes).unwrap_err().to_string();
        assert!(error.starts_with("line 2: this is not text; save"), "{error}");
    }
    assert_refused(Positions::read_diagram(&b"??\n?\xb7\n"[..]), "line 2: this is not text", "");
    assert_eq!(Positions::read_graph(&b"a b # \xa9\n"[..]).unwrap().points(), 2);
}

#[test]
fn input_past_a_limit_is_refused() {
    let square = format!("{}\n", "?".repeat(500)).repeat(501);
    assert_refused(diagram::read(&square), "line 501: more than the limit", "");
    let names: String = (0..=250_000).map(|name| format!("{name}\n")).collect();
    assert_refused(graph::read(&names, Some(GraphFormat::Edges)), "line 250001: more than", "");
    assert_refused(graph::read("p edge 250001 0", None), "line 1: more than the limit", "");
    assert!(matches!(whole_text(io::repeat(b'#')), Err(ReadError::TooLong)));
}
