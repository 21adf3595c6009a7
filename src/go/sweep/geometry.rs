//! The sizes of a vector and its tables, worked out from counts of words rather than from the words.

use super::arithmetic::Entry;
use super::route::HalfTurns;
use super::tables::{Cut, Dealing, Owners, Side, TileOutline, Tiling};
use super::vector::Division;
use super::word::{Sketch, Stack};

// Measured on real tables, and rounded up.
const REGISTERS_PER_SLOT: f64 = 1.5;
/// For each merge that the stack allows.
const EXPORTS_PER_SLOT: f64 = 0.33;

/// How a vector is stored. Saved work can only go on in the layout that it was saved in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub entry: Entry,
    /// The ranks, or the slabs on disk.
    pub owners: usize,
    pub(super) dealing: Dealing,
    pub on_disk: bool,
}

impl Layout {
    pub fn in_memory(entry: Entry, ranks: usize) -> Self {
        Self { entry, owners: ranks, dealing: Dealing::ByBands, on_disk: false }
    }

    pub fn on_disk(entry: Entry, slabs: usize) -> Self {
        Self { on_disk: true, ..Self::in_memory(entry, slabs) }
    }

    pub fn ranks(self) -> usize {
        if self.on_disk { 1 } else { self.owners }
    }

    pub(super) fn deal(self, cut: Cut) -> Owners {
        Owners::deal(cut.depth(), self.owners, self.entry.lanes(), self.dealing)
    }
}

/// The sizes of one half.
struct Outline {
    tiling: Tiling,
    /// By owner, then stack: the slots that it has in the panel.
    owned: Vec<Vec<f64>>,
    /// By stack.
    panels: Vec<f64>,
    /// For each different tile, the bands that it has in each stack.
    tiles: Vec<Vec<(Stack, u64)>>,
}

impl Outline {
    fn new(points: usize, cut: Cut, lanes: usize, owners: &Owners) -> Self {
        let tiling = Tiling::new(points, lanes, owners);
        let stacks = Stack::all(cut.depth()).len();
        let (mut owned, mut panels) = (vec![vec![0.0; stacks]; owners.count], vec![0.0; stacks]);
        let mut tiles = Vec::new();
        for alike in tiling.tiles.chunk_by(TileOutline::is_like) {
            let bands = tiling.bands(&alike[0], cut.depth());
            for &(stack, bands) in &bands {
                let slots = (alike.len() * lanes) as f64 * bands as f64;
                for index in [stack.index(), stack.swapped().index()] {
                    owned[alike[0].owner][index] += slots;
                    panels[index] += slots;
                }
            }
            tiles.push(bands);
        }
        Self { tiling, owned, panels, tiles }
    }

    /// The most outbox that any of its tiles takes while `moving` moves.
    fn outbox_lines(&self, moving: &Self) -> f64 {
        let of_stack = |&(stack, bands): &(Stack, u64)| {
            let merges = stack.merges().count() as f64;
            bands as f64 * (1.0 + moving.panels[stack.index()] * merges * EXPORTS_PER_SLOT)
        };
        let of_tile = |tile: &Vec<_>| tile.iter().map(of_stack).sum();
        self.tiles.iter().map(of_tile).fold(0.0, f64::max)
    }
}

/// What depends only on the cut and the layout. Lines are those of one plane.
pub struct Geometry {
    pub(super) cut: Cut,
    pub(super) layout: Layout,
    pub(super) lines: f64,
    /// Of the rank that has most, or of one buffer for a vector on disk.
    pub(super) slab_lines: f64,
    /// Bounds the largest patch that a rank has in common with a peer.
    peers_patch_lines: f64,
    /// Of the smallest patch that a rank has all to itself.
    own_patch_lines: f64,
    pub(super) division: Option<Division>,
    pub(super) register_lines: f64,
    /// Of the tile that needs most.
    pub(super) outbox_lines: f64,
    /// The slots of each different half times its points.
    pub(super) table_steps: f64,
    /// The most states that share their kinds.
    pub(super) largest_meeting: f64,
}

