//! Checking input against a judge's statement. It is read as a solution would read it, as words
//! between white space, so nothing that the usual reader forgives gets through.

use super::judge::Judge;

/// Several times the largest input that any judge allows.
pub const MAX_BYTES: usize = 1 << 24;

/// Fails with the line and the rule that it breaks.
pub fn check(judge: Judge, text: &[u8]) -> Result<(), String> {
    if text.len() > MAX_BYTES {
        return Err(judge.rule("allows no input of over 16 MiB"));
    }
    let mut words = (1..).zip(text.split(|&byte| byte == b'\n')).flat_map(|(line, text)| {
        let words = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        words.map(move |word| (line, word))
    });
    let mut line = 1_u64;
    let mut next = || words.next().map(|(number, word)| (line = number, word).1);
    let outcome = check_words(judge, &mut next);
    outcome.map_err(|rule| format!("line {line}: {rule}"))
}

fn check_words<'a>(
    judge: Judge,
    next: &mut impl FnMut() -> Option<&'a [u8]>,
) -> Result<(), String> {
    let cases = if judge == Judge::Hdu { header(judge, next())? } else { 1 };
    judge.check_cases(cases as u64)?;
    for _ in 0..cases {
        let rows = header(judge, next())?;
        let cols = if judge.wants_squares() { rows } else { header(judge, next())? };
        judge.check_size(rows, cols)?;
        for row in 0..rows {
            let word =
                next().ok_or_else(|| judge.rule(format_args!("wants {rows} rows, not {row}")))?;
            if row == 0 && judge.wants_squares() && word.iter().all(u8::is_ascii_digit) {
                return Err(judge.rule("wants a square of capitals, under one number"));
            }
            check_row(judge, word, cols)?;
        }
    }
    next().map_or(Ok(()), |_| Err(judge.rule("allows nothing after the last maze")))
}

fn header(judge: Judge, word: Option<&[u8]>) -> Result<usize, String> {
    let word = word.ok_or_else(|| judge.rule("wants another maze, and the input has ended"))?;
    let digits = str::from_utf8(word).ok().filter(|_| word.iter().all(u8::is_ascii_digit));
    let digits = digits.ok_or_else(|| match word.is_ascii() {
        true => judge.rule("wants a plain number here"),
        false => judge.rule("wants plain ASCII, with no byte order mark"),
    })?;
    Ok(digits.parse().unwrap_or(usize::MAX))
}

fn check_row(judge: Judge, word: &[u8], cols: usize) -> Result<(), String> {
    let (first, name) = judge.letters();
    if let Some(byte) = word.iter().find(|byte| !(first..first + 26).contains(byte)) {
        return Err(judge.rule(format_args!("allows only {name}, not '{}'", byte.escape_ascii())));
    }
    match word.len() {
        len if len == cols => Ok(()),
        len => {
            Err(judge.rule(format_args!("wants each row as one word of {cols} letters, not {len}")))
        }
    }
}
