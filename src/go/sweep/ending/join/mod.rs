//! Meeting in the middle: the bottom of the board is the top upside down, so half a sweep is enough.
//!
//! Two states fit together if their kinds are equal, and weigh −1 for each string that they make.
//! The vector is joined with itself, in one of three ways:
//!
//! ```text
//!   odd length       even length and width     even length, odd width
//!   x x x x x x          x x x x x x                x x x x x
//!   = = = = = =          x x x = = =                x x x = =       = shared by x and y
//!   y y y y y y          = = = y y y                = = y y y
//!                        y y y y y y                y y y y y
//! ```

mod digits;
mod family;
mod gather;
mod glue;
mod order;
mod signs;
mod single;
mod states;

use std::sync::OnceLock;

use dashu_int::IBig;

use crate::go::sweep::arithmetic::Numbers;
use crate::go::sweep::tables::{Cut, Side, Tables};
use crate::go::sweep::vector::View;
use crate::go::sweep::word::{Colour, Kind};
use crate::go::threads::share_out;
use crate::{Job, parallel};
use digits::Entries;
use family::{Group, Variant};
use gather::Factor;
pub use glue::BATCH_LINES;
use glue::Gluer;
use signs::Signs;
use states::{Centre, Facing, States};

pub struct Join {
    signs: Signs,
    /// Without and with the last kind, once they are needed.
    groups: [OnceLock<Vec<Group>>; 2],
}

/// The most runs of one colour that the shared frontier can have.
pub fn most_stones(cut: Cut) -> usize {
    2 * cut.left.div_ceil(2) + cut.width() % 2
}

/// One join in progress.
pub struct Joining<'a> {
    pub tables: &'a Tables,
    pub numbers: Numbers,
    /// The most that an entry has, or 0 for residues.
    pub entry_bits: usize,
    /// Whether the lower vector is turned by 180°, as for an even length.
    pub turned: bool,
    /// The side whose words lie across the lanes of the vector's squares.
    pub in_lanes: Side,
    pub threads: usize,
    pub job: &'a Job,
    /// The progress that the whole vector is worth.
    pub units: f64,
}

/// The states whose left and right colourings are in two given groups.
struct Meeting<'a> {
    /// The upper and the lower vector.
    views: [&'a View<'a>; 2],
    left: &'a Variant,
    right: &'a Variant,
    colourings: [usize; 2],
    /// How many such meetings it stands for, by symmetry.
    weight: usize,
}

impl Join {
    pub fn new(cut: Cut) -> Self {
        assert_eq!(
            cut,
            Cut::middle(cut.width()),
            "the halves are mirror images but for the centre"
        );
        Self { signs: Signs::new(most_stones(cut)), groups: Default::default() }
    }

    /// The share of the count that is in some patches, each with the patch that lies below it.
    pub fn count(&self, joining: &Joining, patches: &[[&View; 2]]) -> IBig {
        let Joining { tables, turned, job, .. } = *joining;
        // Larger groups fill more lanes, but only the plain half turn can do without the last kind.
        let by_last_kind = !(turned && tables.cut.is_even());
        let groups = self.groups[usize::from(by_last_kind)]
            .get_or_init(|| family::groups(tables, by_last_kind));
        let colourings = 2.0 * groups.iter().map(|it| it.colourings as f64).sum::<f64>();
        let meetings = patches.iter().flat_map(|&views| meetings(groups, views));
        let entries =
            Entries { bits: joining.entry_bits, digit_bits: joining.numbers.digit_bits() };
        let gluer = |_| Gluer::new(joining.numbers, tables.lanes(), entries);
        let mut gluers: Vec<_> = (0..joining.threads).map(gluer).collect();
        share_out(&mut gluers, meetings.take_while(|_| !job.is_cancelled()), |gluer, meeting| {
            self.meet(joining, &meeting, gluer);
            let pairs = meeting.weight * meeting.colourings[0] * meeting.colourings[1];
            job.advance((joining.units * pairs as f64 / colourings.powi(2)) as u64);
        });
        parallel::map(gluers, Gluer::finish).into_iter().sum()
    }

    fn meet<'a>(&self, joining: &Joining, meeting: &Meeting<'a>, gluer: &mut Gluer) {
        let Meeting { views: [upper, lower], left, right, colourings, weight } = *meeting;
        // Joins the states that have these kinds next to the cut, above and below.
        let mut glue = |kinds: [&dyn Fn(Option<Kind>) -> bool; 2], centre| {
            let states =
                |facing, view: &View, [outer, wider]: [&'a Variant; 2], has: &dyn Fn(_) -> bool| {
                    let mut states = States::new(facing);
                    for family in wider.right.iter().filter(|it| has(it.last)) {
                        states.add(&outer.left, family, centre, view.patch, &self.signs);
                    }
                    states
                };
            let in_lanes = joining.in_lanes;
            let xs = states(Facing::Upright, upper, [left, right], kinds[0]);
            let y = (joining.turned && !xs.list.is_empty()).then(|| {
                let states = states(Facing::Turned, lower, [right, left], kinds[1]);
                Factor { states, planes: &lower.planes, in_lanes }
            });
            let x = Factor { states: xs, planes: &upper.planes, in_lanes };
            let (x, y) = y.as_ref().map_or((None, &x), |y| (Some(&x), y));
            gluer.add(x, y, colourings, weight as i128, &self.signs, joining.job);
        };
        let is = |kind: Kind| move |last| last == Some(kind);
        if !joining.turned {
            return Kind::ALL.into_iter().for_each(|kind| glue([&is(kind); 2], Centre::Sewn));
        }
        if joining.tables.cut.is_even() {
            return glue([&|_| true; 2], Centre::Shared);
        }
        // The two centre points are neighbours. These are all the kinds that may touch, in few lots.
        glue([&|last| last.is_some_and(|it| !it.is_claimed()); 2], Centre::Private);
        for colour in Colour::BOTH {
            let (claimed, other) = (is(Kind::Claimed(colour)), colour.swapped());
            glue([&|last| last.and_then(Kind::colour) == Some(other), &claimed], Centre::Private);
            glue([&claimed, &is(Kind::Stone(other))], Centre::Private);
            // Claimed stones of one colour act as one point.
            glue([&claimed; 2], Centre::Shared);
        }
    }
}

/// The meetings in one patch. Those of long skeletons take longest, and come first.
fn meetings<'a>(
    groups: &'a [Group],
    views: [&'a View; 2],
) -> impl Iterator<Item = Meeting<'a>> + Send {
    let [lefts, rights] = views[0].patch.owners.map(|owner| {
        groups.partition_point(|it| it.owner < owner)
            ..groups.partition_point(|it| it.owner <= owner)
    });
    let pairs = lefts.rev().flat_map(move |a| rights.clone().rev().map(move |b| (a, b)));
    // One of each mirrored pair stands for both. Choosing by parity leaves each patch half of them.
    let chosen = pairs.filter(move |&(a, b)| a == b || (a < b) == ((a + b) % 2 == 1));
    chosen.flat_map(move |(a, b)| {
        let (left, right) = (&groups[a], &groups[b]);
        let mirrors = if a != b { 2 } else { 1 };
        let swaps = if left.is_empty && right.is_empty { 1 } else { 2 };
        let variants = if left.is_empty || right.is_empty { 1 } else { 2 };
        right.variants[..variants].iter().map(move |variant| Meeting {
            views,
            left: &left.variants[0],
            right: variant,
            colourings: [left.colourings, right.colourings],
            weight: mirrors * swaps,
        })
    })
}
