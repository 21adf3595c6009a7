//! What several samples say about a time. One slow sample moves neither figure far.

/// Two runs differ by this share even when the samples within each agree.
const LEAST_NOISE: f64 = 0.03;
/// However unsteady the runs, a greater difference is not put down to noise.
const MOST_NOISE: f64 = 0.25;
/// For normal noise, the standard deviation is this many median absolute deviations.
const DEVIATION_SCALE: f64 = 1.4826;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    /// The fastest sample. Other work on the machine only ever slows one down, often for seconds.
    pub seconds: f64,
    /// The scaled median absolute deviation, as a share of the median.
    pub spread: f64,
}

impl Timing {
    pub fn of(samples: &[f64]) -> Self {
        let middle = median(samples.to_vec());
        let deviation = median(samples.iter().map(|sample| (sample - middle).abs()).collect());
        let seconds = samples.iter().copied().fold(middle, f64::min);
        Self { seconds, spread: DEVIATION_SCALE * deviation / middle }
    }

    /// Whether the two differ by no more than twice their joint spread.
    pub fn is_within_noise_of(self, other: Self) -> bool {
        let noise = (2.0 * self.spread.hypot(other.spread)).clamp(LEAST_NOISE, MOST_NOISE);
        (self.seconds / other.seconds).ln().abs() <= noise.ln_1p()
    }
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outlier_moves_neither_the_time_nor_the_spread() {
        let expected = Timing { seconds: 3.0, spread: DEVIATION_SCALE / 4.0 };
        assert_eq!(Timing::of(&[5.0, 3.0, 4.0, 6.0, 3.0]), expected);
        assert_eq!(Timing::of(&[5.0, 3.0, 4.0, 600.0, 3.0]), expected);
        assert_eq!(median(vec![1.0, 9.0, 2.0, 3.0]), 2.5);
    }

    #[test]
    fn noise_follows_the_spread_within_bounds() {
        let is_noise = |seconds, spread| {
            Timing { seconds, spread }.is_within_noise_of(Timing { seconds: 1.0, spread })
        };
        assert!(is_noise(1.02, 0.0) && is_noise(1.1, 0.05) && is_noise(0.9, 0.05));
        assert!(!is_noise(1.1, 0.01) && !is_noise(0.8, 0.05) && !is_noise(1.3, 100.0));
    }
}
