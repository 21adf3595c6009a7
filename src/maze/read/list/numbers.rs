//! A whole row of numbers at once. They are so short that taking each by itself is slow, and with no
//! early exit these loops vectorise.

/// Fewer bytes than this are not worth it.
const SHORTEST_RUN: usize = 32;

/// The start of `input` up to its last comma before `closer`, if that is long and holds only whole
/// numbers with no leading zero, with `,` or `, ` between them.
pub(super) fn run(input: &[u8], closer: u8) -> Option<&[u8]> {
    let ([b'1'..=b'9', ..] | [b'0', b',', ..]) = input else { return None };
    let row = &input[..memchr::memchr(closer, input).unwrap_or(input.len())];
    let run = &row[..=memchr::memrchr(b',', row).filter(|&last| last >= SHORTEST_RUN)?];
    (run[run.len() - 2].is_ascii_digit() && all_fit(run)).then_some(run)
}

/// Whether each byte but the first and last may stand between its neighbours.
#[inline(never)]
fn all_fit(run: &[u8]) -> bool {
    let triples = run.iter().zip(&run[1..]).zip(&run[2..]);
    triples.fold(0, |odd, ((&before, &byte), &after)| odd | u8::from(!fits(before, byte, after)))
        == 0
}

#[inline(always)]
fn fits(before: u8, byte: u8, after: u8) -> bool {
    let is_digit = |byte: u8| byte.wrapping_sub(b'0') < 10;
    let is_leading_zero = (byte == b'0') & !is_digit(before) & is_digit(after);
    (is_digit(byte) & !is_leading_zero)
        | ((byte == b',') & is_digit(before))
        | ((byte == b' ') & (before == b','))
}

/// Adds the numbers of a run to `out`, each followed by `end`, and counts them.
pub(super) fn copy(run: &[u8], end: u8, out: &mut Vec<u8>) -> usize {
    let start = out.len();
    out.extend(run.iter().map(|&byte| if byte == b',' { end } else { byte }));
    if run.contains(&b' ') {
        let mut kept = start;
        for at in start..out.len() {
            let byte = out[at];
            out[kept] = byte;
            kept += usize::from(byte != b' ');
        }
        out.truncate(kept);
    }
    memchr::memchr_iter(b',', run).count()
}
