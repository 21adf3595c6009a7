//! The diagram reader: no row of plain marks is ever skipped, and a diagram is read the same however
//! it is saved.
#![no_main]

mod spelling;

use gridcount::go::Positions;
use libfuzzer_sys::fuzz_target;

/// What the bytes from 128 on stand for, between slashes.
const PIECES: &str = "$$ /[go]/+---+\n/| / |\n/ A B\n/2 /1 /? /X /Black to play\n/= /│/\u{a0}";

fn read(bytes: &[u8]) -> Result<(u64, String), String> {
    let board = Positions::read_diagram(bytes).map_err(|error| error.to_string());
    assert!(board.as_ref().err().is_none_or(|message| !message.contains(char::is_control)));
    board.map(|board| (board.points(), format!("{board:?}")))
}

fuzz_target!(|data: &[u8]| {
    let _ = read(data);
    let text = spelling::spell(data, PIECES.split('/'));
    let utf16 = spelling::as_utf16(&text, u16::to_be_bytes);
    let found = read(text.as_bytes());
    assert_eq!(read(&utf16), found);

    let is_point = |mark| "?.XOxo".contains(mark);
    let rows = text.lines().filter(|line| line.chars().all(|it| is_point(it) || " _".contains(it)));
    let marks = rows.map(|row| row.matches(is_point).count() as u64).sum();
    assert!(found.is_err() || found.is_ok_and(|(points, _)| points >= marks));
});
