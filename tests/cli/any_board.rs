//! `gridcount go` up to symmetry, by stones, and on other boards than rectangles.

use crate::common::{Run, assert_fails, gridcount, run, stdout};

fn piped(args: &str, input: &str) -> Run {
    run(gridcount(args).write_stdin(input))
}

/// Each count that `args` prints, whether it is one or a list by stones.
fn counts(args: &str) -> String {
    let lines = stdout(&format!("go {args}"));
    lines.lines().filter_map(|line| line.split('\t').next_back()).collect::<Vec<_>>().join(" ")
}

#[test]
fn published_counts_are_reproduced() {
    for (args, expected) in [
        // github.com/eopXD/SmallBoard
        ("4 --up-to symmetry", "3047783"),
        ("5 --up-to symmetry", "51790408755"),
        // github.com/alexgenaud/weizigo
        ("3 --up-to symmetry,colour", "924"),
        ("4 --up-to color,symmetry", "1524805"),
        ("3 --by stones", "1 18 144 664 1912 3478 3832 2224 402"),
        (
            "4 --by stones",
            "1 32 480 4472 28896 136888 489848 1343728 2836180 4578504 5560004 4925600 3017716 \
             1159264 226040 10512",
        ),
        // OEIS A327821
        ("1x3 --topology cylinder", "19"),
        ("1x4 --topology cylinder", "57"),
        ("1x5 --topology cylinder", "161"),
        ("1x6 --topology cylinder", "449"),
        ("1x7 --topology cylinder", "1247"),
        // Tromp and Farnebäck, "Combinatorics of Go"
        ("8 --method liberties", "990966953618170260281935463385"),
    ] {
        assert_eq!(counts(args), expected, "{args}");
    }
}

/// These values are model-computed, by a separate plain program.
#[test]
fn larger_boards_agree_with_another_program() {
    for (args, expected) in [
        ("5 --up-to symmetry,colour", "25895240099"),
        ("6 --up-to symmetry", "7820924235496332"),
        ("6 --up-to symmetry,colour", "3910462160942391"),
        ("7 --up-to symmetry", "10459730985262081072189"),
        ("7 --up-to symmetry,colour", "5229865492643510204844"),
        ("3x4 --up-to symmetry", "81712"),
        ("3x4 --up-to symmetry,colour", "40997"),
        ("4x6 --up-to symmetry", "34826434973"),
        ("4x6 --up-to symmetry,colour", "17413342256"),
        ("5x7 --up-to symmetry", "5256688002019075"),
        ("5x7 --up-to symmetry,colour --method liberties", "2628344013443319"),
        ("2x5 --topology cylinder", "45245"),
        ("4x3 --topology cylinder", "407501"),
        ("3x4 --topology cylinder", "415865"),
        ("6x6 --topology cylinder", "90784069656039437"),
        ("3x4 --topology torus", "474585"),
        ("5x5 --topology torus", "691688595361"),
        (
            "5 --by stones",
            "1 50 1200 18392 202024 1691742 11215000 60325896 267711864 991181980 3083834616 \
             8095281216 17953061936 33593890570 52834057152 69369073072 75264803138 66505416532 \
             46880997608 25594936532 10356344372 2896225254 494789516 39515072 574006",
        ),
    ] {
        assert_eq!(counts(args), expected, "{args}");
    }
}

#[test]
fn every_format_is_served() {
    assert_eq!(stdout("go 3 --method liberties --format json"), stdout("go 3 --format json"));
    assert_eq!(stdout("go 1x2 --by stones"), "0\t1\n1\t4\n");
    assert_eq!(stdout("go 1x2 --by stones --format bfile"), "0 1\n1 4\n");
    assert_eq!(
        stdout("go 1x2 --by stones --modulus 4 --format csv"),
        "rows,cols,stones,residue,modulus\n1,2,0,1,4\n1,2,1,0,4\n"
    );
    assert_eq!(
        piped("go --graph - --format json", "a b\nc").stdout,
        "{\"points\": 3, \"count\": \"5\"}\n"
    );
    assert_eq!(
        piped("go --diagram - --by stones --format json", "X?").stdout,
        "{\"points\": 2, \"stones\": 0, \"count\": \"0\"}\n\
         {\"points\": 2, \"stones\": 1, \"count\": \"1\"}\n"
    );
}

