//! The Chinese remainder theorem.

use dashu_int::UBig;
use num_modular::{ModularCoreOps, ModularUnaryOps};

use crate::Modulus;

/// The least number that has each residue to its modulus. The moduli must be pairwise coprime.
pub fn combine(residues: impl IntoIterator<Item = (Modulus, u64)>) -> UBig {
    let (mut number, mut product) = (UBig::ZERO, UBig::ONE);
    for (modulus, residue) in residues {
        // Adding a multiple of `product` keeps the earlier residues.
        let modulus = modulus.get();
        let missing = u128::from(residue).subm(&number % modulus, &modulus);
        let inverse = (&product % modulus).invm(&modulus).expect("the moduli are coprime");
        number += &product * missing.mulm(inverse, &modulus);
        product *= modulus;
    }
    number
}

/// The number below `part` × `others` that is 1 modulo `part` and 0 modulo `others`. With one for
/// each modulus, combining many sets of residues takes only sums of products.
pub fn unit(part: u128, others: u128) -> u64 {
    let modulus = |value| Modulus::new(value).expect("it divides a modulus");
    let unit = combine([(modulus(part), 1), (modulus(others), 0)]);
    unit.try_into().expect("the product is at most 2^64")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Count;

    #[test]
    fn numbers_are_recovered_from_their_residues() {
        let moduli = [9, 1, 1 << 64, (1 << 64) - 59, 5u128.pow(27), 7];
        for used in 0..=moduli.len() {
            let product: UBig = moduli[..used].iter().map(|&m| UBig::from(m)).product();
            for number in [UBig::ZERO, &product / 3u8, product - 1u8].map(Count) {
                let moduli = moduli[..used].iter().map(|&m| Modulus::new(m).unwrap());
                assert_eq!(combine(moduli.map(|m| (m, m.residue(&number)))), number.0);
            }
        }
    }
}
