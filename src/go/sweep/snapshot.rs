//! The start of a snapshot or a map, which says how the vector is stored and how far it has come.

use super::arithmetic::Entry;
use super::geometry::Layout;
use super::route::{Position, Route};
use super::tables::{Dealing, Side};
use super::vector::decode_leg;
use crate::Modulus;
use crate::go::record::Decoder;

// Snapshots are the vector's own bytes, and the format says that those are little-endian.
const _: () = assert!(cfg!(target_endian = "little"));

const DEALINGS: [Dealing; 2] = [Dealing::Singly, Dealing::ByBands];
const MOST_OWNERS: usize = 1 << 14;
/// The values of a preamble's third byte. Whole blocks are never written.
const IN_MEMORY: u8 = 0;
const ON_DISK: u8 = 1;
const WHOLE_BLOCKS: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Preamble {
    pub(super) layout: Layout,
    /// In a snapshot, the side that rested last.
    pub(super) resting: Side,
    /// See [`Severing`](super::severing::Severing).
    pub(super) has_whole_blocks: bool,
}

impl Preamble {
    pub(super) fn new(layout: Layout, resting: Side) -> Self {
        Self { layout, resting, has_whole_blocks: false }
    }

    /// Of a vector with whole blocks, whose left half has always led, and whose colourings were
    /// dealt singly.
    pub fn of_whole_blocks(modulus: Option<Modulus>, passes: u64, ranks: usize) -> Self {
        let dealing = if ranks > 1 { Dealing::Singly } else { Dealing::ByBands };
        let layout = Layout { dealing, ..Layout::in_memory(Entry::usual(modulus), ranks) };
        let resting = if passes % 2 == 1 { Side::Left } else { Side::Right };
        Self { layout, resting, has_whole_blocks: true }
    }

    pub fn encode(self) -> [u8; 8] {
        let Layout { entry, owners, dealing, on_disk } = self.layout;
        let [a, b, c, d] = (owners as u32).to_le_bytes();
        let kind = if on_disk { ON_DISK } else { u8::from(self.has_whole_blocks) * WHOLE_BLOCKS };
        [entry as u8, dealing as u8, kind, self.resting as u8, a, b, c, d]
    }

    pub(super) fn decode(bytes: [u8; 8], modulus: Option<Modulus>) -> Option<Self> {
        let [entry, dealing, kind @ IN_MEMORY..=WHOLE_BLOCKS, resting, owners @ ..] = bytes else {
            return None;
        };
        let layout = Layout {
            entry: Entry::ALL.into_iter().find(|&it| it as u8 == entry && it.holds(modulus))?,
            owners: Some(u32::from_le_bytes(owners) as usize)
                .filter(|it| (1..=MOST_OWNERS).contains(it))?,
            dealing: *DEALINGS.get(usize::from(dealing))?,
            on_disk: kind == ON_DISK,
        };
        let resting = *Side::BOTH.get(usize::from(resting))?;
        Some(Self { layout, resting, has_whole_blocks: kind == WHOLE_BLOCKS })
    }
}

/// Where a saved vector stands.
#[derive(Clone, Copy)]
pub struct Mark {
    pub layout: Layout,
    pub passes: u64,
    resting: Side,
    /// On disk, the leg that was in hand.
    leg: Option<[Position; 2]>,
}

impl Mark {
    /// From the first bytes of a map, or of a snapshot whose name says `passes`.
    pub fn decode(head: &[u8], passes: u64, modulus: Option<Modulus>) -> Option<Self> {
        let (preamble, rest) = head.split_first_chunk()?;
        let Preamble { layout, resting, .. } = Preamble::decode(*preamble, modulus)?;
        let leg = if layout.on_disk { Some(decode_leg(&mut Decoder(rest))?) } else { None };
        let (passes, resting) = leg.map_or((passes, resting), |[it, _]| (it.passes, it.resting));
        Some(Self { layout, passes, resting, leg })
    }

    /// Its place on a route of which `known` counts are known, unless the route cannot go on from it.
    pub fn on(self, route: Route, known: u64) -> Option<Position> {
        let Some([from, to]) = self.leg else {
            return route.resume(self.passes, self.resting, known);
        };
        let reached = route.resume(from.passes, from.resting, from.counted);
        let goes_on = known >= from.counted && route.next(from).is_some_and(|it| it.1 == to);
        (reached.unwrap_or(Position::START) == from && goes_on).then_some(from)
    }
}
