//! Every public item of the released library, so that a break does not compile. Nothing here runs.
//! `go::profile` is left out, because it is no part of the interface.
#![allow(dead_code, reason = "compiling is the test")]
#![allow(clippy::type_complexity, reason = "signatures are written out in full")]

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

use gridcount::{Count, Job, Modulus, ModulusError, ParseCountError, Simd, SimdError};

/// Each function has this signature, and each constant this type.
macro_rules! signatures {
    ($($item:expr => $type:ty;)+) => {
        $(const _: $type = $item;)+
    };
}

/// Each type has these traits.
macro_rules! traits {
    ($($type:ty: $($bound:path),+;)+) => {
        $(const _: () = {
            const fn has<T: $($bound +)+>() {}
            has::<$type>()
        };)+
    };
}

mod go;
mod lattice;
mod maze;

/// The traits that a type has unasked, and so can lose by a change to a private field.
trait Auto: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}
impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> Auto for T {}

/// Compiles only if a field has exactly the type `T`.
fn is<T>(_: T) {}

traits! {
    Count: Auto, Clone, Debug, Default, Display, Hash, Ord, From<u64>, FromStr<Err = ParseCountError>;
    ParseCountError: Auto, Clone, Eq, std::error::Error;
    Job: Auto, Clone, Debug, Default;
    Modulus: Auto, Copy, Debug, Display, Eq, Hash;
    ModulusError: Auto, Clone, Eq, std::error::Error;
    Simd: Auto, Copy, Debug, Default, Display, Eq, FromStr<Err = SimdError>;
    SimdError: Auto, Clone, Eq, std::error::Error;
}

signatures! {
    Count::to_u128 => fn(&Count) -> Option<u128>;
    Count::to_le_bytes => fn(&Count) -> Vec<u8>;
    Count::from_le_bytes => fn(&[u8]) -> Count;

    Job::new => fn() -> Job;
    Job::with_simd => fn(Simd) -> Job;
    Job::simd => fn(&Job) -> Simd;
    Job::progress => fn(&Job) -> f64;
    Job::cancel => fn(&Job);
    Job::is_cancelled => fn(&Job) -> bool;

    Modulus::new => fn(u128) -> Result<Modulus, ModulusError>;
    Modulus::get => fn(Modulus) -> u128;
    Modulus::residue => fn(Modulus, &Count) -> u64;

    Simd::available => fn() -> Vec<Simd>;
}

/// `Modulus::new` and `Modulus::get` are `const`.
const _: () = assert!(matches!(Modulus::new(7), Ok(modulus) if modulus.get() == 7));

/// A second `From` of an integer would make this literal an `i32`.
fn count_from_a_literal() -> Count {
    12.into()
}
