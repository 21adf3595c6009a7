//! The names on a line of a graph.

use super::{Fault, is_blank, is_comma};

pub struct Name {
    pub text: String,
    /// It has several parts in brackets, as NetworkX writes the points of a grid: `(0, 1)`.
    pub is_tuple: bool,
}

/// At most two.
pub fn names(line: &[u8]) -> Result<Vec<Name>, Fault> {
    let line = opaque_text(line);
    let (mut names, mut found) = (Vec::new(), 0);
    let mut rest = line.trim_start_matches(is_separator);
    while !rest.is_empty() && !rest.starts_with('#') {
        if rest.starts_with('{') || rest.starts_with("\"{") {
            let (_, after) = rest.rsplit_once('}').ok_or(Fault::Unclosed { opening: '{' })?;
            let after = after.trim_start_matches(|it| is_separator(it) || it == '"');
            if found == 0 || !(after.is_empty() || after.starts_with('#')) {
                return Err(Fault::MisplacedData);
            }
            break;
        }
        let (name, after) = first_name(rest)?;
        if !name.text.is_empty() {
            found += 1;
            names.extend((found <= 2).then_some(name));
        }
        rest = after.trim_start_matches(is_separator);
    }
    if found > 2 { Err(Fault::TooManyNames { found }) } else { Ok(names) }
}

/// Names are only ever compared, so a byte that is not UTF-8 needs no meaning, just a private
/// character of its own.
fn opaque_text(bytes: &[u8]) -> String {
    let private = |&byte: &u8| char::from_u32(0x10_0000 + u32::from(byte));
    let chunks = bytes.utf8_chunks();
    chunks
        .flat_map(|it| it.valid().chars().chain(it.invalid().iter().filter_map(private)))
        .collect()
}

fn is_separator(character: char) -> bool {
    is_blank(character) || is_comma(character)
}

fn first_name(text: &str) -> Result<(Name, &str), Fault> {
    if let Some(quoted) = text.strip_prefix('"') {
        let (name, rest) = quoted.split_once('"').ok_or(Fault::Unclosed { opening: '"' })?;
        let name = name.trim_matches(is_blank);
        let text =
            if name.starts_with(['(', '[']) { name.replace(is_blank, "") } else { name.into() };
        return Ok((Name { text, is_tuple: false }, rest));
    }
    let opening = text.chars().next().filter(|first| matches!(first, '(' | '['));
    let mut depth = 0usize;
    let end = text.find(|character| {
        match character {
            '(' | '[' if opening.is_some() => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && (is_separator(character) || character == '#')
    });
    if let Some(opening) = opening.filter(|_| depth > 0) {
        return Err(Fault::Unclosed { opening });
    }
    let (name, rest) = text.split_at(end.unwrap_or(text.len()));
    Ok((Name { text: name.replace(is_blank, ""), is_tuple: name.contains(is_separator) }, rest))
}
