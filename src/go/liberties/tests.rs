//! The engine against trying every colouring.

use fastrand::Rng;

use super::tally::Counts;
use super::*;
use crate::go::record::{self, Owner, Reader};
use crate::go::stepper::{Pause, Saved, Stepper};
use crate::{Modulus, Simd};

/// The legal colourings with each number of stones, found by spreading liberties until they stop.
fn enumerate(points: &[Point], edges: &[(u32, u32, Joins)]) -> Vec<u64> {
    let mut counts = Vec::new();
    for code in 0..3usize.pow(points.len() as u32) {
        let colour = |point: usize| Colour::ALL[code / 3usize.pow(point as u32) % 3];
        let colours: Vec<Colour> = (0..points.len()).map(colour).collect();
        if !points.iter().zip(&colours).all(|(point, &colour)| point.colours.has(colour)) {
            continue;
        }
        let mut safe: Vec<bool> = colours.iter().map(|&it| it == Colour::Empty).collect();
        let mut spread = |from: usize, to: usize, joins| {
            let alike = colours[from] == colours[to];
            let joined = joins == Joins::Both || alike == (joins == Joins::Alike);
            let spreads = safe[from] && !safe[to] && (joined || colours[from] == Colour::Empty);
            safe[to] |= spreads;
            spreads
        };
        let ends = || edges.iter().map(|&(a, b, joins)| (a as usize, b as usize, joins));
        while ends().any(|(a, b, joins)| spread(a, b, joins) || spread(b, a, joins)) {}
        if !safe.contains(&false) {
            let stones = points.iter().zip(&colours).filter(|&(_, &it)| it != Colour::Empty);
            let stones: usize = stones.map(|(point, _)| point.weight as usize).sum();
            counts.resize(counts.len().max(stones + 1), 0);
            counts[stones] += 1;
        }
    }
    counts
}

/// No counts at all if no position is legal.
fn count(network: &Network, tally: Tally, job: &Job) -> Counts {
    let [count, check] = [false, true].map(|is_check| {
        let itinerary = Itinerary::new(network, tally, is_check, job).unwrap();
        let mut counter = Counter::new(&itinerary, u64::MAX, 0);
        counter.restart().unwrap();
        std::iter::repeat_with(|| step(&mut counter, job)).flatten().next().unwrap()
    });
    assert_eq!(count, check);
    if count == [UBig::ZERO] { Vec::new() } else { count }
}

fn step(counter: &mut Counter, job: &Job) -> Option<Counts> {
    let value = counter.advance(job, &Pause::default()).map_err(Error::from).unwrap();
    value.map(|counts| counts.into_iter().map(|it| it.0).collect())
}

fn open_network(points: u32, edges: impl Iterator<Item = (u32, u32)>) -> Network {
    Network::new(vec![Point::OPEN; points as usize], edges.map(|(a, b)| (a, b, Joins::Alike)))
}

#[test]
fn random_boards_agree_with_enumeration_at_every_level() {
    let mut rng = Rng::with_seed(1);
    let levels = Simd::available();
    for round in 0..600 {
        let len = rng.u32(0..=8);
        let restricted = rng.u32(0..4);
        let mut point = |_| {
            let mut one = || Colours::only(Colour::ALL[rng.usize(..3)]);
            let some = [one(), one(), one() | one()][round % 3];
            Point::new(if rng.u32(..5) < restricted { some } else { Colours::ANY }, rng.u32(1..=2))
        };
        let points: Vec<Point> = (0..len).map(&mut point).collect();
        let kinds = &[Joins::Alike, Joins::Opposite, Joins::Both][..rng.usize(1..=3)];
        let edges: Vec<_> = (0..rng.u32(0..=3 * len))
            .map(|_| (rng.u32(..len), rng.u32(..len), kinds[rng.usize(..kinds.len())]))
            .collect();
        let expected = enumerate(&points, &edges);
        let network = Network::new(points, edges.into_iter());
        let job = Job::with_simd(levels[rng.usize(..levels.len())]);

        let exact: Counts = expected.iter().map(|&it| it.into()).collect();
        assert_eq!(count(&network, Tally::new(true, None), &job), exact, "{network:?}");
        let total: UBig = count(&network, Tally::new(false, None), &job).iter().sum();
        assert_eq!(total, expected.iter().sum::<u64>().into(), "{network:?}");
        let modulus = rng.u64(1..9);
        let reduce = |&it: &u64| UBig::from(it.checked_sub(1).map_or(0, |it| it % modulus + 1));
        let tally = Tally::new(true, Modulus::new(modulus.into()).ok());
        assert_eq!(count(&network, tally, &job), expected.iter().map(reduce).collect::<Counts>());
    }
}

