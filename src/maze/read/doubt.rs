//! Whether the top of a maze with no header may be something else.

use std::io::Read;

use super::advice::BARE;
use super::letter_case::all_upper_case;
use super::lines::Lines;
use super::{ReadError, Rules};

#[derive(Clone, Copy)]
pub(super) enum Doubt {
    Title,
    ColumnNames,
    DoubleSpacing,
}

impl Doubt {
    pub fn on_line(self, line: u64) -> ReadError {
        let (cause, condition) = match self {
            Self::Title => ("this may be a title to remove, or the first row", "it is a row"),
            Self::ColumnNames => {
                ("these may be column names to remove, or the first row", "they are a row")
            }
            Self::DoubleSpacing => (
                "this may start a run of one-row mazes, or one double-spaced maze",
                "each row is a maze",
            ),
        };
        ReadError::ambiguous(line, cause).advising(condition, [BARE])
    }

    /// `top` and `below` hold the first byte of each cell.
    pub fn about_first_row(
        (top, below): (&[u8], &[u8]),
        top_is_separated: bool,
        rest_are_separated: bool,
        rules: Rules,
    ) -> Option<Self> {
        let counts_from =
            |first| top.iter().map(u8::to_ascii_uppercase).eq((first..=b'Z').take(top.len()));
        let is_numbered = || match below.iter().any(u8::is_ascii_digit) {
            true => counts_from(b'0') && top.len() > 2,
            false => counts_from(b'0') || counts_from(b'1'),
        };
        if top_is_separated && (counts_from(b'A') || (top[0].is_ascii_digit() && is_numbered())) {
            return Some(Self::ColumnNames);
        }
        (stands_out(top, below, rules) || (rest_are_separated && !top_is_separated))
            .then_some(Self::Title)
    }

    /// Looks at the maze that follows a maze of one row.
    pub fn about_lone_row(
        lines: &mut Lines<impl Read>,
        row: &[u8],
        rules: Rules,
    ) -> Result<Option<Self>, ReadError> {
        if !lines.seek()? {
            return Ok(None);
        }
        let is_cell = |byte: &u8| byte.is_ascii_alphabetic() || !rules.letters_only();
        let next_row: Vec<u8> = lines.rest().iter().copied().filter(is_cell).collect();
        if stands_out(row, &next_row, rules) {
            return Ok(Some(Self::Title));
        }
        while lines.advance()? && lines.at_comment() {}
        Ok(lines.rest().is_empty().then_some(Self::DoubleSpacing))
    }
}

/// Whether `top` is letters, and what is `below` is in the other case or has none.
fn stands_out(top: &[u8], below: &[u8], rules: Rules) -> bool {
    if rules.letters_only() {
        return all_upper_case(below).is_some_and(|upper| all_upper_case(top) != Some(upper));
    }
    top.iter().all(u8::is_ascii_alphabetic)
        && match &below.iter().copied().filter(u8::is_ascii_alphabetic).collect::<Vec<_>>()[..] {
            [] => top.iter().any(|&letter| letter != top[0]),
            letters => stands_out(top, letters, Rules::default()),
        }
}
