//! Finding a letter that a maze has in both cases.

use crate::maze::Maze;
use crate::text::{LOWER, all_within};

/// Whether ASCII letters are all in upper case, or all in lower case, or `None` for a mixture.
#[inline]
pub fn all_upper_case(letters: &[u8]) -> Option<bool> {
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

/// Two cells that differ only in case.
#[inline]
pub(super) fn in_both_cases(maze: &Maze) -> Option<[String; 2]> {
    let Maze { codes, alphabet, .. } = maze;
    let has_any =
        |first: u8| codes.iter().fold(false, |any, it| any | (it.wrapping_sub(first) < 26));
    let is_in_one_case = all_upper_case(codes).is_some() || !(has_any(b'a') && has_any(b'A'));
    let is_caseless = |word: &str| !word.contains(char::is_alphabetic);
    if is_in_one_case
        && alphabet.wide.len() == alphabet.words.len()
        && alphabet.words.iter().all(|word| is_caseless(word))
    {
        return None;
    }
    let mut seen = [false; 256];
    codes.iter().for_each(|&code| seen[usize::from(code)] = true);
    let codes = (0..=u8::MAX).filter(|&code| seen[usize::from(code)]);
    let cells = codes.map(|code| alphabet.spell([alphabet.decode(code)]));
    let mut cells: Vec<_> = cells.map(|cell| (folded(&cell), cell)).collect();
    cells.sort_unstable();
    cells.array_windows().find(|[a, b]| a.0 == b.0).map(|pair| pair.clone().map(|(_, cell)| cell))
}