#[test]
fn a_frontier_may_fill_every_slot_and_leave_at_once() {
    // Every point touches every other, and all but two must be black or empty.
    let len = crate::go::limits::MAX_FRONTIER as u32 + 1;
    let black_or_empty = Colours::only(Colour::Black) | Colours::only(Colour::Empty);
    let point = |number| if number < 2 { Point::OPEN } else { Point::new(black_or_empty, 1) };
    let clique = |len: u32| {
        let edges = (0..len).flat_map(|a| (0..a).map(move |b| (a, b, Joins::Alike)));
        Network::new((0..len).map(point).collect(), edges)
    };
    let tally = Tally::new(false, None);
    assert_eq!(count(&clique(len), tally, &Job::new()), [UBig::from((9u32 << (len - 2)) - 4)]);
    let refused = Itinerary::new(&clique(len + 1), tally, false, &Job::new());
    assert!(matches!(refused, Err(Error::FrontierTooWide { width: 16 })));
}

#[test]
fn narrow_orders_are_found_however_the_points_are_numbered() {
    let mut rng = Rng::with_seed(2);
    let mut order = |points: u32, edges: Vec<(u32, u32)>| {
        let mut numbers: Vec<u32> = (0..points).collect();
        rng.shuffle(&mut numbers);
        let edges = edges.iter().map(|&(a, b)| (numbers[a as usize], numbers[b as usize]));
        Order::find(&open_network(points, edges), Tally::new(false, None), false, &Job::new())
            .unwrap()
    };
    let across = (0..240).filter(|it| it % 8 < 7).map(|it| (it, it + 1));
    let strip = order(240, across.chain((0..232).map(|it| (it, it + 8))).collect());
    // A diagonal is no wider than a row, but has eight times the states.
    assert!(strip.forecasts.iter().map(|it| it.states).sum::<f64>() < 3e7);

    let binary_tree = order(1023, (1..1023).map(|it| (it, (it - 1) / 2)).collect());
    assert!(binary_tree.peak.width <= 9);
    let wheel = order(3001, (0..3000).flat_map(|it| [(it, 3000), (it, (it + 1) % 3000)]).collect());
    assert!(wheel.peak.width <= 4);
}

#[test]
fn random_trees_agree_with_their_frontiers() {
    let (mut rng, job) = (Rng::with_seed(3), Job::new());
    for _ in 0..20 {
        let (len, reach) = (rng.u32(1..60), rng.u32(1..10));
        let joins = [Joins::Alike, Joins::Opposite, Joins::Both];
        let edge = |it: u32| (it, rng.u32(it.saturating_sub(reach)..it), joins[rng.usize(..3)]);
        let tree = Network::new(vec![Point::OPEN; len as usize], (1..len).map(edge));
        let by_stones = count(&tree, Tally::new(true, None), &job);
        assert_eq!(count(&tree, Tally::new(false, None), &job), [by_stones.iter().sum::<UBig>()]);
    }
}

#[test]
fn a_count_goes_on_from_a_snapshot_of_every_step() {
    let (folder, job, owner) =
        (tempfile::tempdir().unwrap(), Job::new(), Owner { width: 1, length: 1 });
    let path = folder.path().join("snapshot");
    // A 5x9 board, a path and a ring.
    let across = (0..45).filter(|it| it % 5 < 4).chain(45..49).chain(50..59).map(|it| (it, it + 1));
    let network = open_network(60, across.chain((0..40).map(|it| (it, it + 5))).chain([(50, 59)]));
    for tally in [Tally::new(false, None), Tally::new(true, Modulus::new(1009).ok())] {
        let itinerary = Itinerary::new(&network, tally, false, &job).unwrap();
        let (mut counter, mut snapshots) = (Counter::new(&itinerary, u64::MAX, 0), 0);
        counter.restart().unwrap();
        let resumed = loop {
            if let Some(counts) = step(&mut counter, &job) {
                break counts;
            }
            record::write(&path, owner, &counter.save()).unwrap();
            let steps = counter.standing().steps;
            counter = Counter::new(&itinerary, u64::MAX, 0);
            let loaded = Reader::open(&path, owner)
                .and_then(|file| counter.load(Saved { file, steps, boards: 0 }));
            assert_eq!(
                (loaded.map_err(Error::from).unwrap(), counter.standing().steps),
                (0, steps)
            );
            snapshots += 1;
        };
        assert!(resumed == count(&network, tally, &job) && snapshots > 10, "{snapshots}");
    }
}
