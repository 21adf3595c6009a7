//! The words of one half, in the order in which they are stored.
//!
//! Each owner keeps, for each stack, a *shelf* of its canonical words, from which each tile takes a
//! whole number of bands. While the half moves, a stack's *panel* is all of its words: owner by
//! owner, the shelf and then the colour swaps of the swapped stack's shelf. A stack that is not
//! canonical has those the other way round. That makes its panel the colour swap of the canonical
//! stack's, slot for slot, so one program serves both.

use rustc_hash::FxHashMap;

use super::owners::Owners;
use super::seam::Stitch;
use super::tile::{Band, Slot, Tile};
use super::tiling::{TileOutline, Tiling};
use crate::go::sweep::word::{Kind, Stack, Word};
use crate::parallel;

pub struct Half {
    pub points: usize,
    pub lanes: usize,
    pub tiles: Vec<Tile>,
    /// By owner, then stack.
    shelves: Vec<Vec<Vec<Slot>>>,
    /// Where each canonical word is on its shelf.
    positions: FxHashMap<u64, u32>,
    /// By stack.
    panels: Vec<PanelIndex>,
}

/// The slots of a panel, as the seam sorts them.
#[derive(Default)]
pub struct PanelIndex {
    pub len: usize,
    pub all: Slots,
    /// By the kind of the centre point, without padding.
    pub by_centre: [Slots; Kind::ALL.len()],
    /// Those that the first row fills, which are all in the empty stack.
    pub unlinked: Vec<u32>,
    /// For each stitch, the slots that take part, and what they become without the innermost block.
    pub stitches: [Vec<[u32; 2]>; Stitch::COUNT],
}

/// Some slots of a panel: whole squares, which are quicker to move, and then the rest.
#[derive(Default)]
pub struct Slots {
    pub squares: Vec<u32>,
    pub singles: Vec<u32>,
}

impl Slots {
    pub fn iter(&self, lanes: usize) -> impl Iterator<Item = u32> {
        let square = move |&square: &u32| square * lanes as u32..(square + 1) * lanes as u32;
        self.squares.iter().flat_map(square).chain(self.singles.iter().copied())
    }

    /// Slots come in order.
    fn push(&mut self, slot: u32, lanes: usize) {
        self.singles.push(slot);
        let Some(start) = self.singles.len().checked_sub(lanes) else { return };
        if self.singles[start] as usize == slot as usize / lanes * lanes {
            self.singles.truncate(start);
            self.squares.push(slot / lanes as u32);
        }
    }
}

impl Half {
    /// Lays out the words whose stacks have at most `depth` blocks.
    pub fn new(tiling: &Tiling, owners: &Owners, depth: usize) -> Self {
        let Tiling { points, lanes, .. } = *tiling;
        let colourings = owners.colourings(points);
        let fill = |tile: &TileOutline| {
            let bundles = tile.bundles.iter();
            let bundles =
                bundles.map(|it| &colourings[&(tile.owner, it.skeleton)][it.colourings.clone()]);
            Tile::new(tile, &bundles.collect::<Vec<_>>(), (points, lanes, depth))
        };
        let filled = parallel::map(&tiling.tiles, fill);

        let shelves = vec![vec![Vec::new(); Stack::all(depth).len()]; owners.count];
        let (tiles, positions, panels) = Default::default();
        let mut half = Self { points, lanes, tiles, shelves, positions, panels };
        half.positions.reserve(filled.iter().map(|(_, words)| words.len()).sum());
        for (mut tile, words) in filled {
            for (band, slots) in tile.bands.iter_mut().zip(words.chunks(lanes)) {
                let shelf: &mut Vec<Slot> = &mut half.shelves[tile.owner][band.stack.index()];
                band.row = shelf.len() / lanes;
                let keys = slots.iter().flatten().map(|word| word.packed());
                half.positions.extend(keys.zip(shelf.len() as u32..));
                shelf.extend(slots);
            }
            half.tiles.push(tile);
        }
        let stacks: Vec<_> = half.stacks().collect();
        half.panels = parallel::map(stacks, |stack| half.index_panel(stack));
        half
    }

    pub fn stacks(&self) -> impl ExactSizeIterator<Item = Stack> + DoubleEndedIterator + use<> {
        (0..self.shelves[0].len()).map(Stack::from_index)
    }

    pub fn shelf(&self, owner: usize, stack: Stack) -> &[Slot] {
        &self.shelves[owner][stack.index()]
    }

    pub fn words(&self, owner: usize, band: &Band) -> &[Slot] {
        &self.shelf(owner, band.stack)[band.row * self.lanes..][..self.lanes]
    }

    /// Where a canonical word is on its shelf.
    pub fn position(&self, word: Word) -> usize {
        self.positions[&word.packed()] as usize
    }

    /// The empty word is its own colour swap, so it comes twice.
    pub fn panel(&self, stack: Stack) -> impl Iterator<Item = Slot> {
        (0..self.shelves.len()).flat_map(move |owner| self.owned_panel(owner, stack))
    }

    pub fn index(&self, stack: Stack) -> &PanelIndex {
        &self.panels[stack.index()]
    }

    fn owned_panel(&self, owner: usize, stack: Stack) -> impl Iterator<Item = Slot> {
        let own = self.shelf(owner, stack).iter().copied();
        let swaps = self.shelf(owner, stack.swapped()).iter().map(|slot| slot.map(Word::swapped));
        let [before, after] = if stack.is_canonical() { [0, usize::MAX] } else { [usize::MAX, 0] };
        swaps.clone().take(before).chain(own).chain(swaps.take(after))
    }

    fn index_panel(&self, stack: Stack) -> PanelIndex {
        let mut index = PanelIndex::default();
        let shorter = stack.depth().checked_sub(1).map_or(stack, |it| stack.without(it));
        // Where the current owner's words start in the panel that stitches lead to.
        let mut start = 0;
        for owner in 0..self.shelves.len() {
            let len =
                |it: Stack| self.shelf(owner, it).len() + self.shelf(owner, it.swapped()).len();
            for (word, slot) in self.owned_panel(owner, stack).zip(index.len as u32..) {
                let Some(word) = word else { continue };
                index.by_centre[word.colouring.centre(self.points).index()].push(slot, self.lanes);
                index
                    .unlinked
                    .extend((stack == Stack::EMPTY && word.is_unlinked()).then_some(slot));
                for (stitch, new) in Stitch::of_word(word, self.points, stack) {
                    let position = self.position(new.canonical())
                        + match new.colouring.is_canonical() == shorter.is_canonical() {
                            true => 0,
                            false => self.shelf(owner, shorter.canonical()).len(),
                        };
                    index.stitches[stitch as usize].push([slot, (start + position) as u32]);
                }
            }
            index.len += len(stack);
            start += len(shorter);
        }
        index.all.squares = (0..(index.len / self.lanes) as u32).collect();
        index
    }
}
