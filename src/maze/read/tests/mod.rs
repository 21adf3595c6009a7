//! Each kind of file that people save, and each kind that must be refused.

mod advice;
mod cells;
mod lists;
mod random;

use std::io::{self, Read};

use super::ReadErrorKind::{Malformed, NeedsLayout, NeedsLetterCase};
use super::*;

const SAMPLE: &str = "QRST/RUVU/STUR/WSRQ";

/// Gives one byte at a time, so that every boundary falls between two reads.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.0.read(&mut out[..1])
    }
}

/// Each maze as its rows joined by `/`, and the error that ended the input.
fn drain(reader: Reader<impl Read>) -> (String, Option<ReadError>) {
    let mut mazes = Vec::new();
    let error =
        reader.filter_map(|maze| maze.map(|maze| mazes.push(maze.to_string())).err()).last();
    let mazes: Vec<_> = mazes.iter().map(|maze| maze.trim_end().replace('\n', "/")).collect();
    (mazes.join(" "), error)
}

#[track_caller]
fn read_all(reader: Reader<impl Read>) -> String {
    let (mazes, error) = drain(reader);
    assert_eq!(error.map(|error| error.to_string()), None, "after {mazes:?}");
    mazes
}

#[track_caller]
fn assert_reads(text: impl AsRef<[u8]>, expected: &str) {
    let text = text.as_ref();
    for (mazes, error) in [drain(Reader::new(text)), drain(Reader::new(Trickle(text)))] {
        let error = error.map(|error| error.to_string());
        assert_eq!((&*mazes, error), (expected, None), "{}", text.escape_ascii());
    }
}

#[test]
fn bytes_that_are_not_text_are_refused_with_the_way_to_save_them() {
    let unmarked =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    for text in ["1\n2\nAB\nBA\n", "AB\nBA\n", "[[1]]"] {
        let windows =
            text.bytes().flat_map(|it| if it == b'\n' { vec![0xa0, it] } else { vec![it] });
        let windows = windows.chain([0xa0]).collect::<Vec<_>>();
        for bytes in [unmarked(text, u16::to_le_bytes), unmarked(text, u16::to_be_bytes), windows] {
            let (mazes, error) = drain(Reader::new(&bytes[..]));
            let error = error.unwrap().to_string();
            assert!(mazes.is_empty() && error.contains("save the file as"), "{bytes:?}: {error}");
        }
    }
}

#[test]
fn a_header_allows_titles_spacing_and_crowding() {
    for text in [
        "1 4 QRST RUVU STUR WSRQ",
        "4 QRST RUVU STUR WSRQ",
        "4 4 QRST RUVU\nSTUR WSRQ",
        "1 4 4 QRSTRUVUSTURWSRQ",
        "1\n4\nQ R S T R U V U S T U R W S R Q\n",
        "1\n\n4\n\nQRST\n\nRUVU\n\nSTUR\n\nWSRQ\n\n",
        "1\r\r\n4\r\r\nQRST\r\r\nRUVU\r\r\nSTUR\r\r\nWSRQ\r\r\n",
        "1,,,\n4,,,\nQ,R,S,T\n,,,\nR,U,V,U\nS,,T,U,R\nW,S,R,Q\n",
        "Input\n4\nQRST\nRUVU\nSTUR\nWSRQ\n",
        "2031 finals\nProblem 3: labyrinthe à lettres\n\n4 4\nQRST\nRUVU\nSTUR\nWSRQ\n",
    ] {
        assert_reads(text, SAMPLE);
    }
    assert_reads(b"Entr\xe9e\n2\nAB\nBA\n", "AB/BA");
    assert_reads("2 2 AB BA 1 3 xyx", "AB/BA xyx");
    assert_reads("2 3 XYZ YYX", "XYZ/YYX");
    assert_reads("1 1 Z", "Z");
    assert_reads("1 3\nwow\n", "wow");
    assert_reads("3 1\nw\no\nw\n", "w/o/w");

    let mut reader = Reader::new("# note\nTitle\n\nSecond title\n1\nA\n".as_bytes());
    assert!(reader.next().unwrap().is_ok());
    assert_eq!((reader.title_lines(), reader.layout()), (&[2, 4][..], Some(Layout::Square)));
}

