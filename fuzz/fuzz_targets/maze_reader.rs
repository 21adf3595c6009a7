//! The maze reader: what it reads does not depend on how the bytes arrive, are encoded or are
//! cut into parts, and each maze, written out as JSON, reads back as itself.
#![no_main]

use std::io::{self, Read};

use gridcount::maze::{Cells, Layout, LetterCase, Maze, Reader};
use libfuzzer_sys::fuzz_target;

/// Gives at most so many bytes at a time.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let len = out.len().min(self.1);
        self.0.read(&mut out[..len])
    }
}

fn reader<R: Read>(source: R, [settings, cells]: [u8; 2]) -> Reader<R> {
    let layouts = [Layout::Cases, Layout::Square, Layout::Rectangle, Layout::Bare, Layout::List];
    let mut reader = Reader::new(source);
    if let Some(&layout) = layouts.get(usize::from(settings % 8)) {
        reader = reader.with_layout(layout);
    }
    if let Some(&choice) = [LetterCase::Fold, LetterCase::Keep].get(usize::from(settings / 8 % 4)) {
        reader = reader.with_letter_case(choice);
    }
    if let Some(&cells) = [Cells::Characters, Cells::Words].get(usize::from(cells % 4)) {
        reader = reader.with_cells(cells);
    }
    if let Some(walls) = ["#", "1", "10,é"].get(usize::from(cells / 4 % 8)) {
        reader = reader.with_walls(walls);
    }
    reader
}

fn read(source: impl Read, settings: [u8; 2]) -> Vec<Result<Maze, String>> {
    reader(source, settings).map(|maze| maze.map_err(|error| error.to_string())).collect()
}

/// The mazes of the parts that are accepted, and whether all were.
fn in_parts(text: &[u8], settings: [u8; 2]) -> Option<(Vec<Result<Maze, String>>, bool)> {
    let mut rest = reader(text, settings).parts(text)?;
    let (parts, mut mazes, step) = (rest.clone(), Vec::new(), 1 + 3 * u64::from(settings[1] / 32));
    for start in (parts.offset..text.len() as u64).step_by(step as usize) {
        let (end, mut found) = (start + step, Vec::new());
        let range = start..if end < text.len() as u64 { end } else { u64::MAX };
        let part = parts.read(io::Cursor::new(text), range, |maze| found.push(Ok(maze)));
        if !part.is_some_and(|part| rest.accept(part)) {
            return Some((mazes, false));
        }
        mazes.extend(found);
    }
    Some((mazes, true))
}

fuzz_target!(|data: &[u8]| {
    let Some((&settings, text)) = data.split_first_chunk() else { return };
    let outcomes = read(text, settings);
    let (last, earlier) = outcomes.split_last().expect("there is a maze or an error");
    assert!(earlier.iter().all(Result::is_ok));
    assert!(last.as_ref().err().is_none_or(|message| !message.contains(char::is_control)));
    assert_eq!(read(Trickle(text, 1 + usize::from(settings[0] / 32)), settings), outcomes);

    if let Some((mazes, is_whole)) = in_parts(text, settings) {
        assert!(if is_whole { outcomes == mazes } else { outcomes.starts_with(&mazes) });
    }
    if let Some(text) = str::from_utf8(text).ok().filter(|text| !text.starts_with('\u{feff}')) {
        let marked = format!("\u{feff}{text}");
        let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(read(&utf16[..], settings), outcomes);
    }

    for maze in outcomes.into_iter().flatten() {
        let row = |row| Vec::from_iter((0..maze.cols()).filter_map(|col| maze.text(row, col)));
        let cells = Vec::from_iter((0..maze.rows()).map(row));
        let list = serde_json::to_vec(&[cells]).unwrap();
        let reader = Reader::new(&list[..]).with_letter_case(LetterCase::Keep);
        let again: Vec<_> = reader.map(|maze| maze.unwrap().to_string()).collect();
        assert_eq!(again, [maze.to_string()]);
    }
});
