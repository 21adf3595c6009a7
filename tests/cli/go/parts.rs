//! Counts by corners in parts, which come together from folders of their own.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::{TempDir, tempdir};

use super::checkpoint::files;
use super::{parsed, published};
use crate::common::{assert_fails, shell, stdout};

fn result(folder: &TempDir, part: &str) -> PathBuf {
    folder.path().join(format!("gridcount.corners.part-{}.result", part.replace('/', "-of-")))
}

/// Counts a part on another machine, and copies only its results.
fn send(question: &str, part: &str, to: &Path) {
    let own = tempdir().unwrap();
    assert_eq!(
        stdout(&format!(
            "go {question} --method corners --part {part} --checkpoint {}",
            own.path().display()
        )),
        ""
    );
    for file in files(own.path(), ".result") {
        fs::copy(&file, to.join(file.file_name().unwrap())).unwrap();
    }
}

#[test]
fn parts_that_are_missing_damaged_doubled_or_foreign_are_named() {
    let folder = tempdir().unwrap();
    let whole = format!("go 7 --checkpoint {}", folder.path().display());
    ["2/5", "5/5"].into_iter().for_each(|part| send("7", part, folder.path()));
    assert_fails(&whole, 1, "lacks 3 of 5 parts: 1,3-4;");
    assert_fails(&format!("{whole} --part 1/5"), 2, "an unfinished count by corners");
    assert_fails(&format!("{whole} --method corners --part 1/6"), 2, "parts of 5 and parts of 6");
    let plan = parsed(&format!("{whole} --dry-run"));
    assert!(plan["done_sweeps"] == 2 && plan["sweeps"] == 5 && plan["fits"] == false, "{plan}");
    ["1/5", "3/5", "4/5"].into_iter().for_each(|part| send("7", part, folder.path()));

    let (third, copy) =
        (result(&folder, "3/5"), folder.path().join("gridcount.corners.part-3-of-5 (1).result"));
    let sound = fs::read(&third).unwrap();
    let spoilers: [(&dyn Fn(), i32, &str); 5] = [
        (&|| fs::write(&third, &sound[..50]).unwrap(), 1, "part-3-of-5.result is cut off"),
        (
            &|| _ = fs::copy(result(&folder, "2/5"), &third),
            1,
            "part-3-of-5.result fails its checksum",
        ),
        (&|| _ = fs::copy(&third, &copy), 1, "is a second copy"),
        (&|| send("7", "1/2", folder.path()), 2, "which count pieces twice"),
        (&|| send("7x8", "3/5", folder.path()), 2, "belongs to the count of 7x8"),
    ];
    for (spoil, status, cause) in spoilers {
        spoil();
        assert_fails(&whole, status, cause);
        fs::write(&third, &sound).unwrap();
        [&copy, &result(&folder, "1/2")].into_iter().for_each(|it| _ = fs::remove_file(it));
    }
    assert_eq!(stdout(&format!("{whole} --memory 1K")).trim(), published::count(7, 7));
}

#[test]
fn symmetries_and_checks_divide_too() {
    let (folder, question) = (tempdir().unwrap(), "7 --up-to symmetry,colour --verify");
    ["1/2", "2/2"].into_iter().for_each(|part| send(question, part, folder.path()));
    let whole = format!("go {question} --checkpoint {}", folder.path().display());
    assert_eq!(parsed(&format!("{whole} --dry-run"))["done_sweeps"], 2 * 5);
    assert_eq!(stdout(&whole), "5229865492643510204844\n");
}

/// The manual's recipes for V(20), with a smaller board and fewer parts, and a loop for Slurm.
#[test]
fn the_recipes_for_a_record_work() {
    let page = include_str!("../../../docs/clusters.md").replace("go 20", "go 6");
    let page = page.replace("/2000", "/3").replace("/200", "/3");
    let blocks: Vec<_> =
        page.split("```sh\n").skip(1).map(|it| it.split("```").next().unwrap()).collect();
    let [alone, task, after_array, volunteer, unpack] = blocks[..] else { panic!("{blocks:?}") };
    for script in [
        alone.to_owned(),
        format!(
            "SLURM_CPUS_PER_TASK=2; for SLURM_ARRAY_TASK_ID in 1 2 3; do (\n{task}) & done; wait; {after_array}"
        ),
        format!("for K in 1 2 3; do mkdir $K; (cd $K; {volunteer}); mv $K/*.tar .; done; {unpack}"),
    ] {
        let folder = tempdir().unwrap();
        let run = shell(&format!("cd {}; {script}", folder.path().display()));
        assert_eq!(run.stdout.trim(), published::count(6, 6), "{script}: {}", run.stderr);
        assert!(run.stderr.contains("verified") && folder.path().join("v20.json").exists());
    }
}
