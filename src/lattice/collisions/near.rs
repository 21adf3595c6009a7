//! Every two binomials that differ by some D > 0, as equations between two columns.

use dashu_int::{IBig, UBig};

use super::{Collision, Equation, Pair};
use crate::lattice::binomial::Column;
use crate::primes::factorise_wide;
use crate::{Count, sort};

/// D is split into primes, which takes seconds at worst up to ten to this power.
pub const MAX_DIFFERENCE_EXPONENT: usize = 30;

/// The equations in which l is the later column. Either column may have the greater value, or both
/// values may be in the same one.
pub fn equations(l: u32, difference: &UBig, below: &UBig) -> Vec<Equation> {
    let signed = IBig::from(difference.clone());
    let equation = |k, difference, below| Equation { pair: Pair { k, l, difference }, below };
    let lesser_below = below - below.min(difference);
    let mut equations = Vec::new();
    for k in 2..l {
        equations.push(equation(k, signed.clone(), below.clone()));
        equations.push(equation(k, -&signed, lesser_below.clone()));
    }
    // From this row on, even the step from the row before, C(m − 1, l − 1), is more than D.
    let end_row = Column::new(l - 1).first_reaching(&(difference + 1u8)).0 + 1u8;
    equations.push(equation(l, signed, Column::new(l).at(&end_row).min(below.clone())));
    equations
}

/// The solutions of C(m, 2) − C(n, 2) = D, which is (m − n) (m + n − 1) = 2D. One factor is odd.
pub fn in_second_column(difference: &UBig, below: &UBig) -> impl Iterator<Item = Collision> {
    let difference = u128::try_from(difference).expect("it is within the limit");
    let mut odd_divisors = vec![1];
    for (p, exponent) in factorise_wide(difference).into_iter().filter(|&(p, _)| p > 2) {
        let multiples = |divisor| (0..=exponent).map(move |power| divisor * p.pow(power));
        odd_divisors = odd_divisors.into_iter().flat_map(multiples).collect();
    }
    odd_divisors.into_iter().filter_map(move |odd: u128| {
        let even = 2 * difference / odd;
        let (n, m) = (odd.abs_diff(even).div_ceil(2), (odd + even).div_ceil(2));
        let value = UBig::from(m) * (m - 1) / 2u8;
        let binomials = [n, m].map(|row| (Count(row.into()), 2)).into();
        (n >= 4 && value < *below).then_some(Collision { value: Count(value), binomials })
    })
}

/// Puts the greater binomial last and makes it the value, and sorts by that.
pub fn arrange(found: impl Iterator<Item = Collision>) -> Vec<Collision> {
    let greater_last = |Collision { mut value, mut binomials }| {
        let (n, k) = &binomials[0];
        let first = Count(Column::new(*k).at(&n.0));
        if first > value {
            value = first;
            binomials.reverse();
        }
        Collision { value, binomials }
    };
    let mut found: Vec<Collision> = found.map(greater_last).collect();
    let columns = |it: &Collision| [it.binomials[0].1, it.binomials[1].1];
    sort::by(&mut found, |a, b| (&a.value, columns(a)).cmp(&(&b.value, columns(b))));
    found.dedup();
    found
}
