//! Setting each record beside its baselines, and failing a run that is too slow.

use super::record::Record;
use crate::cli::{Console, Failure};

pub struct Row<'a> {
    pub new: &'a Record,
    /// The same job in the old run, on the nearest number of threads, since machines differ in cores.
    pub old: Option<&'a Record>,
    /// The same job in this run, on one thread.
    serial: Option<&'a Record>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Faster,
    WithinNoise,
    Slower,
}

pub fn rows<'a>(old: &'a [Record], new: &'a [Record]) -> Vec<Row<'a>> {
    let row = |record: &'a Record| {
        let same_job = |run: &'a [Record]| run.iter().filter(|it| it.name == record.name);
        Row {
            new: record,
            old: same_job(old).rev().min_by_key(|it| it.threads.abs_diff(record.threads)),
            serial: same_job(new).find(|it| it.threads == 1),
        }
    };
    new.iter().map(row).collect()
}

impl Row<'_> {
    pub fn speedup(&self) -> Option<f64> {
        Some(self.serial?.timing.seconds / self.new.timing.seconds)
    }

    pub fn plain_ratio(&self) -> Option<f64> {
        Some(self.new.plain_seconds? / self.new.timing.seconds)
    }

    /// The new time over the old.
    pub fn ratio(&self) -> Option<f64> {
        Some(self.new.timing.seconds / self.old?.timing.seconds)
    }

    pub fn change(&self) -> Option<Change> {
        Some(match self.ratio()? {
            _ if self.new.timing.is_within_noise_of(self.old?.timing) => Change::WithinNoise,
            ..1.0 => Change::Faster,
            _ => Change::Slower,
        })
    }

    /// Nothing, unless the old record is for other threads.
    pub fn old_threads_note(&self) -> String {
        let other = self.old.filter(|old| old.threads != self.new.threads);
        other.map_or_else(String::new, |old| format!(" (old: -t {})", old.threads))
    }

    fn thread_gap(&self) -> Option<usize> {
        Some(self.old?.threads.abs_diff(self.new.threads))
    }
}

pub fn warn_of_unpaired(old: &[Record], new: &[Record], console: &Console) {
    for (which, run, other) in [("old", old, new), ("new", new, old)] {
        let names = run.iter().map(|it| &*it.name);
        let mut lone: Vec<_> =
            names.filter(|&name| other.iter().all(|it| it.name != name)).collect();
        lone.dedup();
        if !lone.is_empty() {
            console.note(format_args!("warning: only in the {which} run: {}", lone.join(", ")));
        }
    }
}

/// Fails if a job takes more than `limit` times as long as it did. Of a job's rows, those count that
/// are nearest in threads to their old records: one thread is no slower for losing to eight.
pub fn gate(rows: &[Row], limit: f64) -> Result<(), Failure> {
    let is_fair = |row: &&Row| {
        let mut same_job = rows.iter().filter(|it| it.new.name == row.new.name);
        same_job.all(|it| it.thread_gap() >= row.thread_gap())
    };
    let describe = |row: &Row| {
        let (Record { name, threads, .. }, note) = (row.new, row.old_threads_note());
        let ratio = row.ratio().filter(|&ratio| ratio > limit)?;
        Some(format!("{name} at -t {threads}{note} takes {ratio:.2} times as long"))
    };
    match &rows.iter().filter(is_fair).filter_map(describe).collect::<Vec<_>>()[..] {
        [] => Ok(()),
        slow => Err(Failure::failed(format!("over --fail-above {limit}: {}", slow.join("; ")))),
    }
}
