//! What a run has to work with.

use std::path::Path;

use super::costs::{Cost, MPI_BYTES};
use crate::go::Options;
use crate::go::cluster::Cluster;
use crate::memory;

#[derive(Clone, Copy, Debug)]
pub struct Resources {
    pub ranks: usize,
    pub threads: usize,
    /// The bytes for each rank.
    pub budget: u64,
    /// Those of them that the MPI library takes.
    pub library_bytes: u64,
    pub checkpoint: Option<Volume>,
    pub scratch: Option<Volume>,
}

/// The file system that a folder is on.
#[derive(Clone, Copy, Debug)]
pub struct Volume {
    pub free: u64,
    pub largest_file: u64,
    /// Whether its files are kept in memory.
    pub is_memory: bool,
}

impl Resources {
    /// For a plan, which takes a memory limit at its word.
    pub fn assumed(options: &Options, ranks: usize) -> Self {
        Self {
            ranks,
            threads: options.most_threads(),
            budget: options.memory.unwrap_or_else(|| memory::room(1).free),
            library_bytes: if ranks > 1 { MPI_BYTES } else { 0 },
            checkpoint: options.checkpoint.as_ref().map(|it| Volume::of(&it.folder)),
            scratch: options.scratch.as_deref().map(Volume::of),
        }
    }

    /// The least room and the most threads of any rank, so that all make the same plan. A memory
    /// limit gives way only to what the system could never grant.
    pub fn agreed(options: &Options, cluster: &dyn Cluster) -> Self {
        let room = memory::room(cluster.ranks_here());
        let budget = cluster.least(options.memory.map_or(room.free, |it| it.min(room.most)));
        let own = Self::assumed(&options.clone().memory(budget), cluster.ranks());
        let most = |value: u64| !cluster.least(!value);
        let least = |it: Volume| Volume {
            free: cluster.least(it.free),
            largest_file: cluster.least(it.largest_file),
            ..it
        };
        Self {
            threads: most(own.threads as u64) as usize,
            library_bytes: most(own.library_bytes.max(cluster.own_bytes())),
            checkpoint: own.checkpoint.map(least),
            ..own
        }
    }

    /// The memory of a task, with its vector if the scratch folder is in memory too.
    pub fn memory(&self, cost: &Cost) -> u64 {
        let is_memory = self.scratch.or(self.checkpoint).is_some_and(|it| it.is_memory);
        cost.memory.saturating_add(if is_memory { cost.scratch_bytes } else { 0 })
    }

    /// By how many bytes a fresh task misses the memory, and the disk.
    pub fn shortfall(&self, cost: &Cost) -> (u64, u64) {
        let lack = |volume: Option<Volume>, all: u64, file: u64| {
            volume.map_or(0, |it| {
                all.saturating_sub(it.free).max(file.saturating_sub(it.largest_file))
            })
        };
        let (snapshot, vector) = (cost.snapshot_bytes, cost.scratch_bytes);
        let disk = lack(self.scratch, vector, vector).max(lack(
            self.checkpoint,
            snapshot.saturating_mul(2),
            snapshot / self.ranks as u64,
        ));
        (self.memory(cost).saturating_sub(self.budget), disk)
    }
}

impl Volume {
    /// Also of a file system that does not tell, where only trying shows.
    pub const BOUNDLESS: Self = Self { free: u64::MAX, largest_file: u64::MAX, is_memory: false };

    fn of(folder: &Path) -> Self {
        let folder = nearest_existing(folder);
        let found = fs4::statvfs(folder).ok().filter(|it| it.total_space() > 0);
        let volume =
            Self { free: found.map_or(u64::MAX, |it| it.available_space()), ..Self::BOUNDLESS };
        // No call tells the largest file: `pathconf` gives 64 bits for ext4.
        #[cfg(target_os = "linux")]
        if let Ok(found) = rustix::fs::statfs(folder) {
            const EXT4: u32 = 0xef53;
            const FAT: u32 = 0x4d44;
            const TMPFS: u32 = 0x0102_1994;
            const RAMFS: u32 = 0x8584_58f6;
            return match found.f_type as u32 {
                EXT4 => Self { largest_file: u64::from(u32::MAX) * found.f_bsize as u64, ..volume },
                FAT => Self { largest_file: u32::MAX.into(), ..volume },
                TMPFS | RAMFS => Self { is_memory: true, ..volume },
                _ => volume,
            };
        }
        volume
    }
}

/// A folder, or the one that it will be created in.
pub fn nearest_existing(folder: &Path) -> &Path {
    folder.ancestors().find(|it| it.exists()).unwrap_or(Path::new("."))
}
