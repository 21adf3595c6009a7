//! Numbers, sizes and amounts as people type them. Everything is read exactly or refused.

use std::ops::RangeInclusive;
use std::time::Duration;

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use gridcount::{Count, Modulus};

/// A power may have this many bits, about 1.2 million digits.
const MAX_POWER_BITS: usize = 1 << 22;
/// The most threads that a plan may be for.
const MAX_THREADS: usize = 1 << 14;
const NUMBER_HINT: &str = "expected a whole number, such as 1000000007, 1e9+7 or 2^61-1";
const SUM_HINT: &str = "expected one number, and not a sum or a difference";

/// A sum of terms such as `1_000`, `1e9`, `2.5e3` and `2^61`.
pub fn integer(text: &str) -> Result<IBig, String> {
    terms(text).try_fold(IBig::ZERO, |sum, text| {
        let value = IBig::from(term(text.strip_prefix(['+', '-']).unwrap_or(text).trim())?);
        Ok(if text.starts_with('-') { sum - value } else { sum + value })
    })
}

/// Each with its sign. The sign in `1e+9` belongs to the exponent.
fn terms(text: &str) -> impl Iterator<Item = &str> {
    let text = text.trim();
    let signs = text.match_indices(['+', '-']).map(|(at, _)| at);
    let ends = signs.filter(|&at| at > 0 && !text[..at].ends_with(['e', 'E'])).chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end)..end]))
}

fn term(text: &str) -> Result<UBig, String> {
    if let Some((base, exponent)) = text.split_once('^') {
        return power(&digits(base)?, &digits(exponent)?);
    }
    let Some((mantissa, exponent)) = text.split_once(['e', 'E']) else {
        return digits(text);
    };
    let (scaled, unit) = decimal(mantissa)?;
    let exponent = digits(exponent.strip_prefix('+').unwrap_or(exponent))?;
    let value = scaled * power(&UBig::from(10u8), &exponent)?;
    if !(&value % &unit).is_zero() {
        return Err(format!("{text} is not a whole number"));
    }
    Ok(value / unit)
}

fn power(base: &UBig, exponent: &UBig) -> Result<UBig, String> {
    match usize::try_from(exponent) {
        Ok(exponent) if base.bit_len().saturating_mul(exponent) <= MAX_POWER_BITS => {
            Ok(base.pow(exponent))
        }
        _ => Err("the power is too large".to_owned()),
    }
}

/// Decimal digits, grouped by `_` anywhere or by `,` in threes. `1,5` may be a fraction or a pair.
fn digits(text: &str) -> Result<UBig, String> {
    let mut groups = text.split(',');
    let first = groups.next().unwrap_or_default();
    let in_threes = !text.contains(',')
        || (first.len() <= 3 && !text.contains('_') && groups.all(|group| group.len() == 3));
    let well_formed = text
        .split([',', '_'])
        .all(|group| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit()));
    let value = text.replace([',', '_'], "").parse().ok();
    value.filter(|_| in_threes && well_formed).ok_or_else(|| NUMBER_HINT.to_owned())
}

/// `2.50` as the fraction 250 / 100.
fn decimal(text: &str) -> Result<(UBig, UBig), String> {
    let Some((whole, fraction)) = text.split_once('.') else {
        return Ok((digits(text)?, UBig::ONE));
    };
    if fraction.contains([',', '_']) {
        return Err(NUMBER_HINT.to_owned());
    }
    let unit = UBig::from(10u8).pow(fraction.len());
    Ok((digits(whole)? * &unit + digits(fraction)?, unit))
}

fn natural(text: &str) -> Result<UBig, String> {
    UBig::try_from(integer(text)?).map_err(|_| "it must not be negative".to_owned())
}

pub fn count(text: &str) -> Result<Count, String> {
    Ok(Count::from_le_bytes(&natural(text)?.to_le_bytes()))
}

/// A number that fits the unsigned type `T`.
pub fn number<T: TryFrom<UBig>>(text: &str) -> Result<T, String> {
    T::try_from(natural(text)?)
        .map_err(|_| format!("it is too large: it must be below 2^{}", 8 * size_of::<T>()))
}

/// A size, or how many there are of something. `9-5` is more likely a board or a range than 4.
pub fn positive<T: TryFrom<UBig>>(text: &str) -> Result<T, String> {
    refuse_sum(text)?;
    if integer(text)? < IBig::ONE {
        return Err("it must be at least 1".to_owned());
    }
    number(text)
}

pub fn refuse_sum(text: &str) -> Result<(), String> {
    match terms(text).count() {
        1 => Ok(()),
        _ => Err(SUM_HINT.to_owned()),
    }
}

pub fn modulus(text: &str) -> Result<Modulus, String> {
    let value = u128::try_from(integer(text)?).unwrap_or(u128::MAX);
    Modulus::new(value).map_err(|error| error.to_string())
}