#[test]
fn tables_take_symmetry_and_topology() {
    assert_eq!(stdout("go table 1..3 --up-to symmetry --format bfile"), "1 1\n2 13\n3 1824\n");
    assert_eq!(stdout("go table 1..3 --up-to symmetry,colour --format bfile"), "1 1\n2 8\n3 924\n");
    assert_eq!(stdout("go table 2..3 --topology torus --format bfile"), "2 57\n3 17767\n");
    assert_eq!(stdout("go table 3..4 --rows 1 --topology cylinder --format bfile"), "3 19\n4 57\n");
    assert_fails("go table 1..12 --topology torus", 1, "points wide");
}

#[test]
fn a_shuffled_graph_and_a_diagram_count_as_their_rectangle() {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut names: Vec<u32> = (0..120).collect();
    rng.shuffle(&mut names);
    let across = (0..120).filter(|it| it % 6 < 5).map(|it| (it, it + 1));
    let edges = across.chain((0..114).map(|it| (it, it + 6)));
    let mut lines: Vec<_> = edges.map(|(a, b)| format!("{} {}\n", names[a], names[b])).collect();
    rng.shuffle(&mut lines);
    let expected = stdout("go 6x20");
    assert_eq!(piped("go --graph -", &lines.concat()).stdout, expected);
    assert_eq!(
        piped("go --diagram -", &format!("{}\n", "?".repeat(20)).repeat(6)).stdout,
        expected
    );
}

#[test]
fn every_question_takes_every_option() {
    let folder = tempfile::tempdir().unwrap();
    let [saved, report] = ["saved", "report.json"].map(|it| folder.path().join(it));
    for (args, input) in [
        ("5x6 --method liberties", ""),
        ("5x6 --up-to symmetry,colour", ""),
        ("5x6 --up-to symmetry --by stones --modulus 2^64", ""),
        ("5x6 --topology cylinder", ""),
        ("6x5 --topology cylinder", ""),
        ("table 2..4 --topology torus", ""),
        ("--graph -", "a b\nb c\nc a\nc d\ne f"),
        ("--diagram - --by stones", "X??\n???"),
    ] {
        // Graphs are of other owners than boards.
        let saved = if input.is_empty() {
            saved.clone()
        } else {
            saved.with_extension(input.len().to_string())
        };
        let long = format!("go {args} --verify --checkpoint {}", saved.display());
        let plan = |key: &str| {
            let plan = piped(&format!("{long} --dry-run --format json"), input).stdout;
            serde_json::from_str::<serde_json::Value>(&plan).expect(args)[key].clone()
        };
        let run = piped(&format!("{long} --report {}", report.display()), input);
        assert_eq!(
            run.stdout,
            piped(&format!("go {args}"), input).stdout,
            "{args}: {}",
            run.stderr
        );
        assert!(std::fs::read_to_string(&report).unwrap().contains("independent: "), "{args}");
        assert!(run.stderr.contains("verified") && plan("done_sweeps") == plan("sweeps"), "{args}");
    }
}

