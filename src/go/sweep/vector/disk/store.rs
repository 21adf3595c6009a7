//! A vector's two files, which together are always a sound checkpoint.
//!
//! A slab is written to free blocks and synced. Only then does a new map replace the old one, and
//! free the blocks that the slab had before.

use std::ops::Range;
use std::path::PathBuf;

use dashu_int::IBig;
use xxhash_rust::xxh3::xxh3_64;

use super::division::{Division, PAGE};
use super::file::VectorFile;
use super::map::{Map, Piece};
use crate::go::Error;
use crate::go::record::{self, Flaw, Owner, io_error};
use crate::go::sweep::vector::lines::Line;
use crate::go::sweep::vector::slab::Placement;

/// The files for one sweep's vector.
#[derive(Clone)]
pub struct Scratch {
    pub vector: PathBuf,
    pub map: PathBuf,
    pub owner: Owner,
}

pub struct Store {
    pub scratch: Scratch,
    pub division: Division,
    pub planes: usize,
    /// What the map's payload starts with.
    pub prefix: Vec<u8>,
    pub file: VectorFile,
    pub map: Map,
}

impl Store {
    /// The size of the vector's file.
    pub fn bytes(&self) -> u64 {
        self.division.offset(self.division.capacity(self.planes))
    }

    pub fn read(
        &mut self,
        placement: &Placement,
        planes: usize,
        buffer: &mut [Line],
    ) -> Result<(), Flaw> {
        let Self { division, map, scratch, .. } = self;
        let pieces = pieces(division, placement, planes, buffer);
        self.file.for_each(pieces, |handle, (piece, bytes)| {
            let Piece { checksum, blocks, .. } = &map.pieces[piece];
            for (offset, range) in extents(division, blocks, bytes.len()) {
                handle
                    .read(offset, &mut bytes[range])
                    .map_err(Flaw::of_reading(&scratch.vector))?;
            }
            let sound = bytes.is_empty() || !blocks.is_empty() && xxh3_64(bytes) == *checksum;
            if sound { Ok(()) } else { Err(Flaw::damaged(&scratch.vector, "fails its checksum")) }
        })
    }

    /// Records that a round is done, with its share of a count and the planes that it changed.
    pub fn commit(
        &mut self,
        placement: &Placement,
        planes: usize,
        buffer: &mut [Line],
        share: IBig,
    ) -> Result<(), Error> {
        let Self { division, map, scratch, file, .. } = self;
        let free = map.free_blocks(division.capacity(self.planes));
        let mut free = free.expect("the map was checked when it was read").into_iter();
        let pieces = pieces(division, placement, planes, buffer);
        let place = |&(piece, _): &(usize, _)| {
            (
                piece,
                Piece { blocks: free.by_ref().take(division.blocks(piece)).collect(), checksum: 0 },
            )
        };
        let mut placed: Vec<_> = pieces.iter().map(place).collect();
        let items = pieces.into_iter().zip(&mut placed).collect();
        file.for_each(items, |handle, ((_, bytes), (_, piece))| {
            piece.checksum = xxh3_64(bytes);
            let mut extents = extents(division, &piece.blocks, bytes.len());
            extents.try_for_each(|(offset, range)| handle.write(offset, &bytes[range]))
        })
        .map_err(io_error("write", &scratch.vector))?;
        file.sync()?;

        placed.into_iter().for_each(|(index, piece)| map.pieces[index] = piece);
        map.rounds_done += 1;
        map.sum += share;
        record::write(&scratch.map, scratch.owner, &[&self.prefix, &map.encode()])
    }
}

/// The pieces of some patches, with their bytes.
fn pieces<'a>(
    division: &Division,
    placement: &Placement,
    planes: usize,
    buffer: &'a mut [Line],
) -> Vec<(usize, &'a mut [u8])> {
    let all = (0..planes).flat_map(|plane| (0..placement.len()).map(move |index| (index, plane)));
    let numbers = all.map(|(index, plane)| division.piece(placement.patch(index).owners, plane));
    numbers.zip(placement.pieces(planes, buffer)).collect()
}

/// Each run of neighbouring blocks: where it is in the file, and in a piece of `len` bytes.
fn extents(
    division: &Division,
    blocks: &[u32],
    len: usize,
) -> impl Iterator<Item = (u64, Range<usize>)> {
    let mut end = 0;
    blocks.chunk_by(|a, b| a + 1 == *b).map(move |run| {
        let start = end;
        end = len.min(start + run.len() * division.block_pages * PAGE);
        (division.offset(run[0] as usize), start..end)
    })
}
