//! What a folder held when a run began. Looking changes nothing.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use super::{names, results};
use crate::go::cluster::Cluster;
use crate::go::record::{Decoder, Encoder, Fault, Reader, io_error};
use crate::go::sweep::Preamble;
use crate::go::{Board, Error};

/// By name without the prefix: the payload of each sound small file, and the preamble of each
/// snapshot or map whose header is sound.
pub type Listing = BTreeMap<String, Vec<u8>>;

/// The names of this program's files.
pub fn list(folder: &Path) -> Result<Vec<String>, Error> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.and_then(Iterator::collect::<Result<Vec<_>, _>>),
    };
    let entries = entries.map_err(io_error("list", folder))?.into_iter();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    Ok(names.filter(|name| name.starts_with(names::PROGRAM)).collect())
}

/// Fails if any of the files belongs to another board or a newer format. Rank 0's view holds for all.
pub fn inspect(
    folder: &Path,
    all: &[String],
    prefix: &str,
    board: Board,
    cluster: &dyn Cluster,
) -> Result<Listing, Error> {
    let bytes = cluster.share(|| {
        let mut found = Encoder::default();
        for (name, rest) in all.iter().filter_map(|it| Some((it, names::without(prefix, it)?))) {
            match look_into(&folder.join(name), board) {
                Ok(bytes) => [rest.as_bytes(), &bytes].into_iter().for_each(|it| found.bytes(it)),
                Err(Fault::Fatal(error)) => return Err(error),
                Err(Fault::Missing | Fault::Damaged { .. }) => {}
            }
        }
        Ok(found.0)
    })?;
    let mut found = Decoder(&bytes);
    let next = || Some((String::from_utf8_lossy(found.bytes()?).into(), found.bytes()?.to_vec()));
    Ok(std::iter::from_fn(next).collect())
}

fn look_into(path: &Path, board: Board) -> Result<Vec<u8>, Fault> {
    let mut reader = Reader::open(path, board)?;
    match path.extension().and_then(|it| it.to_str()) {
        Some("result") => results::payload(reader, board),
        Some("board") => reader.rest(board.points() + 64),
        Some("snapshot" | "map") => Preamble::read(&mut reader),
        _ => Err(Fault::Missing),
    }
}
