//! The engine against the plain reference, along every route that it can take.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use dashu_int::UBig;

use super::route::{HalfTurns, Position};
use super::severing::Severing;
use super::tables::{Side, digit_bits};
use super::vector::{Line, Patch, Slab};
use super::*;
use crate::go::cluster::Alone;
use crate::go::plain::reference;
use crate::go::record::{self, Flaw, Owner, Reader};
use crate::go::stepper::{Pause, Saved, Stepper};
use crate::{Count, Modulus, Simd};

/// The largest modulus of each size, and exact digits.
const ARITHMETICS: [(Entry, u128); 4] = [
    (Entry::Bits16, 32_749),
    (Entry::Bits32, (1 << 31) - 1),
    (Entry::Bits64, (1 << 64) - 59),
    (Entry::Bits64, 0),
];

fn route(width: usize, shortest: u64, longest: u64, modulus: u128, ending: Ending) -> Route {
    Route {
        cut: Cut::middle(width),
        shortest,
        longest,
        modulus: Modulus::new(modulus).ok(),
        ending,
    }
}

fn blueprint(route: Route, layout: Layout, threads: usize) -> Blueprint {
    Blueprint::new(Geometry::new(route.cut, layout).into(), route, threads, u64::MAX, 0)
}

fn engine(route: Route, layout: Layout) -> Engine<'static> {
    Engine::new(&blueprint(route, layout, 2), &Alone, &Job::new()).unwrap()
}

const OWNER: Owner = Owner { width: 1, length: 1 };

fn scratch(folder: &Path) -> Option<Scratch> {
    Some(Scratch { vector: folder.join("a.vector"), map: folder.join("a.map"), owner: OWNER })
}

fn step(sweep: &mut Sweep, job: &Job) -> Option<Count> {
    sweep.advance(job, &Pause::default()).map_err(Error::from).unwrap()?.pop()
}

fn load(sweep: &mut Sweep, path: &Path, steps: u64, boards: u64) -> Result<u64, Flaw> {
    sweep.load(Saved { file: Reader::open(path, OWNER)?, steps, boards })
}

fn finish(mut sweep: Sweep, job: &Job) -> Vec<Count> {
    let mut counts = Vec::new();
    while !sweep.is_done() {
        counts.extend(step(&mut sweep, job));
    }
    counts
}

/// What a route should give, from the reference's counts for its width.
fn expected(route: Route, plain: &[UBig]) -> Vec<Count> {
    let counts =
        plain[route.shortest as usize - 1..route.longest as usize].iter().cloned().map(Count);
    counts
        .map(|it| route.modulus.map_or(it.clone(), |modulus| modulus.residue(&it).into()))
        .collect()
}

#[test]
fn every_arithmetic_simd_level_and_ending_agrees_with_the_reference() {
    for width in 1..=7 {
        // Long enough for several digits, and for every way in which the halves can be out of step.
        let longest = if width < 6 { 150 / width as u64 } else { 16 };
        let plain = reference::counts(width, longest as usize);
        for ((entry, modulus), shortest) in ARITHMETICS.into_iter().zip([1, 3, 2, 1]) {
            let joining = route(width, shortest, longest, modulus, Ending::Join);
            let closing = Route { ending: Ending::Close, longest: longest / 2, ..joining };
            let mut middle = engine(joining, Layout::in_memory(entry, 1));
            for (simd, route) in
                Simd::available().into_iter().flat_map(|it| [(it, joining), (it, closing)])
            {
                let counts =
                    finish(Sweep::start(&mut middle, route, None).unwrap(), &Job::with_simd(simd));
                assert_eq!(counts, expected(route, &plain), "{route:?}, {simd}");
            }
            if modulus != 0 {
                let route = Route { cut: Cut::off_centre(width), ..closing };
                let counts = finish(
                    Sweep::start(&mut engine(route, Layout::in_memory(entry, 1)), route, None)
                        .unwrap(),
                    &Job::new(),
                );
                assert_eq!(counts, expected(route, &plain), "{route:?}");
            }
        }
    }
}

