//! The list reader, on text made of the pieces of lists: what it reads does not depend on where the
//! input is cut, and where the text is JSON it holds the same cells as a JSON parser finds.
#![no_main]

use std::io::Read;

use gridcount::maze::{Cells, Layout, LetterCase, Maze, Reader};
use libfuzzer_sys::fuzz_target;
use serde_json::Value;

/// What the bytes from 128 on stand for, between bars.
const PIECES: &str = "[|]|,|], [|[[|]]|{|}|\"a\"|\"b\"|'a'|\"ab\"|\"é\"|\"a b\"|0|1|10|-1.50|true|\n|\r\r\n|\
    \\u0041|\\ud83c\\udf32|\\n|g = |new int[]|np.array(|List.of(|.toCharArray()|/*|*/|```";

fn read(source: impl Read, settings: u8) -> Result<Vec<Maze>, String> {
    let mut reader = Reader::new(source).with_letter_case(LetterCase::Keep);
    if settings.is_multiple_of(2) {
        reader = reader.with_layout(Layout::List);
    }
    if let Some(&cells) = [Cells::Characters, Cells::Words].get(usize::from(settings / 2 % 4)) {
        reader = reader.with_cells(cells);
    }
    reader.collect::<Result<_, _>>().map_err(|error| error.to_string())
}

/// The strings and numbers of a value, end to end.
fn leaves(value: &Value) -> Option<String> {
    match value {
        Value::Array(items) => items.iter().map(leaves).collect(),
        Value::String(text) => Some(text.trim_end_matches(['\r', '\n']).to_owned()),
        Value::Number(number) => number.as_i64().map(|number| number.to_string()),
        Value::Bool(truth) => Some(truth.to_string()),
        _ => None,
    }
}

fn cells(maze: &Maze) -> impl Iterator<Item = String> {
    (0..maze.rows() * maze.cols()).filter_map(|at| maze.text(at / maze.cols(), at % maze.cols()))
}

fuzz_target!(|data: &[u8]| {
    let Some((&[settings, cut], data)) = data.split_first_chunk() else { return };
    let pieces: Vec<_> = PIECES.split('|').collect();
    let mut text = Vec::new();
    for &byte in data {
        match byte {
            0..128 => text.push(byte),
            _ => text.extend(pieces[usize::from(byte) % pieces.len()].bytes()),
        }
    }
    let outcome = read(&text[..], settings);
    let (before, after) = text.split_at(usize::from(cut).min(text.len()));
    assert_eq!(read(before.chain(after), settings), outcome);

    // Words lose the separators between them.
    if settings % 2 == 0
        && settings / 2 % 4 != 1
        && let (Ok(mazes), Ok(json)) = (outcome, serde_json::from_slice(&text))
        && let Some(expected) = leaves(&json)
    {
        assert_eq!(mazes.iter().flat_map(cells).collect::<String>(), expected);
    }
});