pub fn threads(text: &str) -> Result<usize, String> {
    refuse_sum(text)?;
    let threads = usize::try_from(integer(text)?).ok();
    threads
        .filter(|it| (1..=MAX_THREADS).contains(it))
        .ok_or_else(|| format!("it must be from 1 to {MAX_THREADS}"))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub rows: u32,
    pub cols: u32,
}

/// `9` or `9x13`.
pub fn size(text: &str) -> Result<Size, String> {
    let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |side| side_of(side, "a size, such as 9 or 9x13");
    Ok(Size { rows: side(rows)?, cols: side(cols)? })
}

/// `1..12`, with both ends included, or a single number.
pub fn range(text: &str) -> Result<RangeInclusive<u32>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let end = |end| side_of(end, "a range, such as 1..12");
    let (first, last) = (end(first)?, end(last.strip_prefix('=').unwrap_or(last))?);
    if first > last {
        return Err(format!("the range runs backwards; write {last}..{first}"));
    }
    Ok(first..=last)
}

fn side_of(text: &str, whole: &str) -> Result<u32, String> {
    positive(text).map_err(|cause| match &*cause {
        NUMBER_HINT => format!("expected {whole}"),
        SUM_HINT => format!("expected {whole}, and not a sum or a difference"),
        _ => cause,
    })
}

/// `512M`, `1.5G` or `8GiB`, in bytes. Every unit is a power of two.
pub fn memory(text: &str) -> Result<u64, String> {
    const HINT: &str = "expected an amount of memory, such as 512M or 8G";
    let text = text.trim().to_ascii_lowercase();
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let scale: u64 = match text.as_bytes()[number.len()..] {
        [] | [b'b'] => 1,
        [prefix] | [prefix, b'b'] | [prefix, b'i', b'b'] => {
            1024 << (10 * b"kmgtp".iter().position(|&known| known == prefix).ok_or(HINT)?)
        }
        _ => return Err(HINT.to_owned()),
    };
    let whole = || natural(number).map(|value| (value, UBig::ONE));
    let (scaled, unit) = decimal(number.trim()).or_else(|_| whole()).map_err(|_| HINT)?;
    u64::try_from(scaled * scale / unit).map_err(|_| "it is too large".to_owned())
}

/// `30s`, `10m` or `1h30m`.
pub fn duration(text: &str) -> Result<Duration, String> {
    // `10M` would be months.
    humantime::parse_duration(&text.to_ascii_lowercase())
        .map_err(|_| "expected a time with its unit, such as 30s, 10m or 2h".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_number_is_exact() {
        for text in ["1000000007", "1_000_000_007", "1,000,000,007", "1e9+7", "10^9 + 7", "1E+9+7"]
        {
            assert_eq!(number::<u64>(text), Ok(1_000_000_007), "{text}");
        }
        assert_eq!(number::<u64>("2^61-1"), Ok((1 << 61) - 1));
        assert_eq!(number::<u64>("2.5e3"), Ok(2500));
        assert_eq!(integer("-1e3+1"), Ok(IBig::from(-999)));
        assert_eq!(modulus("2^64").map(Modulus::get), Ok(1 << 64));
    }

    #[test]
    fn doubtful_numbers_are_refused() {
        let texts =
            ["", "+", "1,5", "1.5", "1.25e1", "1e-3", "1e", "2^", "1__0", "2^64", "-1", "1 0"];
        for text in texts.into_iter().chain(["9^9^9", "1e99999999999", "0x10", "1+", "１"]) {
            assert!(number::<u64>(text).is_err(), "{text}");
        }
        assert!(modulus("0").is_err() && modulus("2^64+1").is_err() && modulus("-5").is_err());
    }

    #[test]
    fn sizes_ranges_and_amounts() {
        for text in ["9x13", "9X13", "9×13", "9 x 13"] {
            assert_eq!(size(text), Ok(Size { rows: 9, cols: 13 }));
        }
        assert!(["0", "9x", "x9", "9x9x9", "-3", "1e99"].iter().all(|text| size(text).is_err()));
        assert_eq!(range("1..12"), Ok(1..=12));
        assert!(range("12..1").is_err() && range("0..3").is_err() && range("1..").is_err());
        assert_eq!(memory("512M"), Ok(512 << 20));
        assert_eq!(memory("8GiB"), memory("8g"));
        assert_eq!(memory("1.5G"), Ok(3 << 29));
        assert!(memory("8Q").is_err() && memory("99999999P").is_err() && memory("G").is_err());
        assert_eq!(duration("10m"), Ok(Duration::from_secs(600)));
        assert_eq!([duration("1.5h"), duration("90M")], [duration("1h30m"), duration("5400s")]);
        assert!(duration("10").is_err());
    }

    #[test]
    fn a_size_is_never_a_sum_or_a_difference() {
        for text in ["9-5", "9+5", "9 - 5", "2^4-1", "9x9-5", "1..9-5", "3+1..9"] {
            assert!(size(text).is_err() && range(text).is_err(), "{text}");
            assert!(positive::<u32>(text).is_err() && threads(text).is_err(), "{text}");
        }
        assert_eq!(size("2^3x1e+3"), Ok(Size { rows: 8, cols: 1000 }));
    }
}
