//! The allocator, and its pages.
//!
//! A heap in huge pages keeps megabytes for each thread, which `go --memory` cannot afford. So
//! mimalloc is built without them, and a command that gains by them asks.
//!
//! `ulimit -v` and `-d` limit what is mapped, used or not, and mimalloc maps a gigabyte at a time. So
//! under either the heap is the system's, which maps little more than it uses.
#![allow(unsafe_code, reason = "an allocator, and settings that have no safe call")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use mimalloc::MiMalloc;

#[global_allocator]
static ALLOCATOR: Heap = Heap;

/// Both are settled before the first allocation.
static IS_LIMITED: AtomicBool = AtomicBool::new(false);
static PARENT_FORBIDS_HUGE_PAGES: AtomicBool = AtomicBool::new(false);

/// It runs before mimalloc's own constructor, which forbids huge pages to the whole process.
#[cfg(target_os = "linux")]
#[used]
#[unsafe(link_section = ".init_array.00000")]
static AT_START: extern "C" fn() = {
    extern "C" fn at_start() {
        use rustix::process::{Resource, getrlimit};
        PARENT_FORBIDS_HUGE_PAGES.store(nix::sys::prctl::get_thp_disable() == Ok(true), Relaxed);
        if [Resource::As, Resource::Data].into_iter().any(|it| getrlimit(it).current.is_some()) {
            IS_LIMITED.store(true, Relaxed);
            // glibc would map 64 MiB for each thread's arena.
            #[cfg(target_env = "gnu")]
            // SAFETY: there is no other thread yet.
            unsafe {
                nix::libc::mallopt(nix::libc::M_ARENA_MAX, 1);
            }
        }
    }
    at_start
};

struct Heap;

// SAFETY: each call goes to one sound allocator, and always to the same one.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on, here and below.
        unsafe { if is_limited() { granted(System.alloc(layout)) } else { MiMalloc.alloc(layout) } }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        unsafe {
            if is_limited() {
                granted(System.alloc_zeroed(layout))
            } else {
                MiMalloc.alloc_zeroed(layout)
            }
        }
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        unsafe {
            if is_limited() {
                granted(System.realloc(old, layout, size))
            } else {
                MiMalloc.realloc(old, layout, size)
            }
        }
    }

    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe {
            if is_limited() { System.dealloc(old, layout) } else { MiMalloc.dealloc(old, layout) }
        }
    }
}

fn is_limited() -> bool {
    IS_LIMITED.load(Relaxed)
}

fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { run_out() } else { memory }
}

/// Most callers of an allocator would abort or panic, and a panic needs memory too.
#[cold]
fn run_out() -> ! {
    static IS_TOLD: AtomicBool = AtomicBool::new(false);
    while IS_TOLD.swap(true, Relaxed) {
        std::thread::yield_now();
    }
    #[cfg(unix)]
    let _ = rustix::io::write(
        std::io::stderr(),
        b"error: out of memory; raise ulimit -v or -d, or lower --threads\n",
    );
    signal_hook::low_level::exit(1)
}

/// Gives the process its huge pages back for the buffers that ask for them, and sees to it that a
/// limit ends a run in words.
pub fn prepare() {
    #[cfg(target_os = "linux")]
    if !PARENT_FORBIDS_HUGE_PAGES.load(Relaxed) {
        let _ = nix::sys::prctl::set_thp_disable(false);
    }
    if is_limited() {
        // A new thread maps a stack for signals, past the allocator, and panics if it cannot.
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| match panic.payload_as_str() {
            Some(message) if message.contains("alternative stack") => run_out(),
            _ => usual(panic),
        }));
    }
}

/// mimalloc keeps freed pages for a second, by which time the next sweep may have filled its vector.
pub fn return_pages_at_once() {
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
}

/// Gives the system the pages that this thread has freed.
pub fn return_free_pages() {
    if !is_limited() {
        return_pages_at_once();
        mimalloc::collect(true);
    }
}

/// Asks for huge pages for the next part of the heap, which mimalloc fills upwards. A batch of mazes
/// otherwise spends a twentieth of its time on page faults.
pub fn use_huge_pages() {
    #[cfg(target_os = "linux")]
    if !is_limited() {
        use rustix::mm::{Advice, madvise};
        const HUGE_PAGE: usize = 2 << 20;
        let mut newest = Box::new(0u8);
        let start = (&raw mut *newest).map_addr(|it| it.next_multiple_of(HUGE_PAGE));
        // SAFETY: this advice changes no byte, and fails harmlessly where nothing is mapped.
        let _ = unsafe { madvise(start.cast(), 16 * HUGE_PAGE, Advice::LinuxHugepage) };
    }
}
