//! The few forms (A, B, C) that can belong to one gap between fractions.
//!
//! Let p/q and p′/q′ be the gap's ends, with q ≤ q′, and let P = q q′. Then r = p/q ± t/P for some t
//! from 0 to 1. In the basis (p, q), (p′, q′) the form (ζ, −η, ξ) has small coefficients A, B, C.
//! With G = P (p/q)³ / 9 and z = ζ/P, they are given by
//!
//! ```text
//! α = G + A q′/q = z t² − h           h = κ t + E/z
//! β = −G − B/2   = z t (1 − t) + h    κ = ±(p/q)² / 3
//! γ = G + C q/q′ = z (1 − t)² − h     E = s²/3 − (p/q)⁴ / 36
//! ```
//!
//! and the discriminant's equation becomes α (γ + κ) = β (β − κ) − E, to within a tolerance. So:
//!
//! ```text
//! for each A in range, eight at once:
//!     for each B in range:
//!         solve for C, and see how far it is from a whole number
//! ```

use std::ops::RangeInclusive;

use fearless_simd::{Simd, SimdBase, SimdMask, f64x8};

use super::farey::{Fraction, Gap};

const LANES: usize = 8;
/// Adding this and taking it away rounds to a whole number, at any SIMD level.
const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;

/// What the gaps of one range of ζ share.
#[derive(Clone, Copy)]
pub struct Band {
    pub least: f64,
    pub most: f64,
    /// s²/3.
    pub constant: f64,
    /// A bound on what the series for the discriminant leaves out.
    pub tolerance: f64,
}

#[derive(Clone, Copy)]
pub struct Window {
    near: Fraction,
    far: Fraction,
    /// q′/q.
    skew: f64,
    g: f64,
    kappa: f64,
    e: f64,
    tolerance: f64,
    /// The greatest z.
    z: f64,
    least_h: f64,
    most_h: f64,
}

impl Window {
    #[inline(always)]
    pub fn new(band: &Band, Gap(left, right): Gap) -> Self {
        let is_rising = left.q <= right.q;
        let (near, far, sign) =
            std::hint::select_unpredictable(is_rising, (left, right, 1.0), (right, left, -1.0));
        let (q, far_q) = (near.q as f64, far.q as f64);
        let (r, product, width) = (near.value(), q * far_q, 1.0 / (q * far_q));
        let (z, square) = (band.most * width, r * r);
        let (kappa, e) =
            (sign * square * (1.0 / 3.0), band.constant - square * square * (1.0 / 36.0));
        // Across the gap, r³ is taken to be straight and r⁴ to be constant.
        let bending = width * (z * (r.abs() + width) * (1.0 / 3.0) + 0.375);
        // Twice what the roundings here can add up to.
        let rounding = 16.0 * f64::EPSILON * (band.most + z * z);
        let tolerance = band.tolerance + bending + rounding;
        let (over_most, over_least) = (product * band.most.recip(), product * band.least.recip());
        let (low, high) = (e - tolerance, e + tolerance);
        Self {
            near,
            far,
            skew: far_q / q,
            g: product * square * r * (1.0 / 9.0),
            kappa,
            e,
            tolerance,
            z,
            least_h: kappa.min(0.0) + (low * over_most).min(low * over_least),
            most_h: kappa.max(0.0) + (high * over_most).max(high * over_least),
        }
    }

    /// Reports (ζ, η, ξ) for every form that meets the equation to within the tolerance.
    #[inline(always)]
    pub fn search<S: Simd>(&self, simd: S, report: &mut impl FnMut([i64; 3])) {
        let (a_range, b_range) = (self.outer_range(self.skew.recip()), self.middle_range());
        let lanes = f64x8::from_fn(simd, |lane| lane as f64);
        let offset = (self.g + self.kappa) * self.skew;
        let mut first_a = *a_range.start();
        while first_a <= *a_range.end() {
            let alpha = (lanes + first_a) * self.skew + self.g;
            // This is skew / α, and finite even where α is 0.
            let scale = alpha * self.skew / (alpha * alpha + f64::MIN_POSITIVE);
            let mut least_miss = f64x8::splat(simd, 1.0);
            let mut b = *b_range.start();
            while b <= *b_range.end() {
                let c = scale * self.right_side(b) - offset;
                least_miss = least_miss.min((c + ROUNDER - ROUNDER - c).abs());
                b += 1.0;
            }
            let is_close = (least_miss * alpha.abs()).simd_le(self.tolerance * self.skew);
            if is_close.any_true() {
                for lane in (0..LANES).filter(|lane| is_close.to_bitmask() >> lane & 1 == 1) {
                    self.search_slowly(first_a + lane as f64, report);
                }
            }
            first_a += LANES as f64;
        }
    }

    #[cold]
    fn search_slowly(self, a: f64, report: &mut impl FnMut([i64; 3])) {
        let whole = |range: RangeInclusive<f64>| *range.start() as i64..=*range.end() as i64;
        let (alpha, c_range) = (a * self.skew + self.g, self.outer_range(self.skew));
        for b in whole(self.middle_range()) {
            let [one, other] = [-self.tolerance, self.tolerance].map(|error| {
                ((self.right_side(b as f64) + error) / alpha - self.kappa - self.g) * self.skew
            });
            let first = one.min(other).ceil().max(*c_range.start());
            let last = one.max(other).floor().min(*c_range.end());
            whole(first..=last).for_each(|c| report(self.in_standard_basis([a as i64, b, c])));
        }
    }

    #[inline(always)]
    fn right_side(&self, b: f64) -> f64 {
        let beta = -self.g - 0.5 * b;
        beta * (beta - self.kappa) - self.e
    }

    /// The range of A, given q/q′, or of C, given q′/q.
    #[inline(always)]
    fn outer_range(&self, ratio: f64) -> RangeInclusive<f64> {
        let (least, most) = (-self.most_h - self.g, self.z - self.least_h - self.g);
        (least * ratio).ceil()..=(most * ratio).floor()
    }

    /// The range of B.
    #[inline(always)]
    fn middle_range(&self) -> RangeInclusive<f64> {
        let (least, most) = (self.least_h + self.g, 0.25 * self.z + self.most_h + self.g);
        (-2.0 * most).ceil()..=(-2.0 * least).floor()
    }

    fn in_standard_basis(&self, form: [i64; 3]) -> [i64; 3] {
        let [a, b, c] = form.map(i128::from);
        let [p, q, far_p, far_q] =
            [self.near.p, self.near.q, self.far.p, self.far.q].map(i128::from);
        let zeta = a * far_q * far_q - b * q * far_q + c * q * q;
        let eta = 2 * a * far_p * far_q - b * (p * far_q + far_p * q) + 2 * c * p * q;
        let xi = a * far_p * far_p - b * p * far_p + c * p * p;
        [zeta, eta, xi].map(|coefficient| coefficient as i64)
    }
}
