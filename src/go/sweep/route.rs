//! One sweep from an empty board to its counts: where it cuts, what it counts with, and where it ends.
//!
//! The halves take turns to lead, so the same half moves twice running. The work between two
//! changes of the resting side is a *visit*:
//!
//! ```text
//!   passes    1   2 │ 3   4 │ 5   6 │ 7
//!   moving    R   R │ L   L │ R   R │ L        after an odd pass, the frontier is level
//! ```

use super::tables::{Cut, Side, digit_bits};
use crate::Modulus;

/// Sums may wrap on the way in the top plane, so it needs no spare bits: just a sign, because the
/// planes below it may hold a little too much.
const TOP_BITS: f64 = 62.9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Halfway, by joining the vector with itself.
    Join,
    /// At the last row.
    Close,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Route {
    pub cut: Cut,
    /// The sweep counts the boards of every length from `shortest` to `longest`.
    pub shortest: u64,
    pub longest: u64,
    /// `None` for exact digits.
    pub modulus: Option<Modulus>,
    pub ending: Ending,
}

/// When a route first makes a half turn. Each case asks more of a rank's memory than the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum HalfTurns {
    Never,
    /// Only in the last leg, after which the vector is not needed.
    AtTheEnd,
    OnTheWay,
}

/// How far a sweep has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub passes: u64,
    /// The side that rested in the last pass.
    pub resting: Side,
    /// The boards that have been counted.
    pub counted: u64,
}

impl Position {
    pub const START: Self = Self { passes: 0, resting: Side::Left, counted: 0 };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Leg {
    Visit(Visit),
    /// The join of an even length, which reads the vector and its transpose together.
    HalfTurn,
}

/// What is done to each slab: the moving half follows, a board ends, and the same half leads. Any of
/// them may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Visit {
    pub follows: bool,
    pub ends: bool,
}

impl Route {
    pub fn boards(self) -> u64 {
        self.longest + 1 - self.shortest
    }

    /// The passes after which the board of this length is counted.
    pub fn passes_for(self, length: u64) -> u64 {
        match self.ending {
            Ending::Join => length,
            Ending::Close => 2 * length - 1,
        }
    }

    pub fn passes(self) -> u64 {
        self.passes_for(self.longest)
    }

    pub(super) fn half_turn_count(self) -> u64 {
        let even_lengths = self.longest / 2 - (self.shortest - 1) / 2;
        if self.ending == Ending::Join { even_lengths } else { 0 }
    }

    pub(super) fn half_turns(self) -> HalfTurns {
        match self.half_turn_count() {
            0 => HalfTurns::Never,
            1 if self.longest.is_multiple_of(2) => HalfTurns::AtTheEnd,
            _ => HalfTurns::OnTheWay,
        }
    }

    /// Where a sweep stands if it has made `passes` passes and `known` of its counts are known,
    /// unless it cannot give the others from there.
    pub fn resume(self, passes: u64, resting: Side, known: u64) -> Option<Position> {
        let due_by = |passes: u64| {
            let length = if self.ending == Ending::Join { passes } else { passes.div_ceil(2) };
            (length + 1).saturating_sub(self.shortest)
        };
        let at = Position { passes, resting, counted: known.min(due_by(passes)) };
        let on_the_way = (1..=self.passes()).contains(&passes) && known >= due_by(passes - 1);
        (on_the_way && (resting == Side::Right || !self.needs_left_lead(at.counted, passes)))
            .then_some(at)
    }

    /// The next leg and where it leads, unless every board has been counted.
    pub(super) fn next(self, at: Position) -> Option<(Leg, Position)> {
        let due = self.due(at.counted)?;
        let follows = at.passes.is_multiple_of(2);
        if follows && due == at.passes {
            return Some((Leg::HalfTurn, Position { counted: at.counted + 1, ..at }));
        }
        let level = at.passes + u64::from(follows);
        let ends = due == level;
        let counted = at.counted + u64::from(ends);
        let left_leads = self.needs_left_lead(counted, level + 1);
        let resting = match at.passes {
            0 => self.first_resting(),
            _ if follows => at.resting.other(),
            _ if left_leads && !ends => Side::Right,
            _ => at.resting,
        };
        let leads = self.due(counted).is_some() && !(left_leads && resting == Side::Left);
        let visit = Visit { follows, ends };
        Some((Leg::Visit(visit), Position { passes: level + u64::from(leads), resting, counted }))
    }

    /// The passes after which the next board is counted.
    fn due(self, counted: u64) -> Option<u64> {
        (counted < self.boards()).then(|| self.passes_for(self.shortest + counted))
    }

    /// At an odd width, a half turn needs the narrower half ahead.
    fn needs_left_lead(self, counted: u64, passes: u64) -> bool {
        !self.cut.is_even() && passes.is_multiple_of(2) && self.due(counted) == Some(passes)
    }

