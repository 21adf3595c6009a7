//! What reports say about the machine, and about this process on it.

use gridcount::Simd;
use serde_json::{Value, json};
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, System};

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub fn describe(threads: usize, simd: Simd) -> Value {
    let mut system = System::new().ok();
    if let Some(system) = &mut system {
        system.refresh_cpu_list(CpuRefreshKind::nothing());
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    }
    json!({
        "cpu": system.as_ref().and_then(|it| it.cpus().first()).map(|cpu| cpu.brand().trim()),
        "cores": cores(),
        "memory_bytes": system.as_ref().map(System::total_memory),
        "system": format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
        "threads": threads,
        "simd": simd.to_string(),
    })
}

/// The most memory that this process has had resident. Linux's `getrusage` would also count the
/// process that started it.
#[cfg(target_os = "linux")]
pub fn peak_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    Some(peak.trim().parse::<u64>().ok()? << 10)
}

#[cfg(all(unix, not(target_os = "linux")))]
pub fn peak_memory() -> Option<u64> {
    use nix::sys::resource::{UsageWho, getrusage};
    let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    Some(getrusage(UsageWho::RUSAGE_SELF).ok()?.max_rss() as u64 * unit)
}

#[cfg(not(unix))]
pub fn peak_memory() -> Option<u64> {
    None
}
