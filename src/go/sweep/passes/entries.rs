//! Rare work on a panel, which goes entry by entry, as bytes, and so needs no kernel of its own.

use super::panel::{Panel, Plane};
use crate::aligned::CACHE_LINE;
use crate::go::sweep::tables::{Half, Slot};
use crate::go::sweep::vector::Line;
use crate::go::sweep::word::{Stack, Word};

/// In the first row every colouring occurs once, and no two runs are linked yet. `resting` are the
/// words of the panel's band.
pub fn write_first_row(panel: &mut Panel, plane: Plane, resting: &[Slot], moving: &Half) {
    let mut ones = Line::ZERO;
    let lowest_bytes =
        bytemuck::bytes_of_mut(&mut ones).iter_mut().step_by(CACHE_LINE / moving.lanes);
    lowest_bytes
        .zip(resting)
        .for_each(|(byte, &word)| *byte = word.is_some_and(Word::is_unlinked).into());
    for &slot in &moving.index(Stack::EMPTY).unlinked {
        *panel.write(plane, moving.lanes).line_mut(slot) = ones;
    }
}

pub fn is_zero(panel: &Panel, plane: Plane, lanes: usize) -> bool {
    let panel = panel.read(plane, lanes);
    (0..panel.squares()).all(|square| {
        panel.prefetch_square(square + 2);
        let words: &[u64] = bytemuck::must_cast_slice(panel.square(square));
        words.iter().fold(0, |any, word| any | word) == 0
    })
}

/// Puts the other half in the lanes.
pub fn transpose(panel: &mut Panel, plane: Plane, lanes: usize) {
    let mut panel = panel.write(plane, lanes);
    for square in 0..panel.squares() {
        match panel.square_mut(square) {
            square if lanes == 32 => transpose_square::<u16, 32>(bytemuck::cast_slice_mut(square)),
            square if lanes == 16 => transpose_square::<u32, 16>(bytemuck::cast_slice_mut(square)),
            square => transpose_square::<u64, 8>(bytemuck::cast_slice_mut(square)),
        }
    }
}

fn transpose_square<T: Copy, const N: usize>(rows: &mut [[T; N]]) {
    let old: [[T; N]; N] = std::array::from_fn(|row| rows[row]);
    for (index, row) in rows[..N].iter_mut().enumerate() {
        *row = std::array::from_fn(|column| old[column][index]);
    }
}
