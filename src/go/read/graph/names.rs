//! The names on a line of a graph.

use std::borrow::Cow;

use crate::go::read::Fault;
use crate::text::{is_blank, is_garbage};

/// What programs and people write where there is nothing.
pub const MISSING: [&str; 11] =
    ["None", "none", "null", "NULL", "nil", "NaN", "nan", "NA", "<NA>", "N/A", "n/a"];

pub struct Name<'a> {
    pub text: Cow<'a, str>,
    pub is_quoted: bool,
    /// It has several parts in brackets, as NetworkX writes the points of a grid: `(0, 1)`.
    pub is_tuple: bool,
    /// Nothing but spaces stand before it, and no comma, semicolon or tab.
    pub follows_space: bool,
}

impl Name<'_> {
    pub fn is_number(&self) -> bool {
        !self.text.starts_with(char::is_alphabetic) && self.text.parse::<f64>().is_ok()
    }

    /// An arrow, a bullet, another language's comment, or a word for nothing.
    pub fn refuse_if_odd(&self) -> Result<(), Fault> {
        let is_symbol = |it| "-<>=/*|%:.–—→←↔∅".contains(it);
        let is_odd = self.text.chars().all(is_symbol)
            || ["->", "→"].iter().any(|arrow| self.text.contains(arrow))
            || MISSING.contains(&&*self.text);
        match is_odd && !self.is_quoted {
            true => Err(Fault::OddName { word: self.text.to_string() }),
            false => Ok(()),
        }
    }
}

/// Whether a name is unlike `a-b`, and unlike the first row of a matrix.
pub fn is_plain(name: &str) -> bool {
    name.chars().all(char::is_alphanumeric) && (name.len() == 1 || !name.starts_with('0'))
}

pub fn is_separator(character: char) -> bool {
    is_blank(character) || matches!(character, ',' | ';')
}

/// The names up to a comment, or up to NetworkX's `{…}`.
pub fn split(line: &str) -> Result<Vec<Name<'_>>, Fault> {
    let (mut names, mut rest) = (Vec::new(), line);
    loop {
        let start = rest.trim_start_matches(is_separator);
        if start.is_empty() || start.starts_with('#') {
            return Ok(names);
        }
        if start.starts_with('{') || start.starts_with("\"{") {
            if names.is_empty() {
                return Err(Fault::Dictionary);
            }
            let (_, after) = start.rsplit_once('}').ok_or(Fault::Unclosed { opening: '{' })?;
            let after = after.trim_start_matches(|it| is_separator(it) || it == '"');
            let ends_line = after.is_empty() || after.starts_with('#');
            return if ends_line { Ok(names) } else { Err(Fault::MisplacedData) };
        }
        let follows_space = !rest[..rest.len() - start.len()].contains([',', ';', '\t']);
        let (name, after) = first_name(start)?;
        if name.text.contains(is_garbage) {
            return Err(Fault::NotText);
        }
        names.extend((!name.text.is_empty()).then_some(Name { follows_space, ..name }));
        rest = after;
    }
}

/// Refuses `New York,Boston`, if the space is among the first `used` names. Numbers have no spaces
/// in them, and may have a decimal comma.
pub fn refuse_spaced(names: &[Name], used: usize) -> Result<(), Fault> {
    let gaps = || {
        names.array_windows().enumerate().filter(|(_, [a, b])| !(a.is_number() && b.is_number()))
    };
    let is_loose = |name: &Name| !name.is_quoted && !name.is_tuple;
    let has_space =
        gaps().any(|(at, [a, b])| at < used && b.follows_space && is_loose(a) && is_loose(b));
    if has_space && gaps().any(|(_, [_, b])| !b.follows_space) {
        Err(Fault::SpacedName)
    } else {
        Ok(())
    }
}

pub fn first_name(text: &str) -> Result<(Name<'_>, &str), Fault> {
    let name = |text, is_quoted, is_tuple| Name { text, is_quoted, is_tuple, follows_space: true };
    if let Some(quoted) = text.strip_prefix('"') {
        let (inside, rest) = quoted.split_once('"').ok_or(Fault::Unclosed { opening: '"' })?;
        return Ok((name(tidied(inside.trim_matches(is_blank)), true, false), rest));
    }
    let opening = text.chars().next().filter(|first| matches!(first, '(' | '['));
    let mut depth = 0usize;
    let end = text.find(|character| {
        match character {
            '(' | '[' if opening.is_some() => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && is_separator(character)
    });
    if let Some(opening) = opening.filter(|_| depth > 0) {
        return Err(Fault::Unclosed { opening });
    }
    let (word, rest) = text.split_at(end.unwrap_or(text.len()));
    Ok((name(tidied(word), false, word.contains(is_separator)), rest))
}

/// `(0, 1)` is `(0,1)`.
fn tidied(name: &str) -> Cow<'_, str> {
    if name.starts_with(['(', '[']) { name.replace(is_blank, "").into() } else { name.into() }
}