impl Geometry {
    pub fn new(cut: Cut, layout: Layout) -> Self {
        let (owners, lanes) = (layout.deal(cut), layout.entry.lanes());
        let [left, right] =
            cut.for_halves(|side| Outline::new(cut.points(side), cut, lanes, &owners));
        // Each state is stored once for itself and its colour swap.
        let lines = |left: &[f64], right: &[f64]| dot(left, right) / (2 * lanes) as f64;
        let patch = |[a, b]: [usize; 2]| lines(&left.owned[a], &right.owned[b]) as usize;
        let division = layout.on_disk.then(|| Division::new(layout.owners, patch));

        // A rank has room for the larger of the two patches that it has in common with each peer.
        let share = |owner: usize, stack: usize| {
            let of = |half: &Outline| half.owned[owner][stack] / half.panels[stack].max(1.0);
            of(&left).max(of(&right))
        };
        let (stacks, everyone) = (0..left.panels.len(), 0..layout.owners);
        let most_of_any_rank = |over_peers: fn(f64, f64) -> f64| {
            let peers = |stack| everyone.clone().map(|it| share(it, stack)).fold(0.0, over_peers);
            let room: Vec<_> =
                stacks.clone().map(|it| peers(it) * left.panels[it] * right.panels[it]).collect();
            let of_rank =
                |rank| lines(&stacks.clone().map(|it| share(rank, it)).collect::<Vec<_>>(), &room);
            everyone.clone().map(of_rank).fold(0.0, f64::max)
        };

        let steps =
            |side: Side, half: &Outline| half.panels.iter().sum::<f64>() * cut.points(side) as f64;
        Self {
            cut,
            layout,
            lines: lines(&left.panels, &right.panels),
            slab_lines: match &division {
                Some(division) => division.buffer_lines() as f64,
                None => most_of_any_rank(std::ops::Add::add),
            },
            peers_patch_lines: if layout.ranks() > 1 { most_of_any_rank(f64::max) } else { 0.0 },
            own_patch_lines: everyone.clone().map(|it| patch([it, it])).min().unwrap_or(0) as f64,
            division,
            register_lines: REGISTERS_PER_SLOT * left.panels[0].max(right.panels[0]),
            outbox_lines: left.outbox_lines(&right).max(right.outbox_lines(&left)),
            table_steps: steps(Side::Left, &left)
                + if cut.is_even() { 0.0 } else { steps(Side::Right, &right) },
            largest_meeting: left.tiling.largest_meeting(&right.tiling),
        }
    }

    /// What a rank needs beside its slab, to take in a peer's patch for a half turn.
    pub(super) fn landing_lines(&self, half_turns: HalfTurns) -> f64 {
        match half_turns {
            HalfTurns::Never => 0.0,
            HalfTurns::AtTheEnd => (self.peers_patch_lines - self.own_patch_lines).max(0.0),
            HalfTurns::OnTheWay => self.peers_patch_lines,
        }
    }

    /// The entries of one plane.
    pub fn states(&self) -> u64 {
        (self.lines * self.layout.entry.lanes() as f64) as u64
    }
}

/// Bounds the dimension of the space that the level vectors of a width span. They do not change if
/// the colours are swapped or the board is mirrored, so by Burnside's lemma it is the mean of the
/// states that those keep. A state that a mirror keeps is determined by its wider half.
pub fn level_states(width: usize) -> u64 {
    let words = |points: usize, stacks: &dyn Fn(Stack) -> bool| -> u64 {
        let patterns = |it: Sketch| -> u64 {
            it.skeleton.census().into_iter().filter(|it| stacks(it.0)).map(|it| it.1).sum()
        };
        2 * Sketch::census(points).into_iter().map(|(it, count)| patterns(it) * count).sum::<u64>()
    };
    (words(width, &|stack| stack == Stack::EMPTY) + 2 * words(width.div_ceil(2), &|_| true)) / 4
}

/// In several sums at once, because a plan for the disk takes this for every two slabs.
fn dot(left: &[f64], right: &[f64]) -> f64 {
    let ((lefts, left), (rights, right)) = (left.as_chunks::<8>(), right.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in lefts.iter().zip(rights) {
        for lane in 0..sums.len() {
            sums[lane] += a[lane] * b[lane];
        }
    }
    left.iter().zip(right).map(|(a, b)| a * b).chain(sums).sum()
}