#[test]
fn planes_are_brought_in_for_the_next_count_and_no_further() {
    for (shortest, planes) in [(5, 1), (40, 3)] {
        let route = route(5, shortest, 400, 0, Ending::Join);
        let mut engine = engine(route, Layout::in_memory(Entry::Bits64, 1));
        step(&mut Sweep::start(&mut engine, route, None).unwrap(), &Job::new());
        assert_eq!(engine.worker.present_planes, planes);
    }
}

/// Only a half of eight points or more has several windows.
#[test]
fn a_wide_half_goes_window_by_window() {
    let plain: Vec<_> = (1..=5).map(|length| reference::counts(length, 9).remove(8)).collect();
    let (entry, modulus) = ARITHMETICS[1];
    let route = Route { cut: Cut { left: 8, right: 1 }, ..route(9, 1, 5, modulus, Ending::Close) };
    let mut engine = engine(route, Layout::in_memory(entry, 1));
    for simd in Simd::available() {
        let counts = finish(Sweep::start(&mut engine, route, None).unwrap(), &Job::with_simd(simd));
        assert_eq!(counts, expected(route, &plain), "{simd}");
    }
}

#[test]
fn tiles_may_go_singly_or_in_waves_on_many_threads() {
    // Published by Tromp and Farnebäck.
    let published = [
        "1835738613899845421140262364853644706891109",
        "96498428501909654589630887978835098088148177857",
    ];
    let plain: Vec<UBig> =
        ["0"; 8].into_iter().chain(published).map(|it| it.parse().unwrap()).collect();
    let schedules = [(3, 1 << 20), (4, 0), (16, 0), (16, 1 << 22)];
    for ((entry, modulus), (threads, outbox_lines)) in ARITHMETICS.into_iter().zip(schedules) {
        let route = route(10, 9, 10, modulus, Ending::Join);
        let mut blueprint = blueprint(route, Layout::in_memory(entry, 1), threads);
        assert_eq!(blueprint.threads(), threads);
        blueprint.outbox_lines = outbox_lines;
        let mut engine = Engine::new(&blueprint, &Alone, &Job::new()).unwrap();
        for simd in Simd::available() {
            let counts =
                finish(Sweep::start(&mut engine, route, None).unwrap(), &Job::with_simd(simd));
            assert_eq!(counts, expected(route, &plain), "{route:?}, {simd}");
        }
    }
}

#[test]
fn teams_may_share_the_planes() {
    for (width, longest, threads, teams) in
        [(6, 600, 5, (5, 1)), (7, 200, 2, (2, 1)), (8, 90, 9, (3, 3))]
    {
        let route = route(width, longest - 2, longest, 0, Ending::Join);
        let counts = |threads| {
            let blueprint = blueprint(route, Layout::in_memory(Entry::Bits64, 1), threads);
            let mut engine = Engine::new(&blueprint, &Alone, &Job::new()).unwrap();
            let counts = finish(Sweep::start(&mut engine, route, None).unwrap(), &Job::new());
            ((blueprint.teams.count, blueprint.teams.threads), counts)
        };
        let (shared, alone) = (counts(threads), counts(1));
        assert_eq!((shared.0, alone.0), (teams, (1, 1)), "{route:?}");
        assert_eq!(shared.1, alone.1, "{route:?}");
    }
}

