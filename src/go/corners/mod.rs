//! Counting by corners, in the square root of a sweep's memory and in pieces that share nothing.
//!
//! One arm, from the centre to the edge, is *pinned*. The quarter of the board beside it is swept
//! from the edge inwards, and that vector is turned through the next quarter. Its entries are sums
//! over half the board, and their weighted squares add up to the count. `docs/go-method.md` tells
//! the whole story, and `plain.rs` is the definition.
//!
//! | files, from the top down | job |
//! | --- | --- |
//! | `share`, `pieces`, `sums` | what the runner sees |
//! | `counter`, `walk`, `tables` | threads, one's way through a piece, and what they share |
//! | `side`, `centre`, `cut`, `pinned`, `pin` | the sum beside the pinned arm, what is done at a centre, and where that is |
//! | `products`, `measure` | exact squares from residues, and why they are whole and small |
//! | `compile`, `operators`, `trace` | strips and corners of any size, and their circuits |
//! | `kernel`, `program`, `steps`, `circuit`, `lanes` | from sums to vector instructions |
//! | `arms`, `height` | the states, and the local rule |

mod arms;
mod centre;
mod circuit;
mod compile;
mod counter;
mod cut;
mod height;
mod kernel;
mod lanes;
mod measure;
mod operators;
mod pieces;
mod pin;
mod pinned;
#[cfg(test)]
mod plain;
mod products;
mod program;
mod share;
mod side;
mod steps;
mod sums;
mod tables;
#[cfg(test)]
mod tests;
mod trace;
mod walk;

pub use cut::{Purpose, Quantity, Sides};
pub use pieces::Pieces;
pub use share::{Gathering, Share};
pub use sums::Sums;
