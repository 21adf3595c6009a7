//! Stable sorts for where speed does not matter.
//!
//! The standard ones are compiled afresh wherever they are used, at some 10 KB a time. These share
//! one sort of indices, which keeps the build short.

use std::cmp::Ordering;

pub(crate) fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    by(items, |a, b| key(a).cmp(&key(b)));
}

pub(crate) fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let mut sources = sorted_indices(items.len(), &|a, b| compare(&items[a], &items[b]));
    for start in 0..items.len() {
        let mut at = start;
        while let source = std::mem::replace(&mut sources[at], at)
            && source != start
        {
            items.swap(at, source);
            at = source;
        }
    }
}

fn sorted_indices(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices = Vec::from_iter(0..len);
    indices.sort_by(|&a, &b| compare(a, b));
    indices
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_agrees_with_the_standard_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for len in 0..100 {
            let mut items = Vec::from_iter((0..len).map(|at| (random.u8(..10), at)));
            let mut expected = items.clone();
            super::by_key(&mut items, |it| it.0);
            expected.sort_unstable();
            assert_eq!(items, expected);
        }
    }
}
