//! The text that a string or a number in a list stands for.

use super::{all_letters, all_printable, count_chars};

#[derive(Clone, Copy)]
pub enum Item<'a> {
    /// With its number of characters.
    String(&'a [u8], usize),
    /// Or a truth value.
    Number(&'a [u8]),
}

impl<'a> Item<'a> {
    /// A line end, which reading a file into a list leaves at the end of each row, is dropped.
    pub fn of_string(text: &'a [u8]) -> Self {
        let text = text.strip_suffix(b"\r\n").or(text.strip_suffix(b"\n")).unwrap_or(text);
        Self::String(text, count_chars(text))
    }

    /// Java prints strings without quotes. In code, a name is a variable.
    pub fn of_word(word: &'a [u8], is_code: bool) -> Option<Self> {
        match word {
            b"true" | b"false" | b"True" | b"False" => Some(Self::Number(word)),
            b"null" | b"None" | b"undefined" | b"NaN" | b"nan" | b"Infinity" => None,
            _ if !all_letters(word) => number(word).map(Self::Number),
            _ => (word.len() == 1 || !is_code).then_some(Self::String(word, word.len())),
        }
    }

    /// The short cut past the tokens, for nearly all of most lists: an ASCII string without escapes
    /// or a plain whole number at the start of `text`, and what follows it.
    #[inline(always)]
    pub fn plain(text: &'a [u8]) -> Option<(Self, &'a [u8])> {
        match text {
            [
                open @ (b'"' | b'\''),
                cell @ (b'('..=b'[' | b']'..=b'~' | b'#'),
                close,
                rest @ ..,
            ] if open == close => Some((Self::String(std::slice::from_ref(cell), 1), rest)),
            [quote @ (b'"' | b'\''), inside @ ..] => {
                let (string, rest) = inside.split_at(memchr::memchr2(*quote, b'\\', inside)?);
                (rest[0] == *quote && !string.is_empty() && all_printable(string))
                    .then(|| (Self::String(string, string.len()), &rest[1..]))
            }
            [b'0'..=b'9', b',', ..] | [b'0', ..] => Some((Self::Number(&text[..1]), &text[1..])),
            [b'1'..=b'9', ..] => {
                let (number, rest) = text.split_at(digits(text));
                Some((Self::Number(number), rest))
            }
            _ => None,
        }
    }
}

/// Adds the cells at the start of `text` that are spelt as `model` is, a cell and its comma such as
/// `"a", ` or `1,`. Gives their length.
pub fn take_alike(model: &[u8], text: &[u8], cells: &mut Vec<u8>) -> usize {
    let at = usize::from(!model[0].is_ascii_digit());
    let fits =
        |cell: u8| if at == 0 { cell.is_ascii_digit() } else { cell.is_ascii_alphanumeric() };
    let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
    if model.len() > 7 || model.contains(&b'\n') {
        return 0;
    }
    let (mask, mut len) = (((1 << (8 * model.len())) - 1) & !(0xff << (8 * at)), 0);
    let expected = word(model) & mask;
    while let Some(&next) = text[len..].first_chunk()
        && u64::from_le_bytes(next) & mask == expected
        && fits(next[at])
    {
        cells.push(next[at]);
        len += model.len();
    }
    len
}

fn digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// The one spelling that a decimal number shares with its equals, so that `1.0` matches `1`.
fn number(word: &[u8]) -> Option<&[u8]> {
    let unsigned = word.strip_prefix(b"-").unwrap_or(word);
    let dropped = match unsigned.split_at(digits(unsigned)) {
        // C and Java read a leading zero as octal.
        ([] | [b'0', _, ..], _) => return None,
        (_, []) => 0,
        (_, [b'.', places @ ..]) if digits(places) == places.len() => {
            let zeros = places.iter().rev().take_while(|&&digit| digit == b'0').count();
            zeros + usize::from(zeros == places.len())
        }
        _ => return None,
    };
    let number = &word[..word.len() - dropped];
    Some(if number == b"-0" { b"0" } else { number })
}
