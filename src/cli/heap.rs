//! The allocator, and its pages.
//!
//! A heap in huge pages keeps megabytes for each thread, which `go --memory` cannot afford. So
//! mimalloc is built without them, and a command that gains by them asks.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// mimalloc forbids huge pages to the whole process, and the buffers that ask for them need them back.
pub fn allow_huge_pages() {
    #[cfg(target_os = "linux")]
    let _ = nix::sys::prctl::set_thp_disable(false);
}

/// mimalloc keeps freed pages for a second, by which time the next sweep may have filled its vector.
pub fn return_pages_at_once() {
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
}

/// Asks for huge pages for the next part of the heap, which mimalloc fills upwards. A batch of mazes
/// otherwise spends a twentieth of its time on page faults.
#[allow(unsafe_code, reason = "the allocator has no call for this")]
pub fn use_huge_pages() {
    #[cfg(target_os = "linux")]
    {
        use rustix::mm::{Advice, madvise};
        const HUGE_PAGE: usize = 2 << 20;
        let mut newest = Box::new(0u8);
        let start = (&raw mut *newest).map_addr(|it| it.next_multiple_of(HUGE_PAGE));
        // SAFETY: this advice changes no byte, and fails harmlessly where nothing is mapped.
        let _ = unsafe { madvise(start.cast(), 16 * HUGE_PAGE, Advice::LinuxHugepage) };
    }
}
