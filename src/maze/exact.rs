//! The whole count, from residues by the Chinese remainder theorem.

use dashu_int::UBig;
use num_modular::ModularUnaryOps;

use super::sweep;
use super::walk::Walk;
use super::{Error, Maze};
use crate::{Count, Job, Modulus, crt, parallel};

/// Past this height the threads share one sweep at a time, so that there is one layer in memory.
const MAX_HEIGHT_SIDE_BY_SIDE: usize = 2048;

/// The number of palindromic paths.
///
/// It takes about as long as one [`residue`](super::residue) for every 28 bits in the number of
/// all paths.
pub fn count(maze: &Maze, job: &Job) -> Result<Count, Error> {
    let walk = Walk::new(maze);
    let bits = walk.log2_paths() + 0.01;
    if bits < 64.0 {
        job.begin(sweep::work(&walk));
        return sweep::run(&walk, if bits < 31.0 { 1 << 31 } else { 1 << 64 }, job)
            .map(Count::from);
    }
    let moduli = coprime_moduli(bits);
    job.begin(sweep::work(&walk) * moduli.len() as u64);
    let sweep = |modulus: &Modulus| sweep::run(&walk, modulus.get(), job);
    let residues: Result<Vec<u64>, Error> = if walk.height <= MAX_HEIGHT_SIDE_BY_SIDE {
        parallel::try_map(&moduli, sweep)
    } else {
        moduli.iter().map(sweep).collect()
    };
    Ok(Count(crt::combine(moduli.into_iter().zip(residues?))))
}

/// The fastest moduli that share no factor, until their product has `bits` bits.
fn coprime_moduli(mut bits: f64) -> Vec<Modulus> {
    let (mut moduli, mut product) = (Vec::new(), UBig::ONE);
    for modulus in sweep::fastest_moduli() {
        if (&product % modulus).invm(&modulus).is_some() {
            moduli.extend(Modulus::new(modulus.into()));
            product *= modulus;
            bits -= f64::from(modulus).log2();
            if bits < 0.0 {
                return moduli;
            }
        }
    }
    unreachable!("there are enough moduli for the largest maze")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_are_enough_moduli_for_the_largest_maze() {
        // No shape has more paths than the square, which has under one bit of them a move.
        let bits = 2 * Maze::MAX_CELLS.isqrt();
        let product: UBig =
            coprime_moduli(bits as f64).iter().map(|it| UBig::from(it.get())).product();
        assert!(product > UBig::ONE << bits);
    }
}
