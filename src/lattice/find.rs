//! From a number of routes back to the points that have it.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::Error;
use super::binomial::Column;
use super::error::check_size;
use crate::{Count, Job, parallel};

const MAX_EXPONENT: usize = 10_000;

/// The points that have some number of routes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Points {
    /// Every point on the two axes: these have one route.
    Axes,
    /// Each (x, y), ordered by x.
    Finite(Vec<(Count, Count)>),
}

/// Every point with exactly `value` routes. The value may be up to 10^10000.
pub fn find(value: &Count, job: &Job) -> Result<Points, Error> {
    let value = &value.0;
    check_size(value, MAX_EXPONENT)?;
    if value.is_one() {
        return Ok(Points::Axes);
    }
    // The lesser coordinate k has value ≥ C(2k, k) ≥ 4^k / 2k.
    let bits = value.bit_len() as u32;
    let last = (bits + (2 * bits + 1).ilog2()).div_ceil(2);
    job.begin(last.into());
    let rows = parallel::try_map(1..=last, |k| {
        job.check()?;
        let row = Column::new(k).row_of(value);
        job.advance(1);
        Ok::<_, Error>(row.map(|n| (Count(UBig::from(k)), Count(n - k))))
    })?;
    let mut points: Vec<_> = rows.into_iter().flatten().collect();
    let mirrored = points.iter().rev().filter(|(x, y)| x != y).map(|(x, y)| (y.clone(), x.clone()));
    points.extend(mirrored.collect::<Vec<_>>());
    Ok(Points::Finite(points))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lattice::plain;

    fn points(value: UBig) -> Vec<(Count, Count)> {
        match find(&Count(value), &Job::new()).unwrap() {
            Points::Finite(points) => points,
            Points::Axes => panic!("only 1 is on the axes"),
        }
    }

    #[test]
    fn small_values_are_where_the_table_has_them() {
        let table = plain::table(260);
        for value in (0..=260u32).filter(|&value| value != 1).map(UBig::from) {
            let all = (0..=260).flat_map(|x| (0..=260).map(move |y| (x, y)));
            let expected = all.filter(|&(x, y)| table[y as usize][x as usize] == value);
            let expected: Vec<_> =
                expected.map(|(x, y)| (Count::from(x), Count::from(y))).collect();
            assert_eq!(points(value), expected);
        }
        assert_eq!(find(&1.into(), &Job::new()), Ok(Points::Axes));
    }

    #[test]
    fn the_diagonal_is_reached() {
        for k in (2..40).chain([127, 128, 300]) {
            assert!(points(plain::routes(k, k)).contains(&(k.into(), k.into())), "{k}");
        }
    }

    #[test]
    fn a_value_of_205_digits_has_six_points() {
        plain::in_each_pool(|| {
            let found = points(plain::routes(272, 442));
            let middle = [(272, 442), (273, 440), (440, 273), (442, 272)];
            assert_eq!(found.len(), 6);
            assert_eq!(found[1..5], middle.map(|(x, y)| (Count::from(x), Count::from(y))));
        });
        assert_eq!(find(&3003.into(), &plain::cancelled_job()), Err(Error::Cancelled));
    }
}
