//! The engine against trying every colouring.

use fastrand::Rng;

use super::*;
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

fn count(network: &Network, tally: Tally, job: &Job) -> Counts {
    let engine = Engine::new(tally, u64::MAX).unwrap();
    engine.count(&engine.plan(network, job).unwrap(), job).unwrap()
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
    let refused = Engine::new(tally, u64::MAX).unwrap().plan(&clique(len + 1), &Job::new());
    assert!(matches!(refused, Err(Error::FrontierTooWide { width: 16 })));
}

#[test]
fn narrow_orders_are_found_however_the_points_are_numbered() {
    let mut rng = Rng::with_seed(2);
    let mut route = |points: u32, edges: Vec<(u32, u32)>| {
        let mut numbers: Vec<u32> = (0..points).collect();
        rng.shuffle(&mut numbers);
        let edges = edges.iter().map(|&(a, b)| (numbers[a as usize], numbers[b as usize]));
        Route::find(&open_network(points, edges), Tally::new(false, None), &Job::new()).unwrap()
    };
    let across = (0..240).filter(|it| it % 8 < 7).map(|it| (it, it + 1));
    let strip = route(240, across.chain((0..232).map(|it| (it, it + 8))).collect());
    // A diagonal is no wider than a row, but has eight times the states.
    assert!(strip.forecasts.iter().map(|it| it.states).sum::<f64>() < 3e7);

    let binary_tree = route(1023, (1..1023).map(|it| (it, (it - 1) / 2)).collect());
    assert!(binary_tree.width() <= 9);
    let wheel = route(3001, (0..3000).flat_map(|it| [(it, 3000), (it, (it + 1) % 3000)]).collect());
    assert!(wheel.width() <= 4);
}
