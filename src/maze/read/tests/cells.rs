//! Cells that are not letters: words, digits and walls.

use super::*;

/// The mazes, with `@` for each wall.
fn walled(reader: Reader<&[u8]>) -> Result<String, String> {
    let draw = |maze: Maze| {
        let cell = |row, col| {
            if maze.is_wall(row, col) { "@".into() } else { maze.text(row, col).unwrap() }
        };
        let row = |row| (0..maze.cols()).map(|col| cell(row, col)).collect::<String>();
        (0..maze.rows()).map(row).collect::<Vec<_>>().join("/")
    };
    let mazes: Result<Vec<_>, _> = reader.map(|maze| maze.map(draw)).collect();
    mazes.map(|mazes| mazes.join(" ")).map_err(|error| error.to_string())
}

#[test]
fn with_walls_the_layout_is_still_found() {
    for (text, expected) in [
        ("#.\n..\n\n.#.\n..S", "@./.. .@./..S"),
        ("A#A\nAAA", "A@A/AAA"),
        ("~~~\n.#.", "~~~/.@."),
        ("(.)\n[#]", "(.)/[@]"),
        ("2\n#.\n..", "@./.."),
        ("2 2\n# .\n. .", "@./.."),
        ("2\n2 2\n#.\n..\n1\n.", "@./.. ."),
        ("1\n1\n#", "@"),
        ("1 2 #. ..", "@./.."),
        ("Sample input\n```\n2 3\n#..\n...\n```", "@../..."),
        ("000\n010", "000/0@0"),
        ("..\n10\n..", "../@0/.."),
        ("1 0 0\n0 0 0", "@00/000"),
        ("2\n10\n00", "@0/00"),
        ("2\n1 1\n0 0", "@@/00"),
        ("2 2\n00\n10", "00/@0"),
        ("2 3\n0 0 0\n0 1 0", "000/0@0"),
        ("2\n2\n00\n10\n1 2\n00", "00/@0 00"),
        ("# mine\ng = [[0, 1], [0, 0]]", "0@/00"),
        (r##"["#.", ".."]"##, "@./.."),
    ] {
        for end in ["\n", "\r\r\n", " \n  "] {
            let text = text.replace('\n', end);
            assert_eq!(
                walled(Reader::new(text.as_bytes()).with_walls("#1")).as_deref(),
                Ok(expected)
            );
        }
    }
}

#[test]
fn doubtful_walls_are_refused() {
    for (walls, text, message) in [
        ("1", "2 2\n0 1\n0 0", "a header or cells"),
        ("#", "2 3\n. .\n. .", "the row has 2 cells, not 3"),
        ("#", "Maze\n.#..\n....", "may be a title"),
        ("1", "Sample\n010\n000", "may be a title"),
        ("#", "0,1\n.,#\n.,.", "column names"),
        ("|", "A|A\nA|A", "cannot be a wall"),
        ("10", "[[0, 10], [1, 0]]", "may be one cell"),
        ("-1", "[[0, 1], [1, 0]]", "may be one cell"),
    ] {
        let outcome = walled(Reader::new(text.as_bytes()).with_walls(walls));
        assert!(
            outcome.as_ref().is_err_and(|error| error.contains(message)),
            "{text}: {outcome:?}"
        );
    }
}

#[test]
fn a_wall_may_be_a_word_or_be_folded() {
    let reader = |text: &'static str, walls| Reader::new(text.as_bytes()).with_walls(walls);
    let words = reader("0 10 1\n-1 * #", "10,-1,#*").with_cells(Cells::Words);
    assert_eq!(walled(words).unwrap(), "0@1/@@@");
    assert_eq!(walled(reader("[[0, 10], [1, 2]]", "1,2")).unwrap(), "010/@@");
    assert_eq!(walled(reader(".x\nX.", "x").with_letter_case(LetterCase::Fold)).unwrap(), ".@/@.");
}

#[test]
fn words_are_cells() {
    let words = |text: &str| drain(Reader::new(text.as_bytes()).with_cells(Cells::Words));
    for header in ["", "2 3\n", "1\n2 3\n", "Title\n2 3\n", "# note\n"] {
        assert_eq!(words(&format!("{header}10,11,1\n1,ж,10")).0, "10 11 1/1 ж 10", "{header}");
    }
    assert_eq!(words("cat dog\nCat cat").1.unwrap().kind(), NeedsLetterCase);
    assert!(words("x y\n10 11\n11 10").1.unwrap().to_string().contains("title"));
    let folded = Reader::new("cat Cat a".as_bytes()).with_letter_case(LetterCase::Fold);
    assert_eq!(read_all(folded.with_cells(Cells::Words)), "CAT CAT A");

    let numbers = |count: u32| (10..10 + count).map(|n| format!("{n} ")).collect::<String>();
    assert_eq!(words(&format!("1 128\n{}", numbers(128))).0, numbers(128).trim_end());
    assert!(
        words(&format!("1 129\n{}", numbers(129))).1.unwrap().to_string().contains("at most 128")
    );
}
