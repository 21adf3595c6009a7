//! The plain counters, which the engines are tested against.

mod enumerate;
#[cfg(test)]
pub mod reference;

pub use enumerate::enumerate;
