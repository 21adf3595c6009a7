//! Coarse tasks on the current pool.
//!
//! Each of rayon's iterators is compiled afresh wherever it is used, at some 20 KB a time. Tasks that
//! take microseconds or more share this one, which keeps the build short.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// The results are in the order of the items, each of which is a task of its own.
pub(crate) fn map<T: Send, U: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> U + Sync,
) -> Vec<U> {
    let slots: Vec<_> = items.into_iter().map(|item| Mutex::new((Some(item), None))).collect();
    for_each_index(slots.len(), &|index| {
        let (item, result) = &mut *slots[index].lock().unwrap_or_else(PoisonError::into_inner);
        *result = item.take().map(&work);
    });
    slots.into_iter().filter_map(|slot| slot.into_inner().ok()?.1).collect()
}

/// Every task runs, even after one has failed.
pub(crate) fn try_map<T: Send, U: Send, E: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<U, E> + Sync,
) -> Result<Vec<U>, E> {
    map(items, work).into_iter().collect()
}

pub(crate) fn for_each<T: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) + Sync) {
    map(items, work);
}

fn for_each_index(len: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..len).into_par_iter().with_max_len(1).for_each(work);
}
