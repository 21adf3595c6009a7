//! Earlier formats. Everything else reads their files as if they had the current one.

use std::path::Path;

use super::Shelf;
use super::names::{Kind, PROGRAM};
use crate::Modulus;
use crate::go::Error;
use crate::go::record::{Flaw, Owner, Reader, VERSION};
use crate::go::residues::Primes;
use crate::go::sweep::Preamble;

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

/// The primes of residues that have no manifest. Such a folder lists them in a file of their own. If
/// that is lost, the names of results that are just under 2^31 still tell.
pub fn primes(shelf: &Shelf) -> Option<Primes> {
    let is_large = match shelf.payload("", Kind::Board).and_then(<[u8]>::first_chunk) {
        Some(&first) => u32::from_le_bytes(first) > 1 << 30,
        None => shelf.has_any("mod-2147483") && !shelf.files.keys().any(|it| it.ends_with(".plan")),
    };
    is_large.then_some(Primes::Large)
}
