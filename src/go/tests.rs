//! Whole runs against the plain counters, by every method that a plan can choose.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};

use super::cluster::{Cluster, PARCEL_BYTES};
use super::plain::reference;
use super::sweep::{Blueprint, Cut, Ending, Engine, Entry, Geometry, Layout, Route};
use super::threads::Threads;
use super::*;
use crate::{Count, Job, Modulus, Simd};

fn board(rows: usize, cols: usize) -> Board {
    Board::new(rows as u32, cols as u32).unwrap()
}

fn plain(width: usize, length: usize) -> Vec<Count> {
    reference::counts(width, length).into_iter().map(Count).collect()
}

fn exact(board: Board) -> Count {
    count(board, &Options::new(), &Job::new()).unwrap()
}

fn on_rank(cluster: &dyn Cluster, question: impl Into<Question>, options: &Options) -> Vec<Count> {
    let mut counts = Vec::new();
    let keep = &mut |it: Answer| {
        counts.extend(it.counts);
        ControlFlow::Continue(())
    };
    run::run(cluster, &question.into(), options, &Job::new(), keep).unwrap();
    counts
}

fn table(table: &Table, options: &Options) -> Vec<Counted> {
    let mut lines = Vec::new();
    let keep = |counted| {
        lines.push(counted);
        ControlFlow::Continue(())
    };
    count_table(table, options, &Job::new(), keep).unwrap();
    lines
}

#[test]
fn all_three_counters_agree_on_small_boards() {
    for rows in 1..=12 {
        for cols in 1..=12 / rows {
            let expected = enumerate(board(rows, cols), &Job::new()).unwrap();
            assert_eq!(exact(board(rows, cols)), expected, "{rows}x{cols}");
            assert_eq!(
                plain(rows.min(cols), rows.max(cols)).pop(),
                Some(expected),
                "{rows}x{cols}"
            );
        }
    }
}

#[test]
fn every_modulus_agrees_with_the_reference_and_with_its_check() {
    const SEED: u64 = 2;
    let mut random = fastrand::Rng::with_seed(SEED);
    let edges = [
        1,
        2,
        1 << 15,
        (1 << 15) + 1,
        1 << 31,
        (1 << 31) + 1,
        (1 << 63) + 1,
        (1 << 64) - 1,
        1 << 64,
    ];
    for width in 1..=6 {
        let expected = plain(width, 120 / width);
        let others = [15, 31, 64].map(|bits| random.u128(1..1 << bits));
        for modulus in edges.into_iter().chain(others).map(|it| Modulus::new(it).unwrap()) {
            let (length, simd) =
                (random.usize(width..=expected.len()), random.choice(Simd::available()).unwrap());
            let case = format!("seed {SEED}: {width}x{length} modulo {modulus}, {simd}");
            let options = Options::new().modulus(modulus).verify(true);
            let residue =
                count(board(width, length), &options, &Job::with_simd(simd)).expect(&case);
            assert_eq!(residue, modulus.residue(&expected[length - 1]).into(), "{case}");
        }
    }
}

#[test]
fn the_liberties_engine_agrees_with_the_sweep() {
    // The long boards take several limbs.
    for (rows, cols) in [(1, 1), (1, 200), (2, 90), (41, 3), (4, 23), (5, 10), (6, 6), (7, 7)] {
        let (swept, options) = (exact(board(rows, cols)), Options::new().method(Method::Liberties));
        assert_eq!(
            count(board(rows, cols), &options, &Job::new()).unwrap(),
            swept,
            "{rows}x{cols}"
        );
        if rows.min(cols) <= 4 {
            let counts =
                on_rank(&cluster::Alone, Question::from(board(rows, cols)).by_stones(), &options);
            assert_eq!(Count(counts.iter().map(|it| &it.0).sum()), swept, "{rows}x{cols}");
        }
    }
}

#[test]
fn powering_agrees_with_the_sweep() {
    let moduli = [2, 1000, 1_000_000_007, (1 << 64) - 59, 1 << 64].map(|it| Modulus::new(it).ok());
    for (width, length) in [(1, 1000), (2, 1001), (3, 1026), (4, 1500), (5, 30_000)] {
        for modulus in moduli.into_iter().chain([None]).filter(|&it| width < 5 || it == moduli[2]) {
            let options = modulus.into_iter().fold(Options::new(), Options::modulus);
            let last_two = Table::rectangles(width..=width, length - 1..=length).unwrap();
            for swept in table(&last_two, &options) {
                let powered = &table(&swept.board.into(), &options)[0];
                assert_eq!(
                    (swept.method, &powered.count),
                    (Method::Sweep, &swept.count),
                    "{modulus:?}"
                );
                let pays = modulus.is_none_or(|it| width < 4 || it.get() % 2 == 1);
                assert!(
                    powered.method == Method::Recurrence || !pays,
                    "{width}x{length}, {modulus:?}"
                );
            }
        }
    }
}

