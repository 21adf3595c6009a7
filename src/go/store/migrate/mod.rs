//! Earlier formats. Everything else reads their files as if they had the current one.

use std::path::Path;

use super::names::{Kind, PROGRAM};
use crate::Modulus;
use crate::go::Error;
use crate::go::record::{Flaw, Owner, Reader, VERSION};
use crate::go::residues::Primes;
use crate::go::sweep::Preamble;
use crate::primes::is_prime;

/// In format 1 a result is one bare number, and a snapshot has no preamble.
pub fn open(path: &Path, owner: Owner) -> Result<Reader<'_>, Flaw> {
    let mut file = Reader::open(path, owner)?;
    let name = path.file_name().and_then(|it| it.to_str()?.strip_prefix(PROGRAM));
    file.supplied = match (file.version, name.and_then(Kind::split)) {
        (1, Some((_, Kind::Result))) => file.left().to_le_bytes().to_vec(),
        (1, Some((stem, Kind::Snapshot { steps, ranks, .. }))) => {
            let modulus =
                stem.trim_end_matches('.').split_once('-').and_then(|it| it.1.parse().ok());
            let modulus = modulus.and_then(|it| Modulus::new(it).ok());
            Preamble::of_whole_blocks(modulus, steps, ranks).encode().to_vec()
        }
        (1 | VERSION, _) => Vec::new(),
        (version, _) => {
            return Err(Error::UnreleasedCheckpoint { path: path.to_owned(), version }.into());
        }
    };
    Ok(file)
}

/// The primes of residues that have no manifest. Format 1 took those below 2^31 for every board.
pub fn primes<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<Primes> {
    let is_large = |name: &str| {
        let modulus = name.strip_prefix("mod-").and_then(|it| it.split('.').next()?.parse().ok());
        modulus.is_some_and(|it: u64| (2_147_483_000..1 << 31).contains(&it) && is_prime(it))
    };
    names.any(is_large).then_some(Primes::Large)
}
