//! A vector on disk. A leg goes through it in *rounds*, with two buffers:
//!
//! ```text
//!   one buffer    read 0 │ work on 0 │ write 0, read 2 │ work on 2       │ ...
//!   the other            │ read 1    │ work on 1       │ write 1, read 3 │ ...
//! ```

mod division;
mod file;
mod map;
mod store;

use std::thread;

use dashu_int::IBig;

use super::lines::{Line, Lines, PAGE_LINES};
use super::patch::Patch;
use super::slab::Placement;
use crate::go::Error;
use crate::go::record::{self, Flaw};
use crate::go::sweep::route::Position;
use crate::go::sweep::tables::Tables;
pub use division::{Division, Rounds};
use file::VectorFile;
pub use file::seconds_per_byte;
use map::Map;
pub use map::decode_leg;
pub use store::Scratch;
use store::Store;

pub struct Disk {
    store: Store,
    buffers: [Lines; 2],
}

/// One leg's way through the vector.
pub struct Traversal<'a> {
    pub leg: [Position; 2],
    pub rounds: Rounds,
    /// The planes to read, and to write back.
    pub planes: [usize; 2],
    /// Whether to stop once the round in hand is saved.
    pub stop: &'a dyn Fn() -> bool,
}

impl Disk {
    /// Takes charge of the files, and leaves what they hold for [`resume`](Self::resume). Maps
    /// start with `prefix`.
    pub fn open(
        scratch: Scratch,
        tables: &Tables,
        planes: usize,
        prefix: &[u8],
    ) -> Result<Self, Error> {
        let division = Division::new(tables.owners.count, |owners| Patch::new(tables, owners).len);
        let buffer = || Lines::zeroed(division.buffer_lines() * planes);
        let buffers = [buffer()?, buffer()?];
        let (file, map) =
            (VectorFile::open(&scratch.vector, scratch.owner)?, Map::new(&division, planes));
        Ok(Self {
            store: Store { scratch, division, planes, prefix: prefix.to_vec(), file, map },
            buffers,
        })
    }

    /// Starts with no vector.
    pub fn reset(&mut self) -> Result<(), Error> {
        let store = &mut self.store;
        store.map = Map::new(&store.division, store.planes);
        record::discard(&store.scratch.map)?;
        // A failed attempt may have taken all that was left.
        let reserved = store.file.reserve(store.bytes());
        reserved.inspect_err(|_| drop(record::discard(&store.scratch.vector)))
    }

    /// Goes on from the payload of the saved map.
    pub fn resume(&mut self, payload: &[u8]) -> Result<(), Flaw> {
        let store = &mut self.store;
        let saved = payload.strip_prefix(&store.prefix[..]);
        let saved = saved.and_then(|it| Map::decode(it, &store.division, store.planes));
        store.map =
            saved.ok_or_else(|| Flaw::damaged(&store.scratch.map, "is for another layout"))?;
        if store.file.len() < store.bytes() {
            return Err(Flaw::damaged(&store.scratch.vector, "is missing or cut off"));
        }
        // A copy of the file may have holes.
        Ok(store.file.reserve(store.bytes())?)
    }

    pub fn rounds_done(&self, leg: [Position; 2]) -> usize {
        if self.store.map.leg == leg { self.store.map.rounds_done } else { 0 }
    }

    /// Sums `work` over the rounds, of which those that were saved before are not done again. It
    /// gets a round's number, its patches, and their lines.
    pub fn traverse(
        &mut self,
        tables: &Tables,
        Traversal { leg, rounds, planes: [read, written], stop }: Traversal,
        mut work: impl FnMut(usize, &Placement, &mut [Line]) -> Result<IBig, Error>,
    ) -> Result<IBig, Flaw> {
        let Self { store, buffers: [current, other] } = self;
        if std::mem::replace(&mut store.map.leg, leg) != leg {
            (store.map.rounds_done, store.map.sum) = (0, IBig::ZERO);
        }
        let owners = store.division.owners;
        let place = |round| {
            let patches =
                rounds.patches(round, owners).into_iter().map(|it| Patch::new(tables, it));
            Placement::new(patches, |patch| [0, patch.len.next_multiple_of(PAGE_LINES), 0])
        };
        let first = store.map.rounds_done;
        if first < owners {
            store.read(&place(first), read, current)?;
        }
        let mut unsaved: Option<(Placement, IBig)> = None;
        let mut stopped = false;
        for round in (first..owners).take_while(|&round| {
            stopped = round > first && stop();
            !stopped
        }) {
            let placement = place(round);
            let transfer = || {
                if let Some((placement, share)) = unsaved.take() {
                    store.commit(&placement, written, other, share)?;
                }
                if round + 1 < owners { store.read(&place(round + 1), read, other) } else { Ok(()) }
            };
            let share = thread::scope(|scope| {
                let transfer = thread::Builder::new().spawn_scoped(scope, transfer);
                let transfer = transfer
                    .map_err(|it| Error::NoThreads { threads: 1, cause: it.to_string() })?;
                let share = work(round, &placement, current);
                transfer.join().expect("I/O does not panic")?;
                Ok::<_, Flaw>(share?)
            })?;
            unsaved = Some((placement, share));
            std::mem::swap(current, other);
        }
        if let Some((placement, share)) = unsaved {
            store.commit(&placement, written, other, share)?;
        }
        if stopped { Err(Error::Stopped.into()) } else { Ok(store.map.sum.clone()) }
    }
}