#[test]
fn a_strip_gives_every_length_by_either_ending() {
    // The short tables are joined at every pass, and the long ones closed at every row.
    for (width, length) in [(1, 2000), (2, 9), (3, 700), (5, 14), (6, 13), (7, 3)] {
        let mut counts = Vec::new();
        let keep = |_, count| {
            counts.push(count);
            ControlFlow::Continue(())
        };
        count_strip(width as u32, 1..=length as u32, &Options::new(), &Job::new(), keep).unwrap();
        assert_eq!(counts, plain(width, length), "{width}x{length}");
        assert_eq!(exact(board(length, width)), counts[length - 1], "{length}x{width}");
    }
}

#[test]
fn a_strip_that_is_far_too_long_gives_its_first_counts() {
    for rows in [7, 30] {
        let mut boards = 0;
        let eight = |_, _| {
            boards += 1;
            if boards < 8 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        count_strip(rows, 1..=Board::MAX_SIDE, &Options::new().memory(1 << 30), &Job::new(), eight)
            .unwrap();
        assert_eq!(boards, 8);
    }
}

#[test]
fn a_wide_modulus_that_does_not_fit_is_put_together_from_residues() {
    let lines = Table::rectangles(10..=10, 10..=11).unwrap();
    let expected: Vec<_> = table(&lines, &Options::new()).into_iter().map(|it| it.count).collect();
    let small = Options::new().threads(1).modulus(Modulus::new(7).unwrap());
    let memory = plan_table(&lines, &small, 1).unwrap().memory() + (1 << 20);
    let wide = Modulus::new((1 << 64) - 59).unwrap();
    for (counted, expected) in
        table(&lines, &small.modulus(wide).memory(memory)).iter().zip(expected)
    {
        assert_eq!(
            (counted.method, &counted.count),
            (Method::Residues, &wide.residue(&expected).into())
        );
    }
}

#[test]
fn a_count_reports_progress_and_can_be_cancelled() {
    let job = Job::new();
    count(board(7, 9), &Options::new(), &job).unwrap();
    assert_eq!(job.progress(), 1.0);

    let job = Job::new();
    let endless = std::thread::scope(|scope| {
        let counting = scope.spawn(|| count(board(7, 100_000), &Options::new(), &job));
        while job.progress() == 0.0 && !counting.is_finished() {
            std::thread::yield_now();
        }
        job.cancel();
        counting.join().unwrap()
    });
    assert!(matches!(endless, Err(Error::Cancelled)));
    assert!(matches!(enumerate(board(4, 5), &job), Err(Error::Cancelled)));
}

#[test]
fn strip_estimates_cover_the_true_count() {
    for (width, length) in
        [(1, 2000), (2, 40), (3, 630), (5, 100), (6, 8), (6, 50), (7, 7), (7, 30), (8, 21)]
    {
        let board = board(width, length);
        let Approximation { value, relative_error, .. } =
            estimate(board, 6, &Options::new(), &Job::new()).unwrap().count;
        let truth = Scientific::quotient(&exact(board).0, &1u8.into());
        let ratio = value.mantissa() / truth.mantissa()
            * 10f64.powi((value.exponent() - truth.exponent()) as i32);
        assert!(
            (ratio - 1.0).abs() <= relative_error,
            "{board}: {value} ± {relative_error}, not {truth}"
        );
    }
}

/// Ranks that are threads, so that the division of the vector is tested without MPI.
struct Channels {
    rank: usize,
    to: Vec<Sender<Vec<u8>>>,
    from: Vec<Receiver<Vec<u8>>>,
}

impl Cluster for Channels {
    fn rank(&self) -> usize {
        self.rank
    }

    fn ranks(&self) -> usize {
        self.to.len()
    }

    fn ranks_here(&self) -> usize {
        self.ranks()
    }

    fn trade(&self, peer: usize, sent: &[u8], received: &mut [u8]) {
        self.to[peer].send(sent.to_vec()).unwrap();
        received.copy_from_slice(&self.from[peer].recv().unwrap());
    }

    fn gather(&self, bytes: &[u8]) -> Vec<Vec<u8>> {
        self.to.iter().for_each(|peer| peer.send(bytes.to_vec()).unwrap());
        self.from.iter().map(|peer| peer.recv().unwrap()).collect()
    }
}

/// What `work` gives on each of some ranks.
fn on_ranks<T: Send>(ranks: usize, work: impl Fn(&dyn Cluster) -> T + Sync) -> Vec<T> {
    let mut all: Vec<_> =
        (0..ranks).map(|rank| Channels { rank, to: Vec::new(), from: Vec::new() }).collect();
    for (from, to) in (0..ranks * ranks).map(|pair| (pair / ranks, pair % ranks)) {
        let (sender, receiver) = channel();
        all[from].to.push(sender);
        all[to].from.push(receiver);
    }
    let work = &work;
    std::thread::scope(|scope| {
        let threads: Vec<_> =
            all.into_iter().map(|rank| scope.spawn(move || work(&rank))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

#[test]
fn ranks_all_meet_in_the_fewest_rounds() {
    for ranks in 1..=9 {
        let mut peers = on_ranks(ranks, |rank| rank.peers().collect::<Vec<_>>());
        for (rank, peers) in peers.iter().enumerate() {
            assert!((0..ranks).all(|it| peers.contains(&it) != (it == rank)), "{peers:?}");
        }
        for _round in 0..ranks.next_multiple_of(2) - 1 {
            let next: Vec<_> = peers.iter().map(|it| it.first().copied()).collect();
            for rank in (0..ranks).filter(|&it| next[it].is_some_and(|peer| next[peer] == Some(it)))
            {
                peers[rank].remove(0);
            }
        }
        assert!(peers.iter().all(Vec::is_empty), "{ranks} ranks are left with {peers:?}");
    }
}

#[test]
fn any_number_of_ranks_gives_the_same_count() {
    for (ranks, width, length) in
        [(2, 10, 10), (2, 8, 16), (3, 7, 18), (3, 7, 9), (4, 6, 7), (5, 2, 4), (7, 5, 6), (3, 1, 6)]
    {
        let (board, options) = (board(width, length), Options::new().verify(true));
        let counts = on_ranks(ranks, |rank| on_rank(rank, board, &options));
        assert_eq!(counts, vec![[exact(board)]; ranks], "{board}");
    }
}

#[test]
fn ranks_share_corners_and_repeat_the_other_symmetries() {
    let classes = Positions::on_board(board(7, 7), Topology::Plane).up_to_symmetry().unwrap();
    let expected = classes.count(&Options::new(), &Job::new()).unwrap();
    let options = Options::new().method(Method::Corners).verify(true);
    assert_eq!(on_ranks(3, |rank| on_rank(rank, classes.clone(), &options)), vec![[expected]; 3]);
}

#[test]
fn every_rank_gets_both_things_and_a_rank_with_a_partner_makes_one() {
    let make =
        |len: usize| (0..len as u64).map(|it| it.wrapping_mul(it << 40 | 1)).collect::<Vec<_>>();
    let lens = [3, PARCEL_BYTES / 3];
    let made = on_ranks(3, |rank| {
        let made = AtomicUsize::new(0);
        let both = rank.make_both(lens, &Threads::new(1).unwrap(), |len| {
            made.fetch_add(1, Relaxed);
            make(len)
        });
        assert!(both == lens.map(make));
        made.into_inner()
    });
    assert_eq!(made, [1, 1, 2]);
}

#[test]
fn a_rank_that_is_cancelled_before_its_tables_stops_the_others() {
    let errors = on_ranks(3, |rank| {
        let (job, cut) = (Job::new(), Cut::middle(7));
        if rank.rank() == 1 {
            job.cancel();
        }
        let route = Route { cut, shortest: 7, longest: 7, modulus: None, ending: Ending::Join };
        let geometry = Geometry::new(cut, Layout::in_memory(Entry::Bits64, 3));
        Engine::new(&Blueprint::new(geometry.into(), route, 1, u64::MAX, 0), rank, &job).err()
    });
    let told = |error: &_| matches!(error, Some(Error::OtherRank { rank: 1 }));
    assert!(told(&errors[0]) && matches!(errors[1], Some(Error::Cancelled)) && told(&errors[2]));
}

#[test]
fn a_table_on_several_ranks_has_the_counts_of_its_boards() {
    // Half turns come on the way, only at the end, and just before it.
    for (ranks, width, first, last) in [(2, 7, 5, 12), (3, 6, 5, 12), (4, 7, 9, 10), (2, 8, 10, 11)]
    {
        let lines = Table::rectangles(width..=width, first..=last).unwrap();
        let on_rank =
            |rank: &dyn Cluster| on_rank(rank, lines.clone(), &Options::new().verify(true));
        assert_eq!(
            on_ranks(ranks, on_rank),
            vec![Vec::from_iter(lines.boards().map(exact)); ranks]
        );
    }
}
