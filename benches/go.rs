//! Go by size, arithmetic, threads and SIMD level, in states a second. Every timed count is
//! checked.

mod common;

use criterion::{Bencher, Criterion, Throughput, criterion_group, criterion_main};
use gridcount::go::{self, Board, Options};
use gridcount::{Count, Job, Modulus, Simd};

use common::{group, pools};

/// Published by John Tromp and Gunnar Farnebäck (OEIS A094777 and A356134).
const COUNTS: &[(u32, u32, &str)] = &[
    (5, 5, "414295148741"),
    (9, 9, "103919148791293834318983090438798793469"),
    (
        9,
        100,
        "31928951389376885438819578994186404625919630243036859592730564090545005257994734930643930022441952723131276343114333180268329520162905833693582168772110836084757657047231618392957252474920255164001045754643477344035564564136725442370320923523420398476021929940472075532953317644270486739968244348412572885865693501655507526358477272515422860916449476511048099152961353085756908781374799776545696564359901195502808293648451449",
    ),
    (10, 10, "96498428501909654589630887978835098088148177857"),
    (11, 11, "793474866816582266820936671790189132321673383112185151899"),
    (11, 12, "124118554774307129694783556890846966815009879092863579679259393"),
    (12, 12, "57774258489513238998237970307483999327287210756991189655942651331169"),
    (13, 13, "37249792307686396442294904767024517674249157948208717533254799550970595875237705"),
    (
        14,
        14,
        "212667732900366224249789357650440598098805861083269127196623872213228196352455447575029701325",
    ),
];

/// The board on which one setting at a time is varied.
const STANDARD: (u32, u32) = (11, 11);

fn published((rows, cols): (u32, u32)) -> (Board, Count) {
    let listed = COUNTS.iter().find(|it| (it.0, it.1) == (rows, cols)).expect("a board in COUNTS");
    (Board::new(rows, cols).unwrap(), listed.2.parse().unwrap())
}

/// The states of the vector, once for each pass.
fn states_moved(size: (u32, u32)) -> Throughput {
    let plan = go::plan(published(size).0, &Options::new(), 1).unwrap();
    Throughput::Elements(plan.states() * u64::from(size.1))
}

fn time_count(bencher: &mut Bencher, size: (u32, u32), modulus: Option<Modulus>, job: &Job) {
    let (board, count) = published(size);
    let options = modulus.into_iter().fold(Options::new(), Options::modulus);
    let expected = modulus.map(|modulus| modulus.residue(&count).into()).unwrap_or(count);
    bencher.iter(|| assert_eq!(go::count(board, &options, job).unwrap(), expected));
}

fn sizes(criterion: &mut Criterion) {
    let mut group = group(criterion, "go/size");
    for size in [(5, 5), (9, 9), (10, 10), (11, 11), (11, 12), (12, 12), (9, 100)] {
        group.throughput(states_moved(size));
        group.bench_function(format!("{}x{}", size.0, size.1), |it| {
            time_count(it, size, None, &Job::new())
        });
    }
}

fn settings(criterion: &mut Criterion) {
    let mut group = group(criterion, "go/11x11");
    group.throughput(states_moved(STANDARD));
    for modulus in [1_000_000_007, (1 << 64) - 59].map(|it| Modulus::new(it).unwrap()) {
        group.bench_function(format!("modulo {modulus}"), |it| {
            time_count(it, STANDARD, Some(modulus), &Job::new())
        });
    }
    for simd in Simd::available() {
        group.bench_function(simd.to_string(), |it| {
            time_count(it, STANDARD, None, &Job::with_simd(simd))
        });
    }
    for (threads, pool) in pools() {
        let (board, count) = published(STANDARD);
        let run = || go::count(board, &Options::new(), &Job::new()).unwrap();
        group.bench_function(format!("{threads} threads"), |it| {
            it.iter(|| assert_eq!(pool.install(run), count))
        });
    }
}

criterion_group!(benches, sizes, settings);
criterion_main!(benches);
