//! The memory that Linux's control groups leave a process, in version 1 or 2.
//!
//! A limit binds every group below the one that has it, and Slurm sets it on a parent. What a group
//! uses includes its page cache, which gives way when asked, and tmpfs, locked and kernel memory,
//! which do not. `sysinfo` reads neither `memory.high` nor those, hence this file.

use std::fs;
use std::path::{Path, PathBuf};

struct Version {
    file_system: &'static str,
    controller: &'static str,
    limits: &'static [&'static str],
    usage: &'static str,
    /// Keys of `memory.stat`.
    reclaimable: &'static [&'static str],
}

const VERSIONS: [Version; 2] = [
    Version {
        file_system: "cgroup",
        controller: "memory",
        limits: &["memory.limit_in_bytes"],
        usage: "memory.usage_in_bytes",
        reclaimable: &["total_active_file", "total_inactive_file"],
    },
    Version {
        file_system: "cgroup2",
        controller: "",
        // Past `memory.high` a process is not killed, but throttled until it is of no use.
        limits: &["memory.max", "memory.high"],
        usage: "memory.current",
        reclaimable: &["active_file", "inactive_file", "slab_reclaimable"],
    },
];

/// The least that any of this process's groups has left, in the file tree at `root`.
pub fn headroom(root: &Path) -> u64 {
    let of_version = |version: &Version| {
        let (mount, own) = version.locate(root)?;
        own.ancestors().filter_map(|group| version.headroom(&mount.join(group))).min()
    };
    VERSIONS.iter().filter_map(of_version).min().unwrap_or(u64::MAX)
}

impl Version {
    /// Where the hierarchy is mounted, and this process's group below that. In a container the
    /// mount shows only a part of the hierarchy.
    fn locate(&self, root: &Path) -> Option<(PathBuf, PathBuf)> {
        let has_controller = |list: &str| list.split(',').any(|it| it == self.controller);
        let groups = fs::read_to_string(root.join("proc/self/cgroup")).ok()?;
        let own = groups.lines().find_map(|line| {
            let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
            has_controller(controllers).then_some(Path::new(path))
        })?;
        let mounts = fs::read_to_string(root.join("proc/self/mountinfo")).ok()?;
        mounts.lines().find_map(|line| {
            let (mount, source) = line.split_once(" - ")?;
            let [_, _, _, shown, at, ..] = mount.split(' ').collect::<Vec<_>>()[..] else {
                return None;
            };
            let [file_system, _, options] = source.split(' ').collect::<Vec<_>>()[..] else {
                return None;
            };
            let is_ours = file_system == self.file_system
                && (self.controller.is_empty() || has_controller(options));
            let below = own.strip_prefix(shown).ok().filter(|_| is_ours)?;
            Some((root.join(at.trim_start_matches('/')), below.to_owned()))
        })
    }

    fn headroom(&self, group: &Path) -> Option<u64> {
        let read = |name: &str| fs::read_to_string(group.join(name)).unwrap_or_default();
        let number = |name: &&str| read(name).trim().parse::<u64>().ok();
        let stats = read("memory.stat");
        let stat = |key: &&str| {
            stats
                .lines()
                .find_map(|it| it.strip_prefix(key)?.strip_prefix(' ')?.parse::<u64>().ok())
        };
        // Version 1 also tells the least limit of the parents, even of those that are out of sight.
        let limit = self
            .limits
            .iter()
            .filter_map(number)
            .chain(stat(&"hierarchical_memory_limit"))
            .min()?;
        let reclaimable = self.reclaimable.iter().filter_map(stat).sum();
        Some(limit.saturating_sub(number(&self.usage).unwrap_or(0).saturating_sub(reclaimable)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const V1: &str = "30 20 0:26 / /sys/cpu rw - cgroup cgroup rw,cpu\n\
                      31 20 0:27 / /sys/memory rw shared:9 - cgroup cgroup rw,memory\n";
    const V2: &str = "31 20 0:27 / /sys/all rw - cgroup2 cgroup2 rw,nsdelegate\n";

    fn headroom_in(groups: &str, mounts: &str, files: &[(&str, &str)]) -> u64 {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in
            [("proc/self/cgroup", groups), ("proc/self/mountinfo", mounts)].iter().chain(files)
        {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        headroom(root.path())
    }

    #[test]
    fn version_2_heeds_parents_the_high_mark_and_memory_that_stays() {
        let mut files = vec![
            ("sys/all/job/step/memory.max", "max\n"),
            ("sys/all/job/step/memory.current", "50\n"),
        ];
        let headroom = |files: &[_]| headroom_in("0::/job/step\n", V2, files);
        assert_eq!(headroom(&files), u64::MAX);
        files.extend([
            ("sys/all/job/memory.max", "1000\n"),
            ("sys/all/job/memory.current", "700\n"),
            (
                "sys/all/job/memory.stat",
                "anon 100\nfile 550\nshmem 250\ninactive_file 200\nactive_file 100\n",
            ),
        ]);
        assert_eq!(headroom(&files), 600);
        files.push(("sys/all/job/step/memory.high", "500\n"));
        assert_eq!(headroom(&files), 450);
        files.push(("sys/all/job/memory.high", "300\n"));
        assert_eq!(headroom(&files), 0);
    }

    #[test]
    fn version_1_heeds_parents_even_out_of_sight() {
        let groups = "5:cpu:/\n4:memory:/slurm/job\n0::/\n";
        let files = [
            ("sys/memory/slurm/job/memory.limit_in_bytes", "9223372036854771712\n"),
            ("sys/memory/slurm/memory.limit_in_bytes", "1000\n"),
            ("sys/memory/slurm/memory.usage_in_bytes", "700\n"),
            ("sys/memory/slurm/memory.stat", "inactive_file 1\ntotal_inactive_file 200\n"),
        ];
        assert_eq!(headroom_in(groups, V1, &files), 500);
        let container = "31 20 0:27 /slurm/job /sys/memory ro - cgroup cgroup rw,memory\n";
        let files = [
            ("sys/memory/memory.stat", "hierarchical_memory_limit 800\n"),
            ("sys/memory/memory.usage_in_bytes", "100\n"),
        ];
        assert_eq!(headroom_in(groups, container, &files), 700);
    }
}