#[test]
fn blank_lines_separate_bare_mazes() {
    assert_reads("AB\nBA\n\n\nxyz\n\nxy\n# aside\nyx", "AB/BA xyz xy/yx");
    assert_reads("A B\nB A\n\nA,B,C\nB,C,A", "AB/BA ABC/BCA");
    assert_reads("level\n", "level");
    assert_reads("a\nb\na\n", "a/b/a");
}

#[test]
fn doubtful_input_is_refused_with_its_place() {
    for (text, before, kind, message) in [
        ("", "", Malformed, "no maze found"),
        ("# only this\n\n", "", Malformed, "no maze found"),
        ("0\n3\n", "", Malformed, "line 1: no maze found"),
        ("0\n", "", Malformed, "case 1, line 1: a maze needs at least one row"),
        ("2\n1\nA\n3\nABC\nAB\nABC", "A", Malformed, "case 2, line 6: the row has 2 cells, not 3"),
        ("2\nAB\nB A B", "", Malformed, "case 1, line 3: the row has 3 cells, not 2"),
        ("4 2\nABCD\nDCBA", "", Malformed, "line 2: the row has 4 cells, not 2"),
        ("4 2\nABCD DCBA", "", Malformed, "line 2: the row has 8 cells, not 2"),
        ("2\nAB BA AB", "", Malformed, "line 2: 2 rows promised, 3 found"),
        ("3\n1\nA\n", "A", Malformed, "case 2, line 3: 3 cases promised, 1 found"),
        ("1\n3\nABC\n", "", Malformed, "line 3: 3 rows promised, 1 found"),
        ("2\nAB\nBA\nAB\n", "", Malformed, "line 4: \"AB\" is beyond the last maze"),
        ("1\n2\nAB\nBA\n2\nAB\nBA", "AB/BA", Malformed, "line 5: \"2\" is beyond the last maze"),
        ("2\n1\nA\nB\n", "A", Malformed, "case 2, line 4: expected the size of a maze"),
        ("1\n99999999999999999999999\nAB\n", "", Malformed, "line 2: the maze is over the size"),
        ("32769\nAB\n", "", Malformed, "line 1: the maze is over the size limit"),
        ("2\nA\0\nBA", "", Malformed, "line 2: '\\0' cannot be a cell"),
        ("AB\nBA\nA\n", "", Malformed, "line 3: the row has 1 cell, not 2"),
        ("2\nxY\nyX\n", "", NeedsLetterCase, "'X' and 'x'"),
        ("2\nA.\n.A\n", "", NeedsLayout, "line 2: '.' is not an ASCII letter"),
        ("2\n10\n01\n", "", NeedsLayout, "digits"),
        ("1 3 ABA", "", NeedsLayout, "line 1: this is one 1x3 maze, or"),
        ("3 1 A B A", "", NeedsLayout, "line 1: this is one 3x1 maze, or"),
        ("2 3 ABC ABC ABC", "", NeedsLayout, "line 1: the 9 cells that follow fit neither"),
        ("0,1,2,3\nA,B,B,A\n", "", NeedsLayout, "line 1: too many numbers"),
        ("AB BA\n", "", NeedsLayout, "line 1: these 2 words"),
        ("AB\n\nBA\n", "", NeedsLayout, "line 1: this may start a run of one-row mazes"),
        ("Map\nABC\nCBA\n", "", NeedsLayout, "line 1: this may be a title"),
        ("MAP\nabc\ncba\n", "", NeedsLayout, "line 1: this may be a title"),
        ("Map\n\nAB\nBA\n", "", NeedsLayout, "line 1: this may be a title"),
        ("MAP\nX,Y,Z\nZ,Y,X\n", "", NeedsLayout, "line 1: this may be a title"),
        ("Sample\nAB\nBA\n", "", NeedsLayout, "line 1 may be a title"),
        ("A,B\nX,Y\nY,X\n", "", NeedsLayout, "line 1: these may be column names"),
        ("X,,Z\nZ,,X\n", "", NeedsLayout, "line 1: the row has an empty cell"),
        ("#AB\nABA\nBAB\n", "", NeedsLayout, "line 1: this may be a comment"),
        ("AB\nBA\n\n1\nA\n", "AB/BA", NeedsLayout, "case 2, line 4: '1' is not"),
    ] {
        let (mazes, error) = drain(Reader::new(text.as_bytes()));
        let error = error.unwrap_or_else(|| panic!("{text:?} was read as {mazes}"));
        assert!(error.to_string().contains(message), "{text:?}: {error}");
        assert_eq!((&*mazes, error.kind()), (before, kind), "{text:?}: {error}");
    }
}

