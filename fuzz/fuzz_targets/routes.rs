//! Exact and modular routes against the plain product, and `find` as their inverse.
#![no_main]

use dashu_int::UBig;
use gridcount::lattice::{self, Batch, Points, Query};
use gridcount::{Count, Job, Modulus};
use libfuzzer_sys::fuzz_target;

/// `find` is slower than the rest, so it gets only the counts of up to this many bytes.
const FIND_BYTES: usize = 40;

fuzz_target!(|input: (u16, u64, u8, u64, u8, bool)| {
    // The shifts make small numbers as likely as large ones.
    let (near, far, far_shift, modulus, modulus_shift, mirrored) = input;
    let (near, far) = (u64::from(near % 600), far >> (far_shift % 64));
    let modulus = u128::from(modulus >> (modulus_shift % 64)) + 1;
    let (x, y) = if mirrored { (far, near) } else { (near, far) };

    let plain = (1..=near).fold(UBig::ONE, |count, step| count * (UBig::from(far) + step) / step);
    let bytes = plain.to_le_bytes();
    let job = Job::new();
    let count = lattice::routes(x, y, &job).unwrap();
    assert_eq!(count, Count::from_le_bytes(&bytes));
    assert_eq!(count.to_string(), plain.to_string());

    let residue = lattice::routes_modulo(x, y, Modulus::new(modulus).unwrap(), &job).unwrap();
    assert_eq!(u128::from(residue), plain % modulus);

    // Asking often enough makes a batch build its tables.
    let mut batch = Batch::new(Modulus::new(modulus).ok());
    let queries = [Query::Routes(x, y); 64];
    assert!(batch.answers(&queries, &job).all(|answer| answer == Ok(residue.into())));

    if bytes.len() <= FIND_BYTES {
        match lattice::find(&count, &job).unwrap() {
            Points::Axes => assert!(x == 0 || y == 0),
            Points::Finite(points) => assert!(points.contains(&(x.into(), y.into()))),
        }
    }
});
