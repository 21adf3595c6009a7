//! What `maze generate` draws at random, and how its options say so.

use std::ops::RangeInclusive;

use crate::cli::parse;

const LETTERS: usize = 26;
/// Weights may have this many decimal places.
const WEIGHT_PLACES: usize = 6;

/// Steele, Lea and Flood's generator. It is here and not from a crate so that no update can change
/// the mazes of a seed.
pub struct SplitMix64(pub u64);

impl SplitMix64 {
    pub fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((u128::from(bits ^ bits >> 31) * u128::from(bound)) >> 64) as u64
    }

    /// A range of one takes no draw, so a fixed size leaves the letters of a seed as they are.
    fn within(&mut self, range: &RangeInclusive<u32>) -> usize {
        let spread = u64::from(range.end() - range.start());
        *range.start() as usize + if spread > 0 { self.below(spread + 1) as usize } else { 0 }
    }
}

/// The shapes that a maze may have.
#[derive(Clone)]
pub struct Sizes {
    rows: RangeInclusive<u32>,
    /// `None` for squares.
    cols: Option<RangeInclusive<u32>>,
}

impl Sizes {
    /// `N` or `ROWSxCOLS`, in which each side may be a range.
    pub fn parse(text: &str) -> Result<Self, String> {
        if !text.contains("..") {
            let parse::Size { rows, cols } = parse::size(text)?;
            return Ok(Self { rows: rows..=rows, cols: (cols != rows).then_some(cols..=cols) });
        }
        Ok(match text.split_once(['x', 'X', '×']) {
            Some((rows, cols)) => {
                Self { rows: parse::range(rows)?, cols: Some(parse::range(cols)?) }
            }
            None => Self { rows: parse::range(text)?, cols: None },
        })
    }

    pub fn are_square(&self) -> bool {
        self.cols.is_none()
    }

    pub fn largest(&self) -> (usize, usize) {
        (*self.rows.end() as usize, *self.cols.as_ref().unwrap_or(&self.rows).end() as usize)
    }

    pub fn draw(&self, random: &mut SplitMix64) -> (usize, usize) {
        let rows = random.within(&self.rows);
        (rows, self.cols.as_ref().map_or(rows, |cols| random.within(cols)))
    }
}

/// How often each letter comes.
#[derive(Clone)]
pub enum Letters {
    Even(u8),
    /// The running totals of the weights.
    Weighted(Vec<u64>),
}

impl Letters {
    pub fn parse_count(text: &str) -> Result<Self, String> {
        let count = u8::try_from(parse::integer(text)?).ok();
        let count = count.filter(|&count| (1..=LETTERS).contains(&count.into()));
        count.map(Self::Even).ok_or_else(|| "it must be from 1 to 26".to_owned())
    }

    /// `9,1` or `0.9,0.1`.
    pub fn parse_weights(text: &str) -> Result<Self, &'static str> {
        let weights = text.split(',').map(|text| weight(text.trim())).collect::<Option<Vec<_>>>();
        let mut totals =
            weights.ok_or("expected numbers below 10^9 between commas, such as 9,1 or 0.9,0.1")?;
        if totals.len() > LETTERS {
            return Err("there are only 26 letters");
        }
        (1..totals.len()).for_each(|letter| totals[letter] += totals[letter - 1]);
        match totals.last() {
            Some(0) => Err("some weight must be above 0"),
            _ => Ok(Self::Weighted(totals)),
        }
    }

    /// A letter, counted from 0.
    #[inline]
    pub fn draw(&self, random: &mut SplitMix64) -> u8 {
        match self {
            Self::Even(count) => random.below((*count).into()) as u8,
            Self::Weighted(totals) => {
                let point = random.below(totals[totals.len() - 1]);
                totals.partition_point(|&total| total <= point) as u8
            }
        }
    }
}

/// In millionths, so that every machine draws the same.
fn weight(text: &str) -> Option<u64> {
    let (whole, places) = text.split_once('.').unwrap_or((text, ""));
    let fits = whole.len() <= 9 && places.len() <= WEIGHT_PLACES;
    let is_number = fits && text.contains(|digit: char| digit.is_ascii_digit());
    format!("{whole}{places:0<WEIGHT_PLACES$}").parse().ok().filter(|_| is_number)
}
