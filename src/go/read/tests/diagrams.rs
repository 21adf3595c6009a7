use super::*;

const COLUMNS: &str = "ABCDEFGHJKLM";

/// The rows as one of the programs or people that draw diagrams would.
fn drawn(rows: &[Vec<char>], form: u8) -> String {
    let joined =
        |row: &[char], gap: &str| Vec::from_iter(row.iter().map(char::to_string)).join(gap);
    let each = |line: &dyn Fn(usize, &[char]) -> String| {
        Vec::from_iter((1..=rows.len()).rev().zip(rows).map(|(at, row)| line(at, row))).join("\n")
    };
    let letters = joined(&Vec::from_iter(COLUMNS.chars().take(rows[0].len())), " ");
    let rule = format!("+{}+", "-".repeat(2 * rows[0].len() + 1));
    let spaced = |row: &[char]| joined(row, " ");
    match form {
        0 => each(&|_, row| joined(row, "").to_lowercase()),
        1 => format!("Problem one\n\n{}", each(&|_, row| joined(row, "\t").replace('.', "+"))),
        2 => format!("sep=,\n{}\n,,,", each(&|_, row| joined(row, ",") + ",,")),
        3 => each(&|_, row| format!("\"{}\"", joined(row, "\";\""))),
        4 => {
            let rows = each(&|_, row| format!("$$ | {} |", spaced(row).replace('.', ",")));
            format!("[go]$$Bc 1\n$$ {rule}\n{rows}\n$$ {rule}[/go]")
        }
        5 => {
            let caption = |at| if at == 2 { "     BLACK (X) has captured 0 stones" } else { "" };
            let rows = each(&|at, row| format!("{at:2} {} {at}{}", spaced(row), caption(at)));
            format!("= \n   {letters}\n{rows}\n   {letters}")
        }
        6 => {
            let rows = each(&|at, row| format!("{at:2} {}", spaced(row).replacen("X ", "X1", 1)));
            format!(
                "= MoveNum: 1 HASH: 0F\n   {letters}\n{rows}\nNext player: White\nRules: {{\"ko\":\"SIMPLE\"}}"
            )
        }
        _ => {
            let rows =
                each(&|at, row| format!("{at:2} | {} |", spaced(row).replacen(" O ", "(O)", 1)));
            format!("     {letters}\n   {rule}\n{rows}\n   {rule}")
        }
    }
}

#[test]
fn a_random_diagram_is_read_back_in_every_form() {
    let mut random = fastrand::Rng::with_seed(24);
    for _ in 0..200 {
        let (rows, cols) = (random.usize(1..12), random.usize(1..12));
        let mut row =
            || Vec::from_iter((0..cols).map(|_| random.choice(['?', '.', 'X', 'O', '_']).unwrap()));
        let rows = Vec::from_iter((0..rows).map(|_| row()));
        let clean = diagram::read(&String::from_iter(rows.join(&'\n'))).unwrap();
        assert_eq!(clean.points.len(), rows.concat().iter().filter(|&&mark| mark != '_').count());
        for form in 0..8 {
            let text = drawn(&rows, form);
            let read = diagram::read(&whole_text(&saved(&text, &mut random)[..]).unwrap());
            assert_eq!(read.map_err(|error| error.to_string()).as_ref(), Ok(&clean), "{text}");
        }
    }
}

#[test]
fn commas_and_hashes_mean_what_the_rest_shows() {
    for (text, clean) in [
        ("? ? ?\n? , ?", "???\n?.?"),
        ("?,?\n?,?", "??\n??"),
        ("$$ ? , ?", "?.?"),
        ("XO#", "XO_"),
        ("# made by hand\n?#?", "?_?"),
        (",0,1\n0,?,X\n1,O,?", "?X\nO?"),
        ("2 ? X\n\n1 O ?", "?X\nO?"),
    ] {
        assert_eq!(diagram::read(text).unwrap(), diagram::read(clean).unwrap(), "{text}");
    }
}

#[test]
fn a_doubtful_diagram_is_refused_with_its_line() {
    for (text, message) in [
        ("???\n??", "line 2: the row has a length of 2"),
        ("??\n?0", "line 2: unknown mark '0'"),
        ("B W .\n? ? ?", "line 1: unknown mark 'B'"),
        ("? ? ?\nX O . to play", "line 2: unknown mark 't'"),
        ("$$ ? ? ?\n$$ ? a ?", "line 2: unknown mark 'a'"),
        ("| X | O |", "line 1: unknown mark '|'"),
        ("$$ ? ? ?\n$$ ? 1 X", "line 2: unknown mark '1'"),
        ("2 2\n??\n??", "line 1: unknown mark '2'"),
        ("$$B\n$$ X O 1\n$$ ? ? 2", "line 2: these may be coordinates, or moves"),
        ("$$ a b\n$$ X ?", "line 1: these may be coordinates, or moves"),
        ("0 ? ?", "line 1: the coordinates"),
        ("?,,?\n,?,?", "line 1: a cell has no mark"),
        ("?\t?\t\n\t?\t?", "line 2: a cell has no mark"),
        ("?O\n#?", "line 2: # may be black"),
        ("??\n??\n\n??", "line 3: this may part two diagrams"),
        ("??\nand then\n??", "line 2: this may part two diagrams"),
        ("2 ??\n1 ??\n\n2 ??\n1 ??", "line 1: the coordinates"),
        ("+--+\n|??|\n+--+\n|??|\n+--+", "line 3: this may part two diagrams"),
        ("+---\n|??\n+---", "line 2: the frame is open, so this is only part of a board"),
        ("|??|\n|??|", "line 1: the frame is open"),
        ("+--+\n|??|", "line 2: the frame is open"),
        ("   A B\n19 ? ?\n18 ? ?", "line 2: the coordinates"),
        ("  S T\n2 ? ?\n1 ? ?", "line 1: the coordinates"),
        ("  A B C\n2 ? ?\n1 ? ?", "line 1: the coordinates"),
        ("\nblack white", "line 2: no row of marks"),
    ] {
        assert_refused(diagram::read(text), message, text);
    }
}
