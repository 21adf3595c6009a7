//! How much memory this process may take.

mod cgroup;

use std::path::Path;

use sysinfo::{MemoryRefreshKind, Process, ProcessRefreshKind, ProcessesToUpdate, System};

/// Bytes that a process may take, within the limits of its control groups and of `ulimit`.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    /// What nobody is using now.
    pub free: u64,
    /// What it could have if others gave way, as caches do that the system does not call free.
    pub most: u64,
}

/// `sharers` processes, this one included, are about to take the same amount.
pub fn room(sharers: usize) -> Room {
    // What is mapped already may be far more than what is resident.
    let idle = || own(|it| it.virtual_memory().saturating_sub(it.memory()));
    let limit = process_limit().map_or(u64::MAX, |limit| limit.saturating_sub(idle()));
    let Ok(mut system) = System::new() else { return Room { free: limit, most: limit } };
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    // What macOS calls available includes the pages that other programs are using.
    let free = if cfg!(target_vendor = "apple") {
        system.total_memory().saturating_sub(system.used_memory())
    } else {
        system.available_memory()
    };
    let group = cgroup::headroom(Path::new("/"));
    let share = |bytes: u64| limit.min(bytes.min(group) / sharers as u64);
    Room { free: share(free), most: share(system.total_memory()) }
}

#[cfg(feature = "mpi")]
pub fn resident() -> u64 {
    own(Process::memory)
}

fn own(bytes: impl Fn(&Process) -> u64) -> u64 {
    let Ok(mut system) = System::new() else { return 0 };
    let pid = sysinfo::Pid::from_u32(std::process::id());
    let details = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, details);
    system.process(pid).map_or(0, bytes)
}

/// The lower of `ulimit -v` and `ulimit -d`. Since Linux 4.7 the second covers mappings too.
fn process_limit() -> Option<u64> {
    cfg_select! {
        all(unix, not(target_os = "openbsd")) => {
            use rustix::process::{Resource, getrlimit};
            [Resource::As, Resource::Data].into_iter().filter_map(|it| getrlimit(it).current).min()
        }
        _ => None,
    }
}
