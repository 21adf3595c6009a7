//! Guards on what commit bd7deae released. They may gain lines, but none may change or go.

#[cfg(unix)]
mod dry_run;
mod library;
mod memory;
#[cfg(unix)]
mod output;
