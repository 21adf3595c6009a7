//! The states that share their kinds with one side of the join.

use super::family::{Family, Member};
use super::signs::{Partition, Signs};
use crate::go::sweep::vector::Patch;
use crate::go::sweep::word::{Colour, Kind};

/// Whether a vector lies as it was swept, or is turned by 180° to be the bottom of the board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Facing {
    Upright,
    Turned,
}

/// One pair of patterns, for all pairs of colourings from two groups.
pub struct State<'a> {
    /// Of the stones on the shared frontier, by colour.
    pub partitions: [Partition; 2],
    /// Whether a string was finished on the centre point, which is not shared.
    pub negative: bool,
    /// The line of the matrix's first row at which the right words' positions start.
    pub start: usize,
    pub row_len: usize,
    pub left: &'a [u32],
    pub right: &'a [u32],
}

pub struct States<'a> {
    pub facing: Facing,
    pub list: Vec<State<'a>>,
    /// The runs of each colour on the shared frontier.
    pub stones: [usize; 2],
    /// A state, and the same with one block severed. Adding the first's entry to the second's, pair
    /// after pair, leaves entries that count whole blocks only.
    pub severings: Vec<[u32; 2]>,
}

/// How the centre of the frontier takes part.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Centre {
    /// Both vectors end on the same points.
    Shared,
    /// As `Shared`, at the end of a row: the seam has merged the centre points or made them zero.
    Sewn,
    /// The right half's last point lies above or below the other vector's.
    Private,
}

impl<'a> States<'a> {
    pub fn new(facing: Facing) -> Self {
        Self { facing, list: Vec::new(), stones: [0; 2], severings: Vec::new() }
    }

    /// Adds the states of two families, whose entries are in `patch`.
    pub fn add(
        &mut self,
        left: &'a Family,
        right: &'a Family,
        centre: Centre,
        patch: &Patch,
        signs: &Signs,
    ) {
        let sewn = left.last.zip(right.last).filter(|_| centre == Centre::Sewn);
        if sewn.is_some_and(|(left, right)| !left.may_touch(right)) {
            return;
        }
        let merged = match sewn {
            Some((Kind::Claimed(left), Kind::Claimed(right))) if left == right => Some(left),
            _ => None,
        };
        let possible = |member: &Member| {
            merged
                .map(|colour| member.runs[colour as usize])
                .is_none_or(|it| it.links.on >> (it.count - 1) == 1)
        };
        // A state's number is its left member's row plus its right member's column.
        let (mut rows, mut columns) =
            (vec![None; left.members.len()], vec![0; right.members.len()]);
        let (first, mut members) = (self.list.len() as u32, Vec::new());
        let mut later_rows = rows.as_mut_slice();
        for same_stack in left.members.chunk_by(|a, b| a.stack == b.stack) {
            let stack = same_stack[0].stack;
            let matrix = patch.matrix(if left.swapped { stack.swapped() } else { stack });
            let start = matrix.start + if left.swapped == right.swapped { 0 } else { matrix.swaps };
            let partners = right.with_stack(stack).filter(|&it| possible(&right.members[it]));
            partners.clone().zip(0..).for_each(|(index, column)| columns[index] = column);
            let rows = later_rows.split_off_mut(..same_stack.len()).expect("each member has one");
            for (u, row) in same_stack.iter().zip(rows).filter(|it| possible(it.0)) {
                *row = Some(self.list.len() as u32);
                for v in partners.clone().map(|it| &right.members[it]) {
                    let (partitions, negative) = self.partitions([u, v], right.last, centre, signs);
                    let (left, right, row_len) = (&u.positions, &v.positions, matrix.row_len);
                    self.list.push(State { partitions, negative, start, row_len, left, right });
                    members.push([u, v]);
                }
            }
        }
        // Inner blocks go first, so that outer ones keep their depth. Short stacks go first, so
        // that a state gives before it takes.
        for depth in (0..members.last().map_or(0, |[u, _]| u.stack.depth())).rev() {
            let deep = members.partition_point(|[u, _]| u.stack.depth() <= depth);
            for (pair, state) in members[deep..].iter().zip(first + deep as u32..) {
                let [u, v] = pair.map(|it| it.severed[depth] as usize);
                self.severings.extend(rows[u].map(|row| [state, row + columns[v]]));
            }
        }
    }

    /// What two members make of the shared frontier, and whether they finish a string beside it.
    fn partitions(
        &mut self,
        [u, v]: [&Member; 2],
        last: Option<Kind>,
        centre: Centre,
        signs: &Signs,
    ) -> ([Partition; 2], bool) {
        let mut negative = false;
        let partitions = Colour::BOTH.map(|colour| {
            let (u, v) = (u.runs[colour as usize], v.runs[colour as usize]);
            let (mut runs, centre_run) = match self.facing {
                Facing::Upright => (u.then(v), u.count),
                Facing::Turned => (v.then(u), v.count.wrapping_sub(1)),
            };
            if centre == Centre::Private && last == Some(Kind::Claimed(colour)) {
                (runs, negative) = runs.without(centre_run);
            }
            self.stones[colour as usize] = runs.count;
            signs.table(runs.count).number(runs.links)
        });
        (partitions, negative)
    }
}