    /// The side from which taking turns has the left half ahead at the first even length.
    fn first_resting(self) -> Side {
        Side::BOTH[(self.shortest.div_ceil(2) % 2) as usize]
    }

    /// Each colouring of the points behind the frontier adds at most ±1 to an entry, so its size
    /// needs at most this many bits after `passes` passes.
    fn entry_bits(self, passes: u64, leading_points: usize) -> f64 {
        let half_rows = passes.saturating_sub(1);
        let points =
            half_rows / 2 * self.cut.width() as u64 + half_rows % 2 * leading_points as u64;
        points as f64 * 3f64.log2()
    }

    /// The planes in use after some passes, of which the last was made with this side resting.
    pub(super) fn planes(self, passes: u64, resting: Side) -> usize {
        let bits = self.entry_bits(passes, self.cut.points(resting.other()));
        let digit = f64::from(digit_bits(self.cut.width()));
        if self.modulus.is_some() {
            1
        } else {
            1 + ((bits - TOP_BITS).max(0.0) / digit).ceil() as usize
        }
    }

    /// The planes that hold counts.
    pub(super) fn planes_at(self, at: Position) -> usize {
        if at.passes == 0 { 0 } else { self.planes(at.passes, at.resting) }
    }

    /// The bits of an entry when a board of this length is joined, or 0 for residues.
    pub(super) fn joined_bits(self, length: u64) -> usize {
        let bits = self.entry_bits(length, self.cut.left);
        if self.modulus.is_some() { 0 } else { 1 + (bits + 0.01) as usize }
    }

    /// The most digits that the join cuts such an entry into.
    pub(super) fn digits(self, length: u64) -> usize {
        self.joined_bits(length).div_ceil(digit_bits(self.cut.width()) as usize).max(1)
    }

    /// The planes when the board of this length is counted, which no earlier pass exceeds.
    pub(super) fn planes_for(self, length: u64) -> usize {
        self.planes(self.passes_for(length), Side::Right)
    }

    pub(super) fn most_planes(self) -> usize {
        self.planes_for(self.longest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The moving side of each pass, with `|` after each leg and `=` for each count.
    fn itinerary(width: usize, shortest: u64, longest: u64, ending: Ending) -> String {
        let route = Route { cut: Cut::middle(width), shortest, longest, modulus: None, ending };
        let (mut at, mut legs) = (Position::START, Vec::new());
        while let Some((leg, to)) = route.next(at) {
            let moving = if to.resting == Side::Left { "R" } else { "L" };
            legs.push(match leg {
                Leg::HalfTurn => "=".to_owned(),
                Leg::Visit(Visit { follows, ends }) => {
                    let (transposes, leads) =
                        (!follows && to.resting != at.resting, to.passes % 2 == 0);
                    let parts =
                        [(transposes, "t"), (follows, moving), (ends, "="), (leads, moving)];
                    parts.into_iter().filter_map(|(on, text)| on.then_some(text)).collect()
                }
            });
            assert_eq!(route.resume(to.passes, to.resting, to.counted), Some(to));
            at = to;
        }
        legs.join("|")
    }

    #[test]
    fn the_halves_take_turns_unless_a_half_turn_needs_the_left_ahead() {
        assert_eq!(itinerary(4, 5, 5, Ending::Join), "LL|RR|L=");
        assert_eq!(itinerary(5, 6, 6, Ending::Join), "LL|RR|LL|=");
        assert_eq!(itinerary(5, 8, 8, Ending::Join), "RR|LL|RR|LL|=");
        assert_eq!(itinerary(4, 4, 6, Ending::Join), "RR|LL|=|R=R|=");
        assert_eq!(itinerary(3, 4, 6, Ending::Join), "RR|LL|=|R=|tL|=");
        assert_eq!(itinerary(3, 2, 3, Ending::Close), "LL|R=R|L=");
    }

    #[test]
    fn a_sweep_cannot_resume_past_a_count_that_is_not_known() {
        let cut = Cut::middle(3);
        let route = Route { cut, shortest: 4, longest: 6, modulus: None, ending: Ending::Join };
        let counted =
            |passes, resting, known| route.resume(passes, resting, known).map(|it| it.counted);
        assert_eq!(counted(5, Side::Left, 0), None);
        assert_eq!(counted(5, Side::Left, 1), Some(1));
        assert_eq!(counted(5, Side::Left, 3), Some(2));
        assert_eq!(counted(4, Side::Left, 0), None);
        assert_eq!(counted(4, Side::Right, 0), Some(0));
        assert_eq!((counted(0, Side::Left, 0), counted(7, Side::Left, 3)), (None, None));
    }
}
