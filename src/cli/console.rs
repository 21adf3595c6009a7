//! Standard error: notes, and the progress of long work.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::units;

/// Work that ends sooner than this shows no progress.
const SILENT_START: Duration = Duration::from_secs(1);
const BAR_INTERVAL: Duration = Duration::from_millis(200);
const LONGEST_LINE_INTERVAL: Duration = Duration::from_secs(60);
const BAR_STEPS: u64 = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verbosity {
    /// No progress and no remarks.
    Quiet,
    /// A bar, if standard error is a terminal.
    Bar,
    Lines,
}

#[derive(Clone)]
pub struct Console {
    verbosity: Verbosity,
    bar: Arc<Mutex<Option<ProgressBar>>>,
}

impl Console {
    pub fn new(verbosity: Verbosity) -> Self {
        Self { verbosity, bar: Arc::default() }
    }

    /// A line that starts with `note:`, which `--quiet` silences.
    pub fn remark(&self, message: impl Display) {
        if self.verbosity != Verbosity::Quiet {
            self.note(format_args!("note: {message}"));
        }
    }

    /// One line of standard error, even under `--quiet`: a warning, or something that was asked
    /// for. If that cannot be written there is nowhere left to say so.
    pub fn note(&self, message: impl Display) {
        let line = format!("{message}\n");
        let _ = self.above_bar(|| io::stderr().write_all(line.as_bytes()));
    }

    /// Takes the bar off the screen while `print` runs.
    pub fn above_bar<T>(&self, print: impl FnOnce() -> T) -> T {
        match &*self.bar.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    /// Runs `work`, and meanwhile shows `share`: how much is done, or `None` if nobody can tell.
    pub fn watch<T>(
        &self,
        label: &str,
        share: impl Fn() -> Option<f64> + Send,
        work: impl FnOnce() -> T,
    ) -> T {
        let is_hidden = self.verbosity == Verbosity::Bar && !io::stderr().is_terminal();
        if is_hidden || self.verbosity == Verbosity::Quiet {
            return work();
        }
        thread::scope(|scope| {
            let (_running, finished) = mpsc::channel::<()>();
            let watcher = move || {
                let mut pace = Pace::new();
                let mut pause = SILENT_START;
                while finished.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                    let share = share();
                    let status = pace.describe(share);
                    pause = if self.verbosity == Verbosity::Lines {
                        self.note(format_args!("{label}: {status}"));
                        (pace.started.elapsed() / 4).clamp(SILENT_START, LONGEST_LINE_INTERVAL)
                    } else {
                        self.draw_bar(label, share, status);
                        BAR_INTERVAL
                    };
                }
                if let Some(bar) = self.bar.lock().unwrap_or_else(PoisonError::into_inner).take() {
                    bar.finish_and_clear();
                }
            };
            // Progress is a courtesy: with no thread to spare, the work goes on without it.
            let _ = thread::Builder::new().spawn_scoped(scope, watcher);
            work()
        })
    }

    fn draw_bar(&self, label: &str, share: Option<f64>, status: String) {
        let mut slot = self.bar.lock().unwrap_or_else(PoisonError::into_inner);
        let bar = slot.get_or_insert_with(|| {
            let template = match share {
                Some(_) => "{prefix} [{wide_bar}] {msg}",
                None => "{prefix} {spinner} {msg}",
            };
            let style = ProgressStyle::with_template(template).expect("the template is valid");
            ProgressBar::new(BAR_STEPS)
                .with_style(style.progress_chars("=> "))
                .with_prefix(label.to_owned())
        });
        bar.set_message(status);
        bar.set_position((share.unwrap_or(0.0) * BAR_STEPS as f64) as u64);
    }
}

/// Estimates the time left from the progress seen since the first sample, because resumed work
/// starts with a share that took no time.
struct Pace {
    started: Instant,
    first: Option<(Instant, f64)>,
}

impl Pace {
    fn new() -> Self {
        Self { started: Instant::now(), first: None }
    }

    fn describe(&mut self, share: Option<f64>) -> String {
        let elapsed = units::duration(self.started.elapsed().as_secs_f64());
        let Some(share) = share else {
            return format!("{elapsed} elapsed");
        };
        let so_far = format!("{:.1}%, {elapsed} elapsed", 100.0 * share);
        match self.first {
            Some((since, first)) if share > first && first > 0.0 => {
                let left = since.elapsed().as_secs_f64() * (1.0 - share) / (share - first);
                format!("{so_far}, {} left", units::duration(left))
            }
            Some((_, first)) if share == first && share > 0.0 => so_far,
            _ => {
                self.first = Some((Instant::now(), share));
                so_far
            }
        }
    }
}
