//! Slow and obviously right versions, which the tuned ones are tested against.

use std::collections::BTreeMap;

use dashu_int::UBig;

use crate::{Job, Simd};

pub fn binomial(n: &UBig, k: u64) -> UBig {
    (0..k).fold(UBig::ONE, |value, i| value * (n - i) / (i + 1))
}

pub fn routes(x: u64, y: u64) -> UBig {
    binomial(&(UBig::from(x) + y), x.min(y))
}

/// `table[y][x]`: a route arrives either from the left or from below.
pub fn table(size: usize) -> Vec<Vec<UBig>> {
    let mut table = vec![vec![UBig::ONE; size + 1]; size + 1];
    for y in 1..=size {
        for x in 1..=size {
            table[y][x] = &table[y][x - 1] + &table[y - 1][x];
        }
    }
    table
}

/// Merges every C(n, k) below `bound` with 2 ≤ k ≤ n/2, and keeps the values met more than once.
pub fn collisions(bound: u128) -> BTreeMap<u128, Vec<(u128, u32)>> {
    let mut places = BTreeMap::<u128, Vec<(u128, u32)>>::new();
    for k in 3..64 {
        let mut value = 1;
        for n in u128::from(k) + 1.. {
            value = value * n / (n - u128::from(k));
            if value >= bound {
                break;
            }
            if n >= u128::from(2 * k) {
                places.entry(value).or_default().push((n, k));
            }
        }
    }
    // The column k = 2 is too long to store, so it is walked beside the others.
    let (mut n, mut triangle) = (4, 6);
    for (&value, places) in &mut places {
        while triangle < value {
            (n, triangle) = (n + 1, triangle + n);
        }
        if triangle == value {
            places.insert(0, (n, 2));
        }
    }
    places.retain(|_, places| places.len() > 1);
    places
}

/// Lists every C(n, k) below `bound` with 2 ≤ k ≤ n/2, and looks `difference` below each. Gives the
/// greater value, and the (n, k) of the lesser and the greater.
pub fn near_collisions(bound: u64, difference: u64) -> Vec<(u64, [(u64, u32); 2])> {
    let mut places = BTreeMap::<u64, Vec<(u64, u32)>>::new();
    for k in 2..32 {
        let column = (2 * k..).map(|n| (n, u64::try_from(routes(k, n - k)).unwrap()));
        for (n, value) in column.take_while(|&(_, value)| value < bound) {
            places.entry(value).or_default().push((n, k as u32));
        }
    }
    let mut found = Vec::new();
    for (&value, greater) in places.range(difference..) {
        for &lesser in places.get(&(value - difference)).into_iter().flatten() {
            found.extend(greater.iter().map(|&greater| (value, [lesser, greater])));
        }
    }
    found
}

/// Runs `test` in pools of 1, 2 and 7 threads.
pub fn in_each_pool(test: impl Fn() + Sync) {
    for threads in [1, 2, 7] {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(&test);
    }
}

/// Runs `test` at every SIMD level, in each pool.
pub fn in_each_setting(test: impl Fn(&Job) + Sync) {
    in_each_pool(|| Simd::available().into_iter().for_each(|simd| test(&Job::with_simd(simd))));
}

pub fn cancelled_job() -> Job {
    let job = Job::new();
    job.cancel();
    job
}
