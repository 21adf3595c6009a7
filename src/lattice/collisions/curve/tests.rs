use dashu_int::ops::SquareRoot;
use dashu_int::{IBig, UBig};

use super::*;
use crate::lattice::plain;

/// Tries the two nearest v for every x.
fn plain_points(curve: &Curve) -> Vec<(u128, i128)> {
    let points = curve.xs.clone().flat_map(|x| {
        let cubic = 4 * x * (x * x - u128::from(curve.s * curve.s));
        let v = (cubic / 3).isqrt();
        [v, v + 1].map(|v| (x, (3 * v * v) as i128 - cubic as i128))
    });
    points.filter(|(_, c)| c.unsigned_abs() <= curve.largest_constant).collect()
}

/// Checks that the gap with the r of `x` gives (x, c), in bands that have its ζ at either end. Each
/// has the tightest tolerance that must still find it.
fn assert_found_in_its_gap(s: u8, (x, c): (u128, i128), job: &Job) {
    let curve = Curve { s, xs: x..x + 1, largest_constant: c.unsigned_abs() };
    let zeta = ((x / 3) as f64).sqrt().round() as u64;
    let eta = x as i128 - 3 * i128::from(zeta).pow(2);
    let passes =
        |gap: &Gap| i128::from(gap.1.p) * i128::from(2 * zeta) >= eta * i128::from(gap.1.q);
    for zetas in [zeta..zeta + 1, zeta / 2..zeta + 1, zeta..3 * zeta, zeta..BAND_RATIO * zeta] {
        let mut gap = tasks(&(0..0)).into_iter().find(passes).unwrap();
        for halvings in (0..20).rev() {
            gap = gap.split((order(&zetas) >> halvings).max(2)).find(passes).unwrap();
        }
        let found = curve.search(&zetas, gap, &|_| true, job).unwrap();
        assert!(found.contains(&(x, c)), "{x} with s = {s}, in {zetas:?} at {}", job.simd());
    }
}

#[test]
fn the_search_finds_what_trying_every_x_finds() {
    for s in [1, 3] {
        for (xs, largest_constant) in
            [(1000..300_000, 30_000), (20_000..400_000, 2000), (300_000..1_000_000, 1_000_000)]
        {
            let curve = Curve { s, xs, largest_constant };
            let expected = plain_points(&curve);
            assert!(expected.len() >= 3, "{expected:?}");
            plain::in_each_setting(|job| {
                job.begin(curve.work());
                assert_eq!(curve.points(|_| true, job).unwrap(), expected, "{}", job.simd());
                assert_eq!(job.progress(), 1.0);
            });
        }
    }
}

#[test]
fn far_points_are_found_in_their_own_gaps() {
    for (s, start) in [(1, 1 << 24), (3, 1 << 26), (1, 1 << 28), (3, 1 << 29)] {
        let sample = Curve { s, xs: start..start + 300_000, largest_constant: 3 * start };
        let points = plain_points(&sample);
        assert!(points.len() >= 3, "{points:?}");
        points.into_iter().for_each(|point| assert_found_in_its_gap(s, point, &Job::new()));
    }
}

/// No plain search gets this far. These X have a tiny X³ − Y² (OEIS A078933), and so (3X, 6Y) is on
/// a curve with s = 0. The last is as far as a bound of 10^70 goes.
#[test]
fn the_examples_of_halls_conjecture_are_found() {
    for cubed in [
        5_853_886_516_781_223,
        38_115_991_067_861_271,
        810_574_762_403_977_064,
        9_870_884_617_163_518_770,
        42_532_374_580_189_966_073,
        601_724_682_280_310_364_065,
        14_038_790_674_256_691_230_847,
        372_193_377_967_238_474_960_883u128,
    ] {
        let cube = UBig::from(cubed).pow(3);
        let nearest = ((&cube * 4u8).sqrt() + 1u8) / 2u8;
        let c = 108 * i128::try_from(IBig::from(nearest.sqr()) - cube).unwrap();
        plain::in_each_setting(|job| assert_found_in_its_gap(0, (3 * cubed, c), job));
    }
}