#[test]
fn a_given_count_is_used_checked_and_owned_up_to() {
    let given = |count: &str| format!("go 7 --up-to symmetry,colour --given {count}");
    let run =
        run(&mut gridcount(&(given("83,677,847,847,984,287,628,595") + " --format json --verify")));
    assert!(run.stdout.contains(r#""count": "5229865492643510204844""#), "{}", run.stderr);
    assert!(run.stdout.contains(r#""given": "836"#) && run.stderr.contains("was given"));
    for (count, cause) in [
        ("83677847847984287628594", "it is even"),
        ("8367784784798428762859", "is about 8.3677848e22"),
        ("83677847847984287628597", "no multiple of 16"),
        ("83677847847974287628595 --verify", "counting it gives another"),
        ("8.4e22", "all its digits"),
    ] {
        assert_fails(&given(count), 2, cause);
    }
    for method in ["sweep", "corners"] {
        let folder = tempfile::tempdir().unwrap();
        let saved = |args: String| format!("{args} --checkpoint {}", folder.path().display());
        let count = stdout(&saved(format!("go 7 --method {method}")));
        assert_fails(&saved(given("83677847847974287628595")), 2, "counting it gives another");
        assert_eq!(stdout(&saved(given(&count))), "5229865492643510204844\n");
    }
}

#[test]
fn long_paths_and_deep_trees_are_counted() {
    let tree = |points: u32, parent: fn(u32) -> u32| -> String {
        (1..points).map(|it| format!("p{} p{it}\n", parent(it))).collect()
    };
    let residue = |graph: &str| piped("go --graph - --modulus 2^61-1 --verify", graph).stdout;
    assert_eq!(residue(&tree(5000, |it| it - 1)), stdout("go 1x5000 --modulus 2^61-1"));
    // A star: its centre is empty, or has an empty leaf and none of the other colour.
    assert_eq!(residue(&tree(21, |_| 0)), format!("{}\n", 3u64.pow(20) + 2 * ((1 << 20) - 1)));
    assert!(!residue(&tree(5000, |it| (it - 1) / 2)).is_empty());
}

#[test]
fn options_that_cannot_go_together_are_named() {
    for (args, cause) in [
        ("go 4 --up-to symmetry --topology torus", "--topology"),
        ("go --graph missing --up-to symmetry", "--graph"),
        ("go --diagram missing --topology torus", "--topology cannot be used with --diagram"),
        ("go 4 --graph missing", "--graph"),
        ("go --graph missing --diagram missing", "--diagram"),
        ("go 4 --by stones --method sweep", "--by cannot be used with --method sweep"),
        ("go 4 --topology torus --method enumerate", "--method enumerate"),
        ("go 4 --method liberties --checkpoint unused --part 1/2", "--part"),
        ("go 4 --by stones --up-to colour --given 5", "--given cannot be used with --by"),
        ("go 4 --given 24318165", "--up-to"),
        ("go 4 --topology cylinder --mpi", "--mpi"),
        ("go 4 --up-to symmetry --format bfile", "bfile"),
        ("go --by stones", "SIZE"),
    ] {
        assert_fails(args, 2, cause);
    }
    let stones = piped("go --diagram - --up-to colour", "X?");
    assert_eq!(stones.status, Some(2));
    assert!(stones.stderr.contains("--up-to colour"), "{}", stones.stderr);
}

#[test]
fn a_bad_file_is_named_with_its_line() {
    let ragged = piped("go --diagram -", "???\n??\n");
    assert_eq!((ragged.status, &ragged.stdout[..]), (Some(2), ""));
    assert!(ragged.stderr.starts_with("error: standard input: line 2: "), "{}", ragged.stderr);
    assert_fails("go --graph missing", 2, "missing: cannot open");
}

#[test]
fn boards_out_of_reach_are_refused() {
    assert_fails("go 19 --method liberties", 1, "19 points wide");
    assert_fails("go 15 --by stones --memory 100M --threads 1", 1, "points wide needs over");
    assert_fails("go 3x100000 --topology torus", 2, "at most 250000");
}

#[cfg(target_os = "linux")]
#[test]
fn a_count_that_outgrows_its_memory_stops_within_it() {
    let run = run(&mut gridcount("go 12 --method liberties --memory 48M --threads 2 --time"));
    assert_eq!((run.status, &run.stdout[..]), (Some(1), ""));
    assert!(run.stderr.contains("outgrew"), "{}", run.stderr);
    let (_, peak) = run.stderr.split_once("peak memory ").unwrap();
    let (mebibytes, _) = peak.split_once(" MiB").unwrap();
    assert!(mebibytes.parse::<f64>().unwrap() <= 48.0, "{}", run.stderr);
}
