//! A band's entries, wherever they lie in the slab.
#![allow(unsafe_code, reason = "each band claims its own squares of the shared slab")]

use std::sync::Mutex;

use rustc_hash::FxHashSet;

use super::shared::{CHECKED, SharedLines};
use crate::go::engine::tables::{Band, Side};
use crate::go::engine::vector::{Line, Placement, Slab};

/// A slab during a visit, when each thread changes entries that no other touches.
pub struct SharedSlab<'a> {
    lines: SharedLines<'a>,
    placement: &'a Placement,
    resting: Side,
    lanes: usize,
    /// The first square of each panel that is in use, if that is being checked.
    claimed: Mutex<FxHashSet<usize>>,
}

/// Sole access to one band's squares, in every plane.
pub struct Panel<'a> {
    slab: &'a SharedSlab<'a>,
    lines: SharedLines<'a>,
    /// The first line of each, in plane 0.
    squares: Vec<usize>,
}

/// The first line of a plane. Only [`SharedSlab::plane`] makes one, so it is in range.
#[derive(Clone, Copy)]
pub struct Plane(usize);

impl<'a> SharedSlab<'a> {
    pub fn new(slab: &'a mut Slab, lanes: usize) -> Self {
        let (placement, resting, claimed) = (slab.placement, slab.resting, Mutex::default());
        Self { lines: SharedLines::new(slab.lines), placement, resting, lanes, claimed }
    }

    pub fn plane(&self, index: usize) -> Plane {
        assert!((index + 1) * self.placement.plane_len <= self.lines.len());
        Plane(index * self.placement.plane_len)
    }

    /// # Safety
    ///
    /// `band` must be one of the slab's resting bands, and have no other panel while this one lasts.
    pub unsafe fn panel(&self, band: &Band) -> Panel<'_> {
        let mut squares = Vec::new();
        self.placement.list_squares(self.resting, band, self.lanes, &mut squares);
        assert!(squares.iter().all(|square| square + self.lanes <= self.placement.plane_len));
        if let (true, Some(&first)) = (CHECKED, squares.first()) {
            assert!(self.claimed.lock().is_ok_and(|mut it| it.insert(first)), "a band is in use");
        }
        Panel { slab: self, lines: self.lines, squares }
    }
}

impl Panel<'_> {
    pub fn squares(&self) -> usize {
        self.squares.len()
    }

    /// `lanes` is the slab's, here and below. As a constant, it makes for faster code.
    #[inline(always)]
    pub fn square(&mut self, plane: Plane, index: usize, lanes: usize) -> &mut [Line] {
        assert!(lanes == self.slab.lanes);
        // SAFETY: the square is within the plane, and the panel has it to itself.
        unsafe { self.lines.run(plane.0 + self.squares[index], lanes) }
    }

    #[inline(always)]
    pub fn line(&mut self, plane: Plane, slot: u32, lanes: usize) -> &mut Line {
        &mut self.square(plane, slot as usize / lanes, lanes)[slot as usize % lanes]
    }

    #[inline(always)]
    pub fn prefetch_square(&self, plane: Plane, index: usize, lanes: usize) {
        if let Some(square) = self.squares.get(index) {
            (0..lanes).for_each(|line| self.lines.prefetch(plane.0 + square + line));
        }
    }

    #[inline(always)]
    pub fn prefetch_line(&self, plane: Plane, slot: u32, lanes: usize) {
        self.lines.prefetch(plane.0 + self.squares[slot as usize / lanes] + slot as usize % lanes);
    }
}

impl Drop for Panel<'_> {
    fn drop(&mut self) {
        if let (true, Some(first)) = (CHECKED, self.squares.first()) {
            let _ = self.slab.claimed.lock().map(|mut claimed| claimed.remove(first));
        }
    }
}
