//! Files as people save them, and as they get them wrong.

use std::io;

use super::*;

#[track_caller]
fn fault<T: std::fmt::Debug>(outcome: Result<T, ReadError>) -> (u64, Fault) {
    match outcome {
        Err(ReadError::Invalid { line, fault }) => (line, fault),
        other => panic!("expected a fault, and got {other:?}"),
    }
}

#[test]
fn a_diagram_is_the_same_however_it_is_saved() {
    let clean = diagram(&b"?X.\nO#?\n"[..]).unwrap();
    assert_eq!((clean.points.len(), clean.edges.len()), (5, 4));
    for text in [
        "\u{feff}?x.\r\no#?",
        "\r\r  ? X .  \r\r O\u{a0}# ?\r",
        "?\tX\t.\t\nO\t#\t?\t\n",
        "```text\n?X.\nO#?\n```\n",
        "sep=,\n?,X,.,,\n,,,,\nO,#,?,,\n",
        "\"?\";\"X\";\".\"\n\"O\";\"#\";\"?\"\n",
    ] {
        assert_eq!(diagram(text.as_bytes()).unwrap(), clean, "{text:?}");
    }
    let utf16: Vec<u8> = "\u{feff}?X.\r\nO#?".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(diagram(&utf16[..]).unwrap(), clean);
}

#[test]
fn a_bad_diagram_names_its_line() {
    for (text, line, expected) in [
        (&b"???\n\n??\n"[..], 3, Fault::Ragged { found: 2, expected: 3 }),
        (b"??\r\n?0\r\n", 2, Fault::UnknownMark { mark: '0' }),
        (b"?,,?\n,?,?\n", 1, Fault::BlankCell),
        (b"??\n?\xb7\n", 2, Fault::NotText),
        (b"?\0?\0", 1, Fault::NotText),
    ] {
        assert_eq!(fault(diagram(text)), (line, expected));
    }
}

#[test]
fn a_graph_is_the_same_however_it_is_saved() {
    let clean = graph(&b"a b\nb c\nd\n"[..]).unwrap();
    assert_eq!((clean.points.len(), &clean.edges[..]), (4, &[(0, 1), (1, 2)][..]));
    for text in [
        "\u{feff}d\r\nc b\r\n\r\nb a\r\na b",
        "# a path\na,b # and more\nb\tc#no space\rd,\r,,\r",
        "\"a\";\"b\"\nb;\"c\"\n\"d\";\"\"\n",
        "a b {}\nb c {'weight': 2, 'colour': '#f00'} # red\nd\n",
        "a,b,\"{'x': 1, 'y': 2}\"\nb,c,{}\nd\n",
        "(0, 0) (0, 1) {}\n(0,1) \"(1, 1)\" {}\n(2, 2)\n",
        "\"New York\" \"São Paulo\"\n\"São Paulo\" Thessaloniki\nUlaanbaatar-Hot\n",
        "9 10\n10 11\nx_{1}\n",
    ] {
        assert_eq!(graph(text.as_bytes()).unwrap(), clean, "{text:?}");
    }
    assert_eq!(graph(&b"source target\ntarget sink\n"[..]).unwrap().edges.len(), 2);
    assert_eq!(graph(&b"\xe4 \xf6\n\xf6 \xfc # Latin-1 \xa9\n\xff"[..]).unwrap(), clean);
    assert_eq!(graph(&b"a A\n"[..]).unwrap().points.len(), 2);
}

#[test]
fn a_bad_graph_names_its_line() {
    for (text, line, expected) in [
        ("a b\n\n1 2 0.5\n", 3, Fault::TooManyNames { found: 3 }),
        ("a b {'weight': 2\n", 1, Fault::Unclosed { opening: '{' }),
        ("a \"b\n", 1, Fault::Unclosed { opening: '"' }),
        ("(0, 0) (0, 1\n", 1, Fault::Unclosed { opening: '(' }),
        ("a {} b\n", 1, Fault::MisplacedData),
        ("{\"a\": \"b\"}\n", 1, Fault::MisplacedData),
        ("# edges\n(1, 2)\n(2, 3)\n", 2, Fault::EdgeOrPoint),
        ("\nSource,Target\n1,2\n", 2, Fault::HeaderOrEdge),
    ] {
        assert_eq!(fault(graph(text.as_bytes())), (line, expected), "{text:?}");
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let square = format!("{}\n", "?".repeat(500)).repeat(501);
    assert_eq!(fault(diagram(square.as_bytes())), (501, Fault::TooManyPoints));
    let names: String = (0..=250_000).map(|name| format!("{name}\n")).collect();
    assert_eq!(fault(graph(names.as_bytes())), (250_001, Fault::TooManyPoints));
    assert!(matches!(graph(io::repeat(b'#')), Err(ReadError::TooLong)));
}
