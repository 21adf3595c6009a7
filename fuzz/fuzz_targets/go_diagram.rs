//! The diagram reader: a diagram is read however it is saved, and turning it or swapping its
//! colours does not change its count.
#![no_main]

use gridcount::Job;
use gridcount::go::{Options, Positions};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|data: &[u8]| {
    let positions = match Positions::read_diagram(data) {
        Ok(positions) => positions,
        Err(error) => return assert!(!error.to_string().contains(char::is_control)),
    };
    let Some(text) = str::from_utf8(data).ok().filter(|_| positions.points() <= 30) else { return };
    let swapped = |mark| ".?#OXOX".chars().nth(".?#XOxo".find(mark)?);
    let lines = text.strip_prefix('\u{feff}').unwrap_or(text).split(['\r', '\n']);
    let rows = lines
        .filter(|line| !line.starts_with("```"))
        .map(|line| line.chars().filter_map(swapped).collect());
    let rows: Vec<Vec<char>> = rows.filter(|row: &Vec<char>| !row.is_empty()).collect();
    let column = |col| rows.iter().rev().map(move |row| row[col]).chain(['\r', '\n']);
    let turned: String = (0..rows.first().map_or(0, Vec::len)).flat_map(column).collect();
    let utf16: Vec<u8> =
        format!("\u{feff}{turned}").encode_utf16().flat_map(u16::to_be_bytes).collect();

    let options = Options::new().memory(1 << 30);
    let count = |it: Positions| it.count_by_stones(&options, &Job::new()).unwrap();
    assert_eq!(count(Positions::read_diagram(&utf16[..]).unwrap()), count(positions));
});
