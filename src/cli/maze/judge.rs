//! The online judges that set this problem, and what their statements allow.

use std::fmt::Display;

use gridcount::Modulus;
use gridcount::maze::{DEFAULT_MODULUS, Layout};

const MAX_SIDE: usize = 500;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Judge {
    /// HDU 5617: cases, modulo 5201314
    Hdu,
    /// USACO Gold palpath: square, modulo 1000000007
    Usaco,
    /// Codeforces 570E: rectangle, modulo 1000000007
    Codeforces,
}

impl Judge {
    pub fn layout(self) -> Layout {
        match self {
            Self::Hdu => Layout::Cases,
            Self::Usaco => Layout::Square,
            Self::Codeforces => Layout::Rectangle,
        }
    }

    pub fn modulus(self) -> Modulus {
        match self {
            Self::Hdu => DEFAULT_MODULUS,
            Self::Usaco | Self::Codeforces => Modulus::new(1_000_000_007).expect("it is in range"),
        }
    }

    pub fn wants_squares(self) -> bool {
        self != Self::Codeforces
    }

    /// The first of its letters, and what they are called.
    pub fn letters(self) -> (u8, &'static str) {
        match self {
            Self::Hdu | Self::Usaco => (b'A', "capitals"),
            Self::Codeforces => (b'a', "small letters"),
        }
    }

    pub fn check_cases(self, cases: u64) -> Result<(), String> {
        match (self, cases) {
            (_, 1) | (Self::Hdu, 1..=10) => Ok(()),
            (Self::Hdu, _) => Err(self.rule("allows from 1 to 10 mazes")),
            _ => Err(self.rule("allows one maze")),
        }
    }

    pub fn check_size(self, rows: usize, cols: usize) -> Result<(), String> {
        match [rows, cols].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            true => Ok(()),
            false => Err(self.rule(format_args!("allows sides from 1 to {MAX_SIDE}"))),
        }
    }

    /// A sentence about the problem, with its name in front.
    pub fn rule(self, says: impl Display) -> String {
        let name = match self {
            Self::Hdu => "HDU 5617",
            Self::Usaco => "USACO palpath",
            Self::Codeforces => "Codeforces 570E",
        };
        format!("{name} {says}")
    }
}
