use dashu_int::UBig;

use super::table::Table;
use super::*;
use crate::lattice::{plain, routes};

const LARGE_MODULI: [u128; 8] = [
    5_201_314,
    1_000_000_007,
    3u128.pow(40),
    4_294_967_291 * 4_294_967_279,
    1 << 63,
    (1 << 64) - 59,
    (1 << 64) - 1,
    1 << 64,
];

/// These give small tables several levels, and make them skip entries.
const LIMITS: [Limits; 4] = [
    Limits { entries: 2, base: 2 },
    Limits { entries: 3, base: 30 },
    Limits { entries: 40, base: 10 },
    Limits::TUNED,
];

fn residue(x: u64, y: u64, modulus: u128) -> Result<u128, Error> {
    routes_modulo(x, y, Modulus::new(modulus).unwrap(), &Job::new()).map(u128::from)
}

#[test]
fn small_moduli_agree_with_pascals_rule() {
    // Inside a pool, so that thousands of tiny calls do not each wake a thread.
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        for (y, row) in (0..).zip(plain::table(27)) {
            for (x, count) in (0..).zip(row) {
                for m in [1, 2, 3, 4, 5, 7, 8, 9, 12, 16, 25, 27, 32, 360] {
                    assert_eq!(residue(x, y, m), Ok(&count % m), "({x}, {y}) modulo {m}");
                }
            }
        }
    });
}

#[test]
fn far_points_agree_with_the_exact_count() {
    let seed = 3003;
    let mut random = fastrand::Rng::with_seed(seed);
    let mut points = vec![(1 << 16, (1 << 16) + 1), (300, u64::MAX), (u64::MAX - 70, 100)];
    points.extend((0..64).step_by(6).map(|bits| (random.u64(..400), random.u64(..) >> bits)));
    for (x, y) in points {
        let count = routes(x, y, &Job::new()).unwrap().0;
        let moduli = [random.u128(1..200), random.u128(1..1 << 64)];
        plain::in_each_pool(|| {
            for m in LARGE_MODULI.into_iter().chain(moduli) {
                assert_eq!(residue(x, y, m), Ok(&count % m), "seed {seed}: ({x}, {y}), {m}");
            }
        });
    }
}

#[test]
fn points_beyond_any_exact_count_follow_known_congruences() {
    // Wolstenholme and Ljunggren: C(ap, bp) = C(a, b) modulo p³.
    assert_eq!(residue(5 * 7u64.pow(21), 10 * 7u64.pow(21), 343), Ok(3003 % 343));
    // C(2n, n) has a factor 2 for each one bit of n.
    assert_eq!(residue(u64::MAX, u64::MAX, 1 << 64), Ok(0));
}

#[test]
fn tables_agree_with_a_running_product() {
    let small = [(2, 1), (2, 2), (2, 11), (3, 7), (5, 5), (7, 2), (13, 3), (2999, 1)];
    let large = [(2, 64), (3, 40), (67, 10), (4_294_967_291, 2), (u64::MAX - 58, 1)];
    for (p, exponent) in small.into_iter().chain(large) {
        let power = PrimePower::new(p, exponent);
        for (limits, last) in LIMITS.into_iter().flat_map(|it| [0, 1, 81, 5000].map(|n| (it, n))) {
            let last = power.largest_residue().min(last);
            let table = Table::new(power, last, limits, &Job::new()).unwrap();
            let mut product = 1;
            for n in 0..=last {
                product = if n % p == 0 { product } else { product * u128::from(n) % power.q() };
                let found = power.ring.residue(table.get_all(&[n])[0]);
                assert_eq!(u128::from(found), product, "F({n}) modulo {p}^{exponent}");
            }
        }
    }
}

/// No running product gets this far, but each value must follow from the one before.
#[test]
fn whole_tables_follow_their_definition_to_the_end() {
    let seed = 1997;
    let mut random = fastrand::Rng::with_seed(seed);
    for (p, exponent) in [(2, 64), (2, 46), (3, 40), (5, 18), (67, 10), (65_521, 4), (70_001, 3)] {
        let power = PrimePower::new(p, exponent);
        let last = power.largest_residue();
        for limits in [Limits::TUNED, Limits { entries: 100, base: 1000 }] {
            let table = Table::new(power, last, limits, &Job::new()).unwrap();
            let f = |n| u128::from(power.ring.residue(table.get_all(&[n])[0]));
            assert_eq!(f(last), power.ring.residue(power.whole_period()).into(), "{p}^{exponent}");
            // A step to a multiple of a high power of p changes many digits at once.
            for span in (0..exponent).map(|zeros| p.pow(zeros)) {
                let n = random.u64(1..=last / span) * span;
                let expected =
                    f(n - 1) * u128::from(if n.is_multiple_of(p) { 1 } else { n }) % power.q();
                assert_eq!(f(n), expected, "seed {seed}: F({n}) modulo {p}^{exponent}");
            }
        }
    }
}

#[test]
fn a_counter_agrees_with_the_exact_count_as_its_tables_grow() {
    let seed = 998;
    let mut random = fastrand::Rng::with_seed(seed);
    let rounds = [(1, 30), (1100, 60), (5, 400), (300, 3000), (300, u64::MAX), (1, 9)];
    let rounds = rounds.map(|(count, far)| {
        let points = (0..count).map(|_| (random.u64(..far.min(300)), random.u64(..=far)));
        points.map(|(x, y)| ((x, y), plain::routes(x, y))).unzip::<_, _, Vec<_>, Vec<UBig>>()
    });
    for m in
        [1, 2, 4, 720_720, 1 << 19, 1009 * 1009, 10u128.pow(18)].into_iter().chain(LARGE_MODULI)
    {
        for limits in LIMITS {
            let mut counter = ModularCounter::with_limits(Modulus::new(m).unwrap(), limits);
            for (points, counts) in &rounds {
                let expected: Vec<u64> = counts.iter().map(|count| (count % m) as u64).collect();
                let found = counter.residues(points, &Job::new()).unwrap();
                assert!(found == expected, "seed {seed}: {} points modulo {m}", points.len());
            }
        }
    }
}

#[test]
fn high_powers_follow_pascals_rule_at_any_point() {
    let seed = 46;
    let mut random = fastrand::Rng::with_seed(seed);
    assert_eq!(residue(10u64.pow(18), 10u64.pow(18), 1 << 46), Ok(25_237_714_370_560));
    for m in [1 << 64, 10u128.pow(18), 3u128.pow(40), 10_007u128.pow(4)] {
        let mut counter = ModularCounter::new(Modulus::new(m).unwrap());
        let mut nonzero = 0;
        for (x, y) in (0..50).map(|_| (random.u64(1..), random.u64(1..))) {
            let points = [(x, y), (x - 1, y), (x, y - 1)];
            let found = counter.residues(&points, &Job::new()).unwrap();
            let sum = (u128::from(found[1]) + u128::from(found[2])) % m;
            assert_eq!(u128::from(found[0]), sum, "seed {seed}: ({x}, {y}) modulo {m}");
            nonzero += usize::from(sum != 0);
        }
        assert!(nonzero > 25, "seed {seed}: modulo {m}");
    }
}

#[test]
fn long_work_is_refused_or_cancelled() {
    assert!(matches!(residue(1 << 50, 1 << 50, (1 << 61) - 1), Err(Error::TooManySteps { .. })));
    let modulus = Modulus::new((1 << 61) - 1).unwrap();
    let outcome = routes_modulo(1 << 34, 1 << 34, modulus, &plain::cancelled_job());
    assert_eq!(outcome, Err(Error::Cancelled));
}
