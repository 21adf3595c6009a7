//! Whatever happens to the files of a checkpoint, the counts are right or the folder is refused.
#![no_main]

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::LazyLock;

use gridcount::go::{self, Checkpoint, Error, Options, Table};
use gridcount::{Count, Job, Modulus};
use libfuzzer_sys::fuzz_target;
use xxhash_rust::xxh3::xxh3_64;

type File = (String, Vec<u8>);

struct Case {
    files: Vec<File>,
    table: Table,
    options: Options,
    expected: Vec<Count>,
}

/// The tests' folders of each format: each method's snapshots, results, parts, a table and a vector on disk.
static CASES: LazyLock<[Case; 11]> = LazyLock::new(|| {
    [
        ("format-1/exact", 5, 20..=20, 0),
        ("format-1/parts", 6, 10..=10, 0),
        ("format-3/exact", 5, 22..=22, 0),
        ("format-3/modulus-15-bits", 7, 8..=8, 32003),
        ("format-3/table", 5, 5..=10, 0),
        ("format-3/parts", 6, 10..=10, 0),
        ("format-3/liberties", 4, 15..=15, 0),
        ("format-3/powering", 2, 3000..=3000, 1_000_000_007),
        ("format-3/corners", 7, 7..=7, 0),
        ("format-3/corner-parts", 6, 6..=6, 0),
        ("format-3/disk-in-mid-join", 5, 7..=7, 32003),
    ]
    .map(|(name, rows, cols, modulus)| {
        let files =
            read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures").join(name));
        let table = Table::rectangles(rows..=rows, cols).unwrap();
        let options = Modulus::new(modulus).into_iter().fold(Options::new(), Options::modulus);
        Case { files, expected: counts(&table, &options).unwrap(), table, options }
    })
});

fn counts(table: &Table, options: &Options) -> Result<Vec<Count>, Error> {
    let mut counts = Vec::new();
    let keep = |counted: go::Counted| {
        counts.push(counted.count);
        ControlFlow::Continue(())
    };
    go::count_table(table, options, &Job::new(), keep).map(|()| counts)
}

fn read(folder: &Path) -> Vec<File> {
    let entries = fs::read_dir(folder).unwrap().flatten();
    let file =
        |it: fs::DirEntry| (it.file_name().into_string().unwrap(), fs::read(it.path()).unwrap());
    let mut files: Vec<File> = entries.map(file).collect();
    files.sort();
    files
}

/// Whether to lose the file, to mend its header's checksum, where to cut it, and what to overwrite.
type Damage<'a> = (bool, bool, Option<u16>, Vec<(u32, &'a [u8])>);

fuzz_target!(|input: (u8, [Damage; 5])| {
    let Case { files, table, options, expected } = &CASES[usize::from(input.0) % CASES.len()];
    let folder = tempfile::tempdir().unwrap();
    for ((name, bytes), (lose, mend, len, edits)) in files.iter().zip(input.1) {
        let mut bytes = bytes.clone();
        for (at, new) in edits {
            let at = at as usize % bytes.len();
            bytes[at..].iter_mut().zip(new).for_each(|(byte, new)| *byte = *new);
        }
        if mend {
            let checksum = xxh3_64(&bytes[..32]);
            bytes[32..40].copy_from_slice(&checksum.to_le_bytes());
        }
        bytes.resize(len.map_or(bytes.len(), usize::from), 0);
        if !lose {
            fs::write(folder.path().join(name), bytes).unwrap();
        }
    }
    let before = read(folder.path());
    let options = options.clone().checkpoint(Checkpoint::new(folder.path())).scratch(folder.path());
    match counts(table, &options) {
        Ok(counts) => assert_eq!(&counts, expected),
        Err(
            Error::ForeignCheckpoint { .. }
            | Error::NewerCheckpoint { .. }
            | Error::UnreleasedCheckpoint { .. }
            | Error::BadPart { .. }
            | Error::MissingParts { .. },
        ) => {
            assert!(read(folder.path()) == before);
        }
        Err(error) => panic!("{error}"),
    }
});
