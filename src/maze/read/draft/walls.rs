//! Which cells of a maze the text of a wall setting names.

use super::letter_case::folded;
use crate::maze::Maze;
use crate::maze::grid::FIRST_STAND_IN;
use crate::maze::read::advice::WORDS;
use crate::maze::read::{Layout, LetterCase, ReadError, ReadErrorKind, Rules, token};

/// The parts of the setting between its commas.
#[derive(Clone)]
pub struct Walls(Vec<String>);

impl Walls {
    pub fn new(text: &str) -> Self {
        match text.split(',').any(str::is_empty) {
            true => Self(vec![text.to_owned()]),
            false => Self(text.split(',').map(|part| part.trim().to_owned()).collect()),
        }
    }

    pub(in crate::maze::read) fn mark(&self, maze: Maze, rules: Rules) -> Result<Maze, ReadError> {
        let (words, is_list) = (&maze.alphabet.words, rules.layout == Some(Layout::List));
        let mut walls = Vec::new();
        for part in &self.0 {
            let part = match rules.letter_case {
                Some(LetterCase::Fold) => folded(part),
                _ => part.clone(),
            };
            let separator = part.chars().find(|&wall| token::separates(wall));
            if let Some(wall) = separator.filter(|_| !is_list || rules.cells_are_words()) {
                let cause = format_args!("{wall:?} separates cells, so it cannot be a wall");
                return Err(ReadError::malformed(0, cause));
            }
            let word = (FIRST_STAND_IN..).zip(words).find(|(_, word)| ***word == part);
            let is_long = part.chars().nth(1).is_some();
            let is_number = is_long && part.parse::<f64>().is_ok();
            if rules.cells_are_words() {
                if word.is_some() || (is_long && part.contains(char::is_alphanumeric)) {
                    walls.extend(word.map(|(stand_in, _)| stand_in));
                    continue;
                }
            } else if word.is_some()
                || (is_list && is_number && (!words.is_empty() || part.starts_with('-')))
            {
                let cause = format_args!(
                    "the wall {part:?} may be one cell, or several that need commas between them"
                );
                let error = ReadError::new(ReadErrorKind::NeedsCells, 0, cause);
                return Err(error.advising("it is one cell", [WORDS]));
            }
            walls.extend(part.chars());
        }
        Ok(maze.with_walls(walls))
    }
}
