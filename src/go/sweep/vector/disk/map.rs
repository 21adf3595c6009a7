//! Where each piece of the vector is in its file, and how far the sweep has come.

use dashu_int::IBig;

use super::division::Division;
use crate::go::record::{self, Decoder, Encoder};
use crate::go::sweep::route::Position;
use crate::go::sweep::tables::Side;

/// The map has a field for the format of its sum, and of each piece.
const FORMAT: u64 = record::VERSION as u64;

#[derive(Clone, Default)]
pub struct Piece {
    pub checksum: u64,
    /// Empty until it is first written.
    pub blocks: Vec<u32>,
}

pub struct Map {
    /// Where the leg in hand starts and ends.
    pub leg: [Position; 2],
    pub rounds_done: usize,
    /// Their shares of a count.
    pub sum: IBig,
    pub pieces: Vec<Piece>,
}

impl Map {
    pub fn new(division: &Division, planes: usize) -> Self {
        let pieces = vec![Piece::default(); division.piece([0, 0], planes)];
        Self { leg: [Position::START; 2], rounds_done: 0, sum: IBig::ZERO, pieces }
    }

    /// The blocks that hold no piece, ascending. There are none if any is out of range or used twice.
    pub fn free_blocks(&self, capacity: usize) -> Option<Vec<u32>> {
        let mut used = vec![false; capacity];
        for &block in self.pieces.iter().flat_map(|piece| &piece.blocks) {
            if std::mem::replace(used.get_mut(block as usize)?, true) {
                return None;
            }
        }
        Some((0..capacity as u32).filter(|&block| !used[block as usize]).collect())
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut out = Encoder::default();
        for Position { passes, resting, counted } in self.leg {
            [passes, resting as u64, counted].into_iter().for_each(|it| out.number(it));
        }
        out.number(self.rounds_done as u64);
        out.bytes(&self.sum.to_le_bytes());
        out.number(FORMAT);
        for piece in &self.pieces {
            out.number(FORMAT);
            out.number(piece.checksum);
            out.bytes(bytemuck::cast_slice(&piece.blocks));
        }
        out.0
    }

    pub fn decode(bytes: &[u8], division: &Division, planes: usize) -> Option<Self> {
        let mut bytes = Decoder(bytes);
        let mut map = Self::new(division, planes);
        map.leg = decode_leg(&mut bytes)?;
        map.rounds_done = bytes.number().filter(|&it| it <= division.owners as u64)? as usize;
        map.sum = IBig::from_le_bytes(bytes.bytes()?);
        bytes.number().filter(|&it| it == FORMAT)?;
        for (index, piece) in map.pieces.iter_mut().enumerate() {
            bytes.number().filter(|&it| it == FORMAT)?;
            piece.checksum = bytes.number()?;
            piece.blocks =
                bytes.bytes()?.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
            if ![0, division.blocks(index)].contains(&piece.blocks.len()) {
                return None;
            }
        }
        (bytes.0.is_empty() && map.free_blocks(division.capacity(planes)).is_some()).then_some(map)
    }
}

pub fn decode_leg(bytes: &mut Decoder) -> Option<[Position; 2]> {
    let mut position = || {
        let [passes, side, counted] = [bytes.number()?, bytes.number()?, bytes.number()?];
        let is_possible = passes.max(counted) < 1 << 32;
        let resting = *Side::BOTH.get(side as usize).filter(|_| is_possible)?;
        Some(Position { passes, resting, counted })
    };
    Some([position()?, position()?])
}
