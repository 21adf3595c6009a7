//! Heights, which make "each claimed string weighs −1" a rule between neighbours.
//!
//! Every plaquette, and every point that makes no claim, is ground at some height. A claimed stone
//! lies between the ground at its own height and the ground one below. Points and plaquettes
//! multiply by their weights, and edges divide by theirs.

pub type Ratio = num_rational::Rational64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Colour {
    Black,
    White,
}

impl Colour {
    pub const BOTH: [Self; 2] = [Self::Black, Self::White];

    pub fn swapped(self) -> Self {
        if self == Self::Black { Self::White } else { Self::Black }
    }
}

/// A word of colours, as the bits under a leading 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Height(u16);

impl Height {
    /// The empty word, which is the height outside the board.
    pub const FLOOR: Self = Self(1);

    pub fn depth(self) -> usize {
        self.0.ilog2() as usize
    }

    fn last(self) -> Option<Colour> {
        (self != Self::FLOOR).then(|| Colour::BOTH[usize::from(self.0 & 1)])
    }

    pub fn above(self, colour: Colour) -> Self {
        Self(2 * self.0 + colour as u16)
    }

    pub fn below(self) -> Option<Self> {
        (self != Self::FLOOR).then_some(Self(self.0 / 2))
    }

    pub fn swapped(self) -> Self {
        Self(self.0 ^ ((1 << self.depth()) - 1))
    }

    /// The weight of ground: a run of one colour multiplies it by −2, 5, −13, 34, …
    pub fn ground(self) -> i64 {
        let Some(below) = self.below() else { return 1 };
        match below.below() {
            Some(second) if below.last() == self.last() => -3 * below.ground() - second.ground(),
            _ => -2 * below.ground(),
        }
    }

    /// The weight of a claimed stone.
    pub fn stone(self) -> i64 {
        self.ground() + self.below().map_or(0, Self::ground)
    }

    /// Every point that a plaquette of this height may have at a corner.
    pub fn points(self) -> impl Iterator<Item = Point> {
        use Colour::{Black, White};
        let ground = [Kind::Empty, Kind::Stone(Black), Kind::Stone(White)];
        let claimed = [self.above(Black), self.above(White), self]
            .into_iter()
            .filter_map(|height| Some(Point { kind: Kind::Claimed(height.last()?), height }));
        let edge = (self == Self::FLOOR).then_some(Point::EDGE);
        ground.into_iter().map(move |kind| Point { kind, height: self }).chain(claimed).chain(edge)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Empty,
    Stone(Colour),
    /// A stone whose string claims to have no liberty.
    Claimed(Colour),
    /// Off the board. Anything may touch it.
    Edge,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    pub kind: Kind,
    pub height: Height,
}

/// What lies between two neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Link {
    /// Ground, which the plaquettes on both sides share.
    Gap(Height),
    /// They are of one claimed string, so each plaquette may be above it or below.
    Joined,
}

impl Link {
    /// Whether a plaquette at one side may have this height, if both ends allow it.
    pub fn admits(self, plaquette: Height) -> bool {
        self == Self::Joined || self == Self::Gap(plaquette)
    }

    pub fn swapped(self) -> Self {
        match self {
            Self::Gap(height) => Self::Gap(height.swapped()),
            Self::Joined => Self::Joined,
        }
    }
}

impl Point {
    pub const EDGE: Self = Self { kind: Kind::Edge, height: Height::FLOOR };

    pub fn is_claimed(self) -> bool {
        matches!(self.kind, Kind::Claimed(_))
    }

    pub fn weight(self) -> i64 {
        if self.is_claimed() { self.height.stone() } else { self.height.ground() }
    }

    /// The heights that the plaquettes around it may have, lowest first.
    pub fn gaps(self) -> impl Iterator<Item = Height> + Clone {
        self.height.below().filter(|_| self.is_claimed()).into_iter().chain([self.height])
    }

    pub fn is_beside(self, gap: Height) -> bool {
        self.gaps().any(|own| own == gap)
    }

    /// How it meets a neighbour along a plaquette of height `gap`, if it may.
    pub fn link(self, other: Self, gap: Height) -> Option<Link> {
        if !self.is_beside(gap) || !other.is_beside(gap) {
            return None;
        }
        match (self.kind.min(other.kind), self.kind.max(other.kind)) {
            (Kind::Empty, Kind::Claimed(_)) => None,
            (Kind::Stone(a), Kind::Claimed(b)) if a == b => None,
            (Kind::Claimed(a), Kind::Claimed(b)) if a == b => {
                (self == other).then_some(Link::Joined)
            }
            _ => Some(Link::Gap(gap)),
        }
    }

    /// What the edge to a neighbour divides by.
    pub fn edge(self, link: Link) -> i64 {
        match link {
            Link::Gap(height) => height.ground(),
            Link::Joined => self.weight(),
        }
    }

    /// Every neighbour that it may have: across its lower gap, joined, and across its upper gap.
    /// So those along any one plaquette are together.
    pub fn neighbours(self) -> impl Iterator<Item = (Link, Self)> {
        let across = move |gap: Height| {
            let link = Link::Gap(gap);
            gap.points().filter(move |&q| self.link(q, gap) == Some(link)).map(move |q| (link, q))
        };
        let lower = self.gaps().filter(move |&gap| gap != self.height).flat_map(across);
        lower.chain(self.is_claimed().then_some((Link::Joined, self))).chain(across(self.height))
    }

    /// An order that swapping the colours keeps.
    pub fn rank(self) -> Self {
        self.min(self.swapped())
    }

    pub fn swapped(self) -> Self {
        let kind = match self.kind {
            Kind::Stone(colour) => Kind::Stone(colour.swapped()),
            Kind::Claimed(colour) => Kind::Claimed(colour.swapped()),
            neither => neither,
        };
        Self { kind, height: self.height.swapped() }
    }
}
