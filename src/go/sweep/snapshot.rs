//! The start of a snapshot or a map, which says how the vector is stored.

use super::arithmetic::Entry;
use super::geometry::Layout;
use super::tables::{Dealing, Side};
use crate::Modulus;
use crate::go::record::{Fault, Reader};

// Snapshots are the vector's own bytes, and the format says that those are little-endian.
const _: () = assert!(cfg!(target_endian = "little"));

const DEALINGS: [Dealing; 2] = [Dealing::Singly, Dealing::ByBands];
const MOST_OWNERS: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Preamble {
    pub layout: Layout,
    /// In a snapshot, the side that rested last.
    pub(super) resting: Side,
}

/// What a snapshot's name says.
#[derive(Clone, Copy)]
pub struct Label {
    pub modulus: Option<Modulus>,
    pub passes: u64,
    pub ranks: usize,
}

impl Preamble {
    pub(super) fn encode(self) -> [u8; 8] {
        let Layout { entry, owners, dealing, on_disk } = self.layout;
        let [a, b, c, d] = (owners as u32).to_le_bytes();
        [entry as u8, dealing as u8, on_disk.into(), self.resting as u8, a, b, c, d]
    }

    /// Its bytes, of which format 1 has none.
    pub fn read(reader: &mut Reader) -> Result<Vec<u8>, Fault> {
        let mut bytes = vec![0; if reader.version == 1 { 0 } else { 8 }];
        reader.read(&mut bytes).map(|()| bytes)
    }

    pub fn decode(bytes: &[u8], label: Label) -> Option<Self> {
        let Ok([entry, dealing, on_disk, resting, owners @ ..]) = <[u8; 8]>::try_from(bytes) else {
            return Some(Self::of_format_1(label));
        };
        let layout = Layout {
            entry: Entry::ALL
                .into_iter()
                .find(|&it| it as u8 == entry && it.holds(label.modulus))?,
            owners: Some(u32::from_le_bytes(owners) as usize)
                .filter(|it| (1..=MOST_OWNERS).contains(it))?,
            dealing: *DEALINGS.get(usize::from(dealing))?,
            on_disk: *[false, true].get(usize::from(on_disk))?,
        };
        Some(Self { layout, resting: *Side::BOTH.get(usize::from(resting))? })
    }

    /// Format 1 has no preamble. In it the left half always led, and there were no 16-bit entries.
    fn of_format_1(Label { modulus, passes, ranks }: Label) -> Self {
        let dealing = if ranks > 1 { Dealing::Singly } else { Dealing::ByBands };
        let resting = if passes % 2 == 1 { Side::Left } else { Side::Right };
        Self {
            layout: Layout { dealing, ..Layout::in_memory(Entry::usual(modulus), ranks) },
            resting,
        }
    }
}
