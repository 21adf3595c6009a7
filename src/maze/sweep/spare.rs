//! Layers that each thread keeps for its next sweep.
//!
//! A system allocator may hand their pages back after every maze, and faulting them in again takes
//! as long as the count.

use std::cell::Cell;
use std::thread::LocalKey;

use super::block::Block;

/// The layers of taller mazes are not kept: they are large, and cheap beside their work.
pub(super) const MAX_HEIGHT: usize = 640;

pub(super) type Pair<W> = [Vec<Block<W>>; 2];

pub(super) trait Spare: Sized + 'static {
    const LAYERS: &'static LocalKey<Cell<Pair<Self>>>;
}

thread_local! {
    static NARROW: Cell<Pair<u32>> = Cell::default();
    static WIDE: Cell<Pair<u64>> = Cell::default();
}

impl Spare for u32 {
    const LAYERS: &'static LocalKey<Cell<Pair<Self>>> = &NARROW;
}

impl Spare for u64 {
    const LAYERS: &'static LocalKey<Cell<Pair<Self>>> = &WIDE;
}

/// Frees the working memory that this thread keeps for its next maze.
pub fn release_memory() {
    NARROW.take();
    WIDE.take();
}
