//! The jobs of `gridcount bench` under criterion, the quick ones at each thread count and SIMD
//! level. Every timed answer is checked.

#[path = "../src/cli/bench/suite/mod.rs"]
#[allow(dead_code, reason = "only the command skips jobs for lack of memory")]
mod suite;

use std::cell::LazyCell;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use gridcount::{Job, Simd};
use rayon::ThreadPoolBuilder;

fn jobs(criterion: &mut Criterion) {
    let (cores, best) = (rayon::current_num_threads(), Simd::default());
    let mut settings = vec![(cores, best)];
    settings.extend(suite::thread_counts(cores).iter().rev().skip(1).map(|&it| (it, best)));
    settings.extend(Simd::available().iter().rev().skip(1).map(|&simd| (cores, simd)));

    for benchmark in suite::all() {
        let suite::Workload { size, timed, check, .. } = (benchmark.prepare)().unwrap();
        let expected = LazyCell::new(|| check.route()(&Job::new()).unwrap());
        // Few and short samples, so that the whole suite takes minutes.
        let mut group = criterion.benchmark_group(benchmark.name);
        group.sample_size(10).sampling_mode(SamplingMode::Flat);
        group.warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
        group.throughput(Throughput::Elements(size.0 as u64));

        for &(threads, simd) in if benchmark.is_quick { &settings } else { &settings[..1] } {
            group.bench_function(format!("{threads} threads, {simd}"), |bencher| {
                let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                let (job, expected) = (Job::with_simd(simd), &*expected);
                let run =
                    |_| assert!(timed(&job).unwrap() == *expected, "{} differs", check.name());
                bencher.iter_custom(|runs| {
                    pool.install(|| {
                        let started = Instant::now();
                        (0..runs).for_each(run);
                        started.elapsed()
                    })
                });
            });
        }
    }
}

criterion_group!(benches, jobs);
criterion_main!(benches);
