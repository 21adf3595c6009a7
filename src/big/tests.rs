//! The transform against the big-integer crate, on both sides of every block, leaf and share.

use std::fmt;

use dashu_int::UBig;

use super::decimal::SHORT_WORDS;
use super::*;

/// Random words, all ones for the greatest coefficients and longest carries, and nearly all zeros.
fn numbers(words: usize, random: &mut fastrand::Rng) -> [UBig; 3] {
    let bytes: Vec<u8> = (0..8 * words).map(|_| random.u8(1..)).collect();
    [UBig::from_le_bytes(&bytes), UBig::ones(64 * words), (UBig::ONE << (64 * words - 1)) + 1u8]
}

fn at_each_level_and_pool(test: impl Fn(Simd) + Sync) {
    let vector_levels = Simd::available().into_iter().skip(1);
    for (simd, threads) in vector_levels.flat_map(|simd| [(simd, 1), (simd, 5)]) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| test(simd));
    }
}

#[test]
fn products_agree_with_the_plain_ones() {
    let mut random = fastrand::Rng::with_seed(28);
    let short = SHORT_FACTOR;
    let balanced = [256, 512, 1024, 2048, 4096, 8192].map(|len| [(len, len), (len + 1, len)]);
    let others = [(short, 900), (short + 1, short + 1), (short + 1, 70_000)];
    for (a_len, b_len) in balanced.into_iter().flatten().chain(others) {
        for (a, b) in numbers(a_len, &mut random).into_iter().zip(numbers(b_len, &mut random)) {
            let expected = &a * &b;
            at_each_level_and_pool(|simd| {
                assert!(product(&a, &b, simd) == expected, "{a_len} by {b_len} words, {simd}");
            });
        }
    }
}

#[test]
fn a_signed_product_has_the_sign_of_the_plain_one() {
    let long = IBig::from(UBig::ones(64 * (SHORT_FACTOR + 1)));
    let factors = [-&long, long, IBig::from(-3), IBig::ZERO];
    for (a, b) in factors.iter().flat_map(|a| factors.iter().map(move |b| (a, b))) {
        assert!(signed_product(a, b, Simd::default()) == a * b);
    }
}

/// Root numbers then reach the last of their three tables.
#[test]
fn the_greatest_coefficients_of_a_long_product_are_exact() {
    let bits = 64 << 17;
    let (ones, square) = (UBig::ones(bits), (UBig::ones(bits - 1) << (bits + 1)) + 1u8);
    at_each_level_and_pool(|simd| assert!(product(&ones, &ones, simd) == square, "{simd}"));
}

#[test]
fn digits_agree_with_the_plain_ones() {
    let mut random = fastrand::Rng::with_seed(10);
    for words in [SHORT_WORDS, SHORT_WORDS + 1, 63 * 16, 63 * 16 + 1, 63 * 19, 63 * 128 + 1] {
        let power = UBig::from(10u8).pow(19 * words);
        let round = [&power - 1u8, &power + 1u8, &power / 10u8, power];
        for number in numbers(words, &mut random).into_iter().chain(round) {
            let expected = format!("{number:*>14000}");
            at_each_level_and_pool(|simd| {
                let found = format!("{:*>14000}", fmt::from_fn(|f| write(&number, simd, f)));
                assert!(found == expected, "about {words} words, {simd}");
            });
        }
    }
}
