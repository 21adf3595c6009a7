//! A sieve that drops everything also finds nothing new, so these tests give it things to find.

use std::collections::BTreeSet;

use dashu_int::IBig;

use super::residues::Residues;
use super::sieve::Sieve;
use super::*;
use crate::lattice::binomial::Column;
use crate::lattice::plain;

fn binomial(n: impl Into<UBig>, k: u32) -> UBig {
    plain::binomial(&n.into(), k.into())
}

fn search(pair: &Pair, below: UBig, job: &Job) -> Vec<Collision> {
    CollisionSearch::below(Count(below)).only(pair.clone()).run(job).unwrap()
}

/// The pair that (m, l) and (n, k) solve, and that solution.
fn plant(m: u64, l: u32, n: UBig, k: u32) -> (Pair, Collision) {
    let value = Count(binomial(m, l));
    let pair = Pair::new(k, l).unwrap().plus(&value).minus(&Count(binomial(n.clone(), k)));
    (pair, Collision { value, binomials: vec![(Count(n), k), (m.into(), l)] })
}

#[test]
fn the_search_agrees_with_a_merge_of_all_binomials() {
    for bound in [0, 1, 120, 121, 3003, 3004, 10u128.pow(15)] {
        let expected = plain::collisions(bound).into_iter().map(|(value, places)| Collision {
            value: Count(value.into()),
            binomials: places.into_iter().map(|(n, k)| (Count(n.into()), k)).collect(),
        });
        let expected: Vec<_> = expected.collect();
        plain::in_each_setting(|job| {
            let found = CollisionSearch::below(Count(bound.into())).run(job).unwrap();
            assert_eq!(found, expected, "below {bound} at {}", job.simd());
        });
    }
}

#[test]
fn congruences_admit_exactly_the_rows_that_have_a_partner() {
    let residues = Residues::new(&(2..=9).collect(), &Job::new()).unwrap();
    let table = plain::table(700);
    let at = |n: usize, k: u32| n.checked_sub(k as usize).map(|y| &table[y][k as usize]);
    for (k, l, difference) in [(2, 3, 0), (3, 5, 0), (4, 5, -7), (4, 8, 1), (5, 9, 12_345)] {
        let pair = Pair { k, l, difference: difference.into() };
        for congruence in residues.congruences(&pair).iter().filter(|found| found.prime < 30) {
            let prime = u64::from(congruence.prime);
            let modulus = (congruence.period() / prime.pow(u64::from(l).ilog(prime))) as i64;
            let residue = |n, k| at(n, k).map_or(0, |value| (value % modulus as u64) as i64);
            let taken: BTreeSet<i64> = (0..700).map(|n| residue(n, k)).collect();
            for m in 0..700 {
                let expected = taken.contains(&(residue(m, l) - difference).rem_euclid(modulus));
                assert_eq!(congruence.admits(m as u64), expected, "{pair:?}: {m} modulo {modulus}");
            }
        }
    }
}

/// With only a few congruences many rows survive, so any row that is lost or doubled shows.
#[test]
fn the_wheel_and_masks_keep_what_a_plain_filter_keeps() {
    let seed = 2017;
    let mut random = fastrand::Rng::with_seed(seed);
    let residues = Residues::new(&(2..=7).collect(), &Job::new()).unwrap();
    let lengths = [16_383, 16_384, 16_385, 18_430, 18_432, 100_000, 500_000, 2_000_000];
    for (len, start) in lengths.into_iter().zip([0, 10, 1 << 40, (1 << 60) - 2_000_000].repeat(2)) {
        for (k, l, edge) in [(3, 5, start.max(7)), (2, 7, start + len - 1)] {
            let (pair, _) = plant(edge, l, random.u64(100..).into(), k);
            let mut congruences = residues.congruences(&pair);
            let largest = random.u32(15..70);
            congruences.retain(|congruence| congruence.prime < largest);
            congruences.reverse();
            let admitted = |&m: &u64| congruences.iter().all(|congruence| congruence.admits(m));
            let expected: Vec<u64> = (start..start + len).filter(admitted).collect();
            assert!(expected.contains(&edge), "seed {seed}: {pair:?}");
            let sieve = Sieve::plan(&congruences, start..start + len);
            plain::in_each_setting(|job| {
                let mut found = sieve.survivors(&congruences, job).unwrap();
                found.sort_unstable();
                assert!(found == expected, "seed {seed}: {pair:?}, {len} rows, {}", job.simd());
            });
        }
    }
}

#[test]
fn small_differences_agree_with_solving_every_row() {
    // Modulo 7, some of these have no solution at all.
    for (k, l) in [(2, 3), (5, 6)] {
        for difference in -3..=3 {
            let pair = Pair { k, l, difference: IBig::from(difference) };
            let expected: Vec<_> =
                (2 * u64::from(l)..17_000).filter_map(|m| pair.solve(m.into())).collect();
            assert_eq!(search(&pair, binomial(17_000u32, l), &Job::new()), expected, "{pair:?}");
        }
    }
}

#[test]
fn planted_solutions_are_found_in_every_small_pair() {
    let seed = 60;
    let mut random = fastrand::Rng::with_seed(seed);
    let pairs = (3..=9).flat_map(|l| (2..l).map(move |k| (k, l)));
    for (k, l) in pairs.chain([(2, 64), (16, 27), (49, 125)]) {
        let m = random.u64(1_000_000..10_000_000);
        let (pair, planted) = plant(m, l, (random.u128(1000..) >> random.u32(..64)).into(), k);
        let found = search(&pair, binomial(m + random.u64(1..m), l), &Job::new());
        assert!(found.contains(&planted), "seed {seed}: {planted:?}");
    }
}

