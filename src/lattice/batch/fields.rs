//! The fields of one line of queries.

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

/// The fields of any line, without quotes or `.0`. A comment, a Markdown fence, and a spreadsheet's
/// `sep=` line or empty row have none.
///
/// A comma may also group digits, so it separates only where no semicolon or space does.
pub fn split(line: &str) -> Vec<&str> {
    let line = line.trim();
    // A comment needs its space, because a spreadsheet writes a broken cell as `#N/A`.
    if line == "#" || ["# ", "```", "sep="].iter().any(|start| line.starts_with(start)) {
        return Vec::new();
    }
    let is_spaced = !line.contains(';') && line.contains(char::is_whitespace);
    let separator = if line.contains(';') { ';' } else { ',' };
    let mut quoted = false;
    let fields = line.split(|next: char| {
        quoted ^= next == '"';
        !quoted && if is_spaced { next.is_whitespace() } else { next == separator }
    });
    let mut fields: Vec<&str> = match is_spaced {
        true => fields.map(|it| it.trim_matches(',')).filter(|it| !it.is_empty()).collect(),
        false => fields.map(str::trim).collect(),
    };
    for field in &mut fields {
        *field = field.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(field);
        // A data frame writes whole numbers so. More zeros could be thousands.
        *field = field.strip_suffix(".0").filter(|it| !it.is_empty()).unwrap_or(field);
    }
    // A spreadsheet pads its rows with empty cells.
    while fields.pop_if(|field| field.is_empty()).is_some() {}
    fields
}
