//! What a folder records of a plan.

use crate::go::Method;
use crate::go::residues::Primes;

const METHODS: [Method; 5] =
    [Method::Sweep, Method::Residues, Method::Recurrence, Method::Corners, Method::Liberties];
const PRIMES: [Primes; 2] = [Primes::Pairs, Primes::Large];

/// How one quantity is being counted. The route and the layout of a sweep are in its own files, and
/// threads and memory may change from run to run, so every machine writes the same manifest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Manifest {
    pub method: Method,
    /// For residues.
    pub primes: Primes,
}

impl Manifest {
    /// A method that counts nothing has none.
    pub(super) fn encode(self) -> Option<[u8; 2]> {
        let method = METHODS.iter().position(|&it| it == self.method)?;
        Some([method as u8, PRIMES.iter().position(|&it| it == self.primes)? as u8])
    }

    pub(super) fn decode(payload: &[u8]) -> Option<Self> {
        let &[method, primes] = payload else { return None };
        Some(Self {
            method: *METHODS.get(usize::from(method))?,
            primes: *PRIMES.get(usize::from(primes))?,
        })
    }
}
