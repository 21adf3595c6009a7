use std::io::{self, Read};

use dashu_int::UBig;

use super::*;
use crate::lattice::plain;

/// The queries with their lines, and the error that follows them.
fn read(source: impl Read, layout: QueryLayout) -> (Vec<(u64, Query)>, Option<String>) {
    let (mut queries, mut error) = (Vec::new(), None);
    for block in QueryReader::new(source, layout) {
        assert_eq!(error, None);
        match block {
            Ok(block) => queries.extend(block.lines.into_iter().zip(block.queries)),
            Err(cause) => error = Some(cause.to_string()),
        }
    }
    (queries, error)
}

#[test]
fn answers_agree_with_the_plain_product_across_groups() {
    let seed = 720;
    let mut random = fastrand::Rng::with_seed(seed);
    let table = plain::table(40);
    let (mut queries, mut expected) = (Vec::new(), Vec::new());
    for _ in 0..GROUP_QUERIES + 5 {
        let (a, b) = (random.usize(..=40), random.usize(..=40));
        queries.push(Query::Choose(a as u64, b as u64));
        expected.push(a.checked_sub(b).map_or(UBig::ZERO, |rest| table[rest][b].clone()));
    }
    for (x, y) in [(0, 0), (900, 1000), (300, u64::MAX), (1000, 700), (40, 1 << 20), (700, 2000)] {
        queries.push(Query::Routes(x, y));
        expected.push(plain::routes(x, y));
    }
    for modulus in [None, Modulus::new(720_720).ok(), Modulus::new(998_244_353).ok()] {
        let reduced =
            |count: &UBig| Count(modulus.map_or(count.clone(), |m| (count % m.get()).into()));
        let expected: Vec<Count> = expected.iter().map(reduced).collect();
        let found: Result<Vec<_>, _> = Batch::new(modulus).answers(&queries, &Job::new()).collect();
        assert!(found.unwrap() == expected, "seed {seed}: modulo {modulus:?}");
    }
}

#[test]
fn long_counts_are_not_all_held_at_once() {
    // Each has a little over 600,000 digits.
    assert_eq!(Batch::new(None).group_len(&[Query::Routes(1_000_000, 1_000_000); 100]), Ok(7));
}

#[test]
fn a_refusal_follows_the_earlier_answers_and_ends_them() {
    let queries = [Query::Routes(2, 2), Query::Routes(1 << 50, 1 << 50), Query::Routes(1, 1)];
    for modulus in [None, Modulus::new((1 << 61) - 1).ok()] {
        let mut batch = Batch::new(modulus);
        let found: Vec<_> = batch.answers(&queries, &Job::new()).map(Result::ok).collect();
        assert_eq!(found, [Some(Count::from(6)), None]);
        let found: Vec<_> = batch.answers(&queries, &plain::cancelled_job()).collect();
        assert_eq!(found, [Err(Error::Cancelled)]);
    }
}

#[test]
fn a_line_may_be_written_in_many_ways() {
    let spaced = ["5 10", "5\t10", "  5   10 ", "5\u{a0}10", "5, 10", "5 , 10", "005 +10"];
    let cells = ["5,10", "5;10", "5; 10", "5,10,,", "5;10;", "\"5\",\"10\"", " 5,10 ", "5.0,10.0"];
    for line in spaced.into_iter().chain(cells) {
        let text = format!("sep=,\n```text\nx,Y\n\n,,\n# two numbers\n{line}\n```");
        let expected = (vec![(7, Query::Routes(5, 10))], None);
        assert_eq!(read(text.as_bytes(), QueryLayout::Routes), expected, "{line}");
    }
    let largest = format!("{} 9999999999999999999", u64::MAX);
    let expected = [(1, Query::Choose(u64::MAX, 9_999_999_999_999_999_999))];
    assert_eq!(read(largest.as_bytes(), QueryLayout::Choose).0, expected);
}

