//! Tests of the real binary.
#![cfg(feature = "cli")]

mod any_board;
mod bench;
mod common;
mod everywhere;
mod go;
mod go_files;
mod lattice;
#[cfg(unix)]
mod manual;
mod maze;
#[cfg(unix)]
mod output_files;
mod released;
