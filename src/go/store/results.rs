//! The small files: a sweep's counts, and a board's primes.

use std::path::Path;

use dashu_int::ops::BitTest;

use crate::Count;
use crate::go::Board;
use crate::go::record::{Decoder, Encoder, Fault, Reader};
use crate::go::residues::Primes;
use crate::go::sweep::Route;

pub fn encode(counts: &[Count]) -> Vec<u8> {
    let mut payload = Encoder::default();
    counts.iter().for_each(|count| payload.bytes(&count.to_le_bytes()));
    payload.0
}

/// The payload of a file of counts, as the current format has it.
pub fn payload(reader: Reader, board: Board) -> Result<Vec<u8>, Fault> {
    let (version, most) = (reader.version, (board.points() + 64) * board.length());
    let payload = reader.rest(most)?;
    Ok(if version == 1 { encode(&[Count::from_le_bytes(&payload)]) } else { payload })
}

/// The counts of a route's first boards, if it could give those.
pub fn decode(payload: &[u8], route: Route) -> Option<Vec<Count>> {
    let (mut payload, mut counts) = (Decoder(payload), Vec::new());
    for length in route.shortest..=route.longest {
        let Some(bytes) = payload.bytes() else { break };
        let count = Count::from_le_bytes(bytes);
        let possible = match route.modulus {
            Some(modulus) => count.0 < modulus.get().into(),
            None => {
                count.0.bit_len() as f64
                    <= (route.cut.width() as u64 * length) as f64 * 3f64.log2() + 1.0
            }
        };
        counts.push(possible.then_some(count)?);
    }
    payload.0.is_empty().then_some(counts)
}

/// The payload of a file that holds at least `least` of a route's counts.
pub fn read(path: &Path, board: Board, route: Route, least: u64) -> Result<Vec<u8>, Fault> {
    let payload = payload(Reader::open(path, board)?, board)?;
    let sound = decode(&payload, route).is_some_and(|counts| counts.len() as u64 >= least);
    if sound { Ok(payload) } else { Err(Fault::damaged(path, "holds an impossible count")) }
}

pub fn encode_primes(primes: Primes, board: Board) -> Vec<u8> {
    primes.list(board).into_iter().flat_map(u32::to_le_bytes).collect()
}

pub fn decode_primes(payload: &[u8], board: Board) -> Option<Primes> {
    let (words, []) = payload.as_chunks() else { return None };
    Primes::recognise(board, &words.iter().copied().map(u32::from_le_bytes).collect::<Vec<_>>())
}

pub fn read_primes(path: &Path, board: Board) -> Result<Primes, Fault> {
    let payload = Reader::open(path, board)?.rest(board.points() + 64)?;
    decode_primes(&payload, board).ok_or_else(|| Fault::damaged(path, "lists unusable primes"))
}
