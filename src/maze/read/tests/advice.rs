//! Advice is followed, to see that it leads to a maze that the author can have meant.

use super::*;

fn follow(text: &str, settings: &[Setting]) -> String {
    read_all(settings.iter().fold(Reader::new(text.as_bytes()), |reader, setting| match *setting {
        Setting::Layout(layout) => reader.with_layout(layout),
        Setting::Cells(cells) => reader.with_cells(cells),
        Setting::Walls => reader.with_walls("#"),
    }))
}

#[test]
fn all_advice_leads_to_a_maze_that_may_be_meant() {
    for (text, meanings) in [
        ("2\nA.\n.A", &["A./.A", "A./.A"][..]),
        ("2 3\n..#\n...", &["..#/..."]),
        ("#AB\nABA", &["#AB/ABA", "#AB/ABA"]),
        ("éa\naé", &["éa/aé"]),
        ("2\n10\n01", &["10/01"]),
        ("3\n000\n010\n000", &["000/010/000"]),
        ("1\n2 3\n101\n010", &["101/010"]),
        ("2\nAB\n11", &["AB/11"]),
        ("101\n010\n101", &["101/010/101"]),
        ("10 11 12\n11 1 11", &["10 11 12/11 1 11"]),
        ("2 3\n10 11 12\n11 1 11", &["10 11 12/11 1 11"]),
        ("2 2\n0 1\n1 0", &["01/10", "22/01/10"]),
        ("-1 2\n2 -1", &["-1 2/2 -1"]),
        ("cat horse\ndog cat", &["cat horse/dog cat"]),
        ("AB BA", &["ABBA"]),
        ("1 3 ABA", &["ABA"]),
        ("Map\nXYZ", &["Map/XYZ"]),
        ("A,B\nB,A\nA,B", &["AB/BA/AB"]),
        ("AB\n\nBA", &["AB BA"]),
        (r#"[["AB","BA"]]"#, &["AB/BA", "AB BA"]),
        // No setting reads these as they are meant.
        ("'A','B'\n'B','A'", &[]),
        ("A-B-A\nB-A-B", &[]),
        ("> AB\n> BA", &[]),
        ("- AB\n- BA", &[]),
        ("1. AB\n2. BA", &[]),
        ("a: X Y\nb: Y X", &[]),
        ("| X | Y |\n|---|---|\n| Y | X |", &[]),
        ("0,1,2,3\nA,B,B,A", &[]),
        ("X,,Z\nZ,,X", &[]),
        ("Sample\nAB\nBA", &[]),
        ("Sample Input\nAB\nBA", &[]),
        ("Sample Input\n\nAB\nBA", &[]),
        ("2\nA.B\nBA", &[]),
        ("2\n2\nAB\n2\nAB\nBA", &[]),
        ("2 3 ABC ABC ABC", &[]),
    ] {
        let (mazes, error) = drain(Reader::new(text.as_bytes()));
        let error = error.unwrap_or_else(|| panic!("{text:?} was read as {mazes}"));
        let read: Vec<_> = error.advice().map(|(_, settings)| follow(text, settings)).collect();
        assert_eq!(read, meanings, "{text:?}: {error}");
    }
}

#[test]
fn advice_says_that_a_title_must_go() {
    for text in ["Title\n1\né", "# note\né"] {
        let error = drain(Reader::new(text.as_bytes())).1.unwrap();
        assert!(error.advice().next().unwrap().0.ends_with("no title or comment"));
    }
}

#[test]
fn wrapping_never_becomes_cells() {
    let bare = |text: &str| drain(Reader::new(text.as_bytes()).with_layout(Layout::Bare));
    for text in ["sep=;\nA;B\nB;A", "\"SEP=,\",,\nA,B\nB,A", "```text\nAB\nBA\n```", "AB\r\r\nBA"] {
        assert!(matches!(bare(text), (mazes, None) if mazes == "AB/BA"), "{text}");
    }
    for text in [r#"[["A","B"],["B","A"]]"#, "sep=:\nA:B\nB:A"] {
        assert!(matches!(bare(text), (mazes, Some(_)) if mazes.is_empty()), "{text}");
    }
    assert!(bare("```\nAB\n```\nThanks").1.unwrap().to_string().contains("outside the fence"));
    assert_eq!(bare("[[\n]]\n\nABA\n```").0, "[[/]] ABA/```");
}
