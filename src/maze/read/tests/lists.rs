//! Lists as each language writes them.

use super::ReadErrorKind::NeedsCells;
use super::*;

#[test]
fn every_language_gives_the_same_maze() {
    for text in [
        r#"[["x","y","z"],["y","y","x"]]"#,
        "[\n  [\n    \"x\",\n    \"y\",\n    \"z\"\n  ],\n  [\n    \"y\",\n    \"y\",\n    \"x\"\n  ]\n]",
        r#"["xyz", "y\u0079\x78"]"#,
        r"['xyz\n', 'yyx\n']",
        "# mine\ngrid = [\n  ['x', 'y', 'z'],  # it's [1]\n  ['y', 'y', 'x',],\n]  # done",
        "grid: list[str] = ('xyz', 'yyx')",
        "import numpy as np\ng = np.array([['x', 'y', 'z'],\n  ['y', 'y', 'x']], dtype='<U1')",
        "[['x' 'y' 'z']\n [ 'y' 'y' 'x']]",
        "// mine\nchar g[2][3] =\n{ {'x', 'y', 'z'}, /* a\n ** b */ {'y', 'y', 'x'} };",
        r#"static const char *g[] = {"xyz", "yyx"};"#,
        "char[][] g = new char[][] { new char[]{'x', 'y', 'z'}, {'y', 'y', 'x'} };",
        r#"char[][] g = {"xyz".toCharArray(), "yyx".toCharArray()};"#,
        r#"var g = List.of("xyz", "yyx");"#,
        "[[x, y, z], [y, y, x]]",
        "const g: string[] = ['xyz', \"yyx\"] as const;",
        "Example 1:\n\nInput: grid = [\"xyz\",\"yyx\"]",
        "Maze\n```json\n[\"xyz\",\u{a0}\"yyx\"]\n```",
        r#"[[["x","y","z"],["y","y","x"]]]"#,
    ] {
        for end in ["\n", "\r\n", "\r\r\n", "\r", " \t\n\n    "] {
            assert_reads(text.replace('\n', end), "xyz/yyx");
            assert_reads(format!("\u{feff}\n{text}\n").replace('\n', end), "xyz/yyx");
        }
    }
}

#[test]
fn the_shape_tells_cells_from_rows_and_mazes() {
    for (text, expected) in [
        ("[[10, 1], [-1, 10.0], [0.50, -0]]", "10 1/-1 10/0.5 0"),
        ("[[1. 0.]\n [0. 1.]]", "10/01"),
        ("[[true, false], [false, true]]", "true false/false true"),
        ("[1, 2, 1]", "121"),
        (r#"["a", "b", "a"]"#, "a/b/a"),
        (r##"[["#", " "], [",", "\""]]"##, "# /,\""),
        (r#"["ж\ud83c\udf32", "\\'"]"#, "ж🌲/\\'"),
        (r#"[["AB", "BA"], ["XYZ"], [["Q"]]]"#, "AB/BA XYZ Q"),
        (r#"[["A"], ["AB", "BA"]]"#, "A AB/BA"),
        (r#"[["10", "1"], ["1", "10"]]"#, "10 1/1 10"),
        ("[[[1]], [[2, 3]]]\n[[4], [5]]\na = ['AB']; b = ['CD']", "1 23 4/5 AB CD"),
        ("[2031, finals]\n1\nA", "A"),
        ("[Sample]\n1\nA", "A"),
    ] {
        assert_reads(text, expected);
    }
}

#[test]
fn a_list_that_reads_both_ways_is_read_as_told() {
    for (text, as_characters, as_words) in [
        (r#"[["AB","BA"],["BB","AB"]]"#, "AB/BA BB/AB", "AB BA/BB AB"),
        (r#"["A B", "B A"]"#, "A B/B A", "AB/BA"),
    ] {
        let reader = || Reader::new(text.as_bytes());
        assert_eq!(drain(reader()).1.unwrap().kind(), NeedsCells);
        assert_eq!(read_all(reader().with_cells(Cells::Characters)), as_characters);
        assert_eq!(read_all(reader().with_cells(Cells::Words)), as_words);
    }
}

#[test]
fn a_broken_list_is_refused_with_its_line() {
    for (text, message) in [
        ("[['a','b'],\n ['b']]", "line 2: the row has 1 cell, not 2"),
        ("['ab',\n'ba',\n'b']", "line 3: the row has 1 cell, not 2"),
        ("[[1,2],\n[2,1]", "line 2: expected ']', found the end of the input"),
        ("[[1,2},[2,1]]", "expected ']', found \"}\""),
        ("['ab',\n'ba]\n", "line 2: expected a string or a number, found a quote that is not"),
        ("['ab',\n'ba'\n'ab']", "line 3: a comma is missing"),
        ("[[1,,2]]", "found \",\""),
        ("[[1,2],[]]", "a list is empty"),
        ("[['a','']]", "a string is empty"),
        ("[[1,[2]]]", "cells and lists are mixed"),
        ("[[1],2]", "expected a list"),
        ("[[[[1]]]]", "at most 3 deep"),
        ("[[1 2 ... 2 1]]", "plain decimals"),
        ("[[8, 010]]", "plain decimals"),
        ("[[1, null]]", "found \"null\""),
        ("g = [top, mid, top]", "found \"top\""),
        (r"[['a', '\0']]", "unknown escape"),
        ("[[1, 2]] * 3", "expected nothing after the list"),
        ("['a', 'b']\n['b', 'a']", "put brackets around all the rows"),
        ("int g[2][2] = {1, 2, 2, 1};", "put each row in brackets"),
        ("{\n\"grid\": [[1]]}", "line 2: expected a string or a number, found a key"),
        ("[['a', 'A']]", "both cases"),
        ("[[1] /* [2]]", "the end of the comment"),
    ] {
        for end in ["\n", "\r\r\n", "\r"] {
            let (mazes, error) = drain(Reader::new(Trickle(text.replace('\n', end).as_bytes())));
            let error = error.unwrap_or_else(|| panic!("{text:?} was read as {mazes}"));
            assert!(mazes.is_empty() && error.to_string().contains(message), "{text:?}: {error}");
        }
    }
}

#[test]
fn endless_nesting_is_refused_at_once() {
    for walls in [None, Some("#")] {
        let mut source = io::repeat(b'[').take(u64::MAX);
        let reader = Reader::new(&mut source);
        let (_, error) =
            drain(if let Some(walls) = walls { reader.with_walls(walls) } else { reader });
        assert!(error.unwrap().to_string().contains("at most 3 deep"));
        assert!(u64::MAX - source.limit() < 1 << 20);
    }
}

#[test]
fn a_long_row_may_arrive_in_pieces() {
    let row = "AB".repeat(10_000);
    assert_reads(format!("['{row}','{row}']"), &format!("{row}/{row}"));
}