#[test]
fn a_given_layout_takes_any_character_and_no_title() {
    let read = |layout, text: &str| drain(Reader::new(text.as_bytes()).with_layout(layout));
    for (layout, text, expected) in [
        (Layout::Square, "2\n10\n01\n", "10/01"),
        (Layout::Cases, "2\n2\n#.\n.#\n1 2\n7 7\n", "#./.# 77"),
        (Layout::Rectangle, "1 3 ABA", "ABA"),
        (Layout::Rectangle, "1\n3\nж🌲ж", "ж🌲ж"),
        (Layout::Bare, "A,B\nB,A\n\nAB BA\n\n12", "AB/BA ABBA 12"),
    ] {
        let (mazes, error) = read(layout, text);
        assert_eq!((&*mazes, error.map(|error| error.to_string())), (expected, None));
    }
    assert_eq!(read(Layout::Square, "Title\n1\nA\n").1.unwrap().line(), Some(1));
    assert_eq!(read(Layout::Bare, "жЖ").1.unwrap().kind(), NeedsLetterCase);

    let utf16: Vec<u8> = "\u{feff}🌲a🌲".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(drain(Reader::new(Trickle(&utf16)).with_layout(Layout::Bare)).0, "🌲a🌲");
}

#[test]
fn letter_case_is_folded_or_kept() {
    let read = |choice| drain(Reader::new("2\nxY\nyX".as_bytes()).with_letter_case(choice)).0;
    assert_eq!(read(LetterCase::Fold), "XY/YX");
    assert_eq!(read(LetterCase::Keep), "xY/yX");
    assert_reads("2\nxY\nYx", "xY/Yx");
}

#[test]
fn lines_may_be_longer_than_the_buffer_but_not_endless() {
    let row = "AB".repeat(100_000);
    let text = format!("2 200000 {row} {row}");
    assert_eq!(drain(Reader::new(text.as_bytes())).0, format!("{row}/{row}"));
    let (_, error) = drain(Reader::new(io::repeat(b'A')));
    assert!(error.unwrap().to_string().starts_with("line 1: over 64 MiB"));
}

#[test]
fn a_maze_comes_before_any_later_input_is_asked_for() {
    struct NotYet;
    impl Read for NotYet {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::WouldBlock.into())
        }
    }
    for text in [
        "2\n2\nAB\nBA\n",
        "2\r2\rAB\rBA\r",
        "AB\nBA\n\n",
        "AB\rBA\r\r",
        "['AB','BA']\r",
        "[[['A','B'],['B','A']]",
    ] {
        let (mazes, error) = drain(Reader::new(text.as_bytes().chain(NotYet)));
        assert_eq!(
            (&*mazes, error.unwrap().kind()),
            ("AB/BA", ReadErrorKind::Io(io::ErrorKind::WouldBlock))
        );
    }
}
