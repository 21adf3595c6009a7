//! Turning a fuzzer's bytes into text that a reader may accept.

/// ASCII stays as it is, and any other byte stands for one of `pieces`.
pub fn spell<'a>(data: &[u8], pieces: impl Iterator<Item = &'a str>) -> String {
    let pieces: Vec<_> = pieces.collect();
    let piece = |&byte: &u8| match byte {
        b'\r' => "\n".to_owned(),
        0..128 => char::from(byte).to_string(),
        _ => pieces[usize::from(byte) % pieces.len()].to_owned(),
    };
    data.iter().map(piece).collect()
}

/// The text as Windows saves it: UTF-16 with a byte order mark, and two characters to end a line.
pub fn as_utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(to_bytes).collect()
}
