//! The graph reader: a count depends neither on the order of the lines, nor on their repeating,
//! nor on how they are saved.
#![no_main]

use gridcount::Job;
use gridcount::go::{Fault, Options, Positions, ReadError};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|data: &[u8]| {
    let positions = match Positions::read_graph(data) {
        Ok(positions) => positions,
        Err(error) => return assert!(!error.to_string().contains(char::is_control)),
    };
    let Some(text) = str::from_utf8(data).ok().filter(|_| positions.points() <= 12) else { return };
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let lines: Vec<&str> = text.split(['\r', '\n']).rev().collect();
    let twice = format!("\u{feff}{0}\r\n{0}", lines.join("\r\n"));
    let utf16: Vec<u8> = twice.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let again = Positions::read_graph(&utf16[..]);
    if matches!(again, Err(ReadError::Invalid { fault: Fault::HeaderOrEdge, .. })) {
        return;
    }

    let options = Options::new().memory(1 << 30);
    let count = |it: Positions| (it.points(), it.count(&options, &Job::new()).unwrap());
    assert_eq!(count(again.unwrap()), count(positions));
});
