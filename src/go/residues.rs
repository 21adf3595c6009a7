//! The primes that a count is put together from.
//!
//! They come in *groups* whose product fits 32-bit entries. A group of two small primes can also be
//! swept as two residues in 16-bit entries, so runs with any memory agree on the work to be done.

use std::sync::LazyLock;

use super::Board;
use crate::Modulus;
use crate::primes::{is_prime, primes_in};

/// Every large prime that the largest board needs has at least this many bits.
const LARGE_BITS: f64 = 30.98;
/// The primes determine a number this many bits longer than any count. A wrong residue then makes a
/// number that is far too large.
const SPARE_BITS: f64 = LARGE_BITS;

/// There are enough pairs for this many points.
const MOST_POINTS_FOR_PAIRS: u64 = 14_400;

/// The primes between 2^14 and 2^15 in pairs, with the bits of all up to each pair. The first pair is
/// left out, for checks.
static PAIRS: LazyLock<Vec<([u32; 2], f64)>> = LazyLock::new(|| {
    let primes: Vec<_> = primes_in(1 << 14..1 << 15).iter().rev().map(|&it| it as u32).collect();
    let with_bits = |bits: &mut f64, &[a, b]: &[u32; 2]| {
        *bits += f64::from(a * b).log2();
        Some(([a, b], *bits))
    };
    primes.as_chunks().0.iter().skip(1).scan(0.0, with_bits).collect()
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primes {
    Pairs,
    /// From 2^31 down. They are for boards that pairs do not suffice for.
    Large,
}

impl Primes {
    pub fn for_board(board: Board) -> Self {
        if board.points() <= MOST_POINTS_FOR_PAIRS { Self::Pairs } else { Self::Large }
    }

    /// How many groups a board needs, the spare included.
    pub fn groups_for(self, board: Board) -> usize {
        let bits = board.points() as f64 * 3f64.log2() + SPARE_BITS;
        match self {
            Self::Pairs => PAIRS.partition_point(|&(_, so_far)| so_far < bits) + 1,
            Self::Large => (bits / LARGE_BITS).ceil() as usize,
        }
    }

    pub fn groups(self) -> Box<dyn Iterator<Item = Vec<Modulus>>> {
        match self {
            Self::Pairs => Box::new(PAIRS.iter().map(|(pair, _)| pair.map(modulus).to_vec())),
            Self::Large => Box::new(primes_below(1 << 31).map(|prime| vec![modulus(prime)])),
        }
    }
}

pub fn product(group: &[Modulus]) -> Modulus {
    Modulus::new(group.iter().map(|it| it.get()).product()).expect("a group's product fits")
}

/// A prime that no count is put together from, because it is just under 2^30.
pub fn fresh_prime() -> Modulus {
    modulus(primes_below(1 << 30).next().expect("there are primes"))
}

/// Likewise, for 16-bit entries.
pub fn fresh_pair() -> Vec<Modulus> {
    primes_below(1 << 15).take(2).map(modulus).collect()
}

fn modulus(prime: u32) -> Modulus {
    Modulus::new(prime.into()).expect("a prime is not zero")
}

fn primes_below(limit: u32) -> impl Iterator<Item = u32> {
    (3..limit).rev().step_by(2).filter(|&number| is_prime(number.into()))
}

#[cfg(test)]
mod tests {
    use dashu_int::UBig;

    use super::*;

    #[test]
    fn the_primes_leave_thirty_bits_to_spare_and_are_not_those_for_checks() {
        for (rows, cols, kind) in [
            (1, 1, Primes::Pairs),
            (20, 20, Primes::Pairs),
            (9, 1600, Primes::Pairs),
            (9, 1601, Primes::Large),
        ] {
            let board = Board::new(rows, cols).unwrap();
            let groups = kind.groups().take(kind.groups_for(board));
            let list: Vec<_> = groups.flatten().map(|it| it.get() as u32).collect();
            assert_eq!(Primes::for_board(board), kind);
            assert!(
                list.iter().map(|&it| UBig::from(it)).product::<UBig>() > board.colourings() << 30
            );
            let mut fresh = fresh_pair().into_iter().chain([fresh_prime()]);
            assert!(
                list.is_sorted_by(|a, b| a > b)
                    && fresh.all(|it| !list.contains(&(it.get() as u32)))
            );
        }
    }
}
