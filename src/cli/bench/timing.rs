//! What several runs say about a time.

use serde_json::Value;

/// Two processes differ by this share even when the runs within each agree.
const LEAST_NOISE: f64 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    /// The median.
    pub seconds: f64,
    /// The standard deviation, as a share of the median.
    pub spread: f64,
}

impl Timing {
    pub fn of(times: &[f64]) -> Self {
        let (mut sorted, runs) = (times.to_vec(), times.len());
        sorted.sort_by(f64::total_cmp);
        let seconds = sorted[(runs - 1) / 2].midpoint(sorted[runs / 2]);
        let mean = times.iter().sum::<f64>() / runs as f64;
        let squares: f64 = times.iter().map(|time| (time - mean).powi(2)).sum();
        Self { seconds, spread: (squares / (runs - 1).max(1) as f64).sqrt() / seconds }
    }

    pub fn from_json(record: &Value) -> Option<Self> {
        Some(Self {
            seconds: record["seconds"].as_f64().filter(|&it| it >= 1e-12)?,
            spread: record["spread"].as_f64().filter(|&it| it >= 0.0)?,
        })
    }

    /// Whether the two differ by no more than twice their joint spread.
    pub fn is_within_noise_of(self, other: Self) -> bool {
        let noise = (2.0 * self.spread.hypot(other.spread)).max(LEAST_NOISE);
        (self.seconds / other.seconds).ln().abs() <= noise
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_the_spread_and_the_noise() {
        assert_eq!(Timing::of(&[3.0, 1.0, 2.0]), Timing { seconds: 2.0, spread: 0.5 });
        assert_eq!(Timing::of(&[1.0, 9.0, 2.0, 3.0]).seconds, 2.5);
        let is_noise = |seconds, spread| {
            Timing { seconds, spread }.is_within_noise_of(Timing { seconds: 1.0, spread })
        };
        assert!(is_noise(1.02, 0.0) && is_noise(1.1, 0.05) && is_noise(0.9, 0.05));
        assert!(!is_noise(1.1, 0.01) && !is_noise(0.8, 0.05));
    }
}
