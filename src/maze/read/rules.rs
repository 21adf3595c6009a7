//! What a reader can be told about its input.

/// How mazes are laid out in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// The number of mazes, then each maze under `N` or `ROWS COLS`.
    Cases,
    /// `N`, then the rows of one maze.
    Square,
    /// `ROWS COLS`, then the rows of one maze.
    Rectangle,
    /// Rows only, with blank lines between mazes.
    Bare,
    /// An array as JSON, Python, C, Java or JavaScript writes it: rows of cells, rows as strings,
    /// or a list of such mazes.
    List,
}

/// What it means when a maze has one letter in both cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LetterCase {
    /// They are one letter. Every cell is read as upper case.
    Fold,
    /// They are different letters.
    Keep,
}

/// What one cell is. A number in a list is always one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cells {
    /// Each character.
    Characters,
    /// Whatever stands between separators, such as `10` and `11`.
    Words,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Rules {
    pub layout: Option<Layout>,
    pub layout_is_given: bool,
    pub cells: Option<Cells>,
    pub letter_case: Option<LetterCase>,
    pub has_walls: bool,
}

impl Rules {
    /// What one cell is outside a list.
    pub fn cell(self) -> Cells {
        self.cells.unwrap_or(Cells::Characters)
    }

    pub fn cells_are_words(self) -> bool {
        self.cells == Some(Cells::Words)
    }

    /// Whether cells must be ASCII letters, since nothing says that anything else could be one.
    pub fn letters_only(self) -> bool {
        self.allows_comments() && !self.cells_are_words()
    }

    pub fn allows_comments(self) -> bool {
        !self.layout_is_given && !self.has_walls
    }
}