#[test]
fn planted_solutions_are_found_at_both_ends_of_a_long_range() {
    for (m, k, l) in [(2_605_171_084_697, 3, 5), ((1 << 60) - 100_000_000, 4, 5)] {
        // A small n makes m one of the first rows of the range.
        let (first, at_start) = plant(m, l, (2 * k).into(), k);
        let gap = binomial(m, l) - binomial(m - 100_000_000, l);
        let n = Column::new(k).first_reaching(&gap).0;
        let (last, at_end) = plant(m, l, n, k);
        plain::in_each_setting(|job| {
            assert!(search(&first, binomial(m + 100_000_000, l), job).contains(&at_start));
            assert!(search(&last, binomial(m, l) + 1u8, job).contains(&at_end));
            assert_eq!(job.progress(), 1.0);
        });
        assert!(!search(&last, binomial(m, l), &Job::new()).contains(&at_end));
    }
}

fn near(below: UBig, difference: UBig) -> Vec<Collision> {
    CollisionSearch::below(Count(below)).differing_by(Count(difference)).run(&Job::new()).unwrap()
}

#[test]
fn near_collisions_agree_with_a_list_of_all_binomials() {
    // 3003 is in three columns, and 2926 and 3060 are binomials too.
    let far = [1, 2, 4, 15, 57, 77, 720, 123_456].map(|difference| (difference, 100_000_000));
    for (difference, bound) in far.into_iter().chain([(1, 21), (1, 22), (5, 0), (90, 50)]) {
        let expected =
            plain::near_collisions(bound, difference).into_iter().map(|(value, places)| {
                let binomials = places.map(|(n, k)| (Count::from(n), k)).into();
                Collision { value: value.into(), binomials }
            });
        let expected: Vec<_> = expected.collect();
        assert_eq!(near(bound.into(), difference.into()), expected, "{difference} below {bound}");
    }
}

#[test]
fn planted_near_collisions_are_found_whichever_column_is_greater() {
    for [lesser, greater] in [
        [(1_000_003, 3), (577_352_001, 2)],
        [(577_352_001, 2), (1_000_004, 3)],
        [(50, 20), (3100, 5)],
        [(300, 7), (60, 25)],
        [(123_456_000, 2), (999_999_937, 2)],
        [(2_000_000, 3), (2_000_001, 3)],
        [(60, 20), (61, 20)],
    ] {
        let mut sides = [lesser, greater].map(|(n, k): (u64, u32)| (binomial(n, k), (n.into(), k)));
        sides.sort();
        let [(low, lesser), (high, greater)] = sides;
        let planted = Collision { value: Count(high.clone()), binomials: vec![lesser, greater] };
        assert_eq!(near(&high + 1u8, &high - &low).last(), Some(&planted));
        assert!(!near(high.clone(), high - low).contains(&planted));
    }
}

/// A curve takes over only in far rows and for tiny differences, where nothing can be planted. Here
/// it takes over early.
#[test]
fn the_curves_find_the_solutions_of_their_pairs() {
    for (m, l, n, s) in [
        (425_779, 3, 160_403_633u32, 1),
        (19_630, 3, 1_587_767, 1),
        (1311, 3, 27_375, 1),
        (660, 4, 3610, 3),
        (1266, 4, 8615, 3),
        (17_684, 4, 290_206, 3),
    ] {
        let (pair, planted) = plant(m, l, n.into(), l - 1);
        let cubic_row = u128::from(if l == 3 { m } else { n.into() });
        for (beyond, expected) in [(1u8, vec![planted.clone()]), (0, vec![])] {
            let mut equation = Equation { pair: pair.clone(), below: &planted.value.0 + beyond };
            let cubic = cubic::Cubic::new(vec![&mut equation], s, cubic_row * 9 / 10).unwrap();
            assert_eq!(cubic.solutions(&Job::new()).unwrap(), expected);
            assert!(equation.below < planted.value.0);
        }
    }
}

#[test]
fn theorems_are_relied_on_only_past_their_bound_and_without_a_difference() {
    let search = |exponent| CollisionSearch::below(Count(power_of_ten(exponent)));
    let relied_on = |pair| search(31).only(pair).pairs_left_to_theorems();
    assert_eq!(search(30).pairs_left_to_theorems(), []);
    assert_eq!(search(31).pairs_left_to_theorems().len(), 9);
    assert_eq!(search(31).differing_by(1.into()).pairs_left_to_theorems(), []);
    assert_eq!(relied_on(Pair::unchecked(2, 5)), [(2, 5)]);
    assert_eq!(relied_on(Pair::unchecked(3, 5)), []);
    assert_eq!(relied_on(Pair::unchecked(2, 5).plus(&1.into())), []);
}

#[test]
fn a_running_search_is_cancelled() {
    let job = Job::new();
    let outcome = std::thread::scope(|scope| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let (search, job) = (CollisionSearch::below(Count(power_of_ten(88))), &job);
        let search = search.only(Pair::unchecked(3, 5));
        let running = scope.spawn(move || pool.install(|| search.run(job)));
        while job.progress() == 0.0 && !running.is_finished() {
            std::thread::yield_now();
        }
        job.cancel();
        running.join().unwrap()
    });
    assert_eq!(outcome, Err(Error::Cancelled));
}
