//! What the byte of each cell stands for.

use std::ops::{Deref, DerefMut};

use super::{FIRST_STAND_IN, MazeError};

/// The code of the first character outside ASCII that a maze holds.
const FIRST_WIDE_CODE: u8 = 128;

/// ASCII stands for itself; other characters are numbered as they appear. No cell has the code of
/// a control character, which leaves those free to mark places where no walker may be.
///
/// Most mazes need no table, and batches hold many of them, so one is made only when it is changed.
#[derive(Clone, Debug, Default, Eq)]
pub(in crate::maze) struct Alphabet(Option<Box<Table>>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::maze) struct Table {
    pub wide: Vec<char>,
    /// What the characters from [`FIRST_STAND_IN`] on stand for.
    pub words: Vec<Box<str>>,
    /// The codes of the cells that no path may enter, in ascending order.
    pub walls: Vec<u8>,
}

impl Deref for Alphabet {
    type Target = Table;

    #[inline]
    fn deref(&self) -> &Table {
        static EMPTY: Table = Table { wide: Vec::new(), words: Vec::new(), walls: Vec::new() };
        self.0.as_deref().unwrap_or(&EMPTY)
    }
}

impl DerefMut for Alphabet {
    fn deref_mut(&mut self) -> &mut Table {
        self.0.get_or_insert_default()
    }
}

impl PartialEq for Alphabet {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Alphabet {
    pub fn encode(&mut self, cell: char) -> Result<u8, MazeError> {
        if cell.is_control() || cell == char::REPLACEMENT_CHARACTER {
            return Err(MazeError::NotACell(cell));
        }
        if cell.is_ascii() {
            return Ok(cell as u8);
        }
        let index = self.wide.iter().position(|&known| known == cell).unwrap_or_else(|| {
            self.wide.push(cell);
            self.wide.len() - 1
        });
        u8::try_from(usize::from(FIRST_WIDE_CODE) + index).map_err(|_| MazeError::TooManyCharacters)
    }

    /// The code that a cell of this character has, if the maze may hold one.
    pub fn code_of(&self, cell: char) -> Option<u8> {
        if cell.is_ascii() {
            return (!cell.is_control()).then_some(cell as u8);
        }
        (FIRST_WIDE_CODE..=u8::MAX)
            .zip(&self.wide)
            .find(|(_, wide)| **wide == cell)
            .map(|(code, _)| code)
    }

    /// Cells as text, with spaces between them if the maze has words.
    pub fn spell(&self, cells: impl IntoIterator<Item = char>) -> String {
        if self.words.is_empty() {
            return cells.into_iter().collect();
        }
        let text = |cell: char| match (cell as usize).checked_sub(FIRST_STAND_IN as usize) {
            Some(index) => self.words[index].to_string(),
            None => cell.to_string(),
        };
        cells.into_iter().map(text).collect::<Vec<_>>().join(" ")
    }

    pub fn decode(&self, code: u8) -> char {
        code.checked_sub(FIRST_WIDE_CODE).map_or(code.into(), |index| self.wide[usize::from(index)])
    }
}
