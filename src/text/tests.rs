//! The ways to save a text, which every reader's tests share.

use std::io::Read;

use super::*;

/// The text with any line ends and encoding, and perhaps in a fence.
pub fn saved(text: &str, random: &mut fastrand::Rng) -> Vec<u8> {
    let text = match random.u8(..4) {
        0 => format!("```text\n{text}\n```\n"),
        1 => format!("\n{text}\n\n"),
        2 => format!("{text}\n\u{1a}"),
        _ => text.to_owned(),
    };
    let ends = ["\n", "\r\n", "\r\r\n", "\r", " \n", "\u{a0}\u{200b}\n  "];
    let text = text.replace('\n', random.choice(ends).unwrap());
    let marked = format!("\u{feff}{text}");
    match random.u8(..5) {
        0 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        1 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        2 => marked.into_bytes(),
        _ => text.into_bytes(),
    }
}

fn split(source: impl Read) -> Vec<String> {
    let (mut lines, mut found) = (Lines::new(source), Vec::new());
    while lines.advance().unwrap() {
        found.push(String::from_utf8(lines.rest().to_vec()).unwrap());
        assert_eq!(lines.number(), found.len() as u64);
    }
    found
}

#[test]
fn lines_are_the_same_however_they_are_saved_and_arrive() {
    let lines = ["one", "", "två 🌲", "", "", "four"];
    for end in ["\n", "\r\n", "\r\r\n", "\r"] {
        let text = lines.join(end);
        let marked = format!("\u{feff}{text}{end}");
        let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
        let (little, big) = (utf16(u16::to_le_bytes), utf16(u16::to_be_bytes));
        for bytes in [text.into_bytes(), marked.into_bytes(), little, big] {
            for cut in 0..bytes.len() {
                assert_eq!(split(bytes[..cut].chain(&bytes[cut..])), lines, "{end:?} {cut}");
            }
        }
    }
}

#[test]
fn one_odd_byte_is_found_wherever_it_is() {
    for len in [1, 63, 64, 65, 127, 128, 200] {
        let letters: Vec<u8> = b"AZaz".iter().copied().cycle().take(len).collect();
        assert!(all_letters(&letters));
        for (at, odd) in (0..len).flat_map(|at| b"\0@[`{\xc1\xff".map(|odd| (at, odd))) {
            let mut text = letters.clone();
            text[at] = odd;
            assert!(!all_letters(&text), "{odd} at {at} of {len}");
        }
    }
}
