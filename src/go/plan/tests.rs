//! What plans choose, and what they refuse. Nothing large is counted here.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::*;
use crate::Modulus;
use crate::go::corners::{Pieces, Purpose, Quantity};
use crate::go::{self, Checkpoint, Part, Positions, Topology};

fn board(rows: u32, cols: u32) -> Board {
    Board::new(rows, cols).unwrap()
}

fn within(memory: u64) -> Options {
    Options::new().threads(1).memory(memory)
}

fn saved_in(folder: &Path, memory: u64) -> Options {
    within(memory).checkpoint(Checkpoint::new(folder))
}

/// Leaves a snapshot of a table, after so many of its boards.
fn leave_after(mut boards: u32, table: &Table, folder: &Path, memory: u64) {
    let stop = Arc::new(AtomicBool::new(false));
    let options = within(memory).checkpoint(Checkpoint::new(folder).stop_when(stop.clone()));
    let outcome = go::count_table(table, &options, &Job::new(), |_| {
        boards = boards.saturating_sub(1);
        stop.store(boards == 0, Relaxed);
        std::ops::ControlFlow::Continue(())
    });
    assert!(matches!(outcome, Err(Error::Stopped)), "{outcome:?}");
}

#[test]
fn less_and_less_memory_means_residues_in_32_bits_then_in_16() {
    let (mut memory, mut ways) = (1 << 30, Vec::new());
    while let Some(plan) = plan(board(10, 14), &within(memory), 1).ok().filter(Plan::fits) {
        ways.push((plan.method(), plan.entry_bits()));
        memory = plan.memory() - (1 << 18);
    }
    ways.dedup();
    assert_eq!(ways[..3], [(Method::Sweep, 64), (Method::Residues, 32), (Method::Residues, 16)]);
    let refusal = plan(board(10, 14), &within(1000), 1).unwrap().require_fit();
    assert!(matches!(refusal, Err(Error::NotEnoughMemory { available: 1000, .. })));
}

#[test]
fn a_table_goes_on_by_the_ending_that_it_began_with_or_is_refused() {
    let (folder, table) =
        (tempfile::tempdir().unwrap(), Table::rectangles(5..=5, 5..=1000).unwrap());
    leave_after(50, &table, folder.path(), 1 << 30);
    let resumed = |memory| plan_table(&table, &saved_in(folder.path(), memory), 1).unwrap();
    let needed = resumed(1).memory();
    assert!(matches!(resumed(needed).left().next().unwrap().start, Start::Saved { .. }));
    assert!(resumed(needed).fits() && plan_table(&table, &within(needed - 1), 1).unwrap().fits());
    assert!(matches!(resumed(needed - 1).require_fit(), Err(Error::ResumeNeedsMemory { .. })));
    let on_two = plan_table(&table, &saved_in(folder.path(), 1 << 30), 2).unwrap().require_fit();
    assert!(matches!(on_two, Err(Error::ResumeNeedsRanks { ranks: 1, .. })));
}

#[test]
fn the_saved_work_that_is_worth_most_is_kept_whatever_the_memory() {
    let ([folder, parts], table) =
        ([(); 2].map(|()| tempfile::tempdir().unwrap()), Table::rectangles(6..=6, 6..=40).unwrap());
    let part = |number| table.clone().part(Part::new(number, 20).unwrap());
    let count = |table: &Table, folder| {
        go::count_table(table, &saved_in(folder, 1 << 30), &Job::new(), |_| {
            std::ops::ControlFlow::Continue(())
        })
    };
    leave_after(1, &table, folder.path(), 1 << 30);
    assert!(matches!(count(&part(1), folder.path()), Err(Error::ResumeNeedsMethod { .. })));

    let method = |options: Options| plan_table(&table, &options, 1).unwrap().method();
    for (numbers, expected) in [(1..=1, Method::Sweep), (2..=13, Method::Residues)] {
        numbers.for_each(|number| count(&part(number), parts.path()).unwrap());
        let results = parts
            .path()
            .read_dir()
            .unwrap()
            .flatten()
            .filter(|it| it.path().extension().unwrap() == "result");
        results.for_each(|it| drop(std::fs::copy(it.path(), folder.path().join(it.file_name()))));
        assert_eq!(method(saved_in(folder.path(), 1 << 30)), expected);
        let wide = Modulus::new(1 << 40).unwrap();
        assert_eq!(method(saved_in(parts.path(), 1 << 40).modulus(wide)), Method::Residues);
    }
}

#[test]
fn a_folder_must_have_room_and_one_in_memory_counts_as_memory() {
    let options =
        within(1 << 30).method(Method::Sweep).modulus(Modulus::new(7).unwrap()).scratch("nowhere");
    let with = |side, volume: Volume| {
        let resources = Resources {
            checkpoint: Some(volume),
            scratch: Some(volume),
            ..Resources::assumed(&options, 1)
        };
        let (subject, folder) =
            (Question::from(board(side, side)).largest().unwrap(), Folder::new(&options, &Alone));
        let shelf = Shelf::new(&folder, &subject).unwrap();
        Plan::choose(&[(subject, shelf)], &options, resources, &Job::new())
    };
    let ample = Volume::BOUNDLESS;
    assert!(with(15, ample).unwrap().scratch_bytes() > 1 << 30);
    assert!(matches!(
        with(15, Volume { free: 1 << 30, ..ample }),
        Err(Error::NotEnoughDisk { .. })
    ));
    assert!(matches!(
        with(15, Volume { largest_file: 1 << 30, ..ample }),
        Err(Error::FileTooLarge { .. })
    ));
    assert!(matches!(
        with(15, Volume { is_memory: true, ..ample }),
        Err(Error::NotEnoughMemory { .. })
    ));
    assert!(matches!(
        with(12, Volume { free: 1 << 20, ..ample }),
        Err(Error::NotEnoughDisk { .. })
    ));
}

#[test]
fn each_symmetry_has_a_method() {
    let classes = Positions::on_board(board(4, 9), Topology::Plane).up_to_symmetry().unwrap();
    let plan =
        plan_question(&classes.up_to_colour().unwrap().into(), &within(1 << 30), 1, &Job::new());
    let methods: Vec<_> = plan.unwrap().methods().into_iter().map(|it| it.1).collect();
    assert_eq!(methods, [&[Method::Sweep, Method::Evident][..], &[Method::Liberties; 6]].concat());
}

#[test]
fn large_squares_go_by_corners_in_little_memory_and_in_equal_parts() {
    for (side, gigabytes, threads) in [(17, 2, 2), (19, 16, 16), (20, 64, 64), (21, 256, 64)] {
        let options = Options::new().threads(threads).memory(gigabytes << 30);
        let plan = plan(board(side, side), &options, 1).unwrap();
        assert!(plan.fits() && plan.checkpoint_bytes() < 10_000_000, "{plan:?}");
        assert_eq!((plan.method(), plan.threads()), (Method::Corners, threads));
    }
    let pieces = Pieces::new(board(19, 19), Quantity::All, Purpose::Count).unwrap();
    let hands = pieces.deal(0..pieces.len() as u32, 3000);
    let costs = || hands.iter().map(|hand| pieces.cost_of(hand));
    assert!(
        costs().max().unwrap() * 10 <= costs().min().unwrap() * 11,
        "{:?}",
        [costs().min(), costs().max()]
    );
}
