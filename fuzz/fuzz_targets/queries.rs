//! The query reader: it never panics, it reads the same however the bytes arrive, and what it takes
//! from a line of plain numbers is what the standard library does.
#![no_main]

#[path = "../../src/cli/parse.rs"]
#[allow(dead_code)]
mod parse;

use std::io::Read;

use gridcount::lattice::{Query, QueryLayout, QueryReader};
use libfuzzer_sys::fuzz_target;

/// The queries with their lines, and the error that ends them.
fn read(source: impl Read, layout: QueryLayout) -> (Vec<(u64, Query)>, Option<String>) {
    let (mut queries, mut error) = (Vec::new(), None);
    for block in QueryReader::new(source, layout).with_numbers(number) {
        assert_eq!(error, None);
        match block {
            Ok(block) => {
                assert!(!block.queries.is_empty() && block.queries.len() == block.lines.len());
                assert_eq!(block.modulus.is_some(), layout == QueryLayout::LibraryChecker);
                queries.extend(block.lines.into_iter().zip(block.queries));
            }
            Err(cause) => error = Some(cause.to_string()),
        }
    }
    assert!(queries.is_sorted_by(|a, b| a.0 < b.0));
    (queries, error)
}

/// Huge powers would take all the time, and the target `numbers` has them.
fn number(text: &str) -> Result<u128, String> {
    match text.split_once(['e', 'E', '^']) {
        Some((_, exponent)) if exponent.len() > 3 => Err("too slow".to_owned()),
        _ => parse::number(text),
    }
}

fn plain(text: &str) -> Option<Vec<(u64, Query)>> {
    let query = |(line, text): (u64, &str)| {
        let (x, y) = text.split_once([' ', '\t', ',', ';']).filter(|_| text.len() <= 100)?;
        Some((line, Query::Routes(x.parse().ok()?, y.parse().ok()?)))
    };
    (1..).zip(text.lines()).filter(|(_, text)| !text.is_empty()).map(query).collect()
}

fuzz_target!(|bytes: &[u8]| {
    let [cut, bytes @ ..] = bytes else { return };
    let (early, late) = bytes.split_at(usize::from(*cut).min(bytes.len()));
    for layout in [QueryLayout::Routes, QueryLayout::Choose, QueryLayout::LibraryChecker] {
        assert_eq!(read(early.chain(late), layout), read(bytes, layout));
    }
    if let Some(expected) = str::from_utf8(bytes).ok().and_then(plain) {
        assert_eq!(read(bytes, QueryLayout::Routes), (expected, None));
    }
});