#[test]
fn a_sweep_resumes_from_every_pass_with_either_side_resting() {
    let (folder, job) = (tempfile::tempdir().unwrap(), Job::new());
    let path = folder.path().join("snapshot");
    for (width, longest) in [(5, 21), (5, 22), (6, 16), (6, 17)] {
        let plain = reference::counts(width, longest as usize);
        let mut engine =
            engine(route(width, 1, longest, 0, Ending::Join), Layout::in_memory(Entry::Bits64, 1));
        let mut seen = Vec::new();
        // A join stops after any pass. Where it starts decides which side rests.
        for (shortest, passes) in
            (1..=longest).flat_map(|it| [1, it.max(3) - 2, it].map(|from| (from, it)))
        {
            let mut sweep =
                Sweep::start(&mut engine, route(width, shortest, passes, 0, Ending::Join), None)
                    .unwrap();
            while !sweep.is_done() {
                step(&mut sweep, &job);
            }
            record::write(&path, OWNER, &sweep.save()).unwrap();
            let resting = fs::read(&path).unwrap()[43];
            seen.push((passes, resting));
            let onward = [
                route(width, longest, longest, 0, Ending::Join),
                route(width, passes / 2 + 1, longest / 2 + 1, 0, Ending::Close),
            ];
            for route in onward.into_iter().filter(|it| it.passes() <= longest) {
                let mut sweep = Sweep::start(&mut engine, route, None).unwrap();
                load(&mut sweep, &path, passes, 0).map_err(Error::from).unwrap();
                assert_eq!(sweep.standing().steps, passes);
                assert_eq!(finish(sweep, &job), expected(route, &plain), "{route:?} from {passes}");
            }
        }
        assert!(seen.contains(&(7, 0)) && seen.contains(&(7, 1)), "{seen:?}");
    }
}

#[test]
fn a_vector_on_disk_goes_on_after_every_round() {
    let (job, stop) =
        (Job::new(), Pause { stop: Some(Arc::new(AtomicBool::new(true))), due: None });
    for ((entry, modulus), (width, shortest, longest, slabs, ending)) in
        ARITHMETICS.into_iter().zip([
            (7, 3, 6, 3, Ending::Join),
            (6, 2, 4, 4, Ending::Close),
            (2, 4, 5, 8, Ending::Join),
            (6, 15, 17, 2, Ending::Join),
        ])
    {
        let (folder, route) =
            (tempfile::tempdir().unwrap(), route(width, shortest, longest, modulus, ending));
        let mut engine = engine(route, Layout::on_disk(entry, slabs));
        let (mut counts, mut stops) = (Vec::new(), 0);
        while counts.len() < route.boards() as usize {
            let mut sweep = Sweep::start(&mut engine, route, scratch(folder.path())).unwrap();
            match load(&mut sweep, &folder.path().join("a.map"), 0, counts.len() as u64) {
                Ok(_) => counts.truncate(sweep.standing().boards as usize),
                Err(Flaw::Missing) if stops == 0 => sweep.restart().unwrap(),
                _ => panic!("{route:?} did not resume after {stops} stops"),
            }
            while !sweep.is_done() {
                match sweep.advance(&job, &stop) {
                    Err(Flaw::Fatal(Error::Stopped)) => break,
                    count => {
                        counts.extend(count.map_err(Error::from).unwrap().into_iter().flatten())
                    }
                }
            }
            stops += 1;
        }
        assert_eq!(
            counts,
            expected(route, &reference::counts(width, longest as usize)),
            "{route:?}"
        );
        assert!(stops >= (slabs as u64 - 1) * route.passes() / 2, "{route:?}");
        let size = fs::metadata(folder.path().join("a.vector")).unwrap().len();
        assert_eq!(size, engine.blueprint.scratch_bytes(), "{route:?}");
    }
}

