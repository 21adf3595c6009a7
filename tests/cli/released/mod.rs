//! Guards on what the manual of a release showed. The library's are the examples in its rustdoc.

#[cfg(unix)]
mod dry_run;
#[cfg(unix)]
mod output;
