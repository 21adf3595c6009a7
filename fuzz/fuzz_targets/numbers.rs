//! The command line's parsers: they agree with each other, with the standard library, and with
//! themselves once a value is written out again.
#![no_main]

#[path = "../../src/cli/parse.rs"]
mod parse;

use dashu_int::IBig;
use libfuzzer_sys::fuzz_target;

fuzz_target!(|text: &str| {
    let integer = parse::integer(text);
    if let Ok(plain) = text.parse::<i128>() {
        assert_eq!(integer, Ok(IBig::from(plain)));
    }
    let small = integer.as_ref().ok().and_then(|value| i128::try_from(value).ok());
    let within = |least: i128, most: i128| small.filter(|value| (least..=most).contains(value));
    assert_eq!(parse::number::<u64>(text).ok().map(i128::from), within(0, u64::MAX.into()));
    assert_eq!(parse::modulus(text).ok().map(|it| it.get() as i128), within(1, 1 << 64));
    assert!(parse::threads(text).ok().is_none_or(|it| Some(it as i128) == within(1, 1 << 16)));

    if let Some(value) = small {
        assert_eq!(parse::integer(&format!("{text}+1")), Ok(IBig::from(value) + 1));
        assert_eq!(parse::count(text).ok().and_then(|it| it.to_u128()), u128::try_from(value).ok());
        // A float reads `25e3` too, and rounds it.
        if let Ok(float) = text.parse::<f64>() {
            assert_eq!(value as f64, float);
        }
    }
    assert!(parse::size(&format!("{text}0-1")).is_err());
    if let Ok(size) = parse::size(text) {
        assert!(size.rows > 0 && size.cols > 0);
        assert_eq!(parse::size(&format!("{}×{}", size.rows, size.cols)), Ok(size));
    }
    if let Ok(range) = parse::range(text) {
        assert!(!range.is_empty() && *range.start() > 0);
        assert_eq!(parse::range(&format!("{}..{}", range.start(), range.end())), Ok(range));
    }
    if let Ok(bytes) = parse::memory(text) {
        assert_eq!(parse::memory(&format!("{bytes}B")), Ok(bytes));
    }
    if let Ok(time) = parse::duration(text) {
        assert_eq!(
            parse::duration(&format!("{}s {}ns", time.as_secs(), time.subsec_nanos())),
            Ok(time)
        );
    }
});
