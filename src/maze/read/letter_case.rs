//! Finding a letter that a maze has in both cases.

use super::scan::all_within;
use crate::maze::Maze;

/// The bit that makes an ASCII letter lower case.
pub(super) const LOWER: u8 = 0x20;

/// Whether ASCII letters are all in upper case, or all in lower case, or `None` for a mixture.
pub(super) fn all_upper_case(letters: &[u8]) -> Option<bool> {
    let case = letters.first()? | !LOWER;
    all_within(letters, !LOWER, case..=case).then_some(case & LOWER == 0)
}

/// The capital, where that is one character.
pub(super) fn upper_case(cell: char) -> char {
    let mut upper = cell.to_uppercase();
    if upper.len() == 1 { upper.next().unwrap_or(cell) } else { cell }
}

pub(super) fn folded(word: &str) -> String {
    word.chars().map(upper_case).collect()
}

/// Two cells that differ only in case, fit to show in a message.
#[inline]
pub(super) fn in_both_cases(maze: &Maze) -> Option<String> {
    if maze.alphabet.wide.is_empty() && all_upper_case(&maze.codes).is_some() {
        return None;
    }
    letter_in_both_cases(maze)
        .map(|lower| format!("a letter in both cases, {:?} and {lower:?}", upper_case(lower)))
        .or_else(|| word_in_both_cases(&maze.alphabet.words))
}

fn letter_in_both_cases(maze: &Maze) -> Option<char> {
    let has_any = |first: u8| {
        maze.codes.iter().fold(false, |found, code| found | (code.wrapping_sub(first) < 26))
    };
    if maze.alphabet.wide.len() == maze.alphabet.words.len() && !(has_any(b'a') && has_any(b'A')) {
        return None;
    }
    let mut seen = [false; 256];
    maze.codes.iter().for_each(|&code| seen[usize::from(code)] = true);
    let codes = (0..=u8::MAX).filter(|&code| seen[usize::from(code)]);
    let cells: Vec<char> = codes.map(|code| maze.alphabet.decode(code)).collect();
    cells
        .iter()
        .copied()
        .find(|&cell| upper_case(cell) != cell && cells.contains(&upper_case(cell)))
}

fn word_in_both_cases(words: &[Box<str>]) -> Option<String> {
    let lettered = words.iter().filter(|word| word.contains(char::is_alphabetic));
    let mut words: Vec<_> = lettered.map(|word| (folded(word), word)).collect();
    words.sort_unstable();
    let [(_, upper), (_, lower)] = words.array_windows().find(|[a, b]| a.0 == b.0)?;
    Some(format!("a word in both cases, {upper:?} and {lower:?}"))
}
