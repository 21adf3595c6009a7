//! The `gridcount` command line.

mod cli;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // A heap in huge pages keeps megabytes for each thread, so mimalloc is built without them. It
    // then forbids them to the whole process, and the buffers that ask for them need them back.
    #[cfg(target_os = "linux")]
    let _ = nix::sys::prctl::set_thp_disable(false);
    cli::run()
}