fn check_geometry(cut: Cut, layout: Layout) {
    let (lanes, case) = (layout.entry.lanes(), format!("{cut:?}, {layout:?}"));
    let (tables, geometry) =
        (Tables::alone(cut, lanes, layout.deal(cut)), Geometry::new(cut, layout));
    assert!(
        cut != Cut::middle(cut.width()) || digit_bits(cut.width()) <= tables.safe_digit_bits,
        "{case}"
    );
    let patch = |a, b| Patch::new(&tables, [a, b]).len;
    let owners = || 0..layout.owners;
    let lines: usize = owners().flat_map(|a| owners().map(move |b| patch(a, b))).sum();
    assert_eq!((lines * lanes) as u64, geometry.states(), "{case}");
    let slabs = owners().map(|a| owners().map(|b| patch(a, b).max(patch(b, a))).sum::<usize>());
    assert!(slabs.max().unwrap() as f64 <= geometry.slab_lines + 0.5, "{case}");
    for (a, b) in owners().flat_map(|a| (0..a).map(move |b| (a, b))) {
        let (copy, own) = (patch(a, b).max(patch(b, a)), patch(a, a).min(patch(b, b)));
        let fits = |lines: usize, when| lines as f64 <= geometry.landing_lines(when) + 0.5;
        assert!(fits(copy, HalfTurns::OnTheWay), "{case}");
        assert!(fits(copy.saturating_sub(own), HalfTurns::AtTheEnd), "{case}");
    }

    // Small tables may pass their ratios, by less than what a thread is allowed anyway.
    let registers = tables.registers();
    let outbox = Sweeper::least_outbox(&tables);
    assert!(registers as f64 <= geometry.register_lines + 1000.0, "{case}: {registers}");
    assert!(outbox as f64 <= geometry.outbox_lines + 1000.0, "{case}: {outbox}");
}

#[test]
fn plans_foresee_the_tables() {
    for width in 1..=12 {
        check_geometry(Cut::middle(width), Layout::in_memory(Entry::ALL[width % 3], 1 + width % 4));
        check_geometry(Cut::off_centre(width.min(9)), Layout::in_memory(Entry::ALL[width % 2], 1));
    }
}

#[test]
#[ignore = "takes minutes, and 10 GB"]
fn plans_foresee_the_tables_up_to_width_20() {
    (13..=20).for_each(|width| {
        check_geometry(Cut::middle(width), Layout::in_memory(Entry::ALL[width % 3], 1 + width % 4))
    });
}

#[test]
fn the_bound_on_level_states_covers_the_published_recurrences() {
    // The orders are Tromp and Farnebäck's.
    for (width, order) in (1..).zip([3, 7, 19, 57, 217, 791]) {
        assert!((order..=2 * order).contains(&level_states(width)), "{}", level_states(width));
    }
}

/// Snapshots are the vector's bytes, so if this fails, old checkpoints would resume wrongly: the
/// change needs a new format version and a migration, not new checksums. These are of snapshots that
/// the first release wrote, in which the left half leads and blocks are whole.
#[test]
fn large_snapshots_keep_their_layout() {
    for (route, entry, checksum) in [
        (route(10, 8, 8, 0, Ending::Join), Entry::Bits64, 7196190687423619579),
        (route(9, 8, 8, (1 << 31) - 1, Ending::Join), Entry::Bits32, 6529534011374003059),
    ] {
        let mut engine = engine(route, Layout::in_memory(entry, 1));
        finish(Sweep::start(&mut engine, route, None).unwrap(), &Job::new());
        let at = Position { passes: 8, resting: Side::Right, counted: 1 };
        let severing = Severing { tables: &engine.tables, route, at };
        let Slab { placement, lines, .. } = engine.resident.as_mut().unwrap().slab(at.resting);
        let (current, modulus) = (lines.to_vec(), route.modulus.map_or(1 << 64, Modulus::get));
        severing.sever(placement.patch(0), lines, |severed, whole| (severed + whole) % modulus);
        let hash = |lines: &[Line]| xxhash_rust::xxh3::xxh3_64(bytemuck::cast_slice(lines));
        assert_eq!(hash(&lines[..placement.plane_len]), checksum, "{route:?}");
        severing.apply(placement, 0, lines);
        assert_eq!(hash(lines), hash(&current), "{route:?}");
    }
}
