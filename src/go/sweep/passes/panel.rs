//! A band's entries, wherever they lie in the slab.
#![allow(unsafe_code, reason = "each band claims its own squares of the shared slab")]

use std::sync::Mutex;

use rustc_hash::FxHashSet;

use super::shared::{CHECKED, SharedLines};
use crate::aligned::prefetch;
use crate::go::sweep::tables::{Band, Side};
use crate::go::sweep::vector::{Line, Placement, Slab};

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

    /// A panel of so many `squares`.
    ///
    /// # Safety
    ///
    /// `band` must be one of the slab's resting bands, and have no other panel while this one lasts.
    pub unsafe fn panel(&self, band: &Band, squares: usize) -> Panel<'_> {
        let mut squares = Vec::with_capacity(squares);
        self.placement.list_squares(self.resting, band, self.lanes, &mut squares);
        assert!(squares.iter().all(|square| square + self.lanes <= self.placement.plane_len));
        if let (true, Some(&first)) = (CHECKED, squares.first()) {
            assert!(self.claimed.lock().is_ok_and(|mut it| it.insert(first)), "a band is in use");
        }
        Panel { slab: self, squares }
    }
}

impl Panel<'_> {
    /// `lanes` is the slab's. As a constant, it makes for faster code.
    #[inline(always)]
    pub fn read(&self, plane: Plane, lanes: usize) -> PanelPlane<'_, false> {
        assert!(lanes == self.slab.lanes);
        PanelPlane { lines: self.slab.lines.skip(plane.0), squares: &self.squares, lanes }
    }

    #[inline(always)]
    pub fn write(&mut self, plane: Plane, lanes: usize) -> PanelPlane<'_, true> {
        let PanelPlane { lines, squares, lanes } = self.read(plane, lanes);
        PanelPlane { lines, squares, lanes }
    }
}

/// A panel's lines in one plane.
pub struct PanelPlane<'a, const MUTABLE: bool> {
    lines: SharedLines<'a>,
    squares: &'a [usize],
    lanes: usize,
}

impl<const MUTABLE: bool> PanelPlane<'_, MUTABLE> {
    pub fn squares(&self) -> usize {
        self.squares.len()
    }

    #[inline(always)]
    pub fn square(&self, index: usize) -> &[Line] {
        // SAFETY: the square is within the plane, and the panel is borrowed.
        unsafe { self.lines.run(self.squares[index], self.lanes) }
    }

    #[inline(always)]
    pub fn line(&self, slot: u32) -> &Line {
        &self.square(slot as usize / self.lanes)[slot as usize % self.lanes]
    }

    #[inline(always)]
    pub fn prefetch_line(&self, slot: Option<&u32>) {
        if let Some(&slot) = slot {
            prefetch(self.line(slot));
        }
    }

    #[inline(always)]
    pub fn prefetch_square(&self, index: usize) {
        if let Some(square) = self.squares.get(index) {
            (0..self.lanes).for_each(|line| self.lines.prefetch(square + line));
        }
    }
}

impl PanelPlane<'_, true> {
    #[inline(always)]
    pub fn square_mut(&mut self, index: usize) -> &mut [Line] {
        // SAFETY: the square is within the plane, and the panel is borrowed mutably.
        unsafe { self.lines.run_mut(self.squares[index], self.lanes) }
    }

    #[inline(always)]
    pub fn line_mut(&mut self, slot: u32) -> &mut Line {
        let (square, line) = (slot as usize / self.lanes, slot as usize % self.lanes);
        &mut self.square_mut(square)[line]
    }
}

impl Drop for Panel<'_> {
    fn drop(&mut self) {
        if let (true, Some(first)) = (CHECKED, self.squares.first()) {
            let _ = self.slab.claimed.lock().map(|mut claimed| claimed.remove(first));
        }
    }
}
