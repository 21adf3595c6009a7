//! Routes, residues, batches, `find`, the puzzle and collisions. Every timed answer is checked.

mod common;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use dashu_int::UBig;
use gridcount::lattice::{self, Batch, CollisionSearch, Pair, Points, Query};
use gridcount::{Count, Job, Modulus, Simd};

use common::{group, pools};

/// The collisions below 10^60 (Blokhuis, Brouwer and de Weger, 2017).
const COLLISIONS: [u128; 8] =
    [120, 210, 1540, 3003, 7140, 11_628, 24_310, 61_218_182_743_304_701_891_431_482_520];

fn power_of_ten(exponent: usize) -> Count {
    Count::from_le_bytes(&UBig::from(10u8).pow(exponent).to_le_bytes())
}

fn routes(x: u64, y: u64) -> Count {
    lattice::routes(x, y, &Job::new()).unwrap()
}

/// Throughput is in digits. The check is the residue, which comes by another method.
fn exact(criterion: &mut Criterion) {
    const PRIME: u128 = (1 << 61) - 1;
    let mut group = group(criterion, "lattice/routes");
    let modulus = Modulus::new(PRIME).unwrap();
    for (x, y) in [(10_000, 10_000), (50_000, 1_000_000_000_000), (1_000_000, 1_000_000)] {
        let residue = lattice::routes_modulo(x, y, modulus, &Job::new()).unwrap();
        let count = routes(x, y);
        let digits = count.to_string();
        let read =
            digits.bytes().fold(0, |sum, digit| (10 * sum + u128::from(digit - b'0')) % PRIME);
        assert_eq!(read, u128::from(residue));
        group.throughput(Throughput::Elements(digits.len() as u64));
        for (threads, pool) in pools() {
            group.bench_function(format!("count/{x}x{y}/{threads} threads"), |bencher| {
                bencher
                    .iter(|| assert_eq!(modulus.residue(&pool.install(|| routes(x, y))), residue));
            });
            group.bench_function(format!("print/{x}x{y}/{threads} threads"), |bencher| {
                bencher.iter(|| assert!(pool.install(|| count.to_string()) == digits));
            });
        }
    }
}

/// Throughput is in steps of the route. The check is the exact count.
fn modular(criterion: &mut Criterion) {
    const SIDE: u64 = 1_000_000;
    let mut group = group(criterion, "lattice/modulus");
    let count = routes(SIDE, SIDE);
    group.throughput(Throughput::Elements(2 * SIDE));
    for modulus in [5_201_314, 1_000_000_007, 1 << 64].map(|value| Modulus::new(value).unwrap()) {
        let expected = Ok(modulus.residue(&count));
        for (threads, pool) in pools() {
            let residue = || lattice::routes_modulo(SIDE, SIDE, modulus, &Job::new());
            group.bench_function(format!("{modulus}/{threads} threads"), |bencher| {
                bencher.iter(|| assert_eq!(pool.install(residue), expected));
            });
        }
    }
}

/// Throughput is in queries, with the tables built anew. The check is Pascal's rule.
fn batches(criterion: &mut Criterion) {
    const TRIPLES: u64 = 30_000;
    let mut group = group(criterion, "lattice/batch");
    group.throughput(Throughput::Elements(3 * TRIPLES));
    let mut random = fastrand::Rng::with_seed(1);
    for (modulus, far) in [(998_244_353, 5_000_000), (720_720, 1 << 59), (1 << 19, 1 << 59)] {
        let points = (0..TRIPLES).map(|_| (random.u64(1..far), random.u64(1..far)));
        let triples = points.flat_map(|(x, y)| [(x, y), (x - 1, y), (x, y - 1)]);
        let queries: Vec<_> = triples.map(|(x, y)| Query::Routes(x, y)).collect();
        let residues = || -> Vec<u128> {
            let (mut batch, job) = (Batch::new(Modulus::new(modulus).ok()), Job::new());
            batch.answers(&queries, &job).map(|it| it.unwrap().to_u128().unwrap()).collect()
        };
        for (threads, pool) in pools() {
            group.bench_function(format!("{modulus}/{threads} threads"), |bencher| {
                bencher.iter(|| {
                    let found = pool.install(residues);
                    assert!(found.chunks(3).all(|it| it[0] == (it[1] + it[2]) % modulus));
                });
            });
        }
    }
}

