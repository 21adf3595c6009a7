//! Lines that wrap a maze and are no part of it: comments, Markdown fences, and the `sep=` line with
//! which a spreadsheet names its delimiter.

use super::{Rules, token};

pub(super) fn is_comment(line: &[u8]) -> bool {
    matches!(line, [b'#', ..] | [b's', b'e', b'p', b'=', _])
}

/// How far the wrapping has come.
#[derive(Clone, Copy, Default)]
pub(super) enum Wrapping {
    #[default]
    AtStart,
    /// The last line named a delimiter that does not separate cells.
    ForeignDelimiter(u8),
    Unfenced,
    InFence,
    AfterFence,
}

impl Wrapping {
    /// Whether the next line that is not blank is wrapping, or why it cannot be read.
    #[inline]
    pub fn takes(&mut self, line: &[u8], rules: Rules) -> Result<bool, &'static str> {
        match (*self, line) {
            (Self::Unfenced | Self::InFence, [first, ..]) if !b"`~".contains(first) => Ok(false),
            _ => self.takes_rare(line, rules),
        }
    }

    #[cold]
    fn takes_rare(&mut self, line: &[u8], rules: Rules) -> Result<bool, &'static str> {
        // Under a given layout, a row may be made of backticks.
        let may_be_fence = !rules.layout_is_given || !matches!(self, Self::Unfenced);
        if may_be_fence && is_fence(line, rules) {
            *self = if matches!(self, Self::InFence) { Self::AfterFence } else { Self::InFence };
            return Ok(true);
        }
        match *self {
            Self::InFence => {}
            Self::AfterFence if rules.allows_comments() && is_comment(line) => {}
            Self::AfterFence => return Err("this text is outside the fence; remove it"),
            Self::ForeignDelimiter(delimiter) if line.contains(&delimiter) => {
                return Err("the delimiter that `sep=` names is not read; save with commas");
            }
            Self::AtStart if let Some(delimiter) = named_delimiter(line) => {
                *self = delimiter.map_or(Self::Unfenced, Self::ForeignDelimiter);
                return Ok(true);
            }
            _ => *self = Self::Unfenced,
        }
        Ok(false)
    }
}

/// Three or more marks, and perhaps the name of a language. Tildes make good cells, so they count
/// only where cells are letters.
fn is_fence(line: &[u8], rules: Rules) -> bool {
    let is_made_of = |mark: u8| {
        let marks = line.iter().take_while(|&&byte| byte == mark).count();
        marks >= 3 && token::words(&line[marks..]).flatten().all(u8::is_ascii_alphanumeric)
    };
    is_made_of(b'`') || (rules.letters_only() && is_made_of(b'~'))
}

/// For a `sep=` line, the delimiter that it names if that is not a separator anyway.
fn named_delimiter(line: &[u8]) -> Option<Option<u8>> {
    let (key, value) = line.split_at_checked(4)?;
    let mut marks = token::words(value).flatten().copied();
    let delimiter = marks.next();
    let is_delimiter = delimiter.is_none_or(|mark| mark.is_ascii_punctuation());
    (key.eq_ignore_ascii_case(b"sep=") && is_delimiter && marks.next().is_none())
        .then_some(delimiter)
}
