//! The short cut through a batch of small mazes. Most are spelt just like the one before, but for
//! their cells, and comparing the two texts is several times as fast as parsing.

use std::ops::RangeInclusive;

use crate::maze::Maze;

const BLOCK: usize = 16;
const MAX_BYTES: usize = 1 << 14;
/// Any cell of one class may stand for any other, and the text is still read in the same way.
const CLASSES: [RangeInclusive<u8>; 3] = [b'A'..=b'Z', b'a'..=b'z', b'0'..=b'9'];

pub(super) struct Stencil {
    pub bytes: usize,
    pub lines: u64,
    shape: (usize, usize),
    /// For each byte of the text and the one after it: its least value, and by how much it may exceed that.
    bounds: Vec<[[u8; BLOCK]; 2]>,
    cells: Vec<u16>,
}

impl Stencil {
    /// `text` gave `maze`, and has a byte more at each end. The parser must be as it was before.
    pub fn of(text: &[u8], lines: u64, maze: &Maze, is_list: bool) -> Option<Self> {
        let [before, .., last, _] = *text else { return None };
        let class = CLASSES.iter().find(|class| class.contains(&maze.codes[0]))?;
        let is_harmless = |&[previous, byte]: &[u8; 2]| match byte {
            // Outside quotes, letters could come to spell `null`.
            b'A'..=b'Z' | b'a'..=b'z' => {
                class.contains(&byte)
                    && (!is_list || b"\"'".contains(&previous) || class.contains(&previous))
            }
            _ => byte.is_ascii_digit() || b"[](){},;\"' \t\r\n".contains(&byte),
        };
        if before != last || text.len() > MAX_BYTES || !text.array_windows().all(is_harmless) {
            return None;
        }
        let text = &text[1..];
        let (mut bounds, mut cells) =
            (vec![[[0; BLOCK], [u8::MAX; BLOCK]]; text.len().div_ceil(BLOCK)], Vec::new());
        for (at, &byte) in text.iter().enumerate() {
            let (least, most) =
                if class.contains(&byte) { class.clone().into_inner() } else { (byte, byte) };
            let [leasts, slacks] = &mut bounds[at / BLOCK];
            (leasts[at % BLOCK], slacks[at % BLOCK]) = (least, most - least);
            cells.extend((most > least).then_some(at as u16));
        }
        let stencil =
            Self { bytes: text.len() - 1, lines, shape: (maze.rows, maze.cols), bounds, cells };
        (stencil.cells_of(text) == maze.codes).then_some(stencil)
    }

    /// The maze at the start of `text`, if that fits.
    #[inline]
    pub fn read(&self, text: &[u8]) -> Option<Maze> {
        let blocks = text.as_chunks::<BLOCK>().0.get(..self.bounds.len())?;
        let mut excess = [0; BLOCK];
        for (block, [least, slack]) in blocks.iter().zip(&self.bounds) {
            excess = std::array::from_fn(|at| {
                excess[at] | block[at].wrapping_sub(least[at]).saturating_sub(slack[at])
            });
        }
        let (rows, cols) = self.shape;
        (excess == [0; BLOCK]).then(|| Maze {
            rows,
            cols,
            codes: self.cells_of(text),
            ..Maze::empty()
        })
    }

    #[inline]
    fn cells_of(&self, text: &[u8]) -> Vec<u8> {
        self.cells.iter().map(|&at| text[usize::from(at)]).collect()
    }
}
