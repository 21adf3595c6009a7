//! The sizes of a vector on disk. A plan and the engine both go by these.

use crate::aligned::CACHE_LINE;
use crate::go::sweep::tables::Side;
use crate::go::sweep::vector::lines::PAGE_LINES;
use crate::go::sweep::vector::slab::slab_owners;

/// Direct I/O moves whole pages.
pub const PAGE: usize = PAGE_LINES * CACHE_LINE;
/// A patch wastes half a block on average, and the map lists every block.
const BLOCKS_PER_PATCH: usize = 32;

/// Which patches are in memory together.
#[derive(Clone, Copy)]
pub enum Rounds {
    /// One slab at a time.
    Slabs(Side),
    /// Each patch beside the one that mirrors it.
    Mirrored,
}

impl Rounds {
    /// There are as many rounds as owners.
    pub fn patches(self, round: usize, owners: usize) -> Vec<[usize; 2]> {
        if let Self::Slabs(resting) = self {
            return slab_owners(resting, round, owners);
        }
        // Each owner takes the half of the others that follow it round a circle.
        let own = |&ahead: &usize| 2 * ahead < owners || 2 * ahead == owners && round < ahead;
        let others = (1..owners).filter(own).map(|ahead| (round + ahead) % owners);
        others.flat_map(|other| [[round, other], [other, round]]).chain([[round, round]]).collect()
    }
}

pub struct Division {
    pub owners: usize,
    /// Of each patch in one plane, by left and then right owner.
    pages: Vec<usize>,
    pub block_pages: usize,
}

impl Division {
    pub fn new(owners: usize, lines: impl Fn([usize; 2]) -> usize) -> Self {
        let patches = (0..owners * owners).map(|index| [index / owners, index % owners]);
        let pages: Vec<_> = patches.map(|patch| lines(patch).div_ceil(PAGE_LINES)).collect();
        let block_pages = (pages.iter().sum::<usize>() / pages.len() / BLOCKS_PER_PATCH).max(1);
        Self { owners, pages, block_pages }
    }

    /// The number of a patch's *piece*, which is what it has in one plane.
    pub fn piece(&self, [left, right]: [usize; 2], plane: usize) -> usize {
        (plane * self.owners + left) * self.owners + right
    }

    pub fn blocks(&self, piece: usize) -> usize {
        self.pages[piece % self.pages.len()].div_ceil(self.block_pages)
    }

    /// The lines of one plane that the largest round takes in memory.
    pub fn buffer_lines(&self) -> usize {
        let rounds = [Rounds::Slabs(Side::Left), Rounds::Slabs(Side::Right), Rounds::Mirrored];
        self.most(&rounds, |piece| self.pages[piece]) * PAGE_LINES
    }

    /// The blocks of the file: the vector's, and enough to write a slab before its old ones go.
    pub fn capacity(&self, planes: usize) -> usize {
        let spare = self.most(&Side::BOTH.map(Rounds::Slabs), |piece| self.blocks(piece));
        planes * (spare + (0..self.pages.len()).map(|piece| self.blocks(piece)).sum::<usize>())
    }

    /// The first page is a header.
    pub fn offset(&self, block: usize) -> u64 {
        (block as u64).saturating_mul((self.block_pages * PAGE) as u64).saturating_add(PAGE as u64)
    }

    fn most(&self, kinds: &[Rounds], size: impl Fn(usize) -> usize) -> usize {
        let rounds = kinds
            .iter()
            .flat_map(|it| (0..self.owners).map(|round| it.patches(round, self.owners)));
        let total = |patches: Vec<_>| patches.into_iter().map(|it| size(self.piece(it, 0))).sum();
        rounds.map(total).max().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mirrored_rounds_have_each_patch_once() {
        for owners in 1..=8 {
            let mut all: Vec<_> =
                (0..owners).flat_map(|it| Rounds::Mirrored.patches(it, owners)).collect();
            all.sort_unstable();
            assert!(all.into_iter().eq((0..owners * owners).map(|it| [it / owners, it % owners])));
        }
    }
}