/// Throughput is in digits of the value or of the bound.
fn searches(criterion: &mut Criterion) {
    let mut group = group(criterion, "lattice/search");
    let value = routes(272, 442);
    group.throughput(Throughput::Elements(205)).bench_function("find/205 digits", |bencher| {
        bencher.iter(|| {
            let found = lattice::find(&value, &Job::new());
            assert!(matches!(found, Ok(Points::Finite(points)) if points.len() == 6));
        });
    });
    let below = power_of_ten(100);
    group.throughput(Throughput::Elements(100)).bench_function("puzzle/1e100", |bencher| {
        bencher.iter(|| {
            let sizes = lattice::puzzle(&below, 4).unwrap().map(|solution| solution.sizes);
            assert_eq!(sizes.collect::<Vec<_>>(), [10..=10, 65..=78]);
        });
    });
}

/// Throughput is in rows m. Each search must find the solution planted in its last row.
fn sieve(criterion: &mut Criterion) {
    const ROWS: u64 = 50_000_000_000;
    let mut group = group(criterion, "lattice/sieve");
    group.throughput(Throughput::Elements(ROWS));
    let value = routes(ROWS - 5, 5);
    // Each partner is above the value, so the difference is negative and no row is skipped.
    for (k, partner) in [(3, routes(1 << 58, 3)), (4, routes(1 << 44, 4))] {
        assert!(partner > value);
        let pair = Pair::new(k, 5).unwrap().plus(&value).minus(&partner);
        let search = CollisionSearch::below(routes(ROWS - 4, 5)).only(pair);
        for (threads, pool) in pools() {
            for simd in if threads == 1 { Simd::available() } else { vec![Simd::default()] } {
                group.bench_function(format!("pair {k},5/{simd}/{threads} threads"), |bencher| {
                    bencher.iter(|| {
                        let found = pool.install(|| search.run(&Job::with_simd(simd))).unwrap();
                        assert_eq!(found.last().unwrap().value, value);
                    });
                });
            }
        }
    }
}

/// Throughput is in rows m of the column l = 5.
fn collisions(criterion: &mut Criterion) {
    let mut group = group(criterion, "lattice/collisions");
    for exponent in [40, 52] {
        let search = CollisionSearch::below(power_of_ten(exponent));
        let rows = (120.0 * 10f64.powi(exponent as i32)).powf(0.2);
        group.throughput(Throughput::Elements(rows as u64));
        for (threads, pool) in pools() {
            group.bench_function(format!("1e{exponent}/{threads} threads"), |bencher| {
                bencher.iter(|| {
                    let found = pool.install(|| search.run(&Job::new())).unwrap();
                    let values = found.iter().map(|collision| collision.value.to_u128());
                    assert!(values.eq(COLLISIONS.map(Some)));
                });
            });
        }
    }
}

/// Throughput is in rows m of the column l = 3. OEIS A298472 has the 20 values.
fn near_collisions(criterion: &mut Criterion) {
    let mut group = group(criterion, "lattice/near collisions");
    let search = CollisionSearch::below(power_of_ten(36)).differing_by(Count::from(1));
    group.throughput(Throughput::Elements(6e36f64.cbrt() as u64));
    for (threads, pool) in pools() {
        group.bench_function(format!("1e36/{threads} threads"), |bencher| {
            bencher
                .iter(|| assert_eq!(pool.install(|| search.run(&Job::new())).unwrap().len(), 20));
        });
    }
}

criterion_group!(benches, exact, modular, batches, searches, sieve, collisions, near_collisions);
criterion_main!(benches);
