//! What stands on each point of a half row.

use bitcode::{Decode, Encode};

use super::{pack, points_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub enum Colour {
    Black,
    White,
}

impl Colour {
    pub const BOTH: [Self; 2] = [Self::Black, Self::White];

    pub fn swapped(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

/// A *claimed* stone belongs to a string that is claimed to have no liberty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub enum Kind {
    Empty,
    Stone(Colour),
    Claimed(Colour),
}

impl Kind {
    pub const ALL: [Self; 5] = [
        Self::Empty,
        Self::Stone(Colour::Black),
        Self::Stone(Colour::White),
        Self::Claimed(Colour::Black),
        Self::Claimed(Colour::White),
    ];

    /// The position in [`Self::ALL`].
    pub fn index(self) -> usize {
        match self {
            Self::Empty => 0,
            Self::Stone(colour) => 1 + colour as usize,
            Self::Claimed(colour) => 3 + colour as usize,
        }
    }

    pub fn colour(self) -> Option<Colour> {
        match self {
            Self::Empty => None,
            Self::Stone(colour) | Self::Claimed(colour) => Some(colour),
        }
    }

    pub fn swapped(self) -> Self {
        match self {
            Self::Empty => self,
            Self::Stone(colour) => Self::Stone(colour.swapped()),
            Self::Claimed(colour) => Self::Claimed(colour.swapped()),
        }
    }

    pub fn is_claimed(self) -> bool {
        matches!(self, Self::Claimed(_))
    }

    /// The only rule there is: a claimed string has no liberty, and is claimed as a whole.
    pub fn may_touch(self, other: Self) -> bool {
        match (self, other) {
            (Self::Claimed(_), Self::Empty) | (Self::Empty, Self::Claimed(_)) => false,
            (Self::Claimed(a), Self::Stone(b)) | (Self::Stone(b), Self::Claimed(a)) => a != b,
            _ => true,
        }
    }
}

/// The kinds of a half row, as sets of points. Point 0 is at the edge of the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Colouring {
    black: u16,
    white: u16,
    claimed: u16,
}

impl Colouring {
    pub const EMPTY: Self = Self { black: 0, white: 0, claimed: 0 };

    /// Every canonical colouring of `points` points that keeps the rule.
    pub fn all_canonical(points: usize) -> Vec<Self> {
        let mut all = vec![Self::EMPTY];
        for point in 0..points {
            let longer = |start: Self| {
                let kinds = Kind::ALL.into_iter().filter(move |&kind| start.allows(point, kind));
                kinds.map(move |kind| start.with(point, kind))
            };
            all = all.into_iter().flat_map(longer).collect();
        }
        all.retain(|colouring| colouring.is_canonical());
        all
    }

    pub fn kind(self, point: usize) -> Kind {
        Kind::ALL[self.kind_index(point)]
    }

    /// The [`Kind::index`] of a point, found without a branch.
    pub fn kind_index(self, point: usize) -> usize {
        let has = |set: u16| usize::from(set >> point & 1);
        has(self.black) + 2 * (has(self.white) + has(self.claimed))
    }

    /// The kind at the centre end of a half of `points` points, unless it has none.
    pub fn last(self, points: usize) -> Option<Kind> {
        points.checked_sub(1).map(|point| self.kind(point))
    }

    /// As [`last`](Self::last), where a half of no points goes with those that end empty.
    pub fn centre(self, points: usize) -> Kind {
        self.last(points).unwrap_or(Kind::Empty)
    }

    /// Whether `kind` at `point` may touch the point before it.
    pub fn allows(self, point: usize, kind: Kind) -> bool {
        self.last(point).is_none_or(|before| before.may_touch(kind))
    }

    pub fn with(self, point: usize, kind: Kind) -> Self {
        let bit = 1 << point;
        let mut new = self.within(!bit);
        match kind {
            Kind::Empty => {}
            Kind::Stone(Colour::Black) | Kind::Claimed(Colour::Black) => new.black |= bit,
            Kind::Stone(Colour::White) | Kind::Claimed(Colour::White) => new.white |= bit,
        }
        new.claimed |= if kind.is_claimed() { bit } else { 0 };
        new
    }

    /// The same, with everything outside the set `points` made empty.
    pub fn within(self, points: u16) -> Self {
        let Self { black, white, claimed } = self;
        Self { black: black & points, white: white & points, claimed: claimed & points }
    }

    pub fn swapped(self) -> Self {
        Self { black: self.white, white: self.black, ..self }
    }

    /// Swapping colours keeps counts, so only one of each pair is stored: the one whose first
    /// claimed stone is black, or failing that its first stone. Going by claimed stones keeps all
    /// the colourings of a skeleton on the same side.
    pub fn is_canonical(self) -> bool {
        let deciding = if self.claimed != 0 { self.claimed } else { self.black | self.white };
        self.white & deciding & deciding.wrapping_neg() == 0
    }

    pub fn canonical(self) -> Self {
        if self.is_canonical() { self } else { self.swapped() }
    }

    /// All of it in the low 36 bits of a number.
    pub fn packed(self) -> u64 {
        [self.black, self.white, self.claimed].into_iter().fold(0, pack)
    }

    pub fn claimed(self) -> u16 {
        self.claimed
    }

    /// The first and last point of each run of claimed stones of one colour, from the edge.
    pub fn runs(self) -> impl Iterator<Item = (usize, usize)> + Clone {
        let [black, white] = [self.black, self.white].map(|stones| stones & self.claimed);
        let firsts = black & !(black << 1) | white & !(white << 1);
        let lasts = black & !(black >> 1) | white & !(white >> 1);
        points_of(firsts).zip(points_of(lasts))
    }

    /// The colour of the stone at `point`.
    pub fn colour(self, point: usize) -> Colour {
        if self.white >> point & 1 == 1 { Colour::White } else { Colour::Black }
    }
}
