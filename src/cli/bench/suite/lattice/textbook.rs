//! Binomials as a textbook would work them out.

use dashu_int::UBig;

pub fn routes(x: u64, y: u64) -> UBig {
    (1..=y).fold(UBig::ONE, |value, step| value * (x + step) / step)
}

/// For a prime `P` above x + y and below 2^32.
pub fn residue<const P: u64>(x: u64, y: u64) -> u64 {
    let (above, below) = (1..=y).fold((1, 1), |(a, b), step| (a * (x + step) % P, b * step % P));
    above * inverse::<P>(below) % P
}

/// Gives the routes to any (x, y) with x + y ≤ `most`, modulo a prime above that and below 2^32.
pub fn by_factorials<const P: u64>(most: u64) -> impl Fn(u64, u64) -> u64 {
    let mut factorials = vec![1; most as usize + 1];
    (1..=most).for_each(|n| factorials[n as usize] = factorials[n as usize - 1] * n % P);
    let mut inverses = vec![inverse::<P>(factorials[most as usize]); factorials.len()];
    (1..=most).rev().for_each(|n| inverses[n as usize - 1] = inverses[n as usize] * n % P);
    move |x, y| factorials[(x + y) as usize] * inverses[x as usize] % P * inverses[y as usize] % P
}

/// By Fermat's little theorem.
fn inverse<const P: u64>(value: u64) -> u64 {
    let factor = |bit: u32| if (P - 2) >> bit & 1 == 1 { value } else { 1 };
    (0..32).rev().fold(1, |power, bit| power * power % P * factor(bit) % P)
}

/// The values below `bound` that are C(n, k) for more than one (n, k) with 2 ≤ k ≤ n/2.
pub fn collisions(bound: u64) -> Vec<u64> {
    let mut values = Vec::new();
    for k in 3..32 {
        let column = (k + 1..).scan(1u128, |value, n| {
            *value = *value * n / (n - k);
            Some(*value)
        });
        let column = column.skip(k as usize - 1).take_while(|&value| value < bound.into());
        values.extend(column.map(|value| value as u64));
    }
    values.sort_unstable();
    // The column k = 2 is too long to list.
    let is_triangular = |value: u64| (8 * value + 1).isqrt().pow(2) == 8 * value + 1;
    let shared = values.chunk_by(u64::eq).filter(|run| run.len() > 1 || is_triangular(run[0]));
    shared.map(|run| run[0]).collect()
}

/// Lind's and Singmaster's endless family, C(F(2i+2) F(2i+3), F(2i) F(2i+3)). Past 24310, no other
/// collision is below 10^60 (Blokhuis, Brouwer and de Weger, 2017).
pub fn fibonacci_collisions() -> impl Iterator<Item = UBig> {
    let fibonacci = std::iter::successors(Some((1, 2)), |&(a, b)| Some((a + b, a + 2 * b)));
    fibonacci.map(|(a, b)| routes(b * (a + 2 * b), a * (a + 2 * b)))
}
