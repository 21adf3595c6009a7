//! A *block* is one thread's part of a layer: a range of places j, stored strip after strip.
//!
//! Counts flow only towards larger j and k. Along k, each strip hands its edge to the next. Along
//! j, a block starts one place early for each layer of the round, and so needs nothing from the
//! block above but its counts from before the round.

use std::ops::Range;

use super::ring::Word;
use super::round::{Round, overlap};
use super::shape::Shape;
use crate::aligned::{Aligned, OutOfMemory};
use crate::maze::walk::Walk;

/// Counts that a block has room for at first, since growing has to bring in new pages.
const MIN_ROOM: usize = 1 << 18;

#[derive(Default)]
pub(super) struct Block<W> {
    pieces: Vec<Piece>,
    counts: Aligned<W>,
}

/// The rows of one strip, from the first to the last that is not all zero.
#[derive(Clone, Default)]
struct Piece {
    places: Range<usize>,
    offset: usize,
}

/// A block's rows of one strip, to be taken through a round.
pub(super) struct Strip<'a, W> {
    pub index: usize,
    pub places: Range<usize>,
    pub before: Rows<'a, W>,
    /// Room for the counts after the round.
    pub after: &'a mut [W],
}

/// Reads one strip of a layer from the top down, whichever blocks hold its rows.
pub(super) struct Rows<'a, W> {
    strip: usize,
    blocks: std::slice::Iter<'a, Block<W>>,
    places: Range<usize>,
    counts: &'a [W],
}

impl<'a, W: Word> Rows<'a, W> {
    fn new(layer: &'a [Block<W>], strip: usize) -> Self {
        Self { strip, blocks: layer.iter(), places: 0..0, counts: &[] }
    }

    /// The rows of the tile from place `j`, unless the layer holds none of them. If they are not
    /// side by side, they are put together in `spare`. `j` may not go back.
    #[inline(always)]
    pub fn tile<'b>(&mut self, j: usize, width: usize, spare: &'b mut [W]) -> Option<&'b [W]>
    where
        'a: 'b,
    {
        let rows = spare.len() / width;
        if self.places.end <= j {
            self.seek(j);
        }
        if self.places.start <= j && j + rows <= self.places.end {
            return Some(&self.counts[(j - self.places.start) * width..][..spare.len()]);
        }
        if j + rows <= self.places.start {
            return None;
        }
        for (row, j) in spare.chunks_exact_mut(width).zip(j..) {
            self.seek(j);
            match j.checked_sub(self.places.start) {
                Some(index) => row.copy_from_slice(&self.counts[index * width..][..width]),
                None => row.fill(W::default()),
            }
        }
        Some(spare)
    }

    /// Moves on to the first piece that ends after `j`. If there is none, it starts out of reach.
    fn seek(&mut self, j: usize) {
        while self.places.end <= j {
            let Some(block) = self.blocks.next() else {
                self.places = usize::MAX..usize::MAX;
                return;
            };
            if let Some(piece) = block.pieces.get(self.strip) {
                (self.places, self.counts) = (piece.places.clone(), &block.counts[piece.offset..]);
            }
        }
    }
}

impl<W: Word> Block<W> {
    /// Becomes the layer of step 0 or 1, in which there is at most one way to each pair.
    pub fn start(&mut self, walk: &Walk, step: usize, shape: Shape) -> Result<(), OutOfMemory> {
        let (places, width) = (0..walk.places(step), shape.width());
        make_room(&mut self.counts, places.len() * width)?;
        for (j, row) in places.clone().zip(self.counts.chunks_exact_mut(width)) {
            row.fill(W::default());
            for k in places.clone() {
                let matches = walk.matches(0, 0, 0) && walk.matches(step, j, k);
                row[shape.slot(k)] = u32::from(matches).into();
            }
        }
        self.pieces.push(Piece { places, offset: 0 });
        Ok(())
    }

    /// Empties `layer` and returns `parts` of its blocks. All of them keep their memory.
    pub fn recycle(layer: &mut Vec<Self>, parts: usize) -> &mut [Self] {
        layer.iter_mut().for_each(|block| block.pieces.clear());
        layer.resize_with(layer.len().max(parts), Self::default);
        &mut layer[..parts]
    }

    /// For each strip, the places j that may have a count above zero.
    pub fn live(&self) -> impl Iterator<Item = Range<usize>> {
        self.pieces.iter().map(|piece| piece.places.clone())
    }

    /// The counts with j + k in `band`.
    pub fn counts_in(&self, band: Range<usize>, shape: Shape) -> impl Iterator<Item = W> {
        let width = shape.width();
        let rows = self.pieces.iter().enumerate().flat_map(move |(strip, piece)| {
            let sums = piece.places.clone().map(move |j| j + strip * width);
            sums.zip(self.counts[piece.offset..].chunks_exact(width))
        });
        rows.flat_map(move |(first, row)| {
            overlap(&band, &(first..first + width)).map(move |sum| row[shape.slot(sum - first)])
        })
    }

    /// Becomes the places `own` of the layer that `round` makes from the layer `before`, by calling
    /// `compute` on each strip in turn.
    pub fn advance(
        &mut self,
        before: &[Self],
        round: &Round,
        own: &Range<usize>,
        compute: &mut dyn FnMut(Strip<W>),
    ) -> Result<(), OutOfMemory> {
        let (strips, width) = (0..round.sources.len(), round.shape.width());
        let rows: usize = strips.clone().map(|strip| round.extent(strip, own).len()).sum();
        make_room(&mut self.counts, rows * width)?;
        // Each strip ends where the last one's live rows begin. That takes back the rows above them,
        // which were repeated from another block or have left the band.
        let mut end = self.counts.len() - self.counts.len() % width;
        for strip in strips {
            let extent = round.extent(strip, own);
            let offset = end - extent.len() * width;
            let counts = &mut self.counts[offset..end];
            if !extent.is_empty() {
                let before = Rows::new(before, strip);
                compute(Strip { index: strip, places: extent.clone(), before, after: counts });
            }
            let row = |j: usize| (j - extent.start) * width;
            let mut live = overlap(&round.outcome(strip), own).filter(|&j| {
                counts[row(j)..][..width].iter().fold(W::default(), |any, &count| any | count)
                    != W::default()
            });
            let piece = live.next().map_or_else(Piece::default, |first| {
                end = offset + row(first);
                Piece { places: first..live.next_back().unwrap_or(first) + 1, offset: end }
            });
            self.pieces.push(piece);
        }
        Ok(())
    }
}

/// Makes `buffer` at least `len` long, with room to grow. Its contents may be lost.
fn make_room<W: Word>(buffer: &mut Aligned<W>, len: usize) -> Result<(), OutOfMemory> {
    if buffer.len() < len {
        *buffer = Aligned::default();
        *buffer = Aligned::zeroed(MIN_ROOM.max(2 * len))?;
    }
    Ok(())
}
