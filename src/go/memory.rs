//! How much memory this process may take.

use std::path::Path;

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

use super::cgroup;

/// What is free now, within the limits of this process's control groups and address space.
/// `sharers` processes, this one included, are about to take the same amount.
pub fn available(sharers: usize) -> u64 {
    let limit = address_space();
    let Ok(mut system) = System::new() else { return limit.unwrap_or(u64::MAX) };
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    // What macOS calls available includes the pages that other programs are using.
    let free = if cfg!(target_vendor = "apple") {
        system.total_memory().saturating_sub(system.used_memory())
    } else {
        system.available_memory()
    };
    let free = free.min(cgroup::headroom(Path::new("/"))) / sharers as u64;
    let Some(limit) = limit else { return free };

    let pid = sysinfo::Pid::from_u32(std::process::id());
    let details = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, details);
    free.min(limit.saturating_sub(system.process(pid).map_or(0, |it| it.virtual_memory())))
}

#[cfg(all(unix, not(target_os = "openbsd")))]
fn address_space() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current
}

#[cfg(not(all(unix, not(target_os = "openbsd"))))]
fn address_space() -> Option<u64> {
    None
}