#[test]
fn a_bad_line_is_named_after_the_queries_before_it() {
    let long = format!("1 {}", "0".repeat(101));
    for (line, cause) in [
        ("7", "expected two numbers, X Y, but found \"7\""),
        ("1 2 3", "expected two numbers"),
        ("1,2,3", "expected two numbers"),
        ("1,000;", "expected two numbers"),
        (",1,2", "expected two numbers"),
        ("x y", "\"x\": expected a whole number"),
        ("#N/A,2", "\"#N/A\""),
        ("1.000 2", "\"1.000\""),
        ("1 -2", "\"-2\""),
        ("18446744073709551616 1", "below 2^64"),
        ("1 18446744073709551616", "below 2^64"),
        (&long, "over 100 characters"),
    ] {
        let (queries, error) =
            read(format!("1 2\n\n{line}\n3 4\n").as_bytes(), QueryLayout::Routes);
        let error = error.unwrap();
        assert_eq!(queries, [(1, Query::Routes(1, 2))]);
        assert!(error.starts_with("line 3: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn the_first_line_of_a_judge_is_held_to() {
    for (text, queries, error) in [
        ("2 18446744073709551616\n4 2\n1 2\n\n", 2, None),
        ("0 7", 0, None),
        ("", 0, Some("line 1: the input ends before its first line, T M")),
        ("1 0\n4 2\n", 0, Some("line 1: a modulus must be from 1 to 2^64")),
        ("3 7\n4 2\n", 1, Some("line 3: 3 queries promised, 1 found; the input may be cut off")),
        ("1 7\n4 2\n4 2\n", 1, Some("line 3: 1 query promised, and this is one more")),
    ] {
        let found = read(text.as_bytes(), QueryLayout::LibraryChecker);
        assert_eq!((found.0.len(), found.1.as_deref()), (queries, error), "{text}");
    }
}

#[test]
fn a_first_line_with_one_number_is_held_to() {
    for (text, queries, error) in [
        ("2\n4 2\n1 2\n", 2, None),
        ("# two\n2,,\nn,k\n4,2\n1,2\n", 2, None),
        ("0", 0, None),
        ("2\nn,k,note\n4,2,easy\n1,2,\n", 2, None),
        ("2\nn,k,a note\n4,2,so; so\n1,2,\"one, two\"\n", 2, None),
        ("1\nn\tk\tnote\n4\t2\tone, two\n", 1, None),
        ("3\n4 2\n1 2\n", 2, Some("line 4: 3 queries promised, 2 found; the input may be cut off")),
        ("1\n4 2\n1 2\n", 1, Some("line 3: 1 query promised, and this is one more")),
        ("2\n4\n", 0, Some("line 2: expected two numbers, N K, but found \"4\"")),
    ] {
        let found = read(text.as_bytes(), QueryLayout::Choose);
        assert_eq!((found.0.len(), found.1.as_deref()), (queries, error), "{text}");
    }
}

#[test]
fn what_a_spreadsheet_has_changed_is_refused() {
    let rounded = ["1.23457E+11", "1,235E+11", "1E+11", "2.50E+03", "1.23457e+06", "1.23457E11"];
    for field in rounded.into_iter().chain(["9007199254740992.0", "1.234567890123456768e+18"]) {
        assert!(line::intact(field).unwrap_err().contains("rounded"), "{field}");
    }
    for field in ["2031-05-10", "10-05-31", "05-10"] {
        assert!(line::intact(field).unwrap_err().contains("date"), "{field}");
    }
    for field in ["1e18", "2.5e3", "1E+03", "1.200000000000000000e+01", "1e+9+7", "2^61-1", "2-1"] {
        assert_eq!(line::intact(field), Ok(field));
    }
}

#[test]
fn random_queries_are_read_back_in_every_form() {
    let mut random = fastrand::Rng::with_seed(24);
    for _ in 0..300 {
        let count = random.usize(1..9);
        let mut number = || random.u64(..) >> random.u32(11..64);
        let pairs: Vec<_> = (0..count).map(|_| (number(), number())).collect();
        let form =
            random.choice(["X Y", "X\tY", "X,Y,,", "X;Y", "\"X\",\"Y\"", " X.0, Y.0 "]).unwrap();
        let mut lines = Vec::from_iter(random.bool().then(|| count.to_string()));
        lines.extend(random.bool().then(|| form.replace(".0", "")));
        let spell =
            |(x, y): &(u64, u64)| form.replace('X', &x.to_string()).replace('Y', &y.to_string());
        lines.extend(pairs.iter().map(spell));
        let bytes = crate::text::tests::saved(&lines.join("\n"), &mut random);
        let (found, error) = read(&bytes[..], QueryLayout::Routes);
        assert_eq!(error, None, "{lines:?}");
        let expected = pairs.iter().map(|&(x, y)| Query::Routes(x, y));
        assert!(found.into_iter().map(|(_, query)| query).eq(expected), "{lines:?}");
    }
}

#[test]
fn a_block_does_not_wait_for_more_input() {
    struct Waiting;
    impl Read for Waiting {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("the reader would have waited");
        }
    }
    for text in ["1 2\n", "1 2\r\n", "1 2\r", "1 2\n\n \n", "1 2\n# note\n", "1 2\n3"] {
        let mut reader = QueryReader::new(text.as_bytes().chain(Waiting), QueryLayout::Routes);
        assert_eq!(reader.next().unwrap().unwrap().queries, [Query::Routes(1, 2)]);
    }
}
