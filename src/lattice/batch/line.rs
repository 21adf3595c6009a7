//! The fields of one line of queries.

use crate::text::{self, Fields, is_blank};

/// A spreadsheet writes a number with this many digits after its first as a power of ten.
const SPREADSHEET_EXPONENT: usize = 11;
/// From here on, a float no longer tells whole numbers apart.
const FIRST_INEXACT_FLOAT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// The two numbers of a line that holds nothing else: nearly every line of a large file.
#[inline]
pub fn plain_pair(line: &[u8]) -> Option<[u64; 2]> {
    let (first, [b' ' | b'\t' | b',' | b';', rest @ ..]) = leading_number(line)? else {
        return None;
    };
    let (second, rest) = leading_number(rest)?;
    rest.is_empty().then_some([first, second])
}

/// Up to 19 digits, which cannot overflow, and what follows them.
#[inline]
fn leading_number(bytes: &[u8]) -> Option<(u64, &[u8])> {
    let (mut number, mut len) = (0, 0);
    for byte in bytes.iter().take(19).take_while(|byte| byte.is_ascii_digit()) {
        (number, len) = (10 * number + u64::from(byte - b'0'), len + 1);
    }
    (len > 0).then(|| (number, &bytes[len..]))
}

pub struct Splitter {
    semicolons: Fields,
    spaces: Fields,
    commas: Fields,
    /// Under a heading with further columns, which may hold any text, only its delimiter parts fields.
    headed: Option<Fields>,
}

impl Splitter {
    pub fn new() -> Self {
        let [semicolons, spaces, commas] = b"; ,".map(Fields::new);
        Self { semicolons, spaces, commas, headed: None }
    }

    /// The fields of any line. A comment, wrapping and an empty row have none.
    ///
    /// A comma may also group digits, so it separates only where no semicolon or space does.
    pub fn split(&mut self, line: &str) -> Vec<&str> {
        let line = line.trim_matches(is_blank);
        self.headed = self.headed.take().or_else(|| wide_heading(line));
        // A comment needs its space, because a spreadsheet writes a broken cell as `#N/A`.
        if line == "#" || line.starts_with("# ") || text::is_wrapping(line) {
            Vec::new()
        } else if let Some(headed) = &mut self.headed {
            headed.split(line)
        } else if line.contains(';') {
            self.semicolons.split(line)
        } else if line.contains(is_blank) {
            let words = line.split(is_blank).map(|word| word.trim_matches(','));
            self.spaces.split(&Vec::from_iter(words.filter(|word| !word.is_empty())).join(" "))
        } else {
            self.commas.split(line)
        }
    }
}

/// What splits the rows below, if `line` is such as `x,y,name`.
fn wide_heading(line: &str) -> Option<Fields> {
    line.trim_start_matches('"').chars().next().filter(char::is_ascii_alphabetic)?;
    let mut fields = Fields::new(line.bytes().find(|byte| b",;\t".contains(byte))?);
    (fields.split(line).len() > 2).then_some(fields)
}

/// The number that a field spells, unless a program has rounded it or made a date of it.
pub fn intact(field: &str) -> Result<&str, String> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_inexact = || field.parse().is_ok_and(|value: f64| value >= FIRST_INEXACT_FLOAT);
    // A data frame writes whole numbers so. More zeros could be thousands.
    let whole = field.strip_suffix(".0").filter(|whole| !whole.is_empty());
    let is_rounded = match field.split_once(['e', 'E']) {
        Some((mantissa, power)) if let Ok(exponent) = power.parse::<usize>() => {
            let places = mantissa.split_once(['.', ',']).map_or(0, |(_, places)| places.len());
            // People type `2.5e9`, and mean it. Programs write a sign, or many places.
            let is_written = power.starts_with('+') || places >= 5;
            let lacks_digits =
                places < exponent && (places > 0 || exponent >= SPREADSHEET_EXPONENT);
            is_written && (lacks_digits || is_inexact())
        }
        _ => whole.is_some() && is_inexact(),
    };
    let dashes = field.matches('-').count();
    if is_rounded {
        Err("it may have been rounded by a spreadsheet or as a float; save all its digits".into())
    } else if dashes + usize::from(field.starts_with('0')) > 1 && field.split('-').all(is_digits) {
        Err("a spreadsheet may have made a date of it; save it as a number".into())
    } else {
        Ok(whole.unwrap_or(field))
    }
}
