//! Random mazes, written in every form and read back.

use std::io::Cursor;

use super::*;
use crate::text::tests::saved;

fn mazes(random: &mut fastrand::Rng, count: usize, is_square: bool) -> Vec<Vec<String>> {
    let mut maze = |_| {
        let (rows, cols) = (random.usize(2..6), random.choice([2, 3, 5, 63, 64, 65, 130]).unwrap());
        let row = |_| (0..cols).map(|_| random.char('P'..='S')).collect();
        (0..if is_square { cols } else { rows }).map(row).collect()
    };
    (0..count).map(&mut maze).collect()
}

/// Each maze as `form`, in which `H` and `W` are its sides and `M` its rows.
fn written(
    mazes: &[Vec<String>],
    form: &str,
    [between_rows, between_cells]: [&str; 2],
) -> Vec<String> {
    let row = |row: &String| Vec::from_iter(row.matches(|_| true)).join(between_cells);
    let maze = |rows: &Vec<String>| {
        let sized =
            form.replace('H', &rows.len().to_string()).replace('W', &rows[0].len().to_string());
        sized.replace('M', &Vec::from_iter(rows.iter().map(row)).join(between_rows))
    };
    mazes.iter().map(maze).collect()
}

#[test]
fn random_mazes_are_read_back_in_every_form() {
    let random = &mut fastrand::Rng::with_seed(24);
    for count in [1, 2, 5].repeat(4) {
        let is_square = random.u8(..3) == 0;
        let mazes = mazes(random, count, is_square);
        let all = |form, gaps, between| written(&mazes, form, gaps).join(between);
        let (size, crowded) = if is_square { ("H\nM", "H M") } else { ("H W\nM", "H W M") };
        let mut texts = vec![
            format!("{count} {}", all(crowded, [" ", ""], " ")),
            format!("sep=;\n{}", all("\"M\"", ["\"\n\"", "\";\""], "\n;;\n")),
            format!("[{}]", all("[[\"M\"]]", ["\"],[\"", "\",\""], ",")),
            all("g = {\n {'M'}\n};", ["'}, // next\n {'", "', '"], "\n"),
            all("[['M']]", ["']\n ['", "' '"], "\n"),
            all("[\n  \"M\"\n]", ["\",\n  \"", ""], "\n"),
        ];
        for gaps in [["\n", ""], ["\n", " "], ["\n", "\t"], [",,\n", ", "], [" |\n| ", " | "]] {
            texts.push(format!("# some mazes\n{}", all("M", gaps, "\n\n")));
            texts.push(format!("Input\n{count}\n{}", all(size, gaps, "\n")));
            texts.extend((count == 1).then(|| all(size, gaps, "")));
        }
        let expected = all("M", ["/", ""], " ");
        for text in texts {
            match text.starts_with("sep") {
                true => assert_reads(text, &expected),
                false => assert_reads(saved(&text, random), &expected),
            }
        }
    }
}

/// Byte by byte, no short cut is ever taken.
#[test]
fn short_cuts_read_what_the_parser_does() {
    let random = &mut fastrand::Rng::with_seed(29);
    for _ in 0..1500 {
        let (cols, letters) =
            (random.choice([1, 2, 4, 12]).unwrap(), random.choice(["nul", "PQ", "01"]).unwrap());
        let mut row = |_| {
            String::from_iter(
                (0..cols).map(|_| random.choice(letters.chars().collect::<Vec<_>>()).unwrap()),
            )
        };
        let mazes = Vec::from_iter((0..12).map(|_| Vec::from_iter((0..2).map(&mut row))));
        let all = |form, gaps, between| written(&mazes, form, gaps).join(between);
        let mut text = match random.u8(..7) {
            0 => format!("{}\n{}", random.u8(9..14), all("H W\nM", ["\n", ""], "\n")),
            1 => format!("[{}]", all("[[\"M\"]]", ["\"], [\"", "\", \""], ",\n")),
            2 => format!("[{}]", all("[[M]]", ["],[", ","], ",")),
            3 => all("[M]", [", ", ""], "\n"),
            4 => all("[[1M]]", ["], [2", ", 1"], "\n"),
            5 => all("[['M']]", ["'],['", "','"], "\r\n"),
            _ => all("['M']", ["', '", ""], "\n"),
        };
        let flaw =
            random.choice(["", "", "0", "p", ",", " ", "\n", "\r", "'", "]", "*", "\\"]).unwrap();
        let at = random.usize(text.len() / 3..text.len());
        text.replace_range(at..at + usize::from(random.bool()), flaw);
        let outcome =
            |(mazes, error): (_, Option<ReadError>)| (mazes, error.map(|it| it.to_string()));
        let slowly = outcome(drain(Reader::new(Trickle(text.as_bytes()))));
        assert_eq!(outcome(drain(Reader::new(text.as_bytes()))), slowly, "{text}");
    }
}

/// The mazes of the parts that are accepted, and whether all were.
fn in_parts(text: &str, reader: &Reader<&[u8]>, step: u64) -> Option<(Vec<Maze>, bool)> {
    let mut accepted = reader.parts(text.as_bytes())?;
    let (parts, mut mazes) = (accepted.clone(), Vec::new());
    for start in (0..text.len() as u64).step_by(step as usize) {
        let (end, mut found) = (start + step, Vec::new());
        let range = start..if end < text.len() as u64 { end } else { u64::MAX };
        if !parts
            .read(Cursor::new(text), range, |it| found.push(it))
            .is_some_and(|it| accepted.accept(it))
        {
            return Some((mazes, false));
        }
        mazes.extend(found);
    }
    Some((mazes, true))
}

#[test]
fn parts_give_what_reading_in_turn_does() {
    let random = &mut fastrand::Rng::with_seed(28);
    for round in 0..600 {
        let (is_bare, is_given, is_sound) = (random.bool(), random.bool(), round % 3 == 0);
        let mazes =
            written(&mazes(random, 6, false), if is_bare { "M\n" } else { "H W\nM" }, ["\n", ""]);
        let mut text =
            format!("\u{feff}{}{}\n", if is_bare { "" } else { "6\n" }, mazes.join("\n"));
        if !is_sound {
            let line_starts = Vec::from_iter(text.match_indices('\n').map(|(at, _)| at + 1));
            let flaw = random.choice(["\n", "PP\n", "11\n", "1\nP\n", "#P\n", "```\n", "\r", "."]);
            text.insert_str(random.choice(line_starts).unwrap(), flaw.unwrap());
            text = if is_given { text.replace(['P', 'Q'], "2") } else { text };
        }
        let text = text.replace('\n', random.choice(["\n", "\r\n"]).unwrap());
        let mut reader = Reader::new(text.as_bytes());
        if is_given {
            reader = reader.with_layout(if is_bare { Layout::Bare } else { Layout::Cases });
        }
        let found = in_parts(&text, &reader, random.u64(5..400));
        let in_turn: Vec<_> = reader.map(Result::ok).collect();
        assert!(!is_sound || found.as_ref().is_some_and(|it| it.1), "{text}");
        if let Some((mazes, is_whole)) = found {
            let mazes = Vec::from_iter(mazes.into_iter().map(Some));
            assert!(
                if is_whole { in_turn == mazes } else { in_turn.starts_with(&mazes) },
                "{text}"
            );
        }
    }
}
